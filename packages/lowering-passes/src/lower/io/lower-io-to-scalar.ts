import { definePass, features, ioOps, isOneOf, rewriteIntrinsics } from '@tepui/nir';
import { inputLoads, outputLoads, outputStores } from '@tepui/nir/unstable';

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
  looksFor: ioOps,
  introduces: [features.vecs],
  run(shader, { modes, varyingsOnly }) {
    const inputs = modes.includes('input') && !(varyingsOnly && shader.stage === 'vertex');
    const outputs = modes.includes('output') && !(varyingsOnly && shader.stage === 'fragment');
    const chosenLoads = [...(inputs ? inputLoads : []), ...(outputs ? outputLoads : [])];
    return rewriteIntrinsics(shader, (b, instr) => {
      if (!isOneOf(instr, ioOps) || instr.data.builtin !== 'none') return undefined;
      const { op, data, bitSize } = instr;
      const at = (channel: number) => ({ ...data, component: data.component + channel });
      if (instr.components > 1 && isOneOf(instr, chosenLoads)) {
        return b.vec(
          Array.from({ length: instr.components }, (_, i) => b.intrinsic(op, instr.sources(), at(i), 1, bitSize)),
        );
      }
      if (!outputs || !isOneOf(instr, outputStores) || instr.src(0).components === 1) return undefined;
      const [value, ...place] = instr.sources();
      b.channels(value).forEach((channel, i) => {
        if ((instr.data.writeMask >> i) & 1) b.intrinsic(instr.op, [channel, ...place], { ...at(i), writeMask: 1 });
      });
      return null;
    });
  },
});
