import { constantUint, definePass, features, intrinsics, opcodeFeature, rewriteIntrinsics } from '@tepui/nir';
import { descriptorOf, loadMemory, uniform } from './ops.js';

/** The uniform stream can only be read in order, so a uniform at a variable offset is fetched through the TMU. */
export const lowerUniforms = definePass({
  name: 'vc4-lower-uniforms',
  summary: 'Reads uniform buffers from the uniform stream, or through the TMU where the offset varies.',
  rejects: [features.resourceDerefs],
  removes: [opcodeFeature(intrinsics.load_ubo)],
  run: (shader) =>
    rewriteIntrinsics(shader, (b, load) => {
      if (load.op !== intrinsics.load_ubo) return undefined;
      const buffer = descriptorOf(load.src(0), load);
      const steps = Array.from({ length: load.components }, (_, i) => 4 * i);
      const known = constantUint(load.src(1));
      if (known !== undefined) {
        return b.vec(steps.map((step) => uniform(b, { kind: 'buffer-word', ...buffer, offset: known + step })));
      }
      const address = b.iadd(load.src(1), uniform(b, { kind: 'buffer-address', ...buffer }));
      return b.vec(steps.map((step) => b.intrinsic(loadMemory, [b.addConstant(address, step)])));
    }),
});
