/** Storage images and input attachments. */
import { Access, numericType, type NumericType } from '@tepui/core';
import { accessOf, constantUint, namedSource, type ImageInstr, type Intrinsic } from '@tepui/nir';
import type { Emitter } from '../function/emitter.js';
import { markNonUniform, placeOf, pointerTo } from '../function/pointers.js';
import type { Capability } from '../module/module-builder.js';
import type { Node, Operand } from '../module/node.js';
import { imageOperands, loadHandle, resourceDeref, texelInstruction } from './image-operands.js';
import type { EmitIntrinsic, Intrinsics } from './intrinsic.js';
import { texelOrdering } from './memory-model.js';
import { atomic, atomicInstruction, type AtomicPlace } from './memory.js';

type TexelAccess = Intrinsic<'image_load' | 'image_sparse_load' | 'image_store'>;

function image(e: Emitter, instr: ImageInstr): Node {
  return loadHandle(e, instr.src(0), instr.data.access).node;
}

/** Four components of the sampled type of `image`. */
function texelShape(image: Node): NumericType {
  return numericType(image.type?.input(0).numeric?.base ?? 'float', 4);
}

/** The image, the coordinate and then the optional operands. `formatless` is what an image with no format needs. */
function texelOperands(e: Emitter, instr: TexelAccess, formatless: Capability): [Node, Node, Operand[]] {
  const { dim, multisampled } = instr.data;
  if (dim !== 'subpass' && !resourceDeref(e, instr.src(0)).data.variable?.format) e.module.require(formatless);
  const lod = namedSource(instr, 'lod');
  const hasLod = constantUint(lod) !== 0;
  if (hasLod) e.module.require('ImageReadWriteLodAMD');
  const options = imageOperands([
    ['Lod', hasLod ? e.index(lod) : undefined],
    ['Sample', multisampled ? e.index(namedSource(instr, 'sample')) : undefined],
    ...texelOrdering(e, accessOf(instr), instr.components > 0 ? 'read' : 'write'),
  ]);
  return [image(e, instr), e.index(namedSource(instr, 'coord')), options];
}

const read =
  (sparse: boolean): EmitIntrinsic<TexelAccess> =>
  (e, instr) => {
    const [handle, coordinate, options] = texelOperands(e, instr, 'StorageImageReadWithoutFormat');
    return texelInstruction(e, 'ImageRead', sparse, texelShape(handle), [handle, coordinate, ...options]);
  };

function texelPointer(e: Emitter, instr: ImageInstr): [Node, AtomicPlace] {
  const place = placeOf(e, resourceDeref(e, instr.src(0)), instr.data.access);
  const target = place.target.input(0);
  const sample = instr.data.multisampled ? e.index(instr.src(2)) : e.types.int(0);
  const operands = [pointerTo(e, place), e.index(instr.src(1)), sample];
  const texel = e.append('ImageTexelPointer', e.types.pointer('Image', target), operands);
  return [place.nonUniform ? markNonUniform(e, texel) : texel, { storage: 'Image', target }];
}

/** An image that takes atomics has one channel, and the others read as 0, 0 and 1. */
const atomicRead: EmitIntrinsic<ImageInstr> = (e, instr) => {
  const red = atomicInstruction(e, 'AtomicLoad', ...texelPointer(e, instr), []);
  const others = [0, 0, 1].map((value) => e.types.splat(red.shape, value));
  return e.gather([red, ...others].map((channel) => [channel, 0]));
};

const query =
  (op: 'ImageQuerySize' | 'ImageQuerySamples'): EmitIntrinsic<ImageInstr> =>
  (e, instr) => {
    e.module.require('ImageQuery');
    return e.append(op, e.types.numeric(numericType('int', instr.components)), [image(e, instr)]);
  };

export const images: Intrinsics = {
  image_load: (e, instr) => (instr.data.access & Access.atomic ? atomicRead : read(false))(e, instr),
  image_sparse_load: read(true),
  image_store: (e, instr) => {
    const [handle, coordinate, options] = texelOperands(e, instr, 'StorageImageWriteWithoutFormat');
    const texel = e.value(namedSource(instr, 'value'), texelShape(handle).class);
    return e.effect('ImageWrite', [handle, coordinate, texel, ...options]);
  },
  image_atomic: (e, instr) => atomic(e, instr, ...texelPointer(e, instr), 3),
  image_size: query('ImageQuerySize'),
  image_samples: query('ImageQuerySamples'),
  is_sparse_texels_resident: (e, instr) =>
    e.compute('ImageSparseTexelsResident', numericType('bool'), e.index(instr.src(0))),
};
