import { definePass, features, rewriteIntrinsics, type IntrinsicOp } from '@tepui/nir';
import { inputLoads, outputLoads, outputStores } from '../../shared/io-ops.js';

const defaults = {
  modes: ['input', 'output'] as readonly ('input' | 'output')[],
  /** Leaves vertex attributes and fragment outputs whole, for hardware that converts them a vector at a time. */
  varyingsOnly: false,
};

/** Each component can then be removed, or moved to another location, by itself. Built-ins stay whole. */
export const lowerIoToScalar = definePass({
  name: 'lower-io-to-scalar',
  summary: 'Splits lowered loads and stores of inputs and outputs into one for each component.',
  defaults,
  choices: { modes: defaults.modes },
  looksFor: [...inputLoads, ...outputLoads, ...outputStores],
  introduces: [features.vecs],
  run(shader, { modes, varyingsOnly }) {
    const inputs = modes.includes('input') && !(varyingsOnly && shader.stage === 'vertex');
    const outputs = modes.includes('output') && !(varyingsOnly && shader.stage === 'fragment');
    const isChosenLoad = (op: IntrinsicOp) => (inputLoads.includes(op) ? inputs : outputs && outputLoads.includes(op));
    return rewriteIntrinsics(shader, (b, instr) => {
      const { op, data, bitSize } = instr;
      if (data.builtin !== 'none') return undefined;
      const at = (channel: number) => ({ ...data, component: data.component + channel });
      if (instr.components > 1 && isChosenLoad(op)) {
        return b.vec(
          Array.from({ length: instr.components }, (_, i) => b.intrinsic(op, instr.sources(), at(i), 1, bitSize)),
        );
      }
      if (!outputs || !outputStores.includes(op) || instr.src(0).components === 1) return undefined;
      const [value, ...place] = instr.sources();
      b.channels(value).forEach((channel, i) => {
        if ((data.writeMask >> i) & 1) b.intrinsic(op, [channel, ...place], { ...at(i), writeMask: 1 });
      });
      return null;
    });
  },
});
