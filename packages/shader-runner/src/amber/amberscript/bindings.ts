/** The lines of a pipeline that give it buffers and samplers. */
import type { Sampler } from '@tepui/simulator';
import type { AmberBuffer } from '../buffer.js';
import { readFormat } from '../data-types.js';
import type { Reader } from '../reader.js';
import type { BoundResource, Pipeline } from '../script.js';
import type { Declarations } from './declarations.js';
import { needs } from './shaders.js';

function readPlace(reader: Reader): { set: number; binding: number } {
  if (reader.accept('KERNEL')) needs('OpenCL C')();
  return { set: reader.expect('DESCRIPTOR_SET').count(), binding: reader.expect('BINDING').count() };
}

function readLevel(reader: Reader, buffers: readonly AmberBuffer[]): number {
  return reader.accept('BASE_MIP_LEVEL')
    ? reader.count(Math.min(...buffers.map(({ levelCount }) => levelCount)) - 1)
    : 0;
}

/** The ranges of uniform or storage buffers. A dynamic offset is simply added to the descriptor's own. */
function readRanges(reader: Reader, buffers: readonly AmberBuffer[], isDynamic: boolean): BoundResource[] {
  const oneEach = (): number[] => buffers.map(() => reader.count());
  const dynamic = isDynamic ? (reader.expect('OFFSET'), oneEach()) : [];
  const offsets = reader.accept('DESCRIPTOR_OFFSET') ? oneEach() : [];
  const ranges = reader.accept('DESCRIPTOR_RANGE')
    ? buffers.map(() => (reader.accept('-1') ? undefined : reader.count()))
    : [];
  return buffers.map((buffer, i) => ({
    as: 'buffer',
    buffer,
    offset: (dynamic.at(i) ?? 0) + (offsets.at(i) ?? 0),
    range: ranges.at(i),
  }));
}

function bindBuffers(declared: Declarations, pipeline: Pipeline, buffers: readonly AmberBuffer[]): void {
  const { reader } = declared;
  const only = (): AmberBuffer => (buffers.length === 1 ? buffers[0] : reader.fail('only descriptors come in arrays'));
  const descriptors = (read: () => BoundResource[]) => () => pipeline.bind({ ...readPlace(reader), elements: read() });
  const ranges = (isDynamic: boolean) => descriptors(() => readRanges(reader, buffers, isDynamic));
  const texels = descriptors(() => buffers.map((buffer) => ({ as: 'texels', buffer })));
  const images = (sampler?: Sampler) =>
    descriptors(() => {
      const baseLevel = readLevel(reader, buffers);
      return buffers.map((buffer) => ({ as: 'image', buffer, baseLevel, sampler }));
    });
  if (reader.accept('KERNEL')) needs('OpenCL C')();
  const uses = {
    color: () =>
      pipeline.colors.set(reader.expect('LOCATION').count(7), { buffer: only(), level: readLevel(reader, buffers) }),
    depth_stencil: () => (pipeline.depthStencil = only()),
    resolve: () => (pipeline.resolves = [...pipeline.resolves, only()]),
    push_constant: () => (pipeline.pushConstants = only()),
    uniform: ranges(false),
    storage: ranges(false),
    uniform_dynamic: ranges(true),
    storage_dynamic: ranges(true),
    uniform_texel_buffer: texels,
    storage_texel_buffer: texels,
    storage_image: images(),
    sampled_image: images(),
    combined_image_sampler: () => images(reader.expect('SAMPLER').named(declared.samplers, 'a sampler'))(),
  };
  reader.expect('AS').oneOf<() => unknown>(uses, 'a use of a buffer')();
}

export function bindingLines(declared: Declarations, pipeline: Pipeline): Record<string, () => void> {
  const { reader } = declared;
  const several = <T>(read: () => T): T[] => {
    const items = [read()];
    while (!['AS', 'DESCRIPTOR_SET', 'KERNEL', undefined].includes(reader.peek())) items.push(read());
    return items;
  };
  const buffer = () => declared.buffer();
  const sampler = (): BoundResource => ({ as: 'sampler', sampler: reader.named(declared.samplers, 'a sampler') });
  const bindSamplers = (elements: BoundResource[]) => pipeline.bind({ ...readPlace(reader), elements });
  const kinds = {
    BUFFER: () => bindBuffers(declared, pipeline, [buffer()]),
    BUFFER_ARRAY: () => bindBuffers(declared, pipeline, several(buffer)),
    SAMPLER: () => bindSamplers([sampler()]),
    SAMPLER_ARRAY: () => bindSamplers(several(sampler)),
  };
  return {
    BIND: () => reader.oneOf(kinds, 'what to bind')(),
    INDEX_DATA: () => (pipeline.indices = buffer()),
    VERTEX_DATA() {
      const source = buffer();
      const location = reader.expect('LOCATION').count(255);
      const data = { buffer: source, type: source.type, offset: 0, stride: 0, perInstance: false };
      reader.options({
        RATE: () => (data.perInstance = reader.oneOf({ vertex: false, instance: true }, 'vertex or instance')),
        FORMAT: () => (data.type = readFormat(reader)),
        OFFSET: () => (data.offset = reader.count()),
        STRIDE: () => (data.stride = reader.count(2048, 1)),
      });
      pipeline.vertexData.set(location, { ...data, stride: data.stride || data.type.stride });
    },
  };
}
