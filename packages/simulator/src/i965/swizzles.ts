/** The chip's sampler has no swizzle, so the driver has each view's compiled in. */
import type { CommonLaunch } from '@tepui/gpu-isa-backend/i965';
import type { Descriptor, PipelineState } from '../device.js';
import { spellSwizzle, type ImageView } from '../resources.js';
import { stale } from '../stale-program.js';

export function swizzleOptions({ descriptors }: PipelineState) {
  const swizzles = descriptors
    .flatMap(({ set, binding, index, view }) => (view ? { set, binding, index, swizzle: spellSwizzle(view) } : []))
    .filter(({ swizzle }) => swizzle !== 'rgba');
  return swizzles.length > 0 ? { swizzles } : undefined;
}

/** The view as the sampler reads it. Throws if the code was made for another swizzle. */
export function unswizzledView({ set, binding, index, view }: Descriptor, launch: CommonLaunch): ImageView | undefined {
  if (!view) return undefined;
  const compiled = launch.swizzles.find((it) => it.set === set && it.binding === binding && (it.index ?? 0) === index);
  if ((compiled?.swizzle ?? 'rgba') !== spellSwizzle(view))
    throw stale(`the swizzle at set ${set}, binding ${binding}`);
  return { ...view, swizzle: ['r', 'g', 'b', 'a'] };
}
