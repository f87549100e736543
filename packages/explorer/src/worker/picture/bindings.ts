/** Contents for a program's resources that are likely to give a picture. docs/explorer.md lists them. */
import type { BlockLayout, BlockMember, Reflection, Resource } from '@tepui/core';
import {
  createImage,
  createView,
  defaultSampler,
  type Bindings,
  type Descriptor,
  type Sampler,
} from '@tepui/simulator';

/** Room for the elements of an unsized array. */
const spareBytes = 4096;
const textureSize = 64;
const squareSize = 8;
const sampler: Sampler = {
  ...defaultSampler,
  magFilter: 'linear',
  minFilter: 'linear',
  wrap: ['repeat', 'repeat', 'repeat'],
};

export function bindingsFor({ resources, pushConstants }: Reflection, pictureSize: number): Bindings {
  const descriptors = resources.flatMap((resource) => {
    const { set, binding, block, count } = resource;
    const contents = block ? { buffer: filledBlock(block, pictureSize) } : opaque(resource);
    return Array.from({ length: count || 1 }, (_, index) => ({ set, binding, index, ...contents }));
  });
  return {
    descriptors,
    pushConstants: pushConstants && filledBlock(pushConstants, pictureSize).subarray(0, pushConstants.size),
  };
}

function filledBlock({ size, members }: BlockLayout, pictureSize: number): Uint8Array {
  const words = new Uint32Array(Math.ceil((size + spareBytes) / 4));
  const floats = new Float32Array(words.buffer);
  for (const member of members) {
    const plain = /resolution|viewport|size/i.test(member.name) && /^vec[23]$/.test(member.type) ? pictureSize : 1;
    scalarsOf(member).forEach(({ word, onDiagonal }, index) => {
      if (member.initialWords) words[word] = member.initialWords[index];
      else if (member.type.startsWith('mat')) floats[word] = Number(onDiagonal);
      else if (/^(float|vec\d)$/.test(member.type)) floats[word] = plain;
    });
  }
  return new Uint8Array(words.buffer);
}

/** Where a member's scalars are, column by column. Those of other sizes than 32 bits are left out, and so stay 0. */
function scalarsOf({ type, offset, arrayLength = 1, arrayStride = 0, matrixStride = 0, rowMajor }: BlockMember) {
  if (!/^(float|u?int|bool|[iub]?vec\d|mat\d(x\d)?)$/.test(type)) return [];
  const [first = 1, rows = first] = type.match(/\d/g)?.map(Number) ?? [];
  const columns = type.startsWith('mat') ? first : 1;
  const [columnStride, rowStride] = rowMajor && columns > 1 ? [4, matrixStride] : [matrixStride, 4];
  return Array.from({ length: arrayLength * columns * rows }, (_, index) => {
    const [element, column, row] = [
      Math.floor(index / rows / columns),
      Math.floor(index / rows) % columns,
      index % rows,
    ];
    const at = offset + element * arrayStride + column * columnStride + row * rowStride;
    return { word: at / 4, onDiagonal: row === column };
  });
}

function opaque({ type, kind }: Resource): Partial<Descriptor> {
  if (kind === 'sampler') return { sampler };
  const format = /^i(?!mage)/.test(type) ? 'rgba8sint' : type.startsWith('u') ? 'rgba8uint' : 'rgba8unorm';
  const dim = (['cube', '3d', '1d'] as const).find((name) => type.toLowerCase().includes(name)) ?? '2d';
  const image = createImage({ format, dim, width: textureSize, height: dim === '1d' ? 1 : textureSize });
  const texels = new Uint32Array(image.levels[0].buffer);
  texels.forEach((_, index) => {
    const isDark = (index ^ (index / textureSize)) & squareSize;
    texels[index] = isDark ? 0xff606060 : 0xffffffff;
  });
  if (kind.endsWith('texel-buffer')) return { buffer: image.levels[0], format };
  return { view: createView(image, { arrayed: type.includes('Array') }), sampler };
}
