/** Seeded contents for every resource that reflection lists. */
import {
  allNumericTypes,
  componentBytes,
  type BitSize,
  type BlockLayout,
  type Reflection,
  type Resource,
} from '@tepui/core';
import { createImage, createView, defaultSampler, type Bindings, type Descriptor } from '@tepui/simulator';
import { hash, plausible } from './seeded.js';

const unsizedLength = 64;
const maxDescriptors = 8;
const imageExtent = 8;
const formats = { int: 'rgba32sint', uint: 'rgba32uint', float: 'rgba32float' } as const;

export function seededBindings({ resources, pushConstants }: Reflection, seed: number): Bindings {
  const descriptors = resources.flatMap((resource) =>
    Array.from({ length: Math.min(resource.count || Infinity, maxDescriptors) }, (_, index): Descriptor => {
      const { set, binding, block } = resource;
      const random = (position: number) => hash(seed, set, binding, index, position);
      return { set, binding, index, ...(block ? { buffer: filledBlock(block, random) } : opaque(resource, random)) };
    }),
  );
  return {
    descriptors,
    pushConstants: pushConstants && filledBlock(pushConstants, (position) => hash(seed, position)),
  };
}

/** The memory that a shader can write, each piece with a name for reports. */
export function writableMemory({ resources }: Reflection, { descriptors }: Bindings): [string, Uint8Array][] {
  const writable = resources.filter(({ kind }) => kind === 'image' || kind.startsWith('storage-'));
  return descriptors.flatMap(({ set, binding, index, buffer, view }): [string, Uint8Array][] => {
    const resource = writable.find((candidate) => candidate.set === set && candidate.binding === binding);
    const bytes = buffer ?? view?.image.levels[0];
    return resource && bytes ? [[`set ${set}, binding ${binding}[${index}]`, bytes]] : [];
  });
}

type Random = (position: number) => number;

function filledBlock({ size, members }: BlockLayout, random: Random): Uint8Array {
  const scalars = members.flatMap((member) => {
    const { offset, arrayLength = 1, arrayStride = 0, matrixStride = 0, rowMajor, topLevelArray } = member;
    const type = allNumericTypes().find(({ name }) => name === member.type);
    if (!type) return [];
    const bytes = componentBytes(type);
    const dimensions = [
      [topLevelArray ? topLevelArray.length || unsizedLength : 1, topLevelArray?.stride ?? 0],
      [arrayLength || unsizedLength, arrayStride],
      [type.columns, rowMajor ? bytes : matrixStride],
      [type.rows, rowMajor ? matrixStride : bytes],
    ];
    const offsets = dimensions.reduce(
      (starts, [count, stride]) =>
        starts.flatMap((start) => Array.from({ length: count }, (_, i) => start + i * stride)),
      [offset],
    );
    return offsets.map((at) => ({ at, bytes, bits: plausible(type.class, (bytes * 8) as BitSize, random(at)) }));
  });
  const end = scalars.reduce((furthest, { at, bytes }) => Math.max(furthest, at + bytes), size);
  const block = new Uint8Array(Math.ceil(end / 16) * 16);
  for (const { at, bytes, bits } of scalars)
    block.set(new Uint8Array(BigUint64Array.of(BigInt(bits)).buffer, 0, bytes), at);
  return block;
}

function opaque({ type, kind }: Resource, random: Random): Partial<Descriptor> {
  const sampler = {
    ...defaultSampler,
    magFilter: 'linear',
    minFilter: 'linear',
    wrap: ['repeat', 'repeat', 'repeat'],
  } as const;
  if (kind === 'sampler') return { sampler };
  const texel = /^i(?!mage)/.test(type) ? 'int' : type.startsWith('u') ? 'uint' : 'float';
  const format = formats[texel];
  const dim = (['cube', '3d', '2d'] as const).find((name) => type.toLowerCase().includes(name)) ?? '1d';
  const arrayed = type.includes('Array');
  const image = createImage({
    format,
    dim,
    width: imageExtent,
    height: dim === '1d' ? 1 : imageExtent,
    depth: dim === '3d' ? 2 : 1,
    layers: (dim === 'cube' ? 6 : 1) * (arrayed ? 2 : 1),
    samples: type.includes('MS') ? 4 : 1,
  });
  const words = new Uint32Array(image.levels[0].buffer);
  words.forEach((_, i) => (words[i] = Number(plausible(texel, 32, random(i)))));
  return type.includes('Buffer')
    ? { buffer: image.levels[0], format }
    : { view: createView(image, { arrayed }), sampler };
}
