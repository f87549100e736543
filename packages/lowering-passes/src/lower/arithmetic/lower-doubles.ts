import { CompileError } from '@tepui/core';
import { alu, byAluOp, definePass, opcodeFeature, sought, type Builder, type Value } from '@tepui/nir';
import { exactly } from '@tepui/nir/math';
import { opcodeFeatures } from '../../shared/claims.js';
import { expandAlu, type Expansion } from './expansion.js';

const k = (b: Builder, value: number) => b.float(value, 64);

/** `magnitude`, which is not negative, with the sign of `x`. */
function withSignOf(b: Builder, magnitude: Value, x: Value): Value {
  const sign = b.iand(b.unpack_64_2x32_split_y(x), b.int(2 ** 31));
  return b.pack_64_2x32_split(b.unpack_64_2x32_split_x(magnitude), b.ior(b.unpack_64_2x32_split_y(magnitude), sign));
}

/** Adding 2^52 leaves no room for a fraction, so the hardware rounds it away. */
function roundEven(b: Builder, x: Value): Value {
  const [magnitude, large] = [b.fabs(x), k(b, 2 ** 52)];
  return b.bcsel(b.flt(magnitude, large), withSignOf(b, b.fsub(b.fadd(magnitude, large), large), x), x);
}

function floor(b: Builder, x: Value): Value {
  const nearest = roundEven(b, x);
  return b.bcsel(b.flt(x, nearest), b.fsub(nearest, k(b, 1)), nearest);
}

const truncate = (b: Builder, x: Value) => withSignOf(b, floor(b, b.fabs(x)), x);
const isZeroOrInfinite = (b: Builder, x: Value) => b.ior(b.feq(x, k(b, 0)), b.feq(b.fabs(x), k(b, Infinity)));

// Division and the roots take a first guess in single precision, and refine it by Newton's steps, each of which doubles
// the number of good bits. They work on significands, so that the guess cannot overflow or underflow.

function divide(b: Builder, x: Value, y: Value): Value {
  const [n, d] = [b.frexp_sig(x), b.frexp_sig(y)];
  const guess = b.f2f64(b.frcp(b.f2f32(d)));
  let reciprocal = guess;
  for (let i = 0; i < 2; i++) reciprocal = b.ffma(b.ffma(b.fneg(d), reciprocal, k(b, 1)), reciprocal, reciprocal);
  const quotient = b.fmul(n, reciprocal);
  const refined = b.ffma(b.ffma(b.fneg(d), quotient, n), reciprocal, quotient);
  const special = b.ior(isZeroOrInfinite(b, x), isZeroOrInfinite(b, y));
  return b.bcsel(special, b.fmul(n, guess), b.ldexp(refined, b.isub(b.frexp_exp(x), b.frexp_exp(y))));
}

function root(b: Builder, x: Value, inverse: boolean): Value {
  const exponent = b.frexp_exp(x);
  const halfExponent = b.ishr(exponent, b.int(1));
  const m = b.ldexp(b.frexp_sig(x), b.iand(exponent, b.int(1)));
  const guess = b.f2f64(b.frsq(b.f2f32(m)));
  let y = guess;
  for (let i = 0; i < 2; i++) y = b.ffma(b.fmul(y, k(b, 0.5)), b.ffma(b.fneg(b.fmul(m, y)), y, k(b, 1)), y);
  if (inverse) return b.bcsel(isZeroOrInfinite(b, x), guess, b.ldexp(y, b.ineg(halfExponent)));
  const estimate = b.fmul(m, y);
  const refined = b.ffma(b.ffma(b.fneg(estimate), estimate, m), b.fmul(y, k(b, 0.5)), estimate);
  return b.bcsel(b.ior(b.feq(x, k(b, 0)), b.feq(x, k(b, Infinity))), x, b.ldexp(refined, halfExponent));
}

const expansions = byAluOp<Expansion>({
  fdiv: divide,
  frcp: (b, x) => divide(b, k(b, 1), x),
  fsqrt: (b, x) => root(b, x, false),
  frsq: (b, x) => root(b, x, true),
  fmod: (b, x, y) => b.fsub(x, b.fmul(y, floor(b, divide(b, x, y)))),
  frem: (b, x, y) => b.fsub(x, b.fmul(y, truncate(b, divide(b, x, y)))),
  fround_even: roundEven,
  ffloor: floor,
  fceil: (b, x) => b.fneg(floor(b, b.fneg(x))),
  ftrunc: truncate,
  ffract: (b, x) => b.fsub(x, floor(b, x)),
});
const lowerable = [...expansions.keys()];

function checkedOpcode(name: string) {
  const op = lowerable.find((each) => each.name === name);
  if (op) return op;
  const known = `it lowers ${lowerable.map((each) => each.name).join(', ')}`;
  throw CompileError.of('invalid', `lower-doubles cannot lower '${name}'`, undefined, known);
}

/**
 * Builds the harder operations on doubles from addition, fused multiplication, comparison, `ldexp` and `frexp`, for
 * hardware that has only those. Quotients and roots are good to one unit in the last place.
 */
export const lowerDoubles = definePass({
  name: 'lower-doubles',
  summary: 'Builds division, roots and rounding of doubles from fused multiplication and single-precision estimates.',
  defaults: { ops: lowerable.map((each) => each.name) },
  looksFor: [sought.bitSize(64)],
  removes: ({ ops }) => ops.map((name) => opcodeFeature(checkedOpcode(name), 64)),
  introduces: [
    opcodeFeature(alu.frcp, 32),
    opcodeFeature(alu.frsq, 32),
    ...opcodeFeatures('ffma', 'fsub', 'isub', 'ldexp'),
  ],
  run(shader, { ops }) {
    const chosen = ops.map(checkedOpcode);
    return expandAlu(shader, ({ op, bitSize }) => {
      const expand = bitSize === 64 && chosen.includes(op) ? expansions.get(op) : undefined;
      return expand && ((b, ...sources) => exactly(b, () => expand(b, ...sources)));
    });
  },
});
