/** Turns a chain of indices, members and swizzles into a byte offset, and moves values to and from it. */
import { Access, arrayType, memberCount, memberOffset, memberStride, memberType, numericType } from '@tepui/core';
import type { Type } from '@tepui/core';
import { voidType, withoutLayout } from '@tepui/core/unstable';
import { isNonUniform, type Expression, type ExpressionOf, type Mapper, type Variable } from '@tepui/glsl-ir/unstable';
import { refuseSpecSized } from '../shared/spec-sizes.js';
import { uint, type TreeBuilder } from './tree-builder.js';

/** Where a variable lives. */
export interface Memory {
  /** Absent for shared memory. */
  readonly block: Variable | undefined;
  /** With explicit layout. */
  readonly type: Type;
  readonly offset: number;
}

/** A part of a variable. Every index that leads to it has been evaluated, so it can be used any number of times. */
export interface Place extends Memory {
  readonly blockIndices: readonly Variable[];
  /** Whether `type` is still an array of blocks. */
  readonly amongBlocks: boolean;
  /** Added to `offset`. */
  readonly dynamicOffset: Variable | undefined;
  /** A power of two that divides `dynamicOffset`. */
  readonly dynamicAlign: number;
  readonly access: number;
  readonly precise: boolean;
  /** The components of `type` that a swizzle picks. */
  readonly components: readonly number[] | undefined;
}

const baseAlign = 16;

/** The largest power of two, up to `limit`, that divides `value`. */
function alignOf(value: number, limit: number): number {
  const bits = value | limit;
  return bits & -bits;
}

export function locate(b: TreeBuilder, access: Expression, memory: Memory, rewrite: Mapper): Place {
  switch (access.kind) {
    case 'member':
      return memberPlace(locate(b, access.base, memory, rewrite), access.field);
    case 'swizzle': {
      const base = locate(b, access.base, memory, rewrite);
      const components = access.components.map((i) => base.components?.[i] ?? i);
      const swizzled = { ...base, components };
      return components.length === 1 ? memberPlace(swizzled, 0) : swizzled;
    }
    case 'index':
      return indexPlace(b, locate(b, access.base, memory, rewrite), rewrite(access.index));
    default:
      return {
        ...memory,
        blockIndices: [],
        amongBlocks: memory.block !== undefined && memory.type.kind === 'array',
        dynamicOffset: undefined,
        dynamicAlign: baseAlign,
        access: access.kind === 'variable' ? access.variable.access : 0,
        precise: access.kind === 'variable' && access.variable.precise,
        components: undefined,
      };
  }
}

function memberPlace(place: Place, position: number): Place {
  const { type } = place;
  if (type.kind === 'scalar') return { ...place, components: undefined };
  const index = place.components?.[position] ?? position;
  const field = type.kind === 'struct' ? type.fields[index] : undefined;
  return {
    ...place,
    type: memberType(type, index),
    offset: place.offset + memberOffset(type, index),
    access: place.access | (field?.access ?? 0),
    precise: place.precise || field?.precise === true,
    components: undefined,
  };
}

function indexPlace(b: TreeBuilder, place: Place, index: Expression): Place {
  if (place.amongBlocks) {
    const type = memberType(place.type);
    const access = place.access | (isNonUniform(index) ? Access.nonUniform : 0);
    const blockIndices = [...place.blockIndices, b.keep(b.convert(uint, index))];
    return { ...place, type, access, blockIndices, amongBlocks: type.kind === 'array' };
  }
  if (index.kind === 'constant') return memberPlace(place, Number(index.value[0]));
  if (place.type.kind === 'scalar') {
    b.run(index);
    return memberPlace(place, 0);
  }

  const { components, dynamicOffset } = place;
  const stride = memberStride(place.type);
  const position = components ? b.index(b.constant(arrayType(uint, components.length), ...components), index) : index;
  const step = b.binary('*', b.convert(uint, position), b.constant(uint, stride));
  return {
    ...place,
    type: memberType(place.type),
    dynamicOffset: b.keep(dynamicOffset ? b.binary('+', b.read(dynamicOffset), step) : step),
    dynamicAlign: alignOf(stride, place.dynamicAlign),
    components: undefined,
  };
}

export function offsetOf(b: TreeBuilder, { offset, dynamicOffset }: Place): Expression {
  const constant = b.constant(uint, offset);
  return dynamicOffset ? b.binary('+', b.read(dynamicOffset), constant) : constant;
}

export function intrinsic(
  b: TreeBuilder,
  operation: ExpressionOf<'intrinsic'>['operation'],
  type: Type,
  place: Place,
  ...rest: Expression[]
): Expression {
  const { block, access } = place;
  const align = alignOf(place.offset, place.dynamicAlign);
  // The intrinsic no longer names the `precise` member, so its operands go through `precise` temporaries instead.
  const passed = (operand: Expression) => b.read(Object.assign(b.keep(operand), { precise: true }));
  const own = place.precise && operation !== 'load' ? rest.map(passed) : rest;
  const operands = [...place.blockIndices.map((index) => b.read(index)), ...own];
  return { kind: 'intrinsic', type, location: b.location, operation, block, access, align, operands };
}

/** How many parts a place is moved in, or 0 if one access moves it. A row-major matrix's columns have gaps. */
function partCount(b: TreeBuilder, { type, components }: Place): number {
  refuseSpecSized('lower-ubo-reference', 'a copy of an array', type, b.location);
  return components?.length ?? (type.kind === 'vector' && type.stride === 0 ? 0 : memberCount(type));
}

/** Memory holds a boolean as a `uint`, of which any value but 0 is true. */
function storedType(type: Type): Type {
  return (type.kind === 'scalar' || type.kind === 'vector') && type.base === 'bool'
    ? numericType('uint', type.rows)
    : type;
}

export function load(b: TreeBuilder, place: Place, type: Type): Expression {
  const count = partCount(b, place);
  if (count === 0) return b.convert(type, intrinsic(b, 'load', storedType(type), place, offsetOf(b, place)));
  const parts = Array.from({ length: count }, (_, i) => memberPlace(place, i));
  return b.construct(
    type,
    parts.map((part) => load(b, part, withoutLayout(part.type))),
  );
}

/** `value` makes a new expression for the value at each call. Components that a swizzle leaves out are not written. */
export function store(b: TreeBuilder, place: Place, value: () => Expression): void {
  const count = partCount(b, place);
  for (let i = 0; i < count; i++) store(b, memberPlace(place, i), () => b.member(value(), i));
  if (count > 0) return;
  const data = value();
  b.run(intrinsic(b, 'store', voidType, place, offsetOf(b, place), b.convert(storedType(data.type), data)));
}
