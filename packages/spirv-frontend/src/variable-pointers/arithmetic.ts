/** Stepping, comparing and subtracting pointers. */
import { layOut, memberOffset, memberStride, memberType, type Type } from '@tepui/core';
import type { Value } from '@tepui/nir';
import type { Pointer } from '../function/data.js';
import type { Frame, Handlers } from '../function/frame.js';
import { isVariablePointer, type SpirvType } from '../module/types.js';
import { withPointer } from './dispatch.js';
import { encodePointer, homeOf, indexValue } from './encoding.js';

const strideOf = (f: Frame, pointer: SpirvType): number | undefined =>
  f.module.annotations.of(pointer.id).get('ArrayStride');

const hasLayout = ({ root }: Pointer): boolean => 'mode' in root && (root.mode === 'ssbo' || root.sharedBlock);

/**
 * `base`, moved by `count` elements of the array that it points into. SPIR-V says that it must stay in that array, so with
 * none the count is 0.
 */
export function advance(f: Frame, base: Pointer, pointerType: SpirvType, count: Value): Pointer {
  const { b } = f;
  const stride = hasLayout(base) ? strideOf(f, pointerType) : undefined;
  const strides = homeOf(f, base).path.map((step) => (typeof step === 'number' ? NaN : memberStride(step)));
  const exact = stride ? strides.lastIndexOf(stride) : -1;
  const moved = exact >= 0 ? exact : strides.findLastIndex((own) => own >= 0);
  if (moved < 0) return base;
  let distance = indexValue(f, count);
  if (stride && exact < 0 && strides[moved] > 0)
    distance = b.idiv(b.mulConstant(distance, stride), b.int(strides[moved]));
  return { ...base, steps: base.steps.with(moved, b.iadd(indexValue(f, base.steps[moved]), distance)) };
}

/** What counts as one element in the difference of two pointers of this type. */
function elementBytes(f: Frame, pointer: SpirvType): number {
  const target = f.module.type(pointer.pointer?.target ?? pointer.id);
  return strideOf(f, pointer) ?? Math.max(layOut(target.plain, 'std430').size, 1);
}

/** Four words that are the same for pointers to the same bytes, even through two variables. The last counts bytes. */
function position(f: Frame, pointer: Pointer, unit: number): Value {
  const { b } = f;
  if (!hasLayout(pointer)) return b.imul(encodePointer(f, pointer), b.constant([1, 1, 1, unit], 32));
  const home = homeOf(f, pointer);
  let type: Type = home.variable.type;
  let [descriptor, offset] = [b.int(0), b.int(0)];
  for (const step of pointer.steps) {
    if (type.kind === 'struct') offset = b.addConstant(offset, memberOffset(type, Number(step)));
    else if (type === home.variable.type) descriptor = indexValue(f, step);
    else offset = b.iadd(offset, b.mulConstant(indexValue(f, step), memberStride(type)));
    type = memberType(type, typeof step === 'number' ? step : 0);
  }
  return b.vec([b.int(f.translation.homes?.memoryOf(home) ?? 0), descriptor, b.int(0), offset]);
}

/** The `position` of an operand, or its device address. */
function positionOf(f: Frame, index: number): Value {
  const { b } = f;
  const { type, datum } = f.operand(index);
  if (!type.pointer || type.plain.kind !== f.operand(0).type.plain.kind) f.mismatch();
  if (!isVariablePointer(type)) return f.leaf(datum, type);
  const unit = elementBytes(f, type);
  const reached = f.leaf(withPointer(f, index, type, (pointer) => position(f, pointer, unit)) ?? f.mismatch(), type);
  if (datum.kind === 'pointer') return reached;
  const words = f.leaf(datum, type);
  return b.bcsel(b.ieq(b.channel(words, 0), b.int(0)), words, reached);
}

const areEqual = (f: Frame): Value => f.b.allEqual(positionOf(f, 0), positionOf(f, 1), 'uint');

function difference(f: Frame): Value {
  const { b } = f;
  const apart = b.isub(positionOf(f, 0), positionOf(f, 1));
  const bytes = b.channel(apart, apart.components - 1);
  const elements = b.idiv(bytes, b.int(elementBytes(f, f.operand(0).type), bytes.bitSize));
  return b.convert(elements, 'int', 'int', f.numericResult('integer').bitSize);
}

export const pointerArithmetic: Handlers = {
  PtrEqual: areEqual,
  PtrNotEqual: (f) => f.b.inot(areEqual(f)),
  PtrDiff: difference,
};
