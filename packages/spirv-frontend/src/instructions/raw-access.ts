/**
 * `OpRawAccessChainNV`, which reaches a buffer by a byte offset and with a type of its own. It becomes an index into a
 * second variable at the same binding, which sees the buffer as an array of scalars.
 */
import { Access, arrayType, isNumeric, numericType, structType, withoutArrays } from '@tepui/core';
import type { NumericType, Type } from '@tepui/core';
import { createVariable, intrinsics, type DerefInstr, type Value, type Variable } from '@tepui/nir';
import { pointerTo, type Datum, type RawPointer } from '../function/data.js';
import type { Frame } from '../function/frame.js';
import { addressOf, deref, pointerOperand } from '../function/pointers.js';
import { accessOf } from '../module/annotations.js';

const views = new WeakMap<Variable, Map<NumericType, Variable>>();

function viewOf(f: Frame, buffer: Variable, scalar: NumericType): Variable {
  const known = views.get(buffer) ?? new Map<NumericType, Variable>();
  views.set(buffer, known);
  const earlier = known.get(scalar);
  if (earlier) return earlier;
  const block = structType('Raw', [{ name: 'scalars', type: arrayType(scalar, 0, scalar.bitSize / 8), offset: 0 }]);
  const retyped = (type: Type): Type => (type.kind === 'array' ? { ...type, element: retyped(type.element) } : block);
  const own = withoutArrays(buffer.type);
  const ofFields = own.kind === 'struct' ? own.fields.reduce((all, field) => all | (field.access ?? 0), 0) : 0;
  const { name, type, set, binding } = buffer;
  const access = buffer.access | (ofFields & (Access.coherent | Access.volatile));
  const view = f.translation.shader.addVariable(createVariable(name, retyped(type), 'ssbo', { set, binding, access }));
  known.set(scalar, view);
  return view;
}

export function rawAccessChain(f: Frame): Datum {
  const { b, source, module } = f;
  const base = pointerOperand(f, 0);
  const type = module.type(f.resultType.pointer?.target ?? source.invalid('the result must be a pointer'));
  const { plain } = type;
  if (!isNumeric(plain) || plain.columns > 1 || plain.class === 'bool') {
    return source.invalid('the result must point to a number or a vector of numbers');
  }
  const offset = b.iadd(b.mulConstant(f.word(2), f.constant(1)), f.word(3));
  const access = base.access | accessOf(module.annotations.of(source.current?.id ?? 0));
  const { root } = base;
  if ('address' in root) {
    const address = b.iadd(addressOf(f, base), b.u2u64(offset));
    return { ...pointerTo({ address, target: plain }, type), access };
  }
  if (!('mode' in root) || root.mode !== 'ssbo')
    return source.unsupported('a raw access to anything but a buffer variable');
  source.check(
    base.type.plain.kind === 'struct' && deref(f, base).data.type === withoutArrays(root.type),
    'the base must be a block',
  );
  return {
    kind: 'raw',
    block: { ...base, root: viewOf(f, root, numericType(plain.base)), access },
    first: b.ushr(offset, b.int(Math.log2(plain.bitSize / 8))),
    type,
    isChecked: (source.operands.at(4) ?? 0) !== 0,
  };
}

interface Scalar {
  readonly place: DerefInstr;
  readonly isInside: Value | undefined;
}

/** To check each scalar also serves where the check is for each element, which lies wholly inside or outside. */
function scalarsOf(f: Frame, { block, first, type, isChecked }: RawPointer): Scalar[] {
  const { b } = f;
  const array = b.derefMember(deref(f, block), 0);
  const access = block.access & Access.nonUniform;
  const length = isChecked ? b.intrinsic(intrinsics.deref_array_length, [array], { access }) : undefined;
  return Array.from({ length: type.scalars }, (_, i) => {
    const index = b.addConstant(f.available(first), i);
    return { place: b.derefArray(array, index), isInside: length && b.ult(index, length) };
  });
}

export function loadRaw(f: Frame, pointer: RawPointer): Value {
  const { b } = f;
  if (f.resultType.plain !== pointer.type.plain) f.mismatch();
  const { bitSize } = f.numericResult();
  const channels = scalarsOf(f, pointer).map(({ place, isInside }) => {
    const load = () => b.load(place, pointer.block.access);
    return isInside ? b.ifValue(isInside, load, () => b.zero(1, bitSize)) : load();
  });
  return b.vec(channels);
}

export function storeRaw(f: Frame, pointer: RawPointer, datum: Datum): void {
  const { b } = f;
  const channels = b.channels(f.leaf(datum, pointer.type));
  scalarsOf(f, pointer).forEach(({ place, isInside }, i) => {
    const store = () => b.store(place, channels[i], undefined, pointer.block.access);
    if (isInside) b.ifThen(isInside, store);
    else store();
  });
}
