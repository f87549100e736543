/**
 * Pebble's instruction set. A core runs one invocation, with sixteen 32-bit registers, in which a boolean is 0 or 1.
 * An instruction is two words: the opcode with a destination and four source registers, and then an immediate.
 */

const scratch = new DataView(new ArrayBuffer(4));

function toFloat(bits: number): number {
  scratch.setInt32(0, bits);
  return scratch.getFloat32(0);
}

function toBits(value: number): number {
  scratch.setFloat32(0, value);
  return scratch.getInt32(0);
}

/** Takes signed words. Its result is wrapped to a word. */
export type Operation = (a: number, b: number, c: number) => number | boolean;

const floating =
  (operation: (a: number, b: number) => number): Operation =>
  (a, b) =>
    toBits(operation(toFloat(a), toFloat(b)));

/** They are named as NIR's opcodes are, which spares selection a table. */
// prettier-ignore
export const arithmetic: Readonly<Record<string, Operation>> = {
  mov: (a) => a, b2i32: (a) => a, bcsel: (a, b, c) => (a ? b : c),
  iadd: (a, b) => a + b, isub: (a, b) => a - b, ineg: (a) => -a, iabs: (a) => Math.abs(a), imul: (a, b) => Math.imul(a, b),
  imul_high: (a, b) => Number((BigInt(a) * BigInt(b)) >> 32n),
  umul_high: (a, b) => Number((BigInt(a >>> 0) * BigInt(b >>> 0)) >> 32n),
  imin: (a, b) => Math.min(a, b), umin: (a, b) => Math.min(a >>> 0, b >>> 0),
  imax: (a, b) => Math.max(a, b), umax: (a, b) => Math.max(a >>> 0, b >>> 0),
  iand: (a, b) => a & b, ior: (a, b) => a | b, ixor: (a, b) => a ^ b,
  ishl: (a, b) => a << b, ishr: (a, b) => a >> b, ushr: (a, b) => a >>> b,
  ieq: (a, b) => a === b, ilt: (a, b) => a < b, ult: (a, b) => a >>> 0 < b >>> 0,
  ine: (a, b) => a !== b, ige: (a, b) => a >= b, uge: (a, b) => a >>> 0 >= b >>> 0,
  fadd: floating((a, b) => a + b), fsub: floating((a, b) => a - b), fmul: floating((a, b) => a * b),
  fneg: floating((a) => -a), fabs: floating(Math.abs), frcp: floating((a) => 1 / a), ffloor: floating(Math.floor),
  feq: (a, b) => toFloat(a) === toFloat(b), flt: (a, b) => toFloat(a) < toFloat(b),
  fneu: (a, b) => toFloat(a) !== toFloat(b), fge: (a, b) => toFloat(a) >= toFloat(b),
  i2f32: toBits, b2f32: toBits, u2f32: (a) => toBits(a >>> 0), f2i32: toFloat, f2u32: toFloat,
};

/** The new contents of a word, from the old, the data and the value to compare with. */
export const atomics: Readonly<Record<string, Operation>> = {
  ...Object.fromEntries(
    ['iadd', 'imin', 'umin', 'imax', 'umax', 'iand', 'ior', 'ixor'].map((name) => [`atomic.${name}`, arithmetic[name]]),
  ),
  'atomic.xchg': (_, data) => data,
  'atomic.cmpxchg': (old, data, compare) => (old === compare ? data : old),
};

/** What `id` reads: its immediate is three times the position here, plus the axis. */
export const ids = ['local_invocation_id', 'workgroup_id', 'num_workgroups'];

/** `load`, `store` and the atomics take a segment and a byte offset. `spill` and `reload` name a private word. */
const others = ['constant', 'id', 'load', 'store', 'spill', 'reload', 'jump', 'branch', 'barrier', 'end'];

export const opcodes = [...Object.keys(arithmetic), ...Object.keys(atomics), ...others];
export const registerCount = 16;

export interface Instruction {
  readonly opcode: string;
  readonly destination?: number;
  readonly sources?: readonly number[];
  immediate?: number;
}

export function encode(instructions: readonly Instruction[]): Uint8Array {
  const words = instructions.flatMap(({ opcode, destination = 0, sources = [], immediate = 0 }) => [
    [destination, ...sources].reduce((word, register, i) => word | (register << (8 + 4 * i)), opcodes.indexOf(opcode)),
    immediate,
  ]);
  return new Uint8Array(Int32Array.from(words).buffer);
}

export function decode(code: Uint8Array): Required<Instruction>[] {
  const words = new Int32Array(code.slice().buffer);
  return Array.from({ length: words.length / 2 }, (_, i) => {
    const [destination, ...sources] = [8, 12, 16, 20, 24].map((shift) => (words[2 * i] >> shift) & 15);
    return { opcode: opcodes[words[2 * i] & 255], destination, sources, immediate: words[2 * i + 1] };
  });
}

export function print({ opcode, destination, sources = [], immediate }: Instruction): string {
  const operands = [...sources.map((register) => `r${register}`), ...(immediate === undefined ? [] : [immediate])];
  return `${destination === undefined ? '' : `r${destination} = `}${opcode} ${operands.join(', ')}`.trimEnd();
}

/** How a driver starts the code. Segment 0 is shared memory, and the buffers follow it in this order. */
export interface Launch {
  readonly workgroupSize: readonly [number, number, number];
  readonly sharedSize: number;
  readonly spillWords: number;
  readonly buffers: readonly { readonly set: number; readonly binding: number; readonly index: number }[];
}
