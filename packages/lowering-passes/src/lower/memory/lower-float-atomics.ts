import {
  addPhiSource,
  alu,
  definePass,
  features,
  hasIndex,
  intrinsics,
  isOneOf,
  namedSource,
  opcodeFeature,
  rewriteIntrinsics,
} from '@tepui/nir';
import { needs } from '../../needs.js';

const atomics = [intrinsics.image_atomic, intrinsics.ssbo_atomic, intrinsics.global_atomic, intrinsics.shared_atomic];

/**
 * Few chips add or compare floats atomically in an image, or doubles anywhere. A loop does it with integers: it guesses
 * what is there, and tries to swap the result in, until the guess was right. Texel buffers count as buffers.
 */
export const lowerFloatAtomics = definePass({
  name: 'lower-float-atomics',
  summary: 'Builds float atomics on images, and on doubles, from a loop of compare-and-swap.',
  defaults: { images: true, doubles: true },
  looksFor: atomics,
  removes: [needs.rareFloatAtomics],
  introduces: () => [features.phis, opcodeFeature(intrinsics.is_helper_invocation)],
  run: (shader, { images, doubles }) =>
    rewriteIntrinsics(shader, (b, instr) => {
      if (!isOneOf(instr, atomics)) return undefined;
      const { op, data, bitSize } = instr;
      if (data.atomic !== 'fadd' && data.atomic !== 'fmin' && data.atomic !== 'fmax') return undefined;
      const isOnImage = hasIndex(instr, 'dim') && instr.data.dim !== 'buffer';
      if (!(images && isOnImage) && !(doubles && bitSize === 64)) return undefined;

      const first = b.int(0, bitSize);
      const loop = b.beginLoop();
      const guess = b.phi(1, bitSize);
      const updated = b.alu(alu[data.atomic], guess, namedSource(instr, 'data'));
      const sources = [...instr.sources().slice(0, -1), updated, guess];
      const found = b.intrinsic(op, sources, { ...data, atomic: 'cmpxchg' }, 1, bitSize);
      let isDone = b.ieq(found, guess);
      // A helper's atomics do nothing, so it would never be done.
      if (shader.stage === 'fragment') isDone = b.ior(isDone, b.intrinsic(intrinsics.is_helper_invocation));
      b.ifThen(isDone, () => b.jump('break'));
      addPhiSource(guess, loop.prev, first);
      addPhiSource(guess, loop.body.last, found);
      b.end(loop);
      return found;
    }),
});
