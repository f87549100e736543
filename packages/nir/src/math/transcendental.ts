import type { Builder } from '../build/builder.js';
import type { Value } from '../ir/instr.js';
import { decodeFloat, encodeFloat } from '../ops/scalars.js';

type Approximation<Operands extends Value[]> = (
  b: Builder,
  k: (value: number) => Value,
  ...operands: Operands
) => Value;

/**
 * A function that is correctly rounded on constants, so that `4.0 * atan(1.0)` is pi, and approximated on the rest.
 * The approximation gets `k`, which makes a constant of the operands' size.
 */
function approximated<Operands extends Value[]>(
  exact: (...operands: number[]) => number,
  build: Approximation<Operands>,
) {
  return (b: Builder, ...operands: Operands): Value => {
    const { bitSize } = operands[0];
    const constants = operands.filter((operand) => operand.kind === 'const');
    if (constants.length < operands.length) return build(b, (value) => b.float(value, bitSize), ...operands);
    const channel = (i: number) => exact(...constants.map(({ data }) => decodeFloat(data[i], bitSize)));
    return b.constant(
      constants[0].data.map((_, i) => encodeFloat(channel(i), bitSize)),
      bitSize,
    );
  };
}

/** The constant term comes first. */
function polynomial(b: Builder, x: Value, coefficients: readonly number[]): Value {
  return coefficients
    .map((value) => b.float(value, x.bitSize))
    .reduceRight((sum, next) => b.fadd(b.fmul(sum, x), next));
}

// Minimax fits, each with a relative error below 7e-6.
/** atan(x) / x as a polynomial in x², for x from 0 to 1. */
const atanSeries = [1, -0.333089, 0.196183087, -0.122514991, 0.058770229, -0.0139550903];
/** asin(x) / x as a polynomial in x², for x from 0 to 0.5. */
const asinSeries = [1, 0.166803057, 0.0718766887, 0.0641734725];
/** acos(x) / sqrt(1 - x), for x from 0 to 1. */
const acosSeries = [Math.PI / 2, -0.21425082, 0.0851470846, -0.0364198599, 0.00895069588];

function negateIfNegative(b: Builder, value: Value, test: Value): Value {
  return b.bcsel(b.flt(test, b.zero(1, test.bitSize)), b.fneg(value), value);
}

/** The angle of a point in the first quadrant, from the smaller of its two slopes. */
function quadrantAngle(b: Builder, slope: Value, steep: Value): Value {
  const angle = b.fmul(slope, polynomial(b, b.fmul(slope, slope), atanSeries));
  return b.bcsel(steep, b.fsub(b.float(Math.PI / 2, slope.bitSize), angle), angle);
}

/** Degrees to radians. */
export const radians = approximated(
  (x) => (x / 180) * Math.PI,
  (b, k, x: Value) => b.fmul(x, k(Math.PI / 180)),
);
/** Radians to degrees. */
export const degrees = approximated(
  (x) => (x / Math.PI) * 180,
  (b, k, x: Value) => b.fmul(x, k(180 / Math.PI)),
);
/** The power of e. */
export const exp = approximated(Math.exp, (b, k, x: Value) => b.fexp2(b.fmul(x, k(Math.LOG2E))));
/** The natural logarithm. */
export const log = approximated(Math.log, (b, k, x: Value) => b.fmul(b.flog2(x), k(Math.LN2)));
/** Of an angle in radians. */
export const tan = approximated(Math.tan, (b, _, x: Value) => b.fdiv(b.fsin(x), b.fcos(x)));

/** In radians, from -π/2 to π/2. */
export const asin = approximated(Math.asin, (b, k, x: Value) => {
  // Past 0.5, asin(x) = pi/2 - 2 asin(sqrt((1 - x) / 2)).
  const magnitude = b.fabs(x);
  const far = b.flt(k(0.5), magnitude);
  const reduced = b.bcsel(far, b.fsqrt(polynomial(b, magnitude, [0.5, -0.5])), magnitude);
  const angle = b.fmul(reduced, polynomial(b, b.fmul(reduced, reduced), asinSeries));
  return negateIfNegative(b, b.bcsel(far, polynomial(b, angle, [Math.PI / 2, -2]), angle), x);
});

/** In radians, from 0 to π. */
export const acos = approximated(Math.acos, (b, k, x: Value) => {
  const magnitude = b.fabs(x);
  const angle = b.fmul(b.fsqrt(b.fsub(k(1), magnitude)), polynomial(b, magnitude, acosSeries));
  return b.bcsel(b.flt(x, k(0)), b.fsub(k(Math.PI), angle), angle);
});

/** In radians, from -π/2 to π/2. */
export const atan = approximated(Math.atan, (b, k, x: Value) => {
  const magnitude = b.fabs(x);
  const steep = b.flt(k(1), magnitude);
  return negateIfNegative(b, quadrantAngle(b, b.bcsel(steep, b.frcp(magnitude), magnitude), steep), x);
});

/** The angle of the point (x, y), from -π to π. It takes `y` first. */
export const atan2 = approximated(Math.atan2, (b, k, y: Value, x: Value) => {
  const [height, width] = [b.fabs(y), b.fabs(x)];
  // Two zeros, or two infinities, have no quotient: their slopes are 0 and 1.
  const quotient = b.fdiv(b.fmin(height, width), b.fmax(height, width));
  const slope = b.bcsel(b.feq(height, width), b.convert(b.fneu(width, k(0)), 'bool', 'float', x.bitSize), quotient);
  const angle = quadrantAngle(b, slope, b.flt(width, height));
  return negateIfNegative(b, b.bcsel(b.flt(x, k(0)), b.fsub(k(Math.PI), angle), angle), y);
});

/** The hyperbolic sine. */
export const sinh = approximated(Math.sinh, (b, k, x: Value) => b.fmul(b.fsub(exp(b, x), exp(b, b.fneg(x))), k(0.5)));
/** The hyperbolic cosine. */
export const cosh = approximated(Math.cosh, (b, k, x: Value) => b.fmul(b.fadd(exp(b, x), exp(b, b.fneg(x))), k(0.5)));

/** The hyperbolic tangent, which does not overflow. */
export const tanh = approximated(Math.tanh, (b, k, x: Value) => {
  // Clamping `x` keeps the power finite. At the clamp, the result has already rounded to 1.
  const power = b.fexp2(b.fmul(b.fmin(x, k(x.bitSize === 16 ? 5 : 20)), k(2 * Math.LOG2E)));
  return b.fdiv(b.fsub(power, k(1)), b.fadd(power, k(1)));
});

/** The inverse of `sinh`. */
export const asinh = approximated(Math.asinh, (b, k, x: Value) =>
  negateIfNegative(b, log(b, b.fadd(b.fabs(x), b.fsqrt(b.fadd(b.fmul(x, x), k(1))))), x),
);
/** The inverse of `cosh`, for `x` of at least 1. */
export const acosh = approximated(Math.acosh, (b, k, x: Value) =>
  log(b, b.fadd(x, b.fsqrt(b.fsub(b.fmul(x, x), k(1))))),
);
/** The inverse of `tanh`. */
export const atanh = approximated(Math.atanh, (b, k, x: Value) =>
  b.fmul(b.flog2(b.fdiv(b.fadd(k(1), x), b.fsub(k(1), x))), k(Math.LN2 / 2)),
);
