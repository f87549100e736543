import { constantUint, definePass, features, intrinsics, is, opcodeFeature, rewriteIntrinsics } from '@tepui/nir';
import type { Builder, Value } from '@tepui/nir';
import { descriptorOf, loadMemory, uniform, type Address } from './ops.js';

/** The uniform stream can only be read in order, so what lies at a variable offset is fetched through the TMU. */
export const lowerUniforms = definePass({
  name: 'vc4-lower-uniforms',
  summary:
    'Reads uniform buffers from the uniform stream, or like constant data through the TMU where the offset varies.',
  rejects: [features.resourceDerefs],
  removes: [opcodeFeature(intrinsics.load_ubo)],
  run: (shader) =>
    rewriteIntrinsics(shader, (b, load) => {
      if (is(load, intrinsics.load_constant))
        return fetch(b, { kind: 'constant-data-address' }, load.src(0), stepsOf(load, load.data.base));
      if (load.op !== intrinsics.load_ubo) return undefined;
      const buffer = descriptorOf(load.src(0), load);
      const known = constantUint(load.src(1));
      if (known === undefined) return fetch(b, { kind: 'buffer-address', ...buffer }, load.src(1), stepsOf(load, 0));
      return b.vec(stepsOf(load, known).map((offset) => uniform(b, { kind: 'buffer-word', ...buffer, offset })));
    }),
});

/** The byte offset of each component. */
const stepsOf = ({ components }: Value, first: number) => Array.from({ length: components }, (_, i) => first + 4 * i);

function fetch(b: Builder, address: Address, offset: Value, steps: readonly number[]): Value {
  const pointer = b.iadd(offset, uniform(b, address));
  return b.vec(steps.map((step) => b.intrinsic(loadMemory, [b.addConstant(pointer, step)])));
}
