/**
 * Carries source locations from NIR to the finished code. `location` is declared on both kinds of instruction, but is
 * no field of theirs until it is set here, so a compilation that does not ask for locations has no larger objects.
 */
import type { SourceLocation } from '@tepui/core';
import type { Code } from './finish/code.js';
import type { Instruction } from './isa/index.js';
import type { Program } from './ssa/program.js';

/** Follows the end of a program while it is selected. */
export class Locator {
  private location: SourceLocation | undefined = undefined;
  private block = 0;
  private index = 0;

  constructor(private readonly program: Program) {}

  /** What is appended from now until the next call comes from `location`. */
  startAt(location: SourceLocation | undefined): void {
    const { blocks } = this.program;
    for (; ; this.block++, this.index = 0) {
      const { instrs } = blocks[this.block];
      for (; this.index < instrs.length; this.index++) instrs[this.index].location = this.location;
      if (this.block === blocks.length - 1) break;
    }
    this.location = location;
  }
}

/** Gives `location` to the instructions that `emit` adds. `open` gives the block that is not yet in `code`. */
export function emitAt(location: SourceLocation, code: Code, open: () => Instruction[], emit: () => void): void {
  const [blocks, earlier] = [code.length, open().length];
  emit();
  [...code.slice(blocks), open()].forEach((block, index) => {
    for (const added of block.slice(index === 0 ? earlier : 0)) added.location = location;
  });
}

export function locationsOf(list: readonly Instruction[]): SourceLocation[][] {
  return list.map(({ location, dual }) => [...new Set([location, dual?.location])].filter((it) => it !== undefined));
}
