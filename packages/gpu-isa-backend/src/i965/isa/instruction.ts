/** A Gen7 instruction as plain data: what the encoder takes, and the decoder gives. */
import { mathFunctions, type Condition, type OpcodeName } from './opcodes.js';

/** Code that the chip would not run, or would run unpredictably. */
export class IllegalCode extends Error {
  override readonly name = 'IllegalCode';
}

export const registerCount = 128;
export const registerBytes = 32;
/** The message that ends a thread must be in this register or above. */
export const firstEndRegister = 112;

/** `V`, `UV` and `VF` are immediates only: eight 4-bit integers, or four 8-bit floats. */
export const typeBytes = { UD: 4, D: 4, UW: 2, W: 2, UB: 1, B: 1, F: 4, UV: 2, V: 2, VF: 4 } as const;
export type DataType = keyof typeof typeBytes;

/** The numbers of the architecture registers. */
export const Arf = { null: 0, accumulator: 0x20, flag: 0x30, notification: 0x90 } as const;

export const xyzw = 0b11100100;
export const swizzled = (swizzle: number, channel: number): number => (swizzle >> (2 * channel)) & 3;

export const swizzleOf = (channels: readonly number[]): number =>
  channels.reduceRight((swizzle, channel) => (swizzle << 2) | channel, 0);

export interface Operand {
  readonly file: 'grf' | 'arf' | 'immediate';
  readonly type: DataType;
  /** Its first byte in the file, or an immediate's bits. */
  readonly at: number;
  /** The region, in elements: rows of `width`, which are `vertical` apart. A destination has only `horizontal`. */
  readonly vertical: number;
  readonly width: number;
  readonly horizontal: number;
  /** In Align16, two bits for each channel of a source, and one for each channel of a destination. */
  readonly swizzle: number;
  readonly mask: number;
  readonly negate: boolean;
  readonly abs: boolean;
}

export interface Instruction {
  readonly opcode: OpcodeName;
  /** How many channels it has, and with which eight of the thread's they start. */
  readonly size: number;
  readonly quarter: number;
  readonly align16: boolean;
  readonly noMask: boolean;
  readonly predicate: number;
  readonly invert: boolean;
  /** f0.0, f0.1, f1.0 or f1.1, for both the predicate and the condition. */
  readonly flag: number;
  readonly condition: Condition;
  /** The function of a `math`, or the shared function that a `send` goes to. */
  readonly function: number;
  readonly saturate: boolean;
  readonly writesAccumulator: boolean;
  readonly switches: boolean;
  /** Bit 0 is NoDDClr, and bit 1 NoDDChk. */
  readonly dependencies: number;
  readonly destination: Operand;
  /** The second source of a `send` is its descriptor, and that of a branch holds its JIP and UIP. */
  readonly sources: readonly Operand[];
}

export const scalarRegion = { vertical: 0, width: 1, horizontal: 0 } as const;

export function operand(file: Operand['file'], type: DataType, at: number, fields?: Partial<Operand>): Operand {
  // prettier-ignore
  return { file, type, at, vertical: 8, width: 8, horizontal: 1, swizzle: xyzw, mask: 15, negate: false, abs: false, ...fields };
}

export const grf = (register: number, type: DataType, fields?: Partial<Operand>): Operand =>
  operand('grf', type, register * registerBytes, fields);
export const arf = (register: number, type: DataType, fields?: Partial<Operand>): Operand =>
  operand('arf', type, register * registerBytes, fields);
export const immediate = (bits: number, type: DataType): Operand => operand('immediate', type, bits | 0, scalarRegion);
export const isNull = ({ file, at }: Operand): boolean => file === 'arf' && at < registerBytes;

export function instruction(
  opcode: OpcodeName,
  destination: Operand,
  sources: readonly Operand[],
  fields?: Partial<Instruction>,
): Instruction {
  // prettier-ignore
  return {
    opcode, size: 8, quarter: 0, align16: false, noMask: false, predicate: 0, invert: false, flag: 0, condition: 'none',
    function: 0, saturate: false, writesAccumulator: false, switches: false, dependencies: 0, destination, sources, ...fields,
  };
}

/** A branch's two distances, in units of 8 bytes: where to go if no channel is left, and where its channels wait. */
export const jumpsOf = ({ sources }: Instruction): [jip: number, uip: number] => [
  (sources[1].at << 16) >> 16,
  sources[1].at >> 16,
];

export const isIntegerDivision = (instr: Instruction): boolean =>
  instr.opcode === 'math' && instr.function >= mathFunctions.intdiv;

/** The value of one byte of a `VF` immediate. */
export function restrictedFloat(byte: number): number {
  const magnitude = byte & 127 ? (1 + (byte & 15) / 16) * 2 ** (((byte >> 4) & 7) - 3) : 0;
  return byte & 128 ? -magnitude : magnitude;
}
