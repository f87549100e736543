/** Where a position may depend on a sum, `!` has no say, so that the expression alone decides what is fused. */
export const fusingRules = [
  // A product less itself must be zero, and not its own rounding error.
  'fadd(a, fneg(a)) => fsub(a, a)',
  'fadd(c, fneg!(fmul!(a, b))) => ffma(fneg(a), b, c) | rounding',
  'fadd(c, fmul!(a, b)) => ffma(a, b, c) | rounding',
];

/** Forms that hardware likes, but that would hide patterns from the other rules. */
export const lateRules = [
  'fadd(a, fneg(b)) => fsub(a, b)',
  'iand@32(ushr!(a, #b), #c:lowMask) => ubitfield_extract(a, iand(b, 31), bit_count(c))',
];
