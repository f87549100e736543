import type { Resource } from '@tepui/nir/interpreter';
import type { Bindings, Descriptor } from './device.js';
import { createView, type ImageView, type Sampler } from './resources.js';
import { formatInfo } from './texture/formats.js';

/** A texel buffer is also a one-dimensional image. */
function withView(descriptor: Descriptor): Descriptor {
  const { buffer, format } = descriptor;
  if (!buffer || !format) return descriptor;
  const width = Math.floor(buffer.length / formatInfo(format).bytes);
  const extents = { width, height: 1, depth: 1, layers: 1, samples: 1 };
  return { ...descriptor, view: createView({ dim: '1d', format, ...extents, levels: [buffer] }) };
}

/** What is bound for the call that is running. */
export class DescriptorTable {
  pushConstants: Uint8Array | undefined = undefined;
  private sets: (Descriptor[] | undefined)[][] = [];

  bind({ descriptors, pushConstants }: Bindings): void {
    this.pushConstants = pushConstants;
    this.sets = [];
    for (const descriptor of descriptors) {
      ((this.sets[descriptor.set] ??= [])[descriptor.binding] ??= [])[descriptor.index] = withView(descriptor);
    }
  }

  find(set: number, binding: number, index: number): Descriptor | undefined {
    return this.sets.at(set)?.[binding]?.[index];
  }

  /** Nothing, if the lane's index is out of range. */
  view({ set, binding, index }: Resource, lane: number): ImageView | undefined {
    return this.find(set, binding, index.uint(lane))?.view;
  }

  sampler({ set, binding, index }: Resource, lane: number): Sampler | undefined {
    return this.find(set, binding, index.uint(lane))?.sampler;
  }
}
