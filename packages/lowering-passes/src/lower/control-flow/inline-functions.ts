import { definePass, features } from '@tepui/nir';
import { callbacksOf } from '@tepui/nir/unstable';
import { callsIn, inlineCalls, inlinedSizes, writtenSize } from '../../shared/inliner.js';

/** Leaves only the entry point and any callbacks, for hardware without a call stack and for optimisation across calls. */
export const inlineFunctions = definePass({
  name: 'inline-functions',
  summary: 'Replaces every call by the body of its callee.',
  looksFor: [({ functions }) => functions.length > 1],
  rejects: [features.returns, features.initializers],
  removes: [features.calls],
  run(shader) {
    if (shader.functions.length === 1) return false;
    const roots = [shader.entry, ...callbacksOf(shader)];
    if (roots.length === shader.functions.length && roots.every((fn) => callsIn(fn).length === 0)) return false;
    const written = writtenSize(shader);
    for (const root of roots) inlinedSizes(root, written);
    roots.forEach(inlineCalls);
    // A callback goes if only a function that nothing called named it.
    shader.functions = roots;
    shader.functions = [shader.entry, ...callbacksOf(shader)];
    return true;
  },
});
