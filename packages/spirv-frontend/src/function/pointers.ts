/** Access chains, and loads and stores of any type through them. */
import { memberCount, memberOffset, memberStride, memberType, typeName, type Type } from '@tepui/core';
import { isDescriptor, isOpaque, sameType } from '@tepui/core/unstable';
import { constantUint, intrinsics, type DerefInstr, type Value, type Variable } from '@tepui/nir';
import { buildElementLoop, stageMemory, valueShape } from '@tepui/nir/unstable';
import { mostScalarsInValue } from '../module/constants.js';
import { hasLayout, isSpecArray, isVariablePointer, memberOf, type SpirvType } from '../module/types.js';
import { encodePointer } from '../variable-pointers/encoding.js';
import { aggregate, isValue, pointerTo, type Datum, type Pointer } from './data.js';
import type { Frame, Typed } from './frame.js';

/** A load of more scalars than this is one copy, and not a load of each. */
const mostScalarsLoaded = 128;

function asPointer(f: Frame, { type, datum }: Typed): Pointer {
  if (datum.kind === 'pointer') return datum;
  if (!type.pointer || !isValue(datum)) return f.source.invalid('an operand must be a pointer');
  if (isVariablePointer(type)) f.source.unsupported('this use of a variable pointer');
  const target = f.module.storableType(type.pointer.target);
  f.source.check(hasLayout(target.laidOut), 'what a device address points to needs an explicit layout');
  return pointerTo({ address: datum, target: target.laidOut }, target);
}

export function pointerOperand(f: Frame, index: number): Pointer {
  return asPointer(f, f.operand(index));
}

export function step(f: Frame, pointer: Pointer, index: number | Value): Pointer {
  const { type } = pointer;
  f.source.check(type.members.length > 0, 'an access chain has too many indices');
  let chosen = index;
  if (type.plain.kind === 'struct') {
    chosen = (typeof index === 'number' ? index : constantUint(index)) ?? Infinity;
    f.source.check(chosen < type.members.length, 'the index of a field must be a constant in range');
  }
  return {
    ...pointer,
    steps: [...pointer.steps, chosen],
    type: memberOf(type, typeof chosen === 'number' ? chosen : 0),
  };
}

/**
 * The variable that a pointer leads into, and the steps from there. Undefined for a device address or a whole block.
 */
export function variableOf({ root, steps }: Pointer): { variable: Variable; steps: Pointer['steps'] } | undefined {
  if ('mode' in root) return { variable: root, steps };
  if ('address' in root) return undefined;
  const field = steps.at(root.dimensions);
  if (typeof field !== 'number') return undefined;
  return { variable: root.member(field), steps: steps.toSpliced(root.dimensions, 1) };
}

/** Undefined for a whole input or output block, which no one variable holds. */
function tryDeref(f: Frame, pointer: Pointer): DerefInstr | undefined {
  const { b } = f;
  const follow = (start: DerefInstr, steps: Pointer['steps']): DerefInstr =>
    steps.reduce<DerefInstr>(
      (parent, index) =>
        typeof index === 'number'
          ? b.derefMember(parent, index)
          : b.derefArray(parent, b.convert(f.available(index), 'int', 'int', 32)),
      start,
    );
  const { root } = pointer;
  if ('address' in root) return follow(b.derefCast(f.available(root.address), root.target), pointer.steps);
  const start = variableOf(pointer);
  return start && follow(b.derefVar(start.variable), start.steps);
}

export function deref(f: Frame, pointer: Pointer): DerefInstr {
  return tryDeref(f, pointer) ?? f.source.unsupported('this use of a whole input or output block');
}

/** A pointer as a value: the 64-bit address of device memory, or the words of a variable pointer. */
export function addressOf(f: Frame, pointer: Pointer): Value {
  const { root, steps } = pointer;
  if (!('address' in root)) return encodePointer(f, pointer);
  const { b } = f;
  let address = f.available(root.address);
  let type: Type = root.target;
  for (const index of steps) {
    address =
      typeof index === 'number'
        ? b.addConstant(address, memberOffset(type, index))
        : b.iadd(address, b.mulConstant(b.convert(f.available(index), 'int', 'int', 64), memberStride(type)));
    type = memberType(type, typeof index === 'number' ? index : 0);
  }
  return address;
}

/** A new local variable. */
export function temporary(f: Frame, name: string, type: SpirvType): Pointer {
  if (type.hasOpaque) f.source.unsupported('an image or sampler in a local variable, a phi or a result');
  return pointerTo(f.b.local(name, f.module.storableType(type.id).plain), type);
}

