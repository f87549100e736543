import { counterBytes, flatLength } from '@tepui/core/unstable';
import { asDeref, definePass, derefPath, features, intrinsics, is, rewriteIntrinsics } from '@tepui/nir';
import { Offset } from '../../shared/offset.js';

/** Names each atomic counter by its buffer and byte offset, as hardware with counters of its own wants it. */
export const lowerAtomicCounters = definePass({
  name: 'lower-atomic-counters',
  summary: 'Turns atomic counter derefs into a buffer binding and a byte offset.',
  looksFor: [intrinsics.counter_atomic_deref],
  rejects: [features.calls],
  removes: [features.counterDerefs],
  run: (shader) =>
    rewriteIntrinsics(shader, (b, instr) => {
      if (!is(instr, intrinsics.counter_atomic_deref)) return undefined;
      const [counter, ...operands] = instr.sources();
      const [root, ...steps] = derefPath(asDeref(counter));
      const { set = 0, binding = 0, offset: start = 0 } = root.data.variable ?? {};
      const offset = new Offset(b);
      for (const step of steps) offset.add(step.src(1), counterBytes * flatLength(step.data.type));
      const indices = { set, binding, atomic: instr.data.atomic };
      return b.intrinsic(intrinsics.counter_atomic, [offset.total(start), ...operands], indices);
    }),
});
