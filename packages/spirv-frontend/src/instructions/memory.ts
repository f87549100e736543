/** Variables, access chains, loads and stores. */
import { Access } from '@tepui/core';
import { joinAccess, sameType } from '@tepui/core/unstable';
import { intrinsics } from '@tepui/nir';
import { keepVariable } from '@tepui/nir/unstable';
import { enumValue, type Enumerant } from '@tepui/spirv';
import { pointerTo, type Datum, type Pointer } from '../function/data.js';
import type { Frame, Handlers } from '../function/frame.js';
import { addressOf, deref, load, pointerOperand, step, store, temporary, variableOf } from '../function/pointers.js';
import { accessOf } from '../module/annotations.js';
import { decorationsOf } from '../module/verbatim.js';
import { advance } from '../variable-pointers/arithmetic.js';

import { coherence } from './coherence.js';
import { loadRaw, rawAccessChain, storeRaw } from './raw-access.js';

/** Gives a variable the initial value that the current `OpVariable` names, if it names one. */
export function initialize(f: Frame, pointer: Pointer): void {
  if (f.source.operands.length < 2) return;
  const constant = f.module.constants.find(f.source.word(1));
  const { root, type } = pointer;
  if (constant && 'mode' in root) {
    if (!sameType(constant.type.plain, root.type)) f.mismatch();
    const bits = f.module.constants.literals(constant);
    const mayHaveOne = ['local', 'private', 'output', 'shared', 'uniform'].includes(root.mode) && !type.hasOpaque;
    if (mayHaveOne && bits) {
      root.initializer = bits;
      return;
    }
  }
  store(f, pointer, f.operand(1).datum);
}

function variable(f: Frame): Pointer {
  const id = f.source.current?.id ?? 0;
  const { target } = f.resultType.pointer ?? f.source.invalid('a variable must have a pointer type');
  f.source.check(f.source.enumerant('StorageClass', 0) === 'Function', 'this variable must be outside the function');
  const pointer = temporary(f, f.module.annotations.name(id) ?? 'local', f.module.storableType(target));
  const decorations = f.module.verbatim && decorationsOf(f.module, id);
  if (decorations && 'mode' in pointer.root)
    keepVariable(f.b.fn, Object.assign(pointer.root, { spirv: { decorations } }));
  initialize(f, pointer);
  return pointer;
}

function accessChain(f: Frame, base: Pointer, firstIndex: number): Pointer {
  const { operands } = f.source;
  let pointer = base;
  for (let i = firstIndex; i < operands.length; i++) {
    const nonUniform = accessOf(f.module.annotations.of(operands[i])) & Access.nonUniform;
    const { plain } = pointer.type;
    const index = plain.kind === 'struct' ? f.constant(i) : f.value(i, 'integer', 1);
    pointer = step(f, { ...pointer, access: pointer.access | nonUniform }, index);
  }
  return pointer;
}

/** `OpPtrAccessChain`: the base points to an element of an implied array, and the first index steps along that. */
function elementChain(f: Frame): Pointer {
  const { b } = f;
  const base = pointerOperand(f, 0);
  const { type } = f.operand(0);
  if (!('address' in base.root)) return accessChain(f, advance(f, base, type, f.value(1, 'integer', 1)), 2);
  const stride = f.module.annotations.of(type.id).get('ArrayStride');
  const element = b.convert(f.value(1, 'integer', 1), 'int', 'int', 64);
  const offset = b.mulConstant(element, stride ?? f.source.invalid("the base's type has no ArrayStride"));
  const root = { address: b.iadd(addressOf(f, base), offset), target: deref(f, base).data.type };
  return accessChain(f, { ...pointerTo(root, base.type), access: base.access }, 2);
}

const flag = (name: Enumerant<'MemoryAccess'>): number => enumValue('MemoryAccess', name);

/** Where the memory operands that start at `maskIndex` end. */
export function afterMemoryOperands(f: Frame, maskIndex: number): number {
  const mask = f.source.operands.at(maskIndex) ?? 0;
  const withValue = ['Aligned', 'MakePointerAvailable', 'MakePointerVisible'] as const;
  return maskIndex + 1 + withValue.filter((name) => mask & flag(name)).length;
}

/** `pointer`, with the memory operands that start at `maskIndex`. */
export function accessed(f: Frame, pointer: Pointer, maskIndex: number): Pointer {
  const mask = f.source.operands.at(maskIndex) ?? 0;
  let { access } = pointer;
  if (mask & flag('Volatile')) access |= Access.volatile;
  // Shared memory is always coherent.
  if (mask !== 0 && variableOf(pointer)?.variable.mode !== 'shared') {
    let next = maskIndex + (mask & flag('Aligned') ? 2 : 1);
    const scopes = [flag('MakePointerAvailable'), flag('MakePointerVisible')].map((bit) =>
      mask & bit ? next++ : undefined,
    );
    access = joinAccess(access, coherence(f, (mask & flag('NonPrivatePointer')) !== 0, scopes));
  }
  return access === pointer.access ? pointer : { ...pointer, access };
}

function storeThrough(f: Frame, datum: Datum): undefined {
  const target = f.operand(0).datum;
  if (target.kind === 'raw') storeRaw(f, { ...target, block: accessed(f, target.block, 2) }, datum);
  else store(f, accessed(f, pointerOperand(f, 0), 2), datum);
}

function loadThrough(f: Frame): Datum {
  const { datum } = f.operand(0);
  if (datum.kind === 'raw') return loadRaw(f, { ...datum, block: accessed(f, datum.block, 1) });
  return load(f, accessed(f, pointerOperand(f, 0), 1));
}

/** A second set of memory operands is the source's. Without it, the first is for both. */
function copyMemory(f: Frame): undefined {
  const second = afterMemoryOperands(f, 2);
  storeThrough(f, load(f, accessed(f, pointerOperand(f, 1), second < f.source.operands.length ? second : 2)));
}

function arrayLength(f: Frame): Datum {
  const block = pointerOperand(f, 0);
  const array = deref(f, step(f, block, f.source.word(1)));
  const { type, mode } = array.data;
  f.source.check(type.kind === 'array' && type.length === 0 && mode === 'ssbo', 'the field must be a run-time array');
  const length = f.b.intrinsic(intrinsics.deref_array_length, [array], { access: block.access & Access.nonUniform });
  return f.b.convert(length, 'uint', 'uint', f.numericResult('integer').bitSize);
}

export const memory: Handlers = {
  Variable: variable,
  AccessChain: (f) => accessChain(f, pointerOperand(f, 0), 1),
  InBoundsAccessChain: (f) => accessChain(f, pointerOperand(f, 0), 1),
  PtrAccessChain: elementChain,
  InBoundsPtrAccessChain: elementChain,
  RawAccessChainNV: rawAccessChain,
  Load: loadThrough,
  Store: (f) => storeThrough(f, f.operand(1).datum),
  CopyMemory: copyMemory,
  ArrayLength: arrayLength,
};
