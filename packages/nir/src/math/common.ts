import type { BitSize, NumberClass } from '@tepui/core';
import type { Builder } from '../build/builder.js';
import { FloatControls, type Value } from '../ir/instr.js';
import { alu } from '../ops/alu.js';

/** The lesser, for each component, read as `type`. */
export function min(b: Builder, x: Value, y: Value, type: NumberClass): Value {
  return b.alu(type === 'float' ? alu.fmin : type === 'int' ? alu.imin : alu.umin, x, y);
}

/** The greater, for each component, read as `type`. */
export function max(b: Builder, x: Value, y: Value, type: NumberClass): Value {
  return b.alu(type === 'float' ? alu.fmax : type === 'int' ? alu.imax : alu.umax, x, y);
}

/** `min(max(x, low), high)`. */
export function clamp(b: Builder, x: Value, low: Value, high: Value, type: NumberClass): Value {
  return min(b, max(b, x, low, type), high, type);
}

/** 1.0 where `x` has reached `edge`, and 0.0 elsewhere. */
export function step(b: Builder, edge: Value, x: Value): Value {
  return b.convert(b.fge(x, edge), 'bool', 'float', x.bitSize);
}

/** Rises along a cubic from 0.0 at `low` to 1.0 at `high`. */
export function smoothstep(b: Builder, low: Value, high: Value, x: Value): Value {
  const t = b.fsat(b.fdiv(b.fsub(x, low), b.fsub(high, low)));
  return b.fmul(b.fmul(t, t), b.fadd(b.fmul(t, b.float(-2, x.bitSize)), b.float(3, x.bitSize)));
}

/** Builds code that no optimisation may change the result of. */
export function exactly<Result>(b: Builder, build: () => Result): Result {
  const { controls } = b;
  b.controls |= FloatControls.exact;
  const result = build();
  b.controls = controls;
  return result;
}

/** Exact, so that no optimisation assumes it away. */
export function isNan(b: Builder, x: Value): Value {
  return exactly(b, () => b.fneu(x, x));
}

/** True for either sign. Exact, like `isNan`. */
export function isInfinite(b: Builder, x: Value): Value {
  return exactly(b, () => b.feq(b.fabs(x), b.float(Infinity, x.bitSize)));
}

/** Both parts have the sign of `x`, and the fraction of an infinity is zero. */
export function modf(b: Builder, x: Value): [fraction: Value, whole: Value] {
  const whole = b.ftrunc(x);
  const signedZero = b.iand(x, b.float(-0, x.bitSize));
  return [exactly(b, () => b.bcsel(b.feq(x, whole), signedZero, b.fsub(x, whole))), whole];
}

function joinPair(b: Builder, low: Value, high: Value): Value {
  if (low.bitSize === 8) return b.ior(b.u2u16(low), b.ishl(b.u2u16(high), b.int(8)));
  return b.alu(low.bitSize === 16 ? alu.pack_32_2x16_split : alu.pack_64_2x32_split, low, high);
}

function splitPair(b: Builder, whole: Value): Value[] {
  if (whole.bitSize === 64) return [b.unpack_64_2x32_split_x(whole), b.unpack_64_2x32_split_y(whole)];
  if (whole.bitSize === 32) return [b.unpack_32_2x16_split_x(whole), b.unpack_32_2x16_split_y(whole)];
  return [b.u2u8(whole), b.u2u8(b.ushr(whole, b.int(8)))];
}

function splitBytes(b: Builder, word: Value): Value[] {
  return [0, 8, 16, 24].map((shift) => b.u2u8(shift ? b.ushr(word, b.int(shift)) : word));
}

function joinBytes(b: Builder, bytes: readonly Value[]): Value {
  return bytes.map((byte): Value => b.u2u32(byte)).reduce((word, byte, i) => b.ior(word, b.ishl(byte, b.int(8 * i))));
}

/** The same bits as components of another size, the first lowest. */
export function bitcast(b: Builder, value: Value, bitSize: BitSize): Value {
  if (value.bitSize === bitSize) return value;
  let parts = b.channels(value);
  // Bytes skip the size of 16 bits, which a Vulkan device may lack.
  while (parts[0].bitSize > bitSize) {
    parts = parts.flatMap((part) => (part.bitSize === 32 && bitSize === 8 ? splitBytes : splitPair)(b, part));
  }
  if (value.bitSize === 8 && bitSize >= 32) {
    parts = parts.flatMap((_, i, all) => (i % 4 ? [] : joinBytes(b, all.slice(i, i + 4))));
  }
  while (parts[0].bitSize < bitSize) {
    parts = parts.flatMap((part, i, all) => (i % 2 ? joinPair(b, all[i - 1], part) : []));
  }
  return b.vec(parts);
}

/** With an exponent of any width. One that does not fit in 32 bits overflows or underflows all the same. */
export function ldexp(b: Builder, x: Value, exponent: Value): Value {
  const fitting =
    exponent.bitSize > 32 ? b.imin(b.imax(exponent, b.int(-(2 ** 31), 64)), b.int(2 ** 31 - 1, 64)) : exponent;
  return b.ldexp(x, b.convert(fitting, 'int', 'int', 32));
}
