import { componentsRead, definePass, effectOf, features, forEachInstr, fullMask, rewriteIntrinsics } from '@tepui/nir';
import { swizzleChannel, type Shader, type Value } from '@tepui/nir';
import { memoryAccessOf, memoryOps } from '../shared/memory-access.js';
import { accessLike, alignmentAt } from '../shared/rebuild-access.js';

/**
 * For a back end that loads all that it is asked for. Coherent loads keep their size. Arithmetic needs no such pass:
 * `lower-alu-to-scalar` computes only the channels that are used.
 */
export const optShrinkVectors = definePass({
  name: 'opt-shrink-vectors',
  summary: 'Leaves the unused components at either end out of a load from memory.',
  looksFor: memoryOps.filter(({ memory }) => memory?.action === 'read'),
  introduces: [features.vecs],
  run(shader) {
    const read = channelsRead(shader);
    return rewriteIntrinsics(shader, (b, load) => {
      const { components, bitSize } = load;
      const access = components > 1 && components <= 4 ? memoryAccessOf(load) : undefined;
      const mask = read.get(load);
      if (!access || !mask || access.isCoherent || effectOf(load) === 'writes') return undefined;
      const [first, end] = [31 - Math.clz32(mask & -mask), 32 - Math.clz32(mask)];
      if (end - first === components) return undefined;
      const start = access.start + (first * bitSize) / 8;
      const shrunk = accessLike(b, access, {
        start,
        align: alignmentAt(access, start),
        components: end - first,
        bitSize,
      });
      const channel = (i: number) => (i >= first && i < end ? b.channel(shrunk, i - first) : b.undef(1, bitSize));
      return b.vec(Array.from({ length: components }, (_, i) => channel(i)));
    });
  },
});

/** For each vector that an intrinsic gives, a bit for each component that is read. */
function channelsRead({ functions }: Shader): Map<Value, number> {
  const read = new Map<Value, number>();
  for (const fn of functions) {
    forEachInstr(fn, (user) => {
      user.sources().forEach((source, index) => {
        if (source.kind !== 'intrinsic' || source.components < 2) return;
        let mask = user.kind === 'alu' ? 0 : fullMask(source.components);
        for (let i = 0; user.kind === 'alu' && i < componentsRead(user, index); i++)
          mask |= 1 << swizzleChannel(user.swizzle(index), i);
        read.set(source, (read.get(source) ?? 0) | mask);
      });
    });
  }
  return read;
}
