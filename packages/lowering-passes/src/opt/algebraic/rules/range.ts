/** What the range of an integer, or its known bits, decide. */
export const rangeRules = [
  'iand(a:within[b], #b) => a',
  'iand(a:outside[b], #b) => 0',
  'ushr(a:narrowerThan[b], #b) => 0',
  // A sum with no carry can be taken apart. An unrolled loop over `lane + 64 * i` then splits `lane` only once.
  'iand(iadd(a, #b:outside[c]), #c:lowMask) => iand(a, c)',
  'ushr(iadd(a:outside[b], #b), #c) => iadd(ushr(a, c), ushr(b, c))',
  'ishr(a:fits31, b) => ushr(a, b)',
  'umod(a:below[b], #b) => a',
  'udiv(a:below[b], #b) => 0',
  'umin(a:atMost[b], #b) => a',
  'imin(a:atMost[b], #b:fits31) => a',

  'ieq(a:below[b], #b) => false',
  'ine(a:below[b], #b) => true',
  'ult(a:below[b], #b) => true',
  'uge(a:below[b], #b) => false',
  'ult(#a, b:atMost[a]) => false',
  'uge(#a, b:atMost[a]) => true',
  'ilt(a:below[b], #b:fits31) => true',
  'ige(a:below[b], #b:fits31) => false',
  'ilt(#a:fits31, b:atMost[a]) => false',
  'ige(#a:fits31, b:atMost[a]) => true',
  'b2i32(ine(a:zeroOrOne, 0)) => a',
];
