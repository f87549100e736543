import type { CompiledShader, Reflection, Stage } from '@tepui/core';
import type { Launch } from './abi.js';
import type { Allocated } from './allocate.js';
import type { Chip } from './chip.js';
import type { Assembled } from './finish/assemble.js';
import { printConstantData } from './finish/constant-data.js';
import { print, writeElf } from './isa/index.js';
import { countLiveRegisters } from './live-registers.js';
import { statisticsOf } from './statistics.js';

/**
 * The statistics are computed on demand, by a getter. That is why this is a class: V8 puts the getter of an object
 * literal among long-lived objects, and its closure would then keep all of the compiler's IR from being collected.
 */
export class Rdna3Shader implements CompiledShader<Launch> {
  readonly stage: Stage;
  readonly mergedStages: readonly Stage[] | undefined;
  readonly code: Uint8Array;
  private counted: Record<string, number> | undefined = undefined;

  constructor(
    stages: readonly Stage[],
    readonly launch: Launch,
    private readonly reflection: Reflection,
    private readonly assembled: Assembled,
    private readonly allocated: Allocated,
    private readonly chip: Chip,
  ) {
    this.stage = stages[stages.length - 1];
    this.mergedStages = stages.length > 1 ? stages.slice(0, -1) : undefined;
    const { words } = assembled;
    this.code = new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
  }

  get statistics(): Record<string, number> {
    return (this.counted ??= statisticsOf(this.assembled.list, this.code.length, this.allocated, this.chip));
  }

  /** The stage's name, as an assembler can take it. */
  private get symbol(): string {
    return this.stage.replace('-', '_');
  }

  assembly(): string {
    return print(this.assembled.list, `.L${this.symbol}_`) + printConstantData(this.assembled.data);
  }

  liveRegisters(): Record<string, number[]> {
    return countLiveRegisters(this.assembled.list);
  }

  elf(): Uint8Array {
    const notes = new TextEncoder().encode(JSON.stringify({ launch: this.launch, reflection: this.reflection }));
    return writeElf(
      [{ name: `${this.symbol}_main`, code: this.assembled.words }],
      [{ name: '.tepui.launch', bytes: notes }],
    );
  }
}
