/** Works around the dependencies that gfx1100 does not detect. docs/rdna3.md lists them. */
import type { Arena } from '../../machine/arena.js';
import { Insertions } from '../../machine/lists.js';
import type { Chip } from '../chip.js';
import { Depctr, has, isVgpr, op, Property, resultWidth, VGPR0, type Instruction } from '../isa/index.js';
import { branchTargets, isBranch, lastOf, withImmediate, type Code } from './code.js';
import { RegisterList } from './register-list.js';
import { insertWave64Waits } from './wave64-hazards.js';

const maxWaitVdst = 15;
/** The counts start here, so that 0, with which the tables are filled, is long ago. */
const start = 1000;
const longAgo = 0;

export function insertHazardWaits(code: Code, chip: Chip, arena: Arena): void {
  if (chip.errata.halves) insertWave64Waits(code, chip, arena);
  let parameterLoads = 0;
  let hasTranscendentals = false;
  for (const block of code) {
    for (const { op: opcode } of block) {
      if (opcode.unit === 'ldsdir') parameterLoads++;
      else if (has(opcode, Property.transcendental)) hasTranscendentals = true;
    }
  }
  if (parameterLoads === 0 && !hasTranscendentals) return;
  const targeted = branchTargets(code);
  const loopHeaders = new Set<number>();
  code.forEach((block, index) => {
    const last = lastOf(block);
    if (isBranch(last) && last.target <= index) loopHeaders.add(last.target);
  });
  const tracker = new Tracker(chip.errata.transcendentalShadow, parameterLoads, arena);
  code.forEach((block, index) => {
    if (targeted[index]) tracker.assumeTheWorst();
    code[index] = tracker.run(block, loopHeaders.has(index + 1));
  });
}

class Tracker {
  /** How many VALU instructions there have been, and how many of them transcendental. */
  private valus = start;
  private transcendentals = start;
  /** For each VGPR, those two counts just after a transcendental last wrote it. */
  private readonly writtenAtValu: Int32Array;
  private readonly writtenAtTranscendental: Int32Array;
  /** For each VGPR, `valus` just after a VALU instruction last used it. */
  private readonly usedAt: Int32Array;
  private lastTranscendental = longAgo;
  /** `valus` at the last point where all had finished, and at the last branch target. */
  private drainedAt = start;
  private unknownAt = longAgo;
  /** `valus` at the last `lds_param_load` that waited for all. As in LLVM, only later such loads count on that. */
  private loadWaitedAt = longAgo;
  /** The VGPRs that memory instructions may still be reading, unless it could be any. */
  private readonly memorySources = new Set<number>();
  private anyMemorySource = false;
  private readonly waits = new Insertions<Instruction>();
  /** Of the current instruction, in its block. */
  private index = 0;
  private readonly registers = new RegisterList();

  constructor(
    private readonly shadow: Chip['errata']['transcendentalShadow'],
    private parameterLoadsLeft: number,
    arena: Arena,
  ) {
    this.writtenAtValu = arena.table(256);
    this.writtenAtTranscendental = arena.table(256);
    this.usedAt = arena.table(256);
  }

  /** No transcendental is pending at a branch, so only the hazards of `lds_param_load` can arrive by one. */
  assumeTheWorst(): void {
    // Even if nothing is in flight on this path, something may be on the other. Counting one more instruction says so.
    if (this.drainedAt === this.valus || this.loadWaitedAt === this.valus) this.valus++;
    this.unknownAt = this.valus;
    this.anyMemorySource = true;
  }

  /** @param entersLoop If so, a wait that the loop's first branch would need comes here, where it runs once. */
  run(block: Instruction[], entersLoop: boolean): Instruction[] {
    for (this.index = 0; this.index < block.length; this.index++) this.step(block[this.index]);
    const out = this.waits.applyTo(block);
    if (entersLoop && this.isInShadow(this.lastTranscendental, this.transcendentals)) {
      out.push(withImmediate(op.s_waitcnt_depctr, Depctr.vaVdst));
      this.drainedAt = this.valus;
    }
    return out;
  }

