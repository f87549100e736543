import { definePass, rewriteTex, texSourcesOf, type TexInstr } from '@tepui/nir';
import { hasDerivatives } from '@tepui/nir/unstable';
import { rebuild, texFeature } from './texture.js';

const lacksDerivatives = (instr: TexInstr) =>
  (instr.op === 'tex' || instr.op === 'txb') && !hasDerivatives(instr.block.fn.shader);

/** In a shader that has no derivatives, this spells out the level that sampling then uses. */
export const lowerImplicitLod = definePass({
  name: 'lower-implicit-lod',
  summary: 'Gives sampling outside fragment shaders its explicit level.',
  looksFor: ['tex', 'txb'],
  removes: [texFeature('implicit-lod-without-derivatives', lacksDerivatives)],
  run: (shader) =>
    rewriteTex(shader, (b, instr) => {
      if (!lacksDerivatives(instr)) return undefined;
      const { bias = b.float(0), min_lod: minLod } = texSourcesOf(instr);
      return rebuild(
        b,
        instr,
        { lod: minLod ? b.fmax(bias, minLod) : bias, bias: undefined, min_lod: undefined },
        'txl',
      );
    }),
});
