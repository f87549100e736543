/** Loads, stores, atomics and barriers. */
import { Access, isNumeric, numericType } from '@tepui/core';
import {
  accessOf,
  asDeref,
  constantBits,
  constantUint,
  fullMask,
  type AtomicOp,
  type DerefInstr,
  type Intrinsic,
  type VariableMode,
  type WithIndices,
} from '@tepui/nir';
import { type Op } from '@tepui/spirv';
import type { Emitter } from '../function/emitter.js';
import { placeOf, pointerTo, type Place } from '../function/pointers.js';
import type { Node } from '../module/node.js';
import { shapeOf } from '../module/types.js';
import { type EmitIntrinsic, type Intrinsics } from './intrinsic.js';
import { atomicSemantics, barrier, memoryOperands, memoryScope } from './memory-model.js';

const readOnly: ReadonlySet<VariableMode> = new Set(['input', 'uniform', 'ubo', 'push-constant', 'shader-record']);

function loadStored(e: Emitter, deref: DerefInstr, access: number): Node {
  if (readOnly.has(deref.data.mode)) return loadConstant(e, deref, access);
  const held = deref.data.mode === 'param' && e.held.get(deref.data.variable);
  if (held) return held;
  const place = placeOf(e, deref, access);
  if (access & Access.atomic) return atomicInstruction(e, 'AtomicLoad', pointerTo(e, place), place, []);
  return e.append('Load', place.target, [pointerTo(e, place), ...memoryOperands(e, place, access, 'read')]);
}

function loadConstant(e: Emitter, deref: DerefInstr, access: number): Node {
  const parent = deref.op === 'array' ? asDeref(deref.src(0)) : undefined;
  const column = parent?.data.type.kind === 'matrix' ? constantUint(deref.src(1)) : undefined;
  if (parent && column !== undefined && isNumeric(parent.data.type) && column < parent.data.type.columns) {
    // Taking columns from the whole matrix lets its products be seen as such.
    if (e.lastMatrix?.deref !== parent) e.lastMatrix = { deref: parent, node: loadConstant(e, parent, access) };
    return e.extract(e.lastMatrix.node, column);
  }
  const place = placeOf(e, deref, access);
  return e.pure('Load', place.target, [pointerTo(e, place)]);
}

const load: EmitIntrinsic = (e, instr) => {
  const stored = loadStored(e, asDeref(instr.src(0)), accessOf(instr));
  if (instr.bitSize !== 1 || stored.shape.class === 'bool') return stored;
  return e.compute('INotEqual', numericType('bool', instr.components), stored, e.types.splat(stored.shape, 0));
};

const store: EmitIntrinsic<Intrinsic<'store_deref'>> = (e, instr) => {
  const { writeMask } = instr.data;
  const access = accessOf(instr);
  const deref = asDeref(instr.src(0));
  const place = placeOf(e, deref, access);
  const shape = place.target.numeric ?? e.context.unsupported('a store of an aggregate');
  let value = e.value(instr.src(1), shape.class);
  if (value.shape !== shape)
    value = e.compute('Select', shape, value, e.types.splat(shape, 1), e.types.splat(shape, 0));
  const write = (stored: Node, component?: number): Node =>
    e.effect('Store', [pointerTo(e, place, component), stored, ...memoryOperands(e, place, access, 'write')]);
  if (access & Access.atomic) return atomicInstruction(e, 'AtomicStore', pointerTo(e, place), place, [value]);
  if (writeMask === fullMask(shape.rows)) return write(value);

  const written = e.components(value).filter(([, i]) => writeMask & (1 << i));
  const { stage } = e.context.shader;
  const isOwn =
    place.storage === 'Output'
      ? stage !== 'tess-control' && stage !== 'mesh'
      : ['Function', 'Private'].includes(place.storage);
  if (isOwn && written.length > 1) {
    const old = e.append('Load', place.target, [pointerTo(e, place)]);
    return write(e.gather(e.components(value).map(([, i]) => [writeMask & (1 << i) ? value : old, i])));
  }
  // Another invocation may be writing the other components.
  for (const [, i] of written) write(e.extract(value, i), i);
  return value;
};

