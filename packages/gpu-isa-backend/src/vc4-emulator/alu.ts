/** The two ALUs and the SFU. Each kernel has a loop of its own, so that the engine compiles each for its own types. */
import type { AddOp, MulOp, WritePort } from '../vc4/isa/tables.js';
import { laneCount as n, type Row } from './lanes.js';

export type Kernel = (out: Row, a: Row, b: Row) => void;
export type CarryRule = (out: Row, a: Row, b: Row, lane: number) => boolean;

/** The QPU has no denormals. */
const flush = (x: number) => (Math.abs(x) < 1.1754943508222875e-38 ? x * 0 : x);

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
  fadd({ floats: out }, { floats: a }, { floats: b }) { for (let i = 0; i < n; i++) out[i] = flush(a[i] + b[i]); },
  fsub({ floats: out }, { floats: a }, { floats: b }) { for (let i = 0; i < n; i++) out[i] = flush(a[i] - b[i]); },
  fmul({ floats: out }, { floats: a }, { floats: b }) { for (let i = 0; i < n; i++) out[i] = flush(a[i] * b[i]); },
  fmin({ floats: out }, { floats: a }, { floats: b }) { for (let i = 0; i < n; i++) out[i] = a[i] > b[i] ? b[i] : a[i]; },
  fmax({ floats: out }, { floats: a }, { floats: b }) { for (let i = 0; i < n; i++) out[i] = a[i] > b[i] ? a[i] : b[i]; },
  fminabs({ floats: out }, { floats: a }, { floats: b }) { for (let i = 0; i < n; i++) out[i] = Math.min(Math.abs(a[i]), Math.abs(b[i])); },
  fmaxabs({ floats: out }, { floats: a }, { floats: b }) { for (let i = 0; i < n; i++) out[i] = Math.max(Math.abs(a[i]), Math.abs(b[i])); },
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
const floatAbove: CarryRule = (_, a, b, i) => a.floats[i] > b.floats[i];
const intAbove: CarryRule = (_, a, b, i) => a.ints[i] > b.ints[i];

/** An opcode that is not here cannot set the flags in this emulator. */
// prettier-ignore
export const carryRules: Partial<Record<AddOp | MulOp, CarryRule>> = {
  fadd: isPositive, fsub: isPositive, fmin: floatAbove, fmax: floatAbove, min: intAbove, max: intAbove,
  and: never, or: never, xor: never, not: never,
  add: (out, a, _, i) => out.ints[i] >>> 0 < a.ints[i] >>> 0,
  sub: (_, a, b, i) => a.ints[i] >>> 0 < b.ints[i] >>> 0,
};

/** Reciprocals keep 14 bits, so that code which does not refine them shows. */
function estimate(exact: (x: number) => number): Kernel {
  return (out, a) => {
    for (let i = 0; i < n; i++) {
      out.floats[i] = flush(exact(flush(a.floats[i])));
      out.ints[i] &= ~0x1ff;
    }
  };
}

// prettier-ignore
export const specialFunctions: Partial<Record<WritePort, Kernel>> = {
  sfu_recip: estimate((x) => 1 / x),
  sfu_rsqrt: estimate((x) => 1 / Math.sqrt(x)),
  sfu_exp({ floats: out }, { floats: a }) { for (let i = 0; i < n; i++) out[i] = flush(2 ** a[i]); },
  sfu_log({ floats: out }, { floats: a }) { for (let i = 0; i < n; i++) out[i] = Math.log2(a[i]); },
};

export function unpackColor({ floats }: Row, { ints }: Row, byte: number): void {
  for (let i = 0; i < n; i++) floats[i] = ((ints[i] >> (8 * byte)) & 255) / 255;
}

/** Puts the floats of `color` into one byte of `word`. */
export function packColor(color: Row, word: Row, byte: number): void {
  for (let i = 0; i < n; i++) {
    const x = color.floats[i];
    const level = x >= 1 ? 255 : x > 0 ? (x * 255 + 0.5) | 0 : 0;
    color.ints[i] = (word.ints[i] & ~(255 << (8 * byte))) | (level << (8 * byte));
  }
}
