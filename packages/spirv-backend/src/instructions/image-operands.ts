/** What sampling and storage-image instructions have in common. */
import { numericType, type NumericType } from '@tepui/core';
import type { DerefInstr, Value } from '@tepui/nir';
import { enumValue, type Enumerant, type Op } from '@tepui/spirv';
import type { Emitter } from '../function/emitter.js';
import { markNonUniform, placeOf, pointerTo } from '../function/pointers.js';
import type { Node, Operand } from '../module/node.js';

/** In the order of their bits. */
export type ImageOperands = readonly [name: Enumerant<'ImageOperands'>, ...values: (Node | undefined)[]][];

/** The mask and the values of those that are given. One that takes no value always is. */
export function imageOperands(candidates: ImageOperands): Operand[] {
  const given = candidates.filter((operand) => operand.length === 1 || operand[1] !== undefined);
  const mask = given.reduce((all, [name]) => all | enumValue('ImageOperands', name), 0);
  return mask === 0 ? [] : [mask, ...given.flatMap(([, ...values]) => values.flatMap((value) => value ?? []))];
}

export interface Handle {
  readonly node: Node;
  readonly nonUniform: boolean;
}

export function resourceDeref(e: Emitter, source: Value): DerefInstr {
  return source.kind === 'deref' ? source : e.context.unsupported('an image or a sampler that is not a variable');
}

/** Loads an image, a sampler or the two combined. */
export function loadHandle(e: Emitter, deref: Value, access: number): Handle {
  const place = placeOf(e, resourceDeref(e, deref), access);
  return derive(e, place.nonUniform, 'Load', place.target, [pointerTo(e, place)]);
}

export function withoutSampler(e: Emitter, { node, nonUniform }: Handle): Node {
  return node.type?.op === 'TypeSampledImage' ? derive(e, nonUniform, 'Image', node.type.input(0), [node]).node : node;
}

/** A handle must be used in the block that makes it, so none is shared. */
export function derive(e: Emitter, nonUniform: boolean, op: Op, type: Node, operands: Operand[]): Handle {
  const node = e.append(op, type, operands);
  return { node: nonUniform ? markNonUniform(e, node) : node, nonUniform };
}

/** Emits an instruction that gives a texel of `shape`, and notes its residency code if it is `sparse`. */
export function texelInstruction(e: Emitter, op: Op, sparse: boolean, shape: NumericType, operands: Operand[]): Node {
  const texel = e.types.numeric(shape);
  if (!sparse) return e.append(op, texel, operands);
  e.module.require('SparseResidency');
  const sparseOp = op.replace('Image', 'ImageSparse') as Op;
  const pair = e.append(sparseOp, e.types.pair(e.types.numeric(numericType('int')), texel), operands);
  const result = e.pure('CompositeExtract', texel, [pair, 1]);
  e.residencyCodes.set(result, e.compute('CompositeExtract', numericType('int'), pair, 0));
  return result;
}
