/** The colour buffer. The tile buffer only stores and loads four bytes, so the shader blends, and orders the channels. */
import type { Step } from '@tepui/core';
import { blendIntrinsics, lowerBlend } from '@tepui/lowering-passes';
import { definePass, is, rewriteIntrinsics } from '@tepui/nir';
import type { ColorBuffer } from '../abi.js';
import { colorFormats, swizzled, type ColorFormat } from '../formats.js';
import { loadColor, storeOutput, uniform } from './ops.js';

/** The general pass, set up for a colour buffer. */
export function blendFor({ format = 'rgba8unorm', ...state }: ColorBuffer): Step {
  const { type, channels, encoding } = colorFormats[format];
  const bits = type === 'rgb565' ? [5, 6, 5, 0] : [8, 8, 8, channels.includes('a') ? 8 : 0];
  return lowerBlend({ targets: [{ ...state, kind: encoding === 'srgb' ? 'srgb' : 'unorm', bits }] });
}

/** It follows `vc4-lower-io`, whose stores of the colour count channels. Afterwards they count bytes. */
export const lowerColor = definePass({
  name: 'vc4-lower-color',
  summary: "Puts the channels in the colour buffer's order, and reads for blending the tile buffer and the constants.",
  defaults: { format: 'rgba8unorm' as ColorFormat },
  choices: { format: Object.keys(colorFormats) },
  run(shader, { format }) {
    const { channels } = colorFormats[format];
    return rewriteIntrinsics(shader, (b, instr) => {
      if (instr.op === blendIntrinsics.loadDestination) {
        return b.vec(swizzled(channels, b.channels(b.intrinsic(loadColor)), (value) => b.float(value)));
      }
      if (instr.op === blendIntrinsics.loadConstants) {
        return b.vec([0, 1, 2, 3].map((component) => uniform(b, { kind: 'blend-constant', component })));
      }
      if (!is(instr, storeOutput) || instr.data.output !== 'color') return undefined;
      const { component } = instr.data;
      // A format with no alpha gets 1 in its spare byte.
      const isSpare = channels[component] === '1';
      const byte = isSpare ? component : 'rgba'.indexOf(channels[component]);
      if (!isSpare && byte === component) return undefined;
      b.intrinsic(storeOutput, [isSpare ? b.float(1) : instr.src(0)], { ...instr.data, component: byte });
      return null;
    });
  },
});