const atomicOps: Readonly<Record<AtomicOp, Op>> = {
  iadd: 'AtomicIAdd',
  imin: 'AtomicSMin',
  umin: 'AtomicUMin',
  imax: 'AtomicSMax',
  umax: 'AtomicUMax',
  iand: 'AtomicAnd',
  ior: 'AtomicOr',
  ixor: 'AtomicXor',
  xchg: 'AtomicExchange',
  cmpxchg: 'AtomicCompareExchange',
  fadd: 'AtomicFAddEXT',
  fmin: 'AtomicFMinEXT',
  fmax: 'AtomicFMaxEXT',
};

export type AtomicPlace = Pick<Place, 'storage' | 'target'>;

export function atomicInstruction(
  e: Emitter,
  op: Op,
  pointer: Node,
  { storage, target }: AtomicPlace,
  operands: Node[],
): Node {
  if (target.numeric?.bitSize === 64 && target.numeric.class !== 'float') e.module.require('Int64Atomics');
  const relaxed = atomicSemantics(e);
  const semantics = op === 'AtomicCompareExchange' ? [relaxed, relaxed] : [relaxed];
  const scope = memoryScope(
    e,
    storage === 'Workgroup' || storage === 'TaskPayloadWorkgroupEXT' ? 'workgroup' : 'device',
  );
  return e.effect(op, [pointer, scope, ...semantics, ...operands], op === 'AtomicStore' ? undefined : target);
}

/** The sources of `instr` from `firstData` on are the data, and what it is compared with. */
export function atomic(
  e: Emitter,
  instr: WithIndices<'atomic'>,
  pointer: Node,
  place: AtomicPlace,
  firstData: number,
): Node {
  const name = instr.data.atomic;
  const shape = place.target.numeric ?? numericType('uint');
  if (name === 'read') return atomicInstruction(e, 'AtomicLoad', pointer, place, []);
  if (name === 'inc') return atomicInstruction(e, 'AtomicIIncrement', pointer, place, []);
  if (name === 'pre-dec' || name === 'post-dec') {
    const old = atomicInstruction(e, 'AtomicIDecrement', pointer, place, []);
    return name === 'post-dec' ? old : e.compute('ISub', shape, old, e.types.uint(1));
  }
  const bits = shape.bitSize === 64 ? 64 : 32;
  if (name === 'fadd' || name === 'fmin' || name === 'fmax')
    e.module.require(`AtomicFloat${bits}${name === 'fadd' ? 'Add' : 'MinMax'}EXT`);
  const operands = instr.sources().slice(firstData);
  return atomicInstruction(
    e,
    atomicOps[name],
    pointer,
    place,
    operands.map((value) => e.value(value, shape.class)),
  );
}

const derefAtomic: EmitIntrinsic<WithIndices<'atomic'>> = (e, instr) => {
  const place = placeOf(e, asDeref(instr.src(0)), accessOf(instr) & Access.nonUniform);
  return atomic(e, instr, pointerTo(e, place), place, 1);
};

export const memory: Intrinsics = {
  load_deref: load,
  store_deref: store,
  deref_atomic: derefAtomic,
  counter_atomic_deref: derefAtomic,
  deref_array_length: (e, instr) => {
    const array = asDeref(instr.src(0));
    const block = pointerTo(e, placeOf(e, asDeref(array.src(0)), instr.data.access));
    return e.compute('ArrayLength', numericType('uint'), block, array.data.field);
  },
  load_spec_constant: (e, instr) =>
    e.context.specConstants.constant(instr.data.id, shapeOf('uint', instr.bitSize), constantBits(instr.src(0)) ?? 0),
  barrier,
};
