/** Storage images, and the queries of any image. */
import { coordinateCount, type BitSize, type ImageType } from '@tepui/core';
import { baseTypes, joinAccess } from '@tepui/core/unstable';
import { intrinsics, type Value } from '@tepui/nir';
import { imageTypeOf, type Datum, type Pointer } from '../function/data.js';
import type { Frame, Handlers } from '../function/frame.js';
import { deref, pointerOperand, variableOf } from '../function/pointers.js';
import {
  handleOperand,
  imageType,
  leading,
  readImageOperands,
  sizeComponents,
  texelAccess,
  texelResult,
  texelType,
  type ImageOperands,
} from './image-operands.js';
import { queryTexture } from './sampling.js';

export function imageIndices(f: Frame, image: Pointer, operands: ImageOperands = {}) {
  const { dim, arrayed, multisampled, texel } = imageType(f, image, true);
  const access = joinAccess(image.access | (variableOf(image)?.variable.access ?? 0), texelAccess(f, operands));
  const type = operands.SignExtend ? 'int' : operands.ZeroExtend ? 'uint' : baseTypes[texel].class;
  return { dim, arrayed, multisampled, format: image.type.format ?? 'none', type, access };
}

function coordinate(f: Frame, index: number, { dim, arrayed }: ImageType): Value {
  const count = coordinateCount(dim) + (arrayed && dim !== 'cube' ? 1 : 0);
  return f.b.convert(leading(f, f.value(index, 'integer'), count), 'int', 'int', 32);
}

function texelBits({ texel }: ImageType): BitSize {
  return baseTypes[texel].bitSize === 64 ? 64 : 32;
}

/** The image, coordinate, sample and level. */
function place(f: Frame, image: Pointer, operands: ImageOperands): Value[] {
  const optional = [operands.Sample, operands.Lod].map((index) => (index ? f.word(index) : f.b.int(0)));
  return [deref(f, image), coordinate(f, 1, imageType(f, image, true)), ...optional];
}

function read(f: Frame, sparse: boolean): Datum {
  const { image } = handleOperand(f, 0);
  const type = imageType(f, image, true);
  const operands = readImageOperands(f, 2);
  const result = texelType(f, type, sparse);
  const op = sparse ? intrinsics.image_sparse_load : intrinsics.image_load;
  const value = f.b.intrinsic(
    op,
    place(f, image, operands),
    imageIndices(f, image, operands),
    sparse ? 5 : 4,
    texelBits(type),
  );
  return texelResult(f, value, result, sparse);
}

function write(f: Frame): undefined {
  const { b } = f;
  const { image } = handleOperand(f, 0);
  const operands = readImageOperands(f, 3);
  const indices = imageIndices(f, image, operands);
  const given = f.value(2, indices.type === 'float' ? 'float' : 'integer');
  const texel = b.convert(given, indices.type, indices.type, texelBits(imageType(f, image, true)));
  const padded = texel.components === 4 ? texel : b.vec([texel, b.zero(4 - texel.components, texel.bitSize)]);
  b.intrinsic(intrinsics.image_store, [...place(f, image, operands), padded], indices);
}

function querySize(f: Frame, lod: Value | undefined): Value {
  const { image } = handleOperand(f, 0);
  const type = imageTypeOf(image) ?? f.mismatch();
  const components = sizeComponents(type);
  if (type.usage !== 'storage') return queryTexture(f, 'txs', components, lod);
  return f.b.intrinsic(intrinsics.image_size, [deref(f, image), lod ?? f.b.int(0)], imageIndices(f, image), components);
}

function querySamples(f: Frame): Value {
  const { image } = handleOperand(f, 0);
  if (imageTypeOf(image)?.usage !== 'storage') return queryTexture(f, 'texture_samples', 1);
  return f.b.intrinsic(intrinsics.image_samples, [deref(f, image)], imageIndices(f, image));
}

const resized = (f: Frame, count: Value): Value =>
  f.b.convert(count, 'uint', 'uint', f.numericResult('integer').bitSize);

export const images: Handlers = {
  ImageRead: (f) => read(f, false),
  ImageSparseRead: (f) => read(f, true),
  ImageWrite: write,
  ImageTexelPointer: (f) => {
    const image = pointerOperand(f, 0);
    return { kind: 'texel', image, coordinate: coordinate(f, 1, imageType(f, image, true)), sample: f.word(2) };
  },
  ImageQuerySize: (f) => resized(f, querySize(f, undefined)),
  ImageQuerySizeLod: (f) => resized(f, querySize(f, f.word(1))),
  ImageQuerySamples: (f) => resized(f, querySamples(f)),
  ImageQueryLevels: (f) => resized(f, queryTexture(f, 'query_levels', 1)),
  ImageSparseTexelsResident: (f) => f.b.intrinsic(intrinsics.is_sparse_texels_resident, [f.word(0)]),
};
