import { definePass, features, intrinsics, is, rewriteIntrinsics } from '@tepui/nir';
import { atomicAccess } from '@tepui/nir/unstable';

/** Turns atomic counters into storage-buffer atomics, for hardware that has no counters of its own. */
export const lowerAtomicsToSsbo = definePass({
  name: 'lower-atomics-to-ssbo',
  summary: 'Turns atomic counter operations into storage-buffer atomics.',
  /** `firstBinding` is added to each counter's binding. Linking has already given counters bindings of their own. */
  defaults: { firstBinding: 0 },
  looksFor: [intrinsics.counter_atomic],
  rejects: [features.counterDerefs],
  removes: [features.atomicCounters],
  run: (shader, { firstBinding }) =>
    rewriteIntrinsics(shader, (b, instr) => {
      if (!is(instr, intrinsics.counter_atomic)) return undefined;
      const { set, binding, atomic } = instr.data;
      const [offset, ...operands] = instr.sources();
      const place = { set, binding: firstBinding + binding, resource: 'storage-buffer' } as const;
      const address = [b.intrinsic(intrinsics.resource_index, [b.int(0)], place), offset];
      const add = (amount: number) =>
        b.intrinsic(intrinsics.ssbo_atomic, [...address, b.int(amount)], { atomic: 'iadd' });
      switch (atomic) {
        case 'read':
          return b.intrinsic(intrinsics.load_ssbo, address, { access: atomicAccess });
        case 'inc':
          return add(1);
        case 'post-dec':
          return add(-1);
        case 'pre-dec':
          // The buffer atomic yields the old value; GLSL's decrement yields the new one.
          return b.addConstant(add(-1), -1);
        default:
          return b.intrinsic(intrinsics.ssbo_atomic, [...address, ...operands], { atomic });
      }
    }),
});
