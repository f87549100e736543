import { CompileError } from '@tepui/core';
import { definePass, features, rewriteTex, type TexInstr } from '@tepui/nir';
import { offsetFeatures, rectangleOffset } from './lower-texture-offsets.js';
import { rebuild, texFeature } from './texture.js';

const hasFourOffsets = (instr: TexInstr) => instr.data.gatherOffsets.length > 0;

/** `textureGatherOffsets` takes, from the footprint at each of its offsets, the texel that a gather returns last. */
export const lowerGatherOffsets = definePass({
  name: 'lower-gather-offsets',
  summary: 'Turns a gather with four offsets into four gathers with one each.',
  looksFor: ['tg4'],
  removes: [texFeature('four-gather-offsets', hasFourOffsets)],
  introduces: [features.vecs, offsetFeatures.gather, rectangleOffset],
  run: (shader) =>
    rewriteTex(shader, (b, instr) => {
      if (!hasFourOffsets(instr)) return undefined;
      if (instr.data.sparse) {
        throw CompileError.of('unsupported', 'a sparse gather with four offsets is not supported', instr.location);
      }
      const words = instr.data.gatherOffsets.map((offset) => offset >>> 0);
      const texels = [0, 2, 4, 6].map((first) => {
        const offset = b.constant(words.slice(first, first + 2), 32);
        return b.channel(rebuild(b, instr, { offset }, 'tg4', { gatherOffsets: [] }), 3);
      });
      return b.vec(texels);
    }),
});
