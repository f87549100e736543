import { definePass, features, instrFeature, rewriteTex, texSourcesOf } from '@tepui/nir';
import type { Builder, TexInstr, Value } from '@tepui/nir';
import { unsupported } from '../unsupported.js';
import { descriptorOf, sample, uniform } from './ops.js';

export const textureInstructions = instrFeature('texture-instructions', (instr) => instr.kind === 'tex');

function objection(instr: TexInstr): string | undefined {
  const { dim, arrayed, multisampled, type, sparse } = instr.data;
  const { comparator, offset, min_lod: minLod, texture, sampler } = texSourcesOf(instr);
  if (dim !== '1d' && dim !== '2d' && dim !== 'cube') return `has no ${dim} textures`;
  if (arrayed || multisampled || sparse) return 'has no array, multisample or sparse textures';
  if (instr.op === 'txs') return undefined;
  if (type !== 'float') return 'has no integer textures';
  if (comparator) return 'has no depth comparison in its texture unit';
  if (!['tex', 'txb', 'txl'].includes(instr.op)) return `can only sample a texture, and has no '${instr.op}'`;
  if (offset || minLod) return 'has no texel offsets or level clamps';
  return sampler === texture ? undefined : 'has only combined textures and samplers';
}

export const lowerTextures = definePass({
  name: 'vc4-lower-textures',
  summary: "Turns sampling into the TMU's coordinates, and size queries into uniforms.",
  defaults: { borderColors: false },
  rejects: [features.resourceDerefs],
  removes: [textureInstructions],
  introduces: [features.vectorAlu],
  run: (shader, { borderColors }) =>
    rewriteTex(shader, (b, instr) => {
      const reason = objection(instr);
      if (reason) throw unsupported(reason, shader, instr);
      const { coord, bias, lod } = texSourcesOf(instr);
      const texture = descriptorOf(instr.src(0), instr);
      if (!coord) {
        const kinds = (['texture-width', 'texture-height'] as const).slice(0, instr.components);
        const size = b.vec(kinds.map((kind) => uniform(b, { kind, ...texture })));
        return lod ? b.imax(b.ushr(size, lod), b.int(1)) : size;
      }
      const cube = instr.data.dim === 'cube';
      const border = uniform(b, { kind: 'texture-border', ...texture });
      const [s, t = b.float(0.5), r = border] = b.channels(cube ? ontoCube(b, coord) : coord);
      const level = lod ? 'explicit' : bias ? 'bias' : 'automatic';
      return b.intrinsic(sample, [s, t, r, lod ?? bias ?? b.float(0)], {
        ...texture,
        usesR: cube || borderColors,
        level,
      });
    }),
});

/** The TMU picks the face, but does not divide by the major axis. */
function ontoCube(b: Builder, direction: Value): Value {
  const major = b.channels(b.fabs(direction)).reduce((x, y) => b.fmax(x, y));
  return b.fmul(direction, b.frcp(major));
}
