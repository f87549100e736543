/** A kernel that is decoded and checked once, and the threads that run it. */
import { CompileError } from '@tepui/core';
import { decodeProgram, type Placed } from '../isa/compaction.js';
import { IllegalCode } from '../isa/instruction.js';
import { isSend, opcodes } from '../isa/opcodes.js';
import { printInstruction } from '../isa/print.js';
import { brokenRule } from '../isa/restrictions.js';
import { aluStep } from './alu.js';
import { branchStep } from './branches.js';
import type { Host } from './host.js';
import { sendStep, waitStep } from './sends.js';
import { ThreadState, type Step, type Stop } from './state.js';

/** What registers and scratch memory hold at first: a float that is large, and an integer that is no index. */
const garbage = 0x7eadbeef;

function located(error: unknown, { offset, instr }: Placed): unknown {
  if (!(error instanceof IllegalCode)) return error;
  return new IllegalCode(`${error.message}, at byte ${offset}: ${printInstruction(instr)}`);
}

/** The code of one kernel. It throws `IllegalCode` if any instruction breaks a rule of the chip. */
export class Program {
  /** @internal */
  readonly placed: readonly Placed[];
  /** @internal */
  readonly steps: readonly Step[];

  constructor(code: Uint8Array) {
    this.placed = decodeProgram(code);
    const indices = new Map(this.placed.map(({ offset }, index) => [offset, index]));
    const stepOf = ({ instr, offset }: Placed, index: number): Step => {
      const indexAt = (distance: number): number => {
        const found = indices.get(offset + 8 * distance);
        if (found === undefined) throw new IllegalCode('the branch goes to no instruction');
        return found;
      };
      const broken = brokenRule(instr);
      if (broken) throw new IllegalCode(broken);
      if (opcodes[instr.opcode].jumps) return branchStep(instr, index, indexAt);
      if (instr.opcode === 'nop') return () => undefined;
      return isSend(instr.opcode) ? sendStep(instr) : instr.opcode === 'wait' ? waitStep : aluStep(instr);
    };
    this.steps = this.placed.map((placed, index) => {
      try {
        return stepOf(placed, index);
      } catch (error) {
        throw located(error, placed);
      }
    });
  }
}

/** A hardware thread. To use it, call `start`, write the payload into `words`, and `run` it until it has ended. */
export class Thread {
  /** The registers, eight words each. */
  readonly words: Int32Array;
  readonly floats: Float32Array;
  private readonly state: ThreadState;
  private readonly stepLimit: number;
  private dispatched = 0;
  private stepsLeft = 0;

  constructor(
    private readonly program: Program,
    host: Host,
    { scratchBytes = 0, stepLimit = Infinity }: { readonly scratchBytes?: number; readonly stepLimit?: number } = {},
  ) {
    this.stepLimit = stepLimit;
    this.state = new ThreadState(program.steps.length, host, new Int32Array(scratchBytes / 4));
    this.words = this.state.words;
    this.floats = this.state.floats;
  }

  /** @param channels A bit for each channel that is dispatched. A vertex has four. */
  start(channels: number): void {
    const { state } = this;
    state.words.fill(garbage);
    state.scratch.fill(garbage);
    // The payload's first register, with a scratch pointer and a barrier's number that messages must pass on.
    state.words.set([0x0101, 0x0202, 0x05000000, 0, 0, 0x00abc000, 0, 0]);
    state.active = this.dispatched = channels;
    state.next = 0;
    this.stepsLeft = this.stepLimit;
  }

  run(): Stop {
    const { state } = this;
    const { steps, placed } = this.program;
    let index = 0;
    try {
      for (state.stop = undefined; ;) {
        if (state.next === steps.length) throw new IllegalCode('the thread runs past its code');
        if (this.stepsLeft-- === 0) throw CompileError.of('limit', 'the thread does not end: is a loop endless?');
        index = state.next++;
        state.active |= state.waiting[index];
        state.waiting[index] = 0;
        steps[index](state);
        const stop = state.stop as Stop | undefined;
        if (stop === 'ended' && state.active !== this.dispatched)
          throw new IllegalCode('some channels have not arrived');
        if (stop) return stop;
      }
    } catch (error) {
      throw located(error, placed[index]);
    }
  }
}
