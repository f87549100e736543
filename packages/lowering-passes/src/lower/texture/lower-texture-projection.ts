import { definePass, features, rewriteTex, sought, texSource } from '@tepui/nir';
import { mapPosition, projection, rebuild } from './texture.js';

/** Divides the coordinate and the comparator by the projector, as few samplers do that themselves. */
export const lowerTextureProjection = definePass({
  name: 'lower-texture-projection',
  summary: 'Divides texture coordinates and comparators by their projector.',
  looksFor: [sought.textures],
  removes: [projection],
  introduces: [features.vectorAlu, features.vecs],
  run: (shader) =>
    rewriteTex(shader, (b, instr) => {
      const projector = texSource(instr, 'projector');
      if (!projector) return undefined;
      const scale = b.frcp(projector);
      const comparator = texSource(instr, 'comparator');
      return rebuild(b, instr, {
        projector: undefined,
        coord: mapPosition(b, instr, (position) => b.fmul(position, scale)),
        comparator: comparator && b.fmul(comparator, scale),
      });
    }),
});
