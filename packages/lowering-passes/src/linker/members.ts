/** Spells a type out as the members that reflection lists. */
import { memberOffset, scalarCount, typeName, withoutArrays } from '@tepui/core';
import type { Bits, BlockMember, Type } from '@tepui/core';
import { counterBytes, uniformLocationCount } from '@tepui/core/unstable';

/** Reflection leaves out the fields that do not apply, so it is built by assignment. */
export type Draft<T> = { -readonly [Key in keyof T]: T[Key] };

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
export function leavesOf(type: Type, place: Place, firstElementOnly = false, leaves: Leaf[] = []): Leaf[] {
  const element = withoutArrays(type);
  if (element.kind !== 'struct' && (type.kind !== 'array' || type.element === element)) {
    leaves.push({ member: describe(type, place), element });
  } else {
    addParts(type, place, firstElementOnly, leaves);
  }
  return leaves;
}

function addParts(type: Type, place: Place, firstElementOnly: boolean, leaves: Leaf[]): void {
  const { name, offset, initializer } = place;
  let { location, firstScalar = 0, topLevelArray } = place;
  const visit = (part: Type, partName: string, partOffset: number, isTopLevel: boolean): void => {
    const inner = { name: partName, offset: offset + partOffset, location, initializer, firstScalar, topLevelArray };
    leavesOf(part, inner, isTopLevel, leaves);
    if (location !== undefined) location += uniformLocationCount(part);
    if (initializer) firstScalar += scalarCount(part);
  };
  if (type.kind === 'struct') {
    type.fields.forEach((field, index) => {
      visit(
        field.type,
        name ? `${name}.${field.name}` : field.name,
        memberOffset(type, index),
        firstElementOnly && !name,
      );
    });
  } else if (type.kind === 'array') {
    const stride = strideOf(type);
    if (firstElementOnly) topLevelArray = { length: type.length, stride };
    const count = firstElementOnly ? 1 : type.length || 1;
    for (let i = 0; i < count; i++) visit(type.element, `${name}[${i}]`, i * stride, false);
  }
}

function strideOf(type: Extract<Type, { kind: 'array' }>): number {
  return withoutArrays(type).kind === 'counter' ? counterBytes * uniformLocationCount(type.element) : type.stride;
}

function describe(
  type: Type,
  { name, offset, location, topLevelArray, initializer, firstScalar = 0 }: Place,
): BlockMember {
  const element = withoutArrays(type);
  const member: Draft<BlockMember> = { name, type: typeName(element), offset };
  if (type.kind === 'array') {
    member.arrayLength = type.length;
    member.arrayStride = strideOf(type);
  }
  if (element.kind === 'matrix') {
    member.matrixStride = element.stride;
    member.rowMajor = element.rowMajor;
  }
  if (topLevelArray) member.topLevelArray = topLevelArray;
  if (location !== undefined) member.location = location;
  if (initializer)
    member.initialWords = initializer.slice(firstScalar, firstScalar + scalarCount(type)).flatMap(toWords);
  return member;
}

function toWords(bits: Bits): number[] {
  return typeof bits === 'number' ? [bits] : [Number(bits & 0xffffffffn), Number(bits >> 32n)];
}
