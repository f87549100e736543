/** The simulator's resources, as the target's descriptor builders take them. */
import { buildBufferDescriptor, buildImageDescriptor, buildSamplerDescriptor } from '@tepui/gpu-isa-backend/rdna3';
import { UnsupportedByDevice } from '../device.js';
import type { ImageView, Sampler } from '../resources.js';
import { formatInfo, type Format } from '../texture/formats.js';
import { hardwareFormat } from './formats.js';

const channels = ['r', 'g', 'b', 'a'] as const;

/** Undefined for a format whose channels are in the usual order. */
export function swizzleOf(format: Format) {
  const { order } = formatInfo(format);
  return (
    order && channels.map((_, component) => channels[order.indexOf(component)] ?? (component < 3 ? 'zero' : 'one'))
  );
}

/** Texels, or vertex attributes with their own stride. */
export function typedBuffer(address: number, bytes: number, format: Format, stride?: number): Uint32Array {
  const swizzle = swizzleOf(format);
  const description = { address, bytes: Math.max(bytes, 0), format: hardwareFormat(format, 'buffer'), stride, swizzle };
  return buildBufferDescriptor(description);
}

export function imageView(address: number, { image, ...view }: ImageView): Uint32Array {
  const { format, levels, samples } = image;
  if (samples > 8) throw new UnsupportedByDevice(`RDNA3 has no images of ${samples} samples`);
  return buildImageDescriptor({
    ...image,
    ...view,
    address,
    format: hardwareFormat(format, 'image'),
    levels: levels.length,
  });
}

/** Every border colour is in the driver's table. */
export function sampler({ borderColor, ...state }: Sampler, borderColors: Sampler['borderColor'][]): Uint32Array {
  return buildSamplerDescriptor({ ...state, border: borderColors.push(borderColor) - 1 });
}
