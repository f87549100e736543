/** A pipeline's buffers, as the descriptors, attributes and framebuffer of a device's call. */
import { createView, type Bindings, type Descriptor, type Framebuffer, type VertexAttribute } from '@tepui/simulator';
import { TestFailure, TestSkip } from '../outcome.js';
import type { AmberBuffer } from './buffer.js';
import { scalarAt } from './data-types.js';
import { readScalar, viewOf } from './scalars.js';
import type { BoundResource, Pipeline, VertexData } from './script.js';

function rangeOf({ name, bytes }: AmberBuffer, offset: number, range = bytes.length - offset): Uint8Array {
  if (range < 0 || offset + range > bytes.length)
    throw new TestFailure(`the range that is bound of '${name}' reaches past its ${bytes.length} bytes`);
  if (offset % 4 !== 0) throw new TestSkip('needs buffer offsets that are no multiples of 4');
  return range === bytes.length ? bytes : bytes.subarray(offset, offset + range);
}

function contentsOf(resource: BoundResource): Omit<Descriptor, 'set' | 'binding' | 'index'> {
  switch (resource.as) {
    case 'buffer':
      return { buffer: rangeOf(resource.buffer, resource.offset, resource.range) };
    case 'texels':
      return { buffer: resource.buffer.bytes, format: resource.buffer.format };
    case 'sampler':
      return { sampler: resource.sampler };
    case 'image': {
      const { buffer, baseLevel, sampler } = resource;
      return { view: createView(buffer.image(), { baseLevel, levelCount: buffer.levelCount - baseLevel }), sampler };
    }
  }
}

export function bindingsOf({ bindings, pushConstants }: Pipeline): Bindings {
  const descriptors = [...bindings.values()].flatMap(({ set, binding, elements }) =>
    elements.map((resource, index) => ({ set, binding, index, ...contentsOf(resource) })),
  );
  return { descriptors, pushConstants: pushConstants?.bytes };
}

/** A device takes a 64-bit component as two of 32 bits, so three or four of them fill a second location. */
export function attributesOf(vertexData: ReadonlyMap<number, VertexData>): VertexAttribute[] {
  return [...vertexData].flatMap(([location, { buffer, type, offset, stride, perInstance }]): VertexAttribute[] => {
    const attribute = { location, data: buffer.bytes, offset, stride, perInstance };
    const { format, bits = [] } = type.texel ?? {};
    if (format && bits[0] !== 64) return [{ ...attribute, format }];
    if (bits[0] !== 64) throw new TestFailure(`${type.name} is no format of a vertex`);
    return Array.from({ length: Math.ceil(bits.length / 2) }, (_, half) => ({
      ...attribute,
      location: location + half,
      offset: offset + 16 * half,
      format: bits.length > 2 * half + 1 ? 'rgba32uint' : 'rg32uint',
    }));
  });
}

export function indicesOf({ name, type, bytes, count }: AmberBuffer): Uint32Array {
  if (type.scalars.some(({ kind }) => kind === 'float')) throw new TestFailure(`the indices in '${name}' are floats`);
  const view = viewOf(bytes);
  return Uint32Array.from({ length: count * type.scalars.length }, (_, index) => {
    const { offset, bits } = scalarAt(type, index);
    return Number(readScalar(view, offset, { kind: 'uint', bits }));
  });
}

export function framebufferOf(pipeline: Pipeline): Framebuffer {
  const { width, height, depthStencil } = pipeline;
  const colors = Array.from({ length: pipeline.colors.size }, (_, location) => {
    const color = pipeline.colors.get(location);
    if (!color)
      throw new TestFailure(`the pipeline has ${pipeline.colors.size} colours, but none at location ${location}`);
    return color.buffer.attachment(width, height, color.level);
  });
  const targets = pipeline.resolves.map((buffer) => buffer.attachment(width, height));
  const resolves = colors.map(({ samples }) => (samples > 1 ? targets.shift() : undefined));
  if (resolves.some((image, at) => image && (image.format !== colors[at].format || image.samples > 1)))
    throw new TestFailure('a resolve target must have one sample, and the format of its colour');
  const tested = depthStencil?.attachment(width, height);
  if (new Set([...colors, tested ?? []].flat().map(({ samples }) => samples)).size > 1)
    throw new TestFailure("the pipeline's attachments differ in their number of samples");
  const [depth, stencil] = tested?.format === 'stencil8' ? [undefined, tested] : [tested, depthStencil?.stencil()];
  return { width, height, colors, resolves, depth, stencil };
}
