import { definePass, features, rewriteTex, texSource, type Builder, type TexInstr, type Value } from '@tepui/nir';
import { opcodeFeatures } from '../../shared/claims.js';
import { cubeFace, faceGradient } from './cube.js';
import { has, levelSize, rebuild, required, texFeature } from './texture.js';

const kinds = {
  cube: (instr: TexInstr) => instr.data.dim === 'cube',
  shadow: (instr: TexInstr) => has(instr, 'comparator'),
  all: () => true,
};
/** For `lowerTextureGradients`. */
export type GradientOptions = Record<'cube' | 'shadow' | 'all', boolean>;

const gradients = (kind: keyof GradientOptions) =>
  texFeature(`${kind}-gradients`, (instr) => instr.op === 'txd' && kinds[kind](instr));
export const gradientFeatures = { cube: gradients('cube'), shadow: gradients('shadow'), all: gradients('all') };

const chosen = (options: GradientOptions) =>
  (Object.keys(kinds) as (keyof GradientOptions)[]).filter((kind) => options[kind]);

const defaults: GradientOptions = { cube: true, shadow: false, all: false };

/** Computes the level of detail from explicit gradients, where the sampler cannot. Anisotropic filtering is lost. */
export const lowerTextureGradients = definePass({
  name: 'lower-texture-gradients',
  summary: 'Turns explicit gradients into an explicit level: on cube maps, in comparisons, or everywhere.',
  defaults,
  looksFor: ['txd'],
  removes: (options) => chosen(options).map((kind) => gradientFeatures[kind]),
  introduces: [features.vectorAlu, features.vecs, ...opcodeFeatures('fsub')],
  run: (shader, options) =>
    rewriteTex(shader, (b, instr) => {
      if (instr.op !== 'txd' || !chosen(options).some((kind) => kinds[kind](instr))) return undefined;
      const [x, y] = texelGradients(b, instr);
      const lod = b.fmul(b.flog2(b.fmax(b.fdot(x, x), b.fdot(y, y))), b.float(0.5, x.bitSize));
      const minLod = texSource(instr, 'min_lod');
      const sources = { lod: minLod ? b.fmax(lod, minLod) : lod, ddx: undefined, ddy: undefined, min_lod: undefined };
      return rebuild(b, instr, sources, 'txl');
    }),
});

function texelGradients(b: Builder, instr: TexInstr): Value[] {
  const gradients = [required(instr, 'ddx'), required(instr, 'ddy')];
  if (instr.data.dim === 'rect') return gradients;
  const size = levelSize(b, instr);
  if (instr.data.dim !== 'cube') return gradients.map((gradient) => b.fmul(gradient, size));
  const direction = b.slice(required(instr, 'coord'), 0, 3);
  const { orient } = cubeFace(b, direction);
  const oriented = orient(direction);
  return gradients.map((gradient) => b.fmul(faceGradient(b, oriented, orient(gradient)), size));
}
