/**
 * 8- and 16-bit values: runs of loads and stores through several views of one buffer, and arithmetic on vectors of them.
 * Half floats are small whole numbers, so that neither fusing nor the precision of an operation shows.
 */
import { numericType } from '@tepui/core';
import { times } from '../../random.js';
import { Binding } from '../bindings.js';
import type { Statement } from '../statements.js';
import { fill, hashed, type Feature, type Site } from './feature.js';

const bytesPerLane = 24;
// prettier-ignore
const views = [['uint8_t', 1], ['int8_t', 1], ['uint16_t', 2], ['int16_t', 2], ['uint', 4]] as const;

/** `$v` is a vector of the type `$t`, `$s` a swizzle, and `$k` a small number. */
// prettier-ignore
const forms = {
  any: ['($v + $v)', '($v - $v)', '($v * $t($k))', 'min($v, $v)', 'max($v, $v)', '$v.$s', '$v.$s', '(-$v)', '$t($v.x, $v.y, $v.zw)'],
  integer: ['($v * $v)', '($v & $v)', '($v ^ $v)', '($v | $v)', '($v >> $k)', '(($v << $k) >> $k)', '($v & $t($k))'],
  float: [
    '($l * $l + $v)', '($v - $l * $l)', 'fma($l, -$l, $v)', 'abs($v)', 'clamp($v, $t(0), $t(1))', '$t(dot($l, $l))',
    '$t(vec4($l) * vec4($l) + vec4($v))', '$t(vec4($v) - abs(vec4($v)))', '$t(-vec4($l) * $k.0)', '$t(i16vec4($v))',
  ],
};
const vectors = { f16vec4: 'halves', i16vec4: 'shorts', u16vec4: 'words', i8vec4: 'chars', u8vec4: 'octets' };
type Vector = keyof typeof vectors;

export function narrowTypes({ random, expressions }: Site, lanes: number): Feature {
  const int = (): string => expressions.of(numericType('int'), 1);

  /** Neighbours from one start, which may be the same for all lanes if nothing writes there. */
  function run(): Statement[] {
    const view = random.below(views.length);
    const [type, size] = views[view];
    const isGiven = random.chance(0.35);
    const own = `lane * ${bytesPerLane / size}u + ${random.pick(['0u', '1u', '(lane & 1u)'])}`;
    const start = isGiven ? random.pick([own, '1u', '(uint(inputs[1].x) & 7u)', '4u * gl_WorkGroupID.x']) : own;
    const stores = isGiven ? 0 : random.pick([0, 0.3, 1]);
    const span = Math.min(bytesPerLane / size - 1, 8);
    return times(random.between(2, 8), (i) => {
      const element = `${isGiven ? 'given' : 'own'}${view}[${start} + ${random.chance(0.8) ? i % span : random.below(span)}u]`;
      const read = random.pick([
        `int(${element})`,
        `int(float(${element} & ${type}(127)) * 2.0)`,
        `int(${element}) >> 4`,
      ]);
      return {
        text: random.chance(stores) ? `${element} = ${type}(given.${'xyzw'[i % 4]} + ${i});` : hashed(`(${read})`),
      };
    });
  }

  function value(type: Vector, depth: number): string {
    const isFloat = type === 'f16vec4';
    const leaf = (): string => `${vectors[type]}[${random.below(2)}]`;
    if (depth === 0) return random.chance(0.15) ? `${type}(${random.below(8)}, 1, ${random.below(3)}, 1)` : leaf();
    return fill(random.pick([...forms.any, ...(isFloat ? forms.float : forms.integer)]), {
      v: () => value(type, random.between(0, depth - 1)),
      l: leaf,
      t: () => type,
      s: () => expressions.swizzle(4, 4),
      k: () => String(random.between(1, isFloat ? 3 : 7)),
    });
  }

  function arithmetic(): Statement[] {
    const type = random.pick(['f16vec4', 'f16vec4', ...Object.keys(vectors)] as Vector[]);
    const target = `${vectors[type]}[${random.below(2)}]`;
    const isFloat = type === 'f16vec4';
    const observed = isFloat
      ? [
          'int(t.x) + 3 * int(t.y) + 5 * int(t.z) + 7 * int(t.w)',
          'int(packFloat2x16(abs(t.xy)) ^ packFloat2x16(abs(t.wz)))',
        ]
      : ['int(t.x) + 3 * int(t.y) + 5 * int(t.z) + 7 * int(t.w)'];
    const kept = isFloat ? 'clamp(t, f16vec4(-7), f16vec4(7))' : 't';
    const text = `{ ${type} t = ${value(type, random.between(1, 3))}; ${hashed(`(${random.pick(observed)})`)} ${target} = ${kept}; }`;
    return [
      { text },
      ...(random.chance(0.2) ? [{ text: `${target}.${random.pick(['x', 'w'])} = ${type}(${int()} & 7).x;` }] : []),
    ];
  }

  const block = (binding: number, name: string, qualifier: string): Statement[] =>
    views.map(([type, size], i) => ({
      text: `layout(binding = ${binding}, std430) ${qualifier} buffer Of_${name}${i} { ${type} ${name}${i}[${(lanes * bytesPerLane) / size}]; };`,
    }));
  const seeds = ['given', random.pick(['given.wzyx >> 4', 'inputs[2]'])];
  const initial = Object.entries(vectors).flatMap(([type, name]) =>
    seeds.map((seed, i) => `${name}[${i}] = ${type}(${type === 'f16vec4' ? `((${seed}) & 7) - 3` : seed});`),
  );
  return {
    extensions: [
      'GL_EXT_shader_explicit_arithmetic_types',
      'GL_EXT_shader_8bit_storage',
      'GL_EXT_shader_16bit_storage',
    ],
    globals: [
      ...block(Binding.bytes, 'own', ''),
      ...block(Binding.givenBytes, 'given', 'readonly'),
      {
        text: Object.entries(vectors)
          .map(([type, name]) => `${type} ${name}[2];`)
          .join(' '),
      },
    ],
    start: initial.join(' '),
    statement: () => ({
      text: '{',
      body: times(random.between(2, 4), () => (random.chance(0.5) ? run() : arithmetic())).flat(),
      end: '}',
    }),
  };
}