  private step(instruction: Instruction): void {
    const { unit } = instruction.op;
    if (unit === 'valu') this.valu(instruction);
    else if (unit === 'ldsdir') this.parameterLoad(instruction);
    else if (unit === 'vmem' || unit === 'ds' || unit === 'export') {
      // These wait for earlier VALU results by themselves.
      this.drainedAt = this.valus;
      if (this.parameterLoadsLeft > 0 && unit !== 'export') {
        const { codes, length } = this.registers.readBy(instruction);
        for (let i = 0; i < length; i++) if (isVgpr(codes[i])) this.memorySources.add(codes[i]);
      }
    } else if (instruction.op === op.s_waitcnt_depctr && instruction.imm === Depctr.vaVdst) {
      this.drainedAt = this.valus;
    } else if (isBranch(instruction) && this.isInShadow(this.lastTranscendental, this.transcendentals)) this.drain();
  }

  private isInShadow(valusThen: number, transcendentalsThen: number): boolean {
    const recent =
      this.valus - valusThen <= this.shadow.valus &&
      this.transcendentals - transcendentalsThen <= this.shadow.transcendentals;
    return recent && valusThen > this.drainedAt;
  }

  private readsUnsafely(instruction: Instruction): boolean {
    const { codes, length } = this.registers.readBy(instruction);
    for (let i = 0; i < length; i++) {
      const index = codes[i] - VGPR0;
      if (index >= 0 && this.isInShadow(this.writtenAtValu[index], this.writtenAtTranscendental[index])) return true;
    }
    return false;
  }

  private drain(): void {
    this.waits.addBefore(this.index, withImmediate(op.s_waitcnt_depctr, Depctr.vaVdst));
    this.drainedAt = this.valus;
  }

  private valu(instruction: Instruction): void {
    const isTranscendental = has(instruction.op, Property.transcendental);
    const inShadow = this.isInShadow(this.lastTranscendental, this.transcendentals);
    if (inShadow && this.readsUnsafely(instruction)) this.drain();

    this.valus++;
    if (isTranscendental) {
      this.transcendentals++;
      this.lastTranscendental = this.valus;
      for (let code = instruction.dst; code < instruction.dst + resultWidth(instruction); code++) {
        this.writtenAtValu[code - VGPR0] = this.valus;
        this.writtenAtTranscendental[code - VGPR0] = this.transcendentals;
      }
    }
    if (this.parameterLoadsLeft === 0) return;
    const { registers } = this;
    registers.readBy(instruction).addWritten(instruction);
    const { codes, length } = registers;
    for (let i = 0; i < length; i++) if (isVgpr(codes[i])) this.usedAt[codes[i] - VGPR0] = this.valus;
    if (this.memorySources.size > 0) this.memorySources.clear();
    this.anyMemorySource = false;
  }

  private parameterLoad(load: Instruction): void {
    this.parameterLoadsLeft--;
    if (this.anyMemorySource || this.memorySources.has(load.dst)) {
      this.waits.addBefore(this.index, withImmediate(op.s_waitcnt_depctr, Depctr.vmVsrc));
      this.memorySources.clear();
      this.anyMemorySource = false;
    }
    const usedAt = Math.max(this.usedAt[load.dst - VGPR0], this.unknownAt);
    const since = this.valus - usedAt;
    if (usedAt <= Math.max(this.drainedAt, this.loadWaitedAt) || since >= maxWaitVdst) load.wait = maxWaitVdst;
    // Transcendentals finish out of order, so with one among them the count says nothing.
    else load.wait = this.lastTranscendental >= usedAt || usedAt === this.unknownAt ? 0 : since;
    if (load.wait === 0) this.loadWaitedAt = this.valus;
  }
}
