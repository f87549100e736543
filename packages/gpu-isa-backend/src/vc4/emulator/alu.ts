/** The two ALUs and the SFU. Each kernel has a loop of its own, so that the engine compiles each for its own types. */
import type { AddOp, MulOp, WritePort } from '../isa/tables.js';
import { laneCount as n, type Row } from './lanes.js';

export type Kernel = (out: Row, a: Row, b: Row) => void;
export type CarryRule = (out: Row, a: Row, b: Row, lane: number) => boolean;

const smallest = 2 ** -126;
const signBit = 1 << 31;
const infinityBits = 0x7f800000;

/** The QPU's arithmetic has no denormals and no negative zero. */
const flush = (x: number) => (Math.abs(x) < smallest ? 0 : x);

/** An operand of arithmetic, which takes a NaN for the infinity of its sign. */
function operand({ floats, ints }: Row, lane: number): number {
  const x = floats[lane];
  return Number.isNaN(x) ? (ints[lane] < 0 ? -Infinity : Infinity) : flush(x);
}

/** Neither of these gives a NaN. Of two infinities the second wins a sum, and zero wins a product. */
const sum = (x: number, y: number) => (Number.isFinite(y) ? flush(x + y) : y);
const product = (x: number, y: number) => (x === 0 || y === 0 ? 0 : flush(x * y));

/** Floats rank by sign and magnitude, so a NaN lies beyond an infinity. Two denormals rank by magnitude alone. */
function isAbove(x: number, y: number): boolean {
  const sizeX = x & ~signBit;
  const sizeY = y & ~signBit;
  if (((x | y) & infinityBits) === 0) return sizeX > sizeY;
  return (x < 0 ? -sizeX : sizeX) > (y < 0 ? -sizeY : sizeY);
}

function bytewise(combine: (a: number, b: number) => number): Kernel {
  return ({ ints: out }, { ints: a }, { ints: b }) => {
    for (let i = 0; i < n; i++) {
      let word = 0;
      for (let at = 0; at < 32; at += 8) word |= combine((a[i] >> at) & 255, (b[i] >> at) & 255) << at;
      out[i] = word;
    }
  };
}

export const move: Kernel = (out, a) => out.copy(a);

// prettier-ignore
export const kernels: Record<Exclude<AddOp | MulOp, 'nop'>, Kernel> = {
  fadd({ floats: out }, a, b) { for (let i = 0; i < n; i++) out[i] = sum(operand(a, i), operand(b, i)); },
  fsub({ floats: out }, a, b) { for (let i = 0; i < n; i++) out[i] = sum(operand(a, i), -operand(b, i)); },
  fmul({ floats: out }, a, b) { for (let i = 0; i < n; i++) out[i] = product(operand(a, i), operand(b, i)); },
  fmin({ ints: out }, { ints: a }, { ints: b }) { for (let i = 0; i < n; i++) out[i] = isAbove(a[i], b[i]) ? b[i] : a[i]; },
  fmax({ ints: out }, { ints: a }, { ints: b }) { for (let i = 0; i < n; i++) out[i] = isAbove(a[i], b[i]) ? a[i] : b[i]; },
  fminabs({ ints: out }, { ints: a }, { ints: b }) { for (let i = 0; i < n; i++) out[i] = Math.min(a[i] & ~signBit, b[i] & ~signBit); },
  fmaxabs({ ints: out }, { ints: a }, { ints: b }) { for (let i = 0; i < n; i++) out[i] = Math.max(a[i] & ~signBit, b[i] & ~signBit); },
  ftoi({ ints: out }, { floats: a }) { for (let i = 0; i < n; i++) out[i] = a[i] >= -2147483648 && a[i] < 2147483648 ? a[i] : 0; },
  itof({ floats: out }, { ints: a }) { for (let i = 0; i < n; i++) out[i] = a[i]; },
  add({ ints: out }, { ints: a }, { ints: b }) { for (let i = 0; i < n; i++) out[i] = a[i] + b[i]; },
  sub({ ints: out }, { ints: a }, { ints: b }) { for (let i = 0; i < n; i++) out[i] = a[i] - b[i]; },
  shr({ ints: out }, { ints: a }, { ints: b }) { for (let i = 0; i < n; i++) out[i] = a[i] >>> b[i]; },
  asr({ ints: out }, { ints: a }, { ints: b }) { for (let i = 0; i < n; i++) out[i] = a[i] >> b[i]; },
  ror({ ints: out }, { ints: a }, { ints: b }) { for (let i = 0; i < n; i++) out[i] = (a[i] >>> b[i]) | (a[i] << -b[i]); },
  shl({ ints: out }, { ints: a }, { ints: b }) { for (let i = 0; i < n; i++) out[i] = a[i] << b[i]; },
  min({ ints: out }, { ints: a }, { ints: b }) { for (let i = 0; i < n; i++) out[i] = Math.min(a[i], b[i]); },
  max({ ints: out }, { ints: a }, { ints: b }) { for (let i = 0; i < n; i++) out[i] = Math.max(a[i], b[i]); },
  and({ ints: out }, { ints: a }, { ints: b }) { for (let i = 0; i < n; i++) out[i] = a[i] & b[i]; },
  or({ ints: out }, { ints: a }, { ints: b }) { for (let i = 0; i < n; i++) out[i] = a[i] | b[i]; },
  xor({ ints: out }, { ints: a }, { ints: b }) { for (let i = 0; i < n; i++) out[i] = a[i] ^ b[i]; },
  not({ ints: out }, { ints: a }) { for (let i = 0; i < n; i++) out[i] = ~a[i]; },
  clz({ ints: out }, { ints: a }) { for (let i = 0; i < n; i++) out[i] = Math.clz32(a[i]); },
  mul24({ ints: out }, { ints: a }, { ints: b }) { for (let i = 0; i < n; i++) out[i] = (a[i] & 0xffffff) * (b[i] & 0xffffff); },
  v8muld: bytewise((a, b) => Math.round((a * b) / 255)),
  v8min: bytewise(Math.min),
  v8max: bytewise(Math.max),
  v8adds: bytewise((a, b) => Math.min(a + b, 255)),
  v8subs: bytewise((a, b) => Math.max(a - b, 0)),
};

