import type { Builder } from '../build/builder.js';
import type { Value } from '../ir/instr.js';

/** The Euclidean length of a vector or a scalar. */
export function length(b: Builder, x: Value): Value {
  return x.components === 1 ? b.fabs(x) : b.fsqrt(b.fdot(x, x));
}

/** `length(x - y)`. */
export function distance(b: Builder, x: Value, y: Value): Value {
  return length(b, b.fsub(x, y));
}

/** `x / length(x)`. */
export function normalize(b: Builder, x: Value): Value {
  return x.components === 1 ? b.fsign(x) : b.fmul(x, b.frsq(b.fdot(x, x)));
}

/** The cross product of two three-component vectors. */
export function cross(b: Builder, x: Value, y: Value): Value {
  const product = (u: Value, v: Value) => b.fmul(b.swizzle(u, [1, 2, 0]), b.swizzle(v, [2, 0, 1]));
  return b.fsub(product(x, y), product(y, x));
}

/** `normal` if `dot(reference, incident)` is negative, and else its negation. */
export function faceForward(b: Builder, normal: Value, incident: Value, reference: Value): Value {
  return b.bcsel(b.flt(b.fdot(reference, incident), b.zero(1, normal.bitSize)), normal, b.fneg(normal));
}

/** `incident`, mirrored in a surface whose `normal` has length 1. */
export function reflect(b: Builder, incident: Value, normal: Value): Value {
  return b.fsub(incident, b.fmul(b.fmul(b.fdot(normal, incident), b.float(2, normal.bitSize)), normal));
}

/** `ratio` may be a float of any size. */
export function refract(b: Builder, incident: Value, normal: Value, ratio: Value): Value {
  const { bitSize } = normal;
  const [zero, one] = [b.float(0, bitSize), b.float(1, bitSize)];
  const eta = b.convert(ratio, 'float', 'float', bitSize);
  const cosine = b.fdot(normal, incident);
  const k = b.fsub(one, b.fmul(b.fmul(eta, eta), b.fsub(one, b.fmul(cosine, cosine))));
  const refracted = b.fsub(b.fmul(eta, incident), b.fmul(b.fadd(b.fmul(eta, cosine), b.fsqrt(k)), normal));
  return b.bcsel(b.flt(k, zero), zero, refracted);
}
