import {
  definePass,
  features,
  rewriteTex,
  sought,
  texSource,
  type Builder,
  type TexInstr,
  type Value,
} from '@tepui/nir';
import { opcodeFeatures } from '../../shared/claims.js';
import { levelSizeQueries } from './lower-texture-queries.js';
import { has, levelSize, mapPosition, projection, rebuild, required, texFeature } from './texture.js';

const kinds = ['fetch', 'gather', 'sample'] as const;

function kindOf({ op }: TexInstr): (typeof kinds)[number] {
  return op === 'txf' || op === 'txf_ms' ? 'fetch' : op === 'tg4' ? 'gather' : 'sample';
}

const offsets = (kind: (typeof kinds)[number]) =>
  texFeature(`${kind}-offset`, (instr) => has(instr, 'offset') && kindOf(instr) === kind);
export const offsetFeatures = { fetch: offsets('fetch'), gather: offsets('gather'), sample: offsets('sample') };
export const rectangleOffset = texFeature(
  'rectangle-offset',
  (instr) => has(instr, 'offset') && instr.data.dim === 'rect',
);

/**
 * Adds texel offsets to the coordinate, for the kinds of access whose offsets the hardware lacks. That is exact for
 * fetches, gathers and rectangle textures. Other sampling is offset in texels of the explicit level, or else of the base
 * level, so it is exact only where that one level is read.
 */
export const lowerTextureOffsets = definePass({
  name: 'lower-texture-offsets',
  summary: 'Adds the texel offsets of fetches, gathers, sampling or rectangle textures to the coordinate.',
  defaults: { fetch: true, gather: false, sample: false, rectangle: false },
  looksFor: [sought.textures],
  rejects: ({ sample, rectangle }) => (sample || rectangle ? [projection] : []),
  removes: (options) => [
    ...kinds.filter((kind) => options[kind]).map((kind) => offsetFeatures[kind]),
    ...(options.rectangle ? [rectangleOffset] : []),
  ],
  introduces: [features.vectorAlu, features.vecs, levelSizeQueries, ...opcodeFeatures('fdiv')],
  run: (shader, options) =>
    rewriteTex(shader, (b, instr) => {
      const isChosen = options[kindOf(instr)] || (options.rectangle && instr.data.dim === 'rect');
      if (!isChosen || !has(instr, 'offset')) return undefined;
      return rebuild(b, instr, {
        offset: undefined,
        coord: mapPosition(b, instr, (position) => move(b, instr, position)),
      });
    }),
});

function move(b: Builder, instr: TexInstr, position: Value): Value {
  const offset = required(instr, 'offset');
  if (kindOf(instr) === 'fetch') return b.iadd(position, b.convert(offset, 'int', 'int', position.bitSize));
  const texels = b.convert(offset, 'int', 'float', position.bitSize);
  if (instr.data.dim === 'rect') return b.fadd(position, texels);
  return b.fadd(position, b.fdiv(texels, levelSize(b, instr, nearestLevel(b, instr))));
}

function nearestLevel(b: Builder, instr: TexInstr): Value {
  const lod = texSource(instr, 'lod');
  if (!lod) return b.int(0);
  const { dim, arrayed, access } = instr.data;
  const levels = b.tex(
    'query_levels',
    { texture: required(instr, 'texture') },
    { dim, arrayed, access, type: 'int' },
    1,
  );
  return b.imax(b.imin(b.f2i32(b.fround_even(lod)), b.addConstant(levels, -1)), b.int(0));
}
