/** The simulator's resources, as the target's descriptor builders take them. */
import { buildBufferDescriptor, buildImageDescriptor, buildSamplerDescriptor } from '@tepui/gpu-isa-backend/rdna3';
import type { ImageView, Sampler } from '../resources.js';
import type { Format } from '../texture/formats.js';
import { hardwareFormat } from './formats.js';

/** Texels, or vertex attributes with their own stride. */
export function typedBuffer(address: number, bytes: number, format: Format, stride?: number): Uint32Array {
  return buildBufferDescriptor({ address, bytes: Math.max(bytes, 0), format: hardwareFormat(format), stride });
}

export function imageView(address: number, { image, ...view }: ImageView): Uint32Array {
  const { format, levels } = image;
  return buildImageDescriptor({ ...image, ...view, address, format: hardwareFormat(format), levels: levels.length });
}

/** Every border colour is in the driver's table. */
export function sampler({ borderColor, ...state }: Sampler, borderColors: Sampler['borderColor'][]): Uint32Array {
  return buildSamplerDescriptor({ ...state, border: borderColors.push(borderColor) - 1 });
}
