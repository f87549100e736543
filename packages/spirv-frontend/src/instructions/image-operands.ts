/** What sampling and storage-image instructions have in common. */
import { Access, coordinateCount, type ImageType, type NumericType } from '@tepui/core';
import { baseTypes } from '@tepui/core/unstable';
import type { Value } from '@tepui/nir';
import { enumName, type Enumerant } from '@tepui/spirv';
import { aggregate, imageTypeOf, type Datum, type Handle, type Pointer } from '../function/data.js';
import type { Frame } from '../function/frame.js';
import { coherence } from './coherence.js';

type Name = Enumerant<'ImageOperands'>;

/** How many words each takes, where that is not one. */
const wordCounts: Readonly<Partial<Record<Name, number>>> = {
  Grad: 2,
  NonPrivateTexel: 0,
  VolatileTexel: 0,
  SignExtend: 0,
  ZeroExtend: 0,
  Nontemporal: 0,
};

/** The index of each optional operand that the instruction has. */
export type ImageOperands = Partial<Record<Name, number>>;

export function readImageOperands(f: Frame, maskIndex: number): ImageOperands {
  const mask = f.source.operands.at(maskIndex) ?? 0;
  const operands: ImageOperands = {};
  let index = maskIndex + 1;
  for (let bit = 1; bit <= mask; bit *= 2) {
    if (!(mask & bit)) continue;
    const name = enumName('ImageOperands', bit) ?? f.source.invalid(`unknown image operand ${bit}`);
    operands[name] = index;
    index += wordCounts[name] ?? 1;
  }
  return operands;
}

/** As a set of `Access` bits. */
export function texelAccess(f: Frame, operands: ImageOperands): number {
  const scopes = [operands.MakeTexelAvailable, operands.MakeTexelVisible];
  return coherence(f, operands.NonPrivateTexel !== undefined, scopes) | (operands.VolatileTexel ? Access.volatile : 0);
}

export function handleOperand(f: Frame, index: number): Handle {
  const { datum } = f.operand(index);
  return datum.kind === 'handle' ? datum : f.source.invalid('an operand must be an image or a sampler');
}

/** The type of the image behind `pointer`, which must be a storage image or must not be. */
export function imageType(f: Frame, pointer: Pointer, storage: boolean): ImageType {
  const type = imageTypeOf(pointer);
  if (type && (type.usage === 'storage') === storage) return type;
  return f.source.invalid(`an operand must be a ${storage ? 'storage' : 'sampled'} image`);
}

/** The first `count` components of `value`, which may have more. */
export function leading(f: Frame, value: Value, count: number): Value {
  f.source.check(value.components >= count, `an operand needs ${count} components`);
  return f.b.slice(value, 0, count);
}

/** The components of an image's size: a cube's faces are not counted, and its cubes are. */
export function sizeComponents({ dim, arrayed }: ImageType): number {
  return (dim === 'cube' ? 2 : coordinateCount(dim)) + (arrayed ? 1 : 0);
}

/** The type of the texel in the result, which for a sparse instruction follows a residency code. */
export function texelType(f: Frame, image: ImageType, sparse: boolean): NumericType {
  const { plain } = (sparse ? f.resultType.members.at(1) : f.resultType) ?? f.mismatch();
  const isTexel = (plain.kind === 'scalar' || plain.kind === 'vector') && plain.class !== 'bool';
  return isTexel && (plain.class === 'float') === (baseTypes[image.texel].class === 'float') ? plain : f.mismatch();
}

/** From what NIR gives, whose last component is the code if it is sparse, to the instruction's result. */
export function texelResult(f: Frame, value: Value, type: NumericType, sparse: boolean): Datum {
  const texel = f.b.convert(leading(f, value, type.rows), type.class, type.class, type.bitSize);
  return sparse ? aggregate([f.b.convert(f.b.channel(value, value.components - 1), 'int', 'int', 32), texel]) : texel;
}
