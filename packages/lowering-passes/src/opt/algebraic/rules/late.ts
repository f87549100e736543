/** Forms that hardware likes, but that would hide patterns from the other rules. */
export const lateRules = [
  'fadd(fmul!(a, b), c) => ffma(a, b, c) | rounding',
  'fadd(fneg!(fmul!(a, b)), c) => ffma(fneg(a), b, c) | rounding',
  'fadd(a, fneg(b)) => fsub(a, b)',
  'iand@32(ushr!(a, #b), #c:lowMask) => ubitfield_extract(a, iand(b, 31), bit_count(c))',
];
