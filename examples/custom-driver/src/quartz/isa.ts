/**
 * Quartz, an imaginary vec4 GPU. A register has four 32-bit channels. An instruction writes those of its mask,
 * and reads each source through a swizzle. A boolean is 0 or 1.
 */
import type { DescriptorName, InputInterpolation, Slot } from '@tepui/simulator';

export const xyzw = [0, 1, 2, 3];

/** The first registers are fast, and hold values. The others are for constants, arrays and spills. */
export const fastRegisters = 16;
export const registerCount = 4096;
export const Fixed = { zeros: fastRegisters, ones: fastRegisters + 1, spare: fastRegisters + 2 };

type Channels = 'float' | 'int';
type Arithmetic = readonly [sources: Channels, result: Channels, (a: number, b: number, c: number) => number | boolean];

/** These work on each channel alone. Those that NIR has too go by its names. */
export const arithmetic: Readonly<Partial<Record<string, Arithmetic>>> = {
  mov: ['int', 'int', (a) => a],
  bcsel: ['int', 'int', (a, b, c) => (a ? b : c)],
  fadd: ['float', 'float', (a, b) => a + b],
  fmul: ['float', 'float', (a, b) => a * b],
  mad: ['float', 'float', (a, b, c) => Math.fround(a * b) + c],
  fmin: ['float', 'float', (a, b) => (b < a || Number.isNaN(a) ? b : a)],
  fmax: ['float', 'float', (a, b) => (b > a || Number.isNaN(a) ? b : a)],
  frcp: ['float', 'float', (a) => 1 / a],
  frsq: ['float', 'float', (a) => 1 / Math.sqrt(a)],
  fexp2: ['float', 'float', (a) => 2 ** a],
  flog2: ['float', 'float', Math.log2],
  fsin: ['float', 'float', Math.sin],
  fcos: ['float', 'float', Math.cos],
  ffloor: ['float', 'float', Math.floor],
  slt: ['float', 'float', (a, b) => a < b],
  flt: ['float', 'int', (a, b) => a < b],
  fge: ['float', 'int', (a, b) => a >= b],
  feq: ['float', 'int', (a, b) => a === b],
  f2i32: ['float', 'int', Math.trunc],
  i2f32: ['int', 'float', (a) => a],
  iadd: ['int', 'int', (a, b) => a + b],
  imul: ['int', 'int', Math.imul],
  idiv: ['int', 'int', (a, b) => a / b],
  ilt: ['int', 'int', (a, b) => a < b],
  ieq: ['int', 'int', (a, b) => a === b],
  iand: ['int', 'int', (a, b) => a & b],
  ior: ['int', 'int', (a, b) => a | b],
  ixor: ['int', 'int', (a, b) => a ^ b],
  ishl: ['int', 'int', (a, b) => a << b],
  ishr: ['int', 'int', (a, b) => a >> b],
  ushr: ['int', 'int', (a, b) => a >>> b],
};

/** The others, with their sources and the meaning of the immediate. */
const special = [
  'dot', // a, b; how many channels
  'gather', // the first register of an array, an index; the array's length
  'scatter', // a value, an index; the length of the array that starts at the destination
  'read', // none; a port
  'write', // a value; a port
  'load', // a byte offset; a descriptor
  'sample', // a coordinate, a bias, perhaps a reference; a descriptor
  'sample_lod', // the same, with a level for the bias
  'ddx', // a value
  'ddy', // a value
  'discard', // a condition. The pixel runs on as a helper
  'kill', // a condition. The pixel stops
  'skip', // a condition; where to go if it is false
  'repeat', // none; where to go, once the rest of the quad is here too
];
const opcodes = [...Object.keys(arithmetic), ...special];

export interface Source {
  readonly register: number;
  /** Four channel numbers. */
  readonly swizzle: readonly number[];
}

export interface Instruction {
  readonly opcode: string;
  readonly destination: number;
  readonly mask: number;
  readonly sources: readonly Source[];
  readonly immediate: number;
}

export const blank: Instruction = { opcode: 'mov', destination: 0, mask: 0, sources: [], immediate: 0 };

/** What a driver sets up before the code starts. */
export interface Launch {
  /** The first contents of the registers that the code uses, four words each. That is where constants are. */
  readonly registers: number[];
  readonly ports: { slot: Slot; component: number; interpolation: InputInterpolation }[];
  readonly descriptors: DescriptorName[];
}

/** An instruction is five words: its opcode, mask and destination; its immediate; and three sources, or -1 for none. */
export function encode(program: readonly Instruction[]): Uint8Array {
  const words = new Int32Array(5 * program.length).fill(-1);
  program.forEach(({ opcode, destination, mask, sources, immediate }, i) => {
    const operands = sources.map(({ register, swizzle }) =>
      swizzle.reduceRight((word, c) => (word << 2) | c, register),
    );
    words.set([opcodes.indexOf(opcode) | (mask << 8) | (destination << 12), immediate, ...operands], 5 * i);
  });
  return new Uint8Array(words.buffer);
}

export function decode(code: Uint8Array): Instruction[] {
  const words = new Int32Array(code.slice().buffer);
  return Array.from({ length: words.length / 5 }, (_, i) => {
    const [head, immediate, ...operands] = words.subarray(5 * i, 5 * i + 5);
    const sources = operands
      .filter((word) => word >= 0)
      .map((word) => ({ register: word >> 8, swizzle: [0, 2, 4, 6].map((shift) => (word >> shift) & 3) }));
    return { opcode: opcodes[head & 255], mask: (head >> 8) & 15, destination: head >> 12, sources, immediate };
  });
}

export function print({ opcode, destination, mask, sources, immediate }: Instruction): string {
  const name = (register: number, channels: readonly number[]) =>
    `r${register}.${channels.map((c) => 'xyzw'[c]).join('')}`;
  const written = [0, 1, 2, 3].filter((c) => mask & (1 << c));
  const operands = sources.map(({ register, swizzle }) => name(register, swizzle));
  return `${opcode} ${[mask ? name(destination, written) : '_', ...operands, `#${immediate}`].join(', ')}`;
}
