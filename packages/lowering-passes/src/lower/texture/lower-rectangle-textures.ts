import { definePass, features, rewriteTex, sought, texSourcesOf, type TexInstr } from '@tepui/nir';
import { levelSize, rebuild, texFeature } from './texture.js';

const isRectangle = (instr: TexInstr) => instr.data.dim === 'rect';

/** Makes 2D textures of rectangle textures, for samplers that take only normalised coordinates. */
export const lowerRectangleTextures = definePass({
  name: 'lower-rectangle-textures',
  summary: 'Normalises the coordinates of rectangle textures, and makes 2D textures of them.',
  looksFor: [sought.textures],
  removes: [texFeature('rectangle-textures', isRectangle)],
  introduces: [features.vectorAlu],
  run: (shader) =>
    rewriteTex(shader, (b, instr) => {
      if (!isRectangle(instr)) return undefined;
      const flat = { dim: '2d' } as const;
      const { sampler, coord, ddx, ddy } = texSourcesOf(instr);
      if (!sampler || !coord) return rebuild(b, instr, {}, instr.op, flat);
      const scale = b.frcp(levelSize(b, instr, b.int(0), flat));
      const scaled = { coord: b.fmul(coord, scale), ddx: ddx && b.fmul(ddx, scale), ddy: ddy && b.fmul(ddy, scale) };
      return rebuild(b, instr, scaled, instr.op, flat);
    }),
});
