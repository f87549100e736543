/**
 * The forms of expressions, each defined for all operands. `T` is the result's type, and `I`, `U`, `F` and `B` the
 * types of its size; `i`, `u`, `f` and `b` are scalars. `$X` is an operand of type X, `#X` the type's name, and `@` a
 * small positive number.
 *
 * Every float is a whole number from -64 to 64, so no result depends on rounding, fusing or reassociation.
 */
import type { Base } from './types.js';

// prettier-ignore
const integer = [
  '($T + $T)', '($T + $T)', '($T - $T)', '($T * $T)', '($T * #T(@))', '($T + #T(@))', '(-$T)', '(~$T)',
  '($T & $T)', '($T | $T)', '($T ^ $T)', '($T << ($I & 31))', '($T >> ($U & 31u))', '($T << @)', '($T >> @)',
  '(($T >> @) & #T(@))', '(($T << @) >> @)', '($T / #T(@))', '($T / (($T & #T(0xffff)) + #T(1)))',
  '(($T & #T(0x7fffffff)) % #T(@))', '(($T & #T(0x7fffffff)) % (($T & #T(255)) + #T(1)))',
  'min($T, $T)', 'max($T, $T)', 'clamp($T, #T(@), #T(40))', 'mix($T, $T, $B)', '($b ? $T : $T)', '#T($B)', '#T($I)', '#T($U)',
  'bitfieldExtract($T, $i & 15, $i & 15)', 'bitfieldExtract($T, @ & 15, @ & 15)', 'bitfieldInsert($T, $T, $i & 15, $i & 15)',
  '#T(findMSB($T))', '#T(findLSB($T))',
];

/** Integer forms that VideoCore IV refuses. Doubles hold at most 53 bits here, so they too are exact. */
// prettier-ignore
export const beyondVc4 = [
  'bitfieldReverse($T)', '#T(bitCount($T))', '#T(packHalf2x16(vec2($f, $f) + 100.0))',
  '#T((int64_t($i) * int64_t($i)) >> @)', '#T((packInt2x32(ivec2($i, $i)) - int64_t($i)) >> ($i & 63))',
  '#T(((packUint2x32(uvec2($u, $u)) << ($i & 63)) + uint64_t($u)) >> (@ + @))',
  '#T(min(packInt2x32(ivec2($i, $i)), int64_t($i)) >> @)', '#T(packUint2x32(uvec2($u, $u)) < uint64_t($u) * @ul)',
  '#T(int(floor((double($i) * double($f) + double($u)) * 0.00390625lf)))',
];

/** Finds the numbers that do not have 32 bits. */
export const otherSizes = /double|int64_t|Int2x32|Uint2x32|float16_t/;
export const wordsBeyondVc4 = beyondVc4.filter((form) => !otherSizes.test(form));

const bounded = (form: string): string => `clamp(${form}, -64.0, 64.0)`;

// prettier-ignore
export const anySize: Readonly<Record<Base, readonly string[]>> = {
  int: [...integer, 'abs($T)', 'sign($T)', '#T($F)', '#T($F * $F + $F)', '($T / #T(-1 - @))'],
  uint: [...integer, '($T % #T(@))', '#T(abs($F))'],
  float: [
    ...['$T + $T', '$T - $T', '$T * $T', '$T * $f', '$T * $T - $T', 'fma($T, $T, $T)', '2.0 * mix($T, $T, 0.5)', '#T(dot($T, $T))',
      '#T(determinant(mat2($f, $f, $f, $f)))', 'ldexp($T, $I & 3)'].map(bounded),
    '(-$T)', 'abs($T)', 'sign($T)', 'min($T, $T)', 'max($T, $T)', 'step($T, $T)', 'clamp($T, 0.0, 1.0)', 'mix($T, $T, $B)',
    '($b ? $T : $T)', 'floor($T * 0.25)', 'ceil($T * 0.5)', 'trunc($T * 0.125)', 'roundEven($T * 0.5)', '(fract($T * 0.125) * 8.0)',
    '#T($B)', '#T(($I & 127) - 64)', '#T($U & 63u)',
  ],
  bool: ['#T($I)', '#T($F)', '($b ? $T : $T)', 'mix($T, $T, $T)'],
};

const relations = {
  '<': 'lessThan',
  '<=': 'lessThanEqual',
  '>': 'greaterThan',
  '>=': 'greaterThanEqual',
  '!=': 'notEqual',
};
const operands = ['$I', '$U', '$F'];

// prettier-ignore
export const scalarConditions = [
  ...Object.keys(relations).flatMap((relation) => operands.map((operand) => `(${operand} ${relation} ${operand})`)),
  '($b && $b)', '($b || $b)', '($b ^^ $b)', '(!$b)', '(($i & 3) == 1)', '(($u & 1u) == 0u)', '(($i & 15) < @)', '($f == $f)',
  'any(bvec2($b, $b))', 'all(bvec3($b, $b, $b))', '(ivec2($i, $i) != ivec2($i))',
];

export const vectorConditions = [
  ...Object.values(relations).flatMap((name) => operands.map((operand) => `${name}(${operand}, ${operand})`)),
  'not($T)',
  'equal($T, $T)',
];