const never: CarryRule = () => false;
const isPositive: CarryRule = (out, _a, _b, i) => out.floats[i] > 0;
const floatAbove: CarryRule = (_, a, b, i) => isAbove(a.ints[i], b.ints[i]);
const sizeAbove: CarryRule = (_, a, b, i) => (a.ints[i] & ~signBit) > (b.ints[i] & ~signBit);
const intAbove: CarryRule = (_, a, b, i) => a.ints[i] > b.ints[i];

/** An opcode that is not here cannot set the flags in this emulator. */
// prettier-ignore
export const carryRules: Partial<Record<AddOp | MulOp, CarryRule>> = {
  fadd: isPositive, fsub: isPositive, fmin: floatAbove, fmax: floatAbove, min: intAbove, max: intAbove,
  fminabs: sizeAbove, fmaxabs: sizeAbove, and: never, or: never, xor: never, not: never,
  add: (out, a, _, i) => out.ints[i] >>> 0 < a.ints[i] >>> 0,
  sub: (_, a, b, i) => a.ints[i] >>> 0 < b.ints[i] >>> 0,
};

/** Reciprocals keep 14 bits, so that code which does not refine them shows. */
function estimate(exact: (x: number) => number): Kernel {
  return (out, a) => {
    for (let i = 0; i < n; i++) {
      out.floats[i] = flush(exact(operand(a, i)));
      out.ints[i] &= ~0x1ff;
    }
  };
}

/** No source says what the root or the logarithm of a negative number is. Here they ignore the sign. */
// prettier-ignore
export const specialFunctions: Partial<Record<WritePort, Kernel>> = {
  sfu_recip: estimate((x) => 1 / x),
  sfu_rsqrt: estimate((x) => 1 / Math.sqrt(Math.abs(x))),
  sfu_exp({ floats: out }, a) { for (let i = 0; i < n; i++) out[i] = flush(2 ** operand(a, i)); },
  sfu_log({ floats: out }, a) { for (let i = 0; i < n; i++) out[i] = Math.log2(Math.abs(operand(a, i))); },
};

export function unpackColor({ floats }: Row, { ints }: Row, byte: number): void {
  for (let i = 0; i < n; i++) floats[i] = ((ints[i] >> (8 * byte)) & 255) / 255;
}

/** Puts the floats of `color` into one byte of `word`. */
export function packColor(color: Row, word: Row, byte: number): void {
  for (let i = 0; i < n; i++) {
    const x = operand(color, i);
    const level = x >= 1 ? 255 : x > 0 ? (x * 255 + 0.5) | 0 : 0;
    color.ints[i] = (word.ints[i] & ~(255 << (8 * byte))) | (level << (8 * byte));
  }
}
