/** L-values. Making a `Place` evaluates every index once; it can then be read and written any number of times. */
import { Access, CompileError, memberCount, memberType, scalarCount, type Bits, type Type } from '@tepui/core';
import { containsType, isOpaque } from '@tepui/core/unstable';
import type { Builder, DerefInstr, Value, VariableMode } from '@tepui/nir';
import { bitcast } from '@tepui/nir/math';
import { buildElementLoop } from '@tepui/nir/unstable';
import { accessOf } from '../checker/lvalues.js';
import { accessRoot, type Expression, type Index } from '../ir/index.js';
import type { FunctionContext } from './context.js';
import { evaluateEffects, evaluateInto, evaluateOne } from './expressions.js';
import { constantColumns, isAggregate, numeric, toWord, type Columns } from './values.js';

export interface Place {
  readonly deref: DerefInstr;
  /** The components of the vector that a swizzle or a constant index picks. */
  readonly components: readonly number[] | undefined;
  /** The component that an index picks, if that is not constant. */
  readonly component: Value | undefined;
  /** The `Access` bits that the deref's variable and fields do not declare themselves. */
  readonly access: number;
}

/** Where other invocations may write the neighbouring components. */
const sharedModes: readonly VariableMode[] = ['ssbo', 'shared', 'global', 'output', 'task-payload'];

export function whole(deref: DerefInstr, access = 0): Place {
  return { deref, components: undefined, component: undefined, access };
}

const withAccess = (place: Place, access: number): Place => ({ ...place, access: place.access | access });

/** Whether `expression` reads storage that exists already, or an aggregate, which needs storage anyway. */
export function isInMemory(expression: Expression): boolean {
  for (let node = expression; ; node = node.base) {
    if (node.kind === 'variable' || node.kind === 'dereference' || isAggregate(node.type)) return true;
    if (node.kind !== 'index' && node.kind !== 'member' && node.kind !== 'swizzle') return false;
  }
}

/** Any expression has a place: one that is no l-value gets a temporary. */
export function placeOf(cx: FunctionContext, node: Expression): Place {
  const { b } = cx;
  switch (node.kind) {
    case 'variable':
      return whole(cx.deref(node.variable), cx.argumentAccess(node.variable));
    case 'member': {
      const base = placeOf(cx, node.base);
      return whole(b.derefStruct(base.deref, node.field), base.access);
    }
    case 'index':
      return indexPlace(cx, node);
    case 'swizzle': {
      const base = placeOf(cx, node.base);
      const components = node.components.map((i) => base.components?.[i] ?? i);
      return { deref: base.deref, components, component: base.component, access: base.access };
    }
    case 'dereference': {
      const pointer = node.operand.type;
      const target = pointer.kind === 'pointer' ? pointer.target() : node.type;
      const access = accessOf(node.operand) & (Access.coherent | Access.volatile);
      return whole(b.derefCast(evaluateOne(cx, node.operand), target), access);
    }
    case 'construct':
      if (node.type.kind !== 'abstract' || node.type.name !== 'acceleration-structure') break;
      return whole(b.derefCast(bitcast(b, evaluateOne(cx, node.operands[0]), 64), node.type));
    case 'constant':
      return whole(cx.table(node));
    case 'sequence':
      for (const operand of node.operands.slice(0, -1)) evaluateEffects(cx, operand);
      return placeOf(cx, node.operands[node.operands.length - 1]);
    case 'unary':
      if (node.operator !== 'nonuniform') break;
      return withAccess(placeOf(cx, node.operand), cx.nonUniformAccess(node));
    default:
  }
  if (containsType(node.type, isOpaque)) {
    throw CompileError.of('unsupported', 'a sampler, image or counter cannot be computed at run time', node.location);
  }
  const temporary = cx.temporary('value', node.type);
  evaluateInto(cx, temporary, node);
  return whole(temporary);
}

