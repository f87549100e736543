import { constantUint, definePass, features, rewriteTex, texSource, type TexInstr } from '@tepui/nir';
import { cubesOf } from './cube.js';
import { rebuild, texFeature } from './texture.js';

function asksForLevel(instr: TexInstr): boolean {
  const lod = instr.op === 'txs' ? texSource(instr, 'lod') : undefined;
  return lod !== undefined && constantUint(lod) !== 0;
}

export const levelSizeQueries = texFeature('level-size-queries', asksForLevel);

/**
 * Makes up for size queries that hardware answers in its own way. With `levels`, it knows only the base level's size.
 * With `cubeLayers`, it counts a cube array's faces and not its cubes; run the pass only once then.
 */
export const lowerTextureQueries = definePass({
  name: 'lower-texture-queries',
  summary: "Computes a level's size from the base level's, and a cube array's length from its faces.",
  defaults: { levels: true, cubeLayers: false },
  looksFor: ['txs'],
  removes: ({ levels }) => (levels ? [levelSizeQueries] : []),
  introduces: [features.vecs],
  run: (shader, { levels, cubeLayers }) =>
    rewriteTex(shader, (b, instr) => {
      const { dim, arrayed } = instr.data;
      const lod = levels && asksForLevel(instr) ? texSource(instr, 'lod') : undefined;
      const countsFaces = cubeLayers && instr.op === 'txs' && dim === 'cube' && arrayed;
      if (!lod && !countsFaces) return undefined;
      const sizes = b.channels(rebuild(b, instr, lod ? { lod: b.int(0) } : {})).map((size, i) => {
        if (arrayed && i === instr.components - 1) return countsFaces ? cubesOf(b, size) : size;
        return lod ? b.umax(b.ushr(size, lod), b.int(1)) : size;
      });
      return b.vec(sizes);
    }),
});
