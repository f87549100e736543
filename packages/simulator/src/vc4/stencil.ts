/** The stencil test that the tile buffer makes of the setup words which a fragment shader has sent it. */
import { EmulationError } from '@tepui/gpu-isa-backend/vc4-emulator';
import type { RasterState } from '../device.js';
import type { StencilFace } from '../output-state.js';

const comparisons = [
  'never',
  'less',
  'equal',
  'less-equal',
  'greater',
  'not-equal',
  'greater-equal',
  'always',
] as const;
// prettier-ignore
const operations = [
  'zero', 'keep', 'replace', 'increment-and-clamp', 'decrement-and-clamp', 'invert', 'increment-and-wrap',
  'decrement-and-wrap',
] as const;
const writeMasks = [0x01, 0x03, 0x0f, 0xff];

function faceOf(word: number): StencilFace {
  return {
    compareMask: word & 255,
    reference: (word >> 8) & 255,
    compare: comparisons[(word >> 16) & 7],
    fail: operations[(word >> 19) & 7],
    pass: operations[(word >> 22) & 7],
    depthFail: operations[(word >> 25) & 7],
    writeMask: writeMasks[(word >> 28) & 3],
  };
}

/** Bit 30 marks a word for front faces, and bit 31 one for back faces. A word with neither replaces both write masks. */
export function stencilTestOf(words: readonly number[]): RasterState['stencilTest'] {
  if (words.length === 0) return undefined;
  const [front, back] = [0, 1].map((side) => {
    let face: StencilFace | undefined;
    for (const word of words) {
      if ((word >> (30 + side)) & 1) face = faceOf(word);
      else if (face && word >>> 30 === 0) face = { ...face, writeMask: (word >> (8 * side)) & 255 };
    }
    if (!face) throw new EmulationError('stencil is set up for only one way that a primitive can face');
    return face;
  });
  return { front, back };
}