export function load(f: Frame, pointer: Pointer): Datum {
  const { type, access } = pointer;
  if (isOpaque(type.plain) && !isDescriptor(type.plain)) f.source.invalid(`a ${typeName(type.plain)} cannot be loaded`);
  if (isDescriptor(type.plain)) {
    return { kind: 'handle', image: pointer, sampler: pointer };
  }
  // Once a shader can demote, this built-in changes as it runs.
  const demotes = f.module.capabilities.has('DemoteToHelperInvocation');
  if (demotes && variableOf(pointer)?.variable.builtin === 'helper_invocation') {
    return f.b.intrinsic(intrinsics.is_helper_invocation);
  }
  if (valueShape(type.plain)) return f.b.load(numericDeref(f, pointer), access);
  // A handle of a verbatim type never changes, and may be one that no local can hold.
  const storageClass = variableOf(pointer)?.variable.spirv?.storageClass;
  if (storageClass === 'UniformConstant' || storageClass === 'TileImageEXT') return { kind: 'snapshot', pointer };
  const isIndivisible = type.hasSpecLength || type.plain.kind === 'abstract';
  const whole = (type.scalars > mostScalarsLoaded || isIndivisible) && !type.hasOpaque && tryDeref(f, pointer);
  if (!whole && isSpecArray(type)) {
    const copy = temporary(f, 'loaded', type);
    forEachElement(f, type, (index) => store(f, step(f, copy, index), load(f, step(f, pointer, index))));
    return { kind: 'snapshot', pointer: copy };
  }
  if (!whole) return aggregate(memberPointers(f, pointer).map((member) => load(f, member)));
  const copy = temporary(f, 'loaded', type);
  copyWhole(f, deref(f, copy), whole, access);
  return { kind: 'snapshot', pointer: copy };
}

export function store(f: Frame, pointer: Pointer, datum: Datum): void {
  const { type, access } = pointer;
  if (type.hasOpaque) f.source.unsupported('storing an image or a sampler');
  if (valueShape(type.plain)) {
    const value = f.leaf(datum, type);
    f.b.store(writable(f, numericDeref(f, pointer)), value, undefined, access);
    return;
  }
  const whole = datum.kind === 'snapshot' && sameType(datum.pointer.type.plain, type.plain) && tryDeref(f, pointer);
  if (whole) {
    copyWhole(f, writable(f, whole), deref(f, datum.pointer), access);
  } else if (isSpecArray(type)) {
    const source = datum.kind === 'snapshot' && isSpecArray(datum.pointer.type) ? datum.pointer : f.mismatch();
    forEachElement(f, type, (index) => store(f, step(f, pointer, index), loadFromSnapshot(f, step(f, source, index))));
  } else {
    const members = membersOf(f, { type, datum });
    memberPointers(f, pointer).forEach((member, i) => store(f, member, members[i]));
  }
}

function forEachElement(f: Frame, { plain }: SpirvType, visit: (index: Value) => void): void {
  buildElementLoop(f.b, plain.kind === 'array' ? plain : f.mismatch(), (index) => {
    f.openLists.add(index.block.list);
    visit(index);
    f.openLists.delete(index.block.list);
  });
}

/** An aggregate of `members`. An array of specializable size is always a snapshot, as no list could hold it. */
export function compose(f: Frame, type: SpirvType, members: readonly Datum[]): Datum {
  if (!isSpecArray(type)) return aggregate(members);
  const pointer = temporary(f, 'composed', type);
  members.forEach((member, i) => store(f, step(f, pointer, i), member));
  return { kind: 'snapshot', pointer };
}

/** The fields, elements or columns of an aggregate. */
export function membersOf(f: Frame, { type, datum }: Typed): readonly Datum[] {
  const members =
    datum.kind === 'snapshot'
      ? memberPointers(f, datum.pointer).map((member) => loadFromSnapshot(f, member))
      : datum.kind === 'aggregate' && datum.members;
  return members && members.length === memberCount(type.plain) ? members : f.mismatch();
}

export function loadFromSnapshot(f: Frame, pointer: Pointer): Datum {
  return valueShape(pointer.type.plain) ? load(f, pointer) : { kind: 'snapshot', pointer };
}

function memberPointers(f: Frame, pointer: Pointer): Pointer[] {
  const { plain, scalars } = pointer.type;
  f.source.limit(scalars, mostScalarsInValue, 'the number of scalars in a value');
  if (isSpecArray(pointer.type) || plain.kind === 'abstract') f.mismatch();
  f.source.check(plain.kind !== 'array' || plain.length > 0, 'a run-time array is not a value');
  return Array.from({ length: memberCount(plain) }, (_, i) => step(f, pointer, i));
}

function copyWhole(f: Frame, destination: DerefInstr, source: DerefInstr, access: number): void {
  if (!sameType(destination.data.type, source.data.type)) f.mismatch();
  f.b.intrinsic(intrinsics.copy_deref, [destination, source], { access });
}

function numericDeref(f: Frame, pointer: Pointer): DerefInstr {
  const target = deref(f, pointer);
  return valueShape(target.data.type) ? target : f.source.invalid('a counter is only accessed by atomic instructions');
}

export function writable(f: Frame, target: DerefInstr): DerefInstr {
  const { mode } = target.data;
  const readOnly =
    stageMemory(mode)?.readers?.includes(f.translation.shader.stage) ??
    ['input', 'system-value', 'uniform', 'ubo', 'push-constant'].includes(mode);
  return readOnly ? f.source.invalid(`${mode} memory cannot be written`) : target;
}
