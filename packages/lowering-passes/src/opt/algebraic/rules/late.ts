/**
 * Rules that make `ffma`. `!` asks for a product with no other user. In a stage that may compute a position the matcher
 * ignores it, so that two shaders with the same formula fuse alike.
 */
export const fusingRules = [
  // This comes first, since fusing `x * y - x * y` would give the product's rounding error and not zero.
  'fadd(a, fneg(a)) => fsub(a, a)',
  'fadd(c, fneg!(fmul!(a, b))) => ffma(fneg(a), b, c) | rounding',
  'fadd(c, fmul!(a, b)) => ffma(a, b, c) | rounding',
];

/** Forms that hardware likes, but that would hide patterns from the other rules. */
export const lateRules = [
  'fadd(a, fneg(b)) => fsub(a, b)',
  'iand@32(ushr!(a, #b), #c:lowMask) => ubitfield_extract(a, iand(b, 31), bit_count(c))',
];
