/**
 * NaN, infinities and sums that round or cancel, in forms to which the default rules of docs/floats.md give one result.
 * Every product is exact, far from the ends of the range and has no constant zero, so fusing and merging cannot show.
 */
import { numericType } from '@tepui/core';
import { times, type Random } from '../../random.js';
import { fill, hashed, type Feature, type Site } from './feature.js';
import { anyElement, anyRow } from './float-inputs.js';

/**
 * `$w` and `$z` are any such values, `$e` is an element's subscript, `$r` a finite row's, `$m` a matrix, `$p` a vector
 * of powers of two, `$k` a large constant, `$b` a bound, `$o` a relation, `$c` a condition, `$s` a value scaled far and
 * back, and `$n` one that is within known bounds unless it is NaN.
 */
// prettier-ignore
const values = [
  '($w + $w)', '($w - $w)', '(-$w)', 'abs($w)', '($w + $k)', '$s',
  '(($w + $Z) - $Z)', '(($w + $K) - $K)', '($W - $W)', '($w + (wild$E - wildTwin$E))', '((wild$E + $w) - wildTwin$E)',
  '(wild$e * wild$e)', '(wild$e * wild$e + $w)', '(wild$E * wild$e + wild$E * wild$e)',
  'dot(wild$r, wild$r)', '($m * wild$r.xyz).y', '($m * $m * $p).x', '($p * ($m * $m)).z',
  'min($w, $w)', 'max($w, $w)', 'min($w, $b)', 'max($b, $w)', 'clamp($w, -1.0, 4.0)',
  '$n', 'min($n, $b)', 'max($n, $b)', 'max($n, 0.0)', 'clamp($n, 0.0, 1.0)',
  '($c ? $w : $w)', '($W < $Z ? $W : $Z)', '($W >= $B ? $W : $B)', 'mix($w, $w, $c)',
];
const bounded = ['abs($w)', '(-abs($w))', '(wild$E * wild$E)', 'sqrt(wild$E * abs(wild$E))', 'min($w, 1.0)'];
const relations = ['<', '<=', '>', '>=', '==', '!='];
const conditions = [
  '($w $o $w)',
  '(!($w $o $w))',
  '($w $o $b)',
  '(!($w $o $b))',
  '($n $o $b)',
  '($W $o $W)',
  'isnan($w)',
  'isinf($w)',
];
const variables = ['w0', 'w1'];

interface Scaling {
  readonly input: () => string;
  readonly suffix: string;
  /** The exponents by which a sum of a few inputs can be scaled and stay normal. */
  readonly range: readonly [number, number];
  /** The greatest exponent of a constant whose reciprocal is normal too. */
  readonly step: number;
}

const anyExponent = (random: Random, { range }: Scaling): number => random.pick([...range, random.between(...range)]);

/** A value of the size of an input times 2 to the `exponent`, by way of other sizes. No step leaves the range. */
function scaled(random: Random, scaling: Scaling, exponent: number, depth: number): string {
  const { input, suffix, step } = scaling;
  const rescale = (value: string, power: number): string => {
    const [operator, factor] = random.chance(0.5) ? ['*', 2 ** power] : ['/', 2 ** -power];
    return `(${value} ${operator} ${factor.toExponential()}${suffix})`;
  };
  // Behind a sum or a maximum, the first factor cannot merge with the others and bring them back into range.
  if (depth === 0)
    return fill(random.pick(['$x', '($x + $x)', 'max($x, $x)']), { x: () => rescale(input(), exponent) });
  const from = Math.min(Math.max(anyExponent(random, scaling), exponent - step), exponent + step);
  return rescale(scaled(random, scaling, from, depth - 1), exponent - from);
}

export function wildFloats({ random, traits, expressions, statements }: Site): Feature {
  const input = (): string => `wild${anyElement(random)}`;
  const singles: Scaling = { input, suffix: '', range: [-90, 90], step: 126 };
  const wholeHalf = (): string => `float16_t((given[${random.below(4)}] & 63) - 32)`;
  const halves: Scaling = { input: wholeHalf, suffix: 'hf', range: [-14, 6], step: 14 };
  const hasHalves = traits.api === 'vulkan' && !traits.onlyWords && random.chance(0.3);
  const scaling = hasHalves ? halves : singles;

  const expand = (forms: readonly string[], depth: number): string =>
    fill(random.pick(forms), {
      w: () => value(depth - 1),
      z: () => value(depth - 1),
      e: () => anyElement(random),
      r: () => anyRow(random, { finite: true }),
      m: () => `mat3(${times(3, () => expand(['wild$r.xyz'], 0)).join(', ')})`,
      p: () => 'vec3(ivec3(1) << (given.xyz & 3))',
      k: () => random.pick(['12582912.0', '1e8', '65536.0']),
      b: () => random.pick(['0.0', '0.0', '1.0', '(-1.0)']),
      o: () => random.pick(relations),
      c: () => (random.chance(0.5) ? expand(conditions, depth - 1) : expressions.of(numericType('bool'), 0)),
      n: () => expand(bounded, depth - 1),
      s: () => scaled(random, singles, 0, 1),
    });
  const value = (depth: number): string =>
    depth > 0 ? expand(values, depth) : random.chance(0.25) ? random.pick(variables) : input();
  const observations = [
    () => value(1),
    () => value(2),
    () => `float(${expand(conditions, 1)})`,
    () => `float(${scaled(random, scaling, anyExponent(random, scaling), 2)})`,
  ];

  return {
    extensions: hasHalves ? ['GL_EXT_shader_explicit_arithmetic_types_float16'] : [],
    globals: [{ text: `float ${variables.join(', ')};` }],
    start: variables.map((name) => `${name} = ${input()};`).join(' '),
    end: variables.map((name) => hashed(`bitsOf(${name})`)).join(' '),
    forms: { bool: (depth) => expand(conditions, depth + 1), int: (depth) => `bitsOf(${value(depth + 1)})` },
    statement: () => ({
      text: '{',
      body: times(5, () => ({
        text: random.chance(0.2)
          ? `${random.pick(variables)} = ${value(2)};`
          : hashed(`bitsOf(${random.pick(observations)()})`),
      })),
      end: '}',
    }),
    compound: (context) => ({
      text: expand(['{ int trips = 0; for (float t = $w; t $o $w; t += $w) { if (trips++ == 2) break;'], 1),
      body: statements.block(context, 'break', 'continue'),
      end: `} ${hashed('trips')} }`,
    }),
  };
}