function indexPlace(cx: FunctionContext, node: Index): Place {
  const { b } = cx;
  const base = placeOf(cx, node.base);
  const { deref, components, access } = base;
  if (node.base.type.kind !== 'vector') {
    const root = accessRoot(node);
    const selectsResource =
      root.kind === 'variable' && ['uniform', 'buffer', 'parameter'].includes(root.variable.storage);
    const nonUniform = selectsResource ? cx.nonUniformAccess(node.index) : 0;
    return whole(b.derefArray(deref, toWord(b, evaluateOne(cx, node.index))), access | nonUniform);
  }
  if (node.index.kind === 'constant') {
    const index = Number(node.index.value[0]);
    return { ...base, components: [components?.[index] ?? index] };
  }
  const index = toWord(b, evaluateOne(cx, node.index));
  const component = base.component ?? (components ? b.extract(b.constant(components, 32), index) : index);
  return { deref, components: undefined, component, access };
}

/** The part of `value`, a whole vector, that `place` picks. */
export function pick(b: Builder, value: Value, { component, components }: Place): Value {
  const picked = component ? b.extract(value, component) : value;
  return components ? b.swizzle(picked, components) : picked;
}

/** The deref of a scalar, even if it is a vector's component. */
export function scalarDeref(b: Builder, { deref, component, components }: Place): DerefInstr {
  return deref.data.type.kind === 'vector' ? b.derefArray(deref, component ?? b.int(components?.[0] ?? 0)) : deref;
}

export function load(cx: FunctionContext, place: Place): Columns {
  const { b } = cx;
  const { deref, access } = place;
  const { type } = deref.data;
  if (type.kind !== 'matrix') return [pick(b, b.load(deref, access), place)];
  const columns: Value[] = [];
  for (let i = 0; i < type.columns; i++) columns.push(b.load(cx.column(deref, i), access));
  return columns;
}

export function store(cx: FunctionContext, place: Place, value: Columns): void {
  const { b } = cx;
  const { deref, component, components, access } = place;
  if (value.length > 1) {
    for (let i = 0; i < value.length; i++) b.store(cx.column(deref, i), value[i], undefined, access);
  } else if (component && sharedModes.includes(deref.data.mode)) {
    b.store(scalarDeref(b, place), value[0], undefined, access);
  } else if (component) {
    b.store(deref, b.insertAt(b.load(deref), component, value[0]));
  } else if (components) {
    const spread = Array<number>(numeric(deref.data.type).rows).fill(0);
    let writeMask = 0;
    for (let i = 0; i < components.length; i++) {
      spread[components[i]] = i;
      writeMask |= 1 << components[i];
    }
    b.store(deref, b.swizzle(value[0], spread), writeMask, access);
  } else {
    b.store(deref, value[0], undefined, access);
  }
}

/** Copies an array or a structure. */
export function copy(b: Builder, destination: Place, source: Place): void {
  const instr = b.copy(destination.deref, source.deref);
  const access = destination.access | source.access;
  if (access) instr.data = { ...instr.data, access };
}

export function storeConstant(cx: FunctionContext, destination: Place, type: Type, bits: readonly Bits[]): void {
  const { b } = cx;
  if (!isAggregate(type)) {
    store(cx, destination, constantColumns(b, type, bits));
    return;
  }
  if (type.kind === 'array' && type.specLength) {
    // Only a null initialiser gives such an array a constant value, so its elements are alike.
    const element = (index: Value) => whole(b.derefArray(destination.deref, index), destination.access);
    const first = bits.slice(0, scalarCount(type.element));
    buildElementLoop(b, type, (index) => storeConstant(cx, element(index), type.element, first));
    return;
  }
  for (let i = 0, first = 0; i < memberCount(type); i++) {
    const member = memberType(type, i);
    const part = bits.slice(first, (first += scalarCount(member)));
    storeConstant(cx, whole(b.derefMember(destination.deref, i), destination.access), member, part);
  }
}
