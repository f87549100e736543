/**
 * For a target that comes by the register route, where a register is written many times, and in part. Each register
 * is a variable here. Selection reads and writes variables as it goes, and `finish` adds the phis that make the result
 * machine SSA:
 *
 *     r.x = a        %1.x = a
 *     r.y = b        %2.y = b, with the rest from %1
 *     use r          use %2
 */
import { ABSENT, isValue, Kind, type MachineBlock, type MachineFunction } from './ir.js';
import type { MachineInstr, Operand } from './ir.js';

/** What a variable holds on entry to a block, until it is known whether that needs a phi. */
interface Incoming<Block> {
  readonly block: Block;
  readonly variable: number;
  readonly value: number;
  sources: Operand[];
}

/** The variables of one function. */
export class Variables<Data, Instr extends MachineInstr<Data> = MachineInstr<Data>> {
  private readonly files: number[] = [];
  /** For each variable, its latest value in each block that has one. */
  private readonly latest: Map<MachineBlock<Data, Instr>, Operand>[] = [];
  private readonly incoming: Incoming<MachineBlock<Data, Instr>>[] = [];
  private readonly replacements = new Map<number, Operand>();

  constructor(private readonly fn: MachineFunction<Data, Instr>) {}

  /** A new variable, of one register in `file`. */
  declare(file: number): number {
    this.latest.push(new Map());
    return this.files.push(file) - 1;
  }

  /** Its value after what has been written in `block` so far. If no write reaches there, `finish` makes that `ABSENT`. */
  read(block: MachineBlock<Data, Instr>, variable: number): Operand {
    const known = this.latest[variable].get(block);
    if (known !== undefined) return known;
    const value = this.fn.newValue(this.files[variable]);
    this.incoming.push({ block, variable, value, sources: [] });
    this.write(block, variable, value);
    return value;
  }

  write(block: MachineBlock<Data, Instr>, variable: number, value: Operand): void {
    this.latest[variable].set(block, value);
  }

  /** Makes `instr`, which has one result, write the channels of `mask` in the variable, and leave the others. */
  writePart(block: MachineBlock<Data, Instr>, variable: number, instr: Instr, mask: number): void {
    instr.writePart(mask, this.read(block, variable));
    this.write(block, variable, instr.defs[0]);
  }

  /** Call it once, when the function has all its blocks and edges. */
  finish(): void {
    const { fn, incoming } = this;
    // The list grows as the search goes back through blocks.
    for (const entry of incoming) {
      const predecessors = entry.block.predecessors[fn.cfgOf(entry.value)];
      entry.sources = predecessors.map((block) => this.read(block, entry.variable));
    }
    let merges = incoming.toSorted((a, b) => a.block.index - b.block.index);
    for (let count = -1; count !== merges.length; merges = merges.filter((merge) => !this.bypass(merge)))
      count = merges.length;
    for (const { block, value, sources } of merges) block.phis.push(fn.generic(Kind.phi, [value], sources));
    if (this.replacements.size === 0) return;
    for (const { phis, instrs } of fn.blocks) {
      for (const { uses } of [...phis, ...instrs]) uses.forEach((use, i) => (uses[i] = this.resolve(use)));
    }
  }

  /** No phi is needed where every edge brings the same value, or else the phi's own. */
  private bypass({ value, sources }: Incoming<unknown>): boolean {
    const distinct = new Set(sources.map((source) => this.resolve(source)));
    distinct.delete(value);
    const [only = ABSENT] = distinct;
    if (distinct.size <= 1) this.replacements.set(value, only);
    return distinct.size <= 1;
  }

  private resolve(operand: Operand): Operand {
    let last = operand;
    for (let next; isValue(last) && (next = this.replacements.get(last)) !== undefined;) last = next;
    if (last !== operand) this.replacements.set(operand, last);
    return last;
  }
}
