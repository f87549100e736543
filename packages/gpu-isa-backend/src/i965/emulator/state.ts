/** The registers of one hardware thread, and which of its channels are running. */
import { Arf, IllegalCode, registerBytes, registerCount, type Instruction, type Operand } from '../isa/instruction.js';
import { Predicate } from '../isa/opcodes.js';
import type { Host } from './host.js';

/** The architecture registers that are modelled follow the general ones, at these register numbers. */
const arfPlaces = new Map<number, number>([
  [Arf.null, registerCount],
  [Arf.accumulator, registerCount + 4],
  [Arf.flag, registerCount + 6],
  [Arf.flag + 1, registerCount + 7],
]);
const allBytes = (registerCount + 8) * registerBytes;

/** What to add to a byte of the operand's file, to find it in a thread's storage. */
export function fileBase({ file, at }: Pick<Operand, 'file' | 'at'>): number {
  if (file === 'grf') return 0;
  const place = arfPlaces.get(at >> 5);
  if (place === undefined) throw new IllegalCode(`the architecture register ${at >> 5} is not modelled`);
  return (place - (at >> 5)) * registerBytes;
}

export const accumulatorWord = (registerCount + 4) * 8;
/** The index in `halves` of one of the four flag registers. */
export const flagHalf = (flag: number): number => (registerCount + 6 + (flag >> 1)) * 16 + (flag & 1);

/** Why a thread has stopped running. After `turn` it only gives others a turn. */
export type Stop = 'ended' | 'barrier' | 'turn';

/** What an instruction works on. */
export class ThreadState {
  /** The registers, eight words each. A device writes the thread's payload here. */
  readonly words = new Int32Array(allBytes / 4);
  readonly floats = new Float32Array(this.words.buffer);
  readonly halves = new Uint16Array(this.words.buffer);
  readonly bytes = new Uint8Array(this.words.buffer);
  /** The index of the next instruction. */
  next = 0;
  /** A bit for each channel that is running, and for each instruction those that wait to go on there. */
  active = 0;
  readonly waiting: Uint16Array;
  stop: Stop | undefined = undefined;
  hasSignalledBarrier = false;

  constructor(
    instructions: number,
    readonly host: Host,
    readonly scratch: Int32Array,
  ) {
    this.waiting = new Uint16Array(instructions + 1);
  }
}

/** Runs one instruction. */
export type Step = (thread: ThreadState) => void;
/** A bit for each channel of an instruction. */
export type Channels = (thread: ThreadState) => number;

export function predicateOf({ predicate, invert, flag, quarter, align16 }: Instruction): Channels {
  if (predicate === Predicate.none) return () => 0xffff;
  const [half, flip] = [flagHalf(flag), invert ? 0xffff : 0];
  const spread = groupings[predicate];
  if (!spread || (!align16 && predicate >= Predicate.x && predicate < Predicate.any4))
    throw new IllegalCode(`the predicate ${predicate} is not modelled`);
  return ({ halves }) => spread(halves[half] >> (8 * (quarter & 1))) ^ flip;
}

const toGroups = (firsts: number): number => (firsts & 0x1111) * 15;

const groupings: readonly (((bits: number) => number) | undefined)[] = [
  undefined,
  (bits) => bits,
  ...[0, 1, 2, 3].map((channel) => (bits: number) => toGroups(bits >> channel)),
  (bits) => toGroups(bits | (bits >> 1) | (bits >> 2) | (bits >> 3)),
  (bits) => toGroups(bits & (bits >> 1) & (bits >> 2) & (bits >> 3)),
];

/** The channels that write: those that run, pass the predicate and are in the write mask. A select's predicate only selects. */
export function enabledChannels(instr: Instruction): Channels {
  const { size, quarter, noMask, align16, destination, opcode } = instr;
  const own = ((1 << size) - 1) & (align16 ? destination.mask * 0x1111 : 0xffff);
  const [shift, forced] = [8 * quarter, noMask ? 0xffff : 0];
  if (instr.predicate === Predicate.none || opcode === 'sel') return ({ active }) => ((active >> shift) | forced) & own;
  const passes = predicateOf(instr);
  return (thread) => ((thread.active >> shift) | forced) & own & passes(thread);
}
