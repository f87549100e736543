/** Spells a type out as the members that reflection lists. */
import { counterBytes, isNumeric, memberOffset, scalarCount, typeName, withoutArrays } from '@tepui/core';
import type { Bits, BlockMember, Type } from '@tepui/core';
import { uniformLocationCount } from './uniforms.js';

interface Place {
  readonly name: string;
  readonly offset: number;
  readonly location?: number;
  /** The initial scalars of the whole variable, and where this part's begin. */
  readonly initializer?: readonly Bits[];
  readonly firstScalar?: number;
  readonly topLevelArray?: BlockMember['topLevelArray'];
}

export interface Leaf {
  readonly member: BlockMember;
  readonly element: Type;
}

/** With `firstElementOnly`, as in storage blocks, a field that is an array of aggregates shows just its element 0. */
export function leavesOf(type: Type, place: Place, firstElementOnly = false): Leaf[] {
  const { name, offset, location, firstScalar = 0 } = place;
  if (type.kind === 'struct') {
    let [locations, scalars] = [0, 0];
    return type.fields.flatMap((field, index) => {
      const inner = {
        ...place,
        name: name ? `${name}.${field.name}` : field.name,
        offset: offset + memberOffset(type, index),
        location: location === undefined ? undefined : location + locations,
        firstScalar: firstScalar + scalars,
      };
      locations += uniformLocationCount(field.type);
      scalars += scalarCount(field.type);
      return leavesOf(field.type, inner, firstElementOnly && !name);
    });
  }
  if (type.kind !== 'array' || (type.element.kind !== 'array' && type.element.kind !== 'struct')) {
    return [{ member: describe(type, place), element: withoutArrays(type) }];
  }
  const stride = strideOf(type);
  const [locations, scalars] = [uniformLocationCount(type.element), scalarCount(type.element)];
  const topLevelArray = firstElementOnly ? { length: type.length, stride } : place.topLevelArray;
  return Array.from({ length: firstElementOnly ? 1 : type.length || 1 }).flatMap((_, i) =>
    leavesOf(type.element, {
      ...place,
      name: `${name}[${i}]`,
      offset: offset + i * stride,
      location: location === undefined ? undefined : location + i * locations,
      firstScalar: firstScalar + i * scalars,
      topLevelArray,
    }),
  );
}

function strideOf(type: Extract<Type, { kind: 'array' }>): number {
  return withoutArrays(type).kind === 'counter' ? counterBytes * uniformLocationCount(type.element) : type.stride;
}

function describe(
  type: Type,
  { name, offset, location, topLevelArray, initializer, firstScalar = 0 }: Place,
): BlockMember {
  const element = withoutArrays(type);
  const initial = initializer?.slice(firstScalar, firstScalar + scalarCount(type));
  return {
    name,
    type: typeName(element),
    offset,
    ...(type.kind === 'array' && { arrayLength: type.length, arrayStride: strideOf(type) }),
    ...(isNumeric(element) &&
      element.kind === 'matrix' && { matrixStride: element.stride, rowMajor: element.rowMajor }),
    ...(topLevelArray && { topLevelArray }),
    ...(location !== undefined && { location }),
    ...(initial && { initialWords: initial.flatMap(toWords) }),
  };
}

function toWords(bits: Bits): number[] {
  return typeof bits === 'number' ? [bits] : [Number(bits & 0xffffffffn), Number(bits >> 32n)];
}
