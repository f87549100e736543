/** Works around the dependencies that gfx1100 does not detect. docs/rdna3.md lists them. */
import { Arena } from '../../machine/index.js';
import { ifLonger } from '../../machine/lists.js';
import { Depctr, has, isVgpr, op, Property, VGPR0, type Instruction } from '../isa/index.js';
import { isBranch, withImmediate, type Code } from './code.js';
import { RegisterList, registersRead, registersWritten } from './register-list.js';

/** A transcendental result is unsafe to read until more than this many VALU or transcendental instructions follow. */
const valuShadow = 5;
const transcendentalShadow = 1;
const maxWaitVdst = 15;
const longAgo = -1000;

export function insertHazardWaits(code: Code, arena = new Arena()): void {
  const targeted = new Set(code.map((block) => block.at(-1)?.target));
  const loadsParameters = code.some((block) => block.some(({ op: { unit } }) => unit === 'ldsdir'));
  const tracker = new Tracker(loadsParameters, arena);
  code.forEach((block, index) => {
    if (targeted.has(index)) tracker.assumeTheWorst();
    const out: Instruction[] = [];
    for (const instruction of block) tracker.step(instruction, out);
    code[index] = ifLonger(out, block);
  });
}

class Tracker {
  /** How many VALU instructions there have been, and how many of them transcendental. */
  private valus = 0;
  private transcendentals = 0;
  /** For each VGPR, those two counts just after a transcendental last wrote it. */
  private readonly writtenAtValu: Int32Array;
  private readonly writtenAtTranscendental: Int32Array;
  /** For each VGPR, `valus` just after a VALU instruction last used it. */
  private readonly usedAt: Int32Array;
  private lastTranscendental = longAgo;
  /** `valus` at the last point where all had finished, and at the last branch target. */
  private drainedAt = 0;
  private unknownAt = longAgo;
  /** The VGPRs that memory instructions may still be reading, unless it could be any. */
  private readonly memorySources = new Set<number>();
  private anyMemorySource = false;
  private readonly registers = new RegisterList();

  constructor(
    private readonly loadsParameters: boolean,
    arena: Arena,
  ) {
    this.writtenAtValu = arena.table(256, longAgo);
    this.writtenAtTranscendental = arena.table(256, longAgo);
    this.usedAt = arena.table(256, longAgo);
  }

  /** No transcendental is pending at a branch, so only the hazards of `lds_param_load` can arrive by one. */
  assumeTheWorst(): void {
    // With nothing in flight on this path, one instruction stands for whatever the other has.
    if (this.drainedAt === this.valus) this.valus++;
    this.unknownAt = this.valus;
    this.anyMemorySource = true;
  }

  step(instruction: Instruction, out: Instruction[]): void {
    const { unit } = instruction.op;
    if (unit === 'valu') this.valu(instruction, out);
    else if (unit === 'ldsdir') this.parameterLoad(instruction, out);
    else if (unit === 'vmem' || unit === 'ds' || unit === 'export') {
      // These wait for earlier VALU results by themselves.
      this.drainedAt = this.valus;
      if (this.loadsParameters && unit !== 'export') {
        for (const register of registersRead(instruction)) this.memorySources.add(register);
      }
    } else if (isBranch(instruction) && this.isInShadow(this.lastTranscendental, this.transcendentals)) this.drain(out);
    out.push(instruction);
  }

  private isInShadow(valusThen: number, transcendentalsThen: number): boolean {
    const recent =
      this.valus - valusThen <= valuShadow && this.transcendentals - transcendentalsThen <= transcendentalShadow;
    return recent && valusThen > this.drainedAt;
  }

  private readsUnsafely(instruction: Instruction): boolean {
    const isUnsafe = (code: number): boolean =>
      isVgpr(code) && this.isInShadow(this.writtenAtValu[code - VGPR0], this.writtenAtTranscendental[code - VGPR0]);
    return this.registers.readBy(instruction).some(isUnsafe);
  }

  private drain(out: Instruction[]): void {
    out.push(withImmediate(op.s_waitcnt_depctr, Depctr.vaVdst));
    this.drainedAt = this.valus;
  }

  private valu(instruction: Instruction, out: Instruction[]): void {
    const isTranscendental = has(instruction.op, Property.transcendental);
    const inShadow = this.isInShadow(this.lastTranscendental, this.transcendentals);
    if (inShadow && this.readsUnsafely(instruction)) this.drain(out);

    this.valus++;
    if (isTranscendental) {
      this.transcendentals++;
      this.lastTranscendental = this.valus;
      for (const code of registersWritten(instruction)) {
        this.writtenAtValu[code - VGPR0] = this.valus;
        this.writtenAtTranscendental[code - VGPR0] = this.transcendentals;
      }
    }
    if (!this.loadsParameters) return;
    const { registers } = this;
    registers.readBy(instruction).addWritten(instruction);
    const { codes, length } = registers;
    for (let i = 0; i < length; i++) if (isVgpr(codes[i])) this.usedAt[codes[i] - VGPR0] = this.valus;
    if (this.memorySources.size > 0) this.memorySources.clear();
    this.anyMemorySource = false;
  }

  private parameterLoad(load: Instruction, out: Instruction[]): void {
    if (this.anyMemorySource || this.memorySources.has(load.dst)) {
      out.push(withImmediate(op.s_waitcnt_depctr, Depctr.vmVsrc));
      this.memorySources.clear();
      this.anyMemorySource = false;
    }
    const usedAt = Math.max(this.usedAt[load.dst - VGPR0], this.unknownAt);
    const since = this.valus - usedAt;
    if (usedAt <= this.drainedAt || since >= maxWaitVdst) load.imm = maxWaitVdst;
    // Transcendentals finish out of order, so with one among them the count says nothing.
    else load.imm = this.lastTranscendental >= usedAt || usedAt === this.unknownAt ? 0 : since;
    if (load.imm === 0) this.drainedAt = this.valus;
  }
}
