import { CompileError } from '@tepui/core';
import {
  definePass,
  features,
  rewriteTex,
  sought,
  texSourcesOf,
  type Builder,
  type TexInstr,
  type Value,
} from '@tepui/nir';
import { has, projection, texFeature } from './texture.js';

const comparisons: Partial<Record<string, (b: Builder, reference: Value, depth: Value) => Value>> = {
  never: (b, _, depth) => b.zero(depth.components, 1),
  less: (b, reference, depth) => b.flt(reference, depth),
  equal: (b, reference, depth) => b.feq(reference, depth),
  'less-equal': (b, reference, depth) => b.fge(depth, reference),
  greater: (b, reference, depth) => b.flt(depth, reference),
  'not-equal': (b, reference, depth) => b.fneu(reference, depth),
  'greater-equal': (b, reference, depth) => b.fge(reference, depth),
  always: (b, _, depth) => b.inot(b.zero(depth.components, 1)),
};

/**
 * Compares depths in the shader, for a sampler that cannot. The comparison is sampler state, so the driver names it:
 * one for all textures, or through `comparisonOf` one for each. It is made after filtering, and not before.
 */
export const lowerTextureShadow = definePass({
  name: 'lower-texture-shadow',
  summary: 'Makes the depth comparison of shadow samplers in the shader.',
  defaults: {
    comparison: 'less-equal',
    comparisonOf: (_: TexInstr): string | undefined => undefined,
  },
  looksFor: [sought.textures],
  rejects: [projection],
  removes: [texFeature('shadow-comparison', (instr) => has(instr, 'comparator'))],
  introduces: [features.vectorAlu, features.vecs],
  run: (shader, { comparison, comparisonOf }) =>
    rewriteTex(shader, (b, instr) => {
      const { comparator, ...sources } = texSourcesOf(instr);
      if (!comparator) return undefined;
      const name = comparisonOf(instr) ?? comparison;
      const compare = Object.hasOwn(comparisons, name) ? comparisons[name] : undefined;
      if (!compare) {
        const known = `the comparisons are ${Object.keys(comparisons).join(', ')}`;
        throw CompileError.of('invalid', `lower-texture-shadow knows no comparison '${name}'`, undefined, known);
      }
      const { op, data, bitSize } = instr;
      const count = instr.components - Number(data.sparse);
      if (data.sparse && count === 4) {
        throw CompileError.of('unsupported', 'lower-texture-shadow cannot lower a sparse gather', instr.location);
      }
      const texel = b.tex(op, sources, data, 4 + Number(data.sparse), bitSize);
      const depth = op === 'tg4' ? texel : b.splat(b.channel(texel, 0), count);
      const passed = b.convert(
        compare(b, b.convert(comparator, 'float', 'float', bitSize), depth),
        'bool',
        'float',
        bitSize,
      );
      return data.sparse ? b.vec([passed, b.channel(texel, 4)]) : passed;
    }),
});
