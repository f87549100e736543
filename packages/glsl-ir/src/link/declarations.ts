/** When two declarations of one global agree, within a stage or across stages, and what they make together. */
import { memberCount, withoutArrays, type Type } from '@tepui/core';
import { containsType, sameType } from '@tepui/core/unstable';
import { memberName } from '../checker/names.js';
import { elementAt, quoted, sizedLike } from '../checker/types.js';
import type { InterfaceBlock, Variable, VariableLayout } from '../ir/index.js';

/** What is compared, in words, and how to read it from a variable. */
export type Aspect = readonly [name: string, read: (variable: Variable) => unknown];

export const interpolationAspect: Aspect = ['interpolation', ({ interpolation }) => interpolation ?? 'smooth'];
export const invarianceAspect: Aspect = ["use of 'invariant'", ({ invariant }) => invariant];
export const patchAspect: Aspect = ["use of 'patch'", ({ patch }) => patch];
export const precisionAspect: Aspect = ['precision', ({ precision }) => precision];
export const locationAspect: Aspect = ['location', ({ layout }) => `${layout.location ?? ''}.${layout.component ?? 0}`];

const storageAspects: readonly Aspect[] = [
  ['storage', ({ storage }) => storage],
  ['memory qualifier', ({ access }) => access],
  ['image format', ({ layout }) => layout.format],
  ['subroutine type', ({ subroutineType }) => subroutineType],
];

export const varyingAspects: readonly Aspect[] = [
  interpolationAspect,
  patchAspect,
  ["use of 'centroid' or 'sample'", ({ sampling }) => sampling],
];

export function differingAspect(a: Variable, b: Variable, aspects: readonly Aspect[]): string | undefined {
  const aspect = aspects.find(([, read]) => read(a) !== read(b));
  return aspect && `has another ${aspect[0]}`;
}

/** How two types differ, if they do. An array with no size agrees with an array of any size. */
function typeMismatch(a: Type, b: Type): string | undefined {
  return sameType(sizedLike(a, b), sizedLike(b, a))
    ? undefined
    : `has the type ${quoted(b)} here, and ${quoted(a)} there`;
}

/** Says how `b` differs from `a`, as the rest of a sentence about it. */
export function variableMismatch(a: Variable, b: Variable, aspects: readonly Aspect[]): string | undefined {
  const types = a.block?.packing
    ? typeMismatch(dimensionsOf(a.type), dimensionsOf(b.type)) && 'has other array sizes'
    : typeMismatch(a.type, b.type);
  const keys = Object.keys(a.layout) as (keyof VariableLayout)[];
  const key = keys.find((name) => (b.layout[name] ?? a.layout[name]) !== (a.layout[name] ?? b.layout[name]));
  const bothPlaced = a.layout.location !== undefined && b.layout.location !== undefined;
  const initialValues = a.value && b.value && a.value.some((bits, i) => bits !== b.value?.[i]);
  return (
    types ??
    differingAspect(a, b, storageAspects) ??
    (a.builtin ? undefined : differingAspect(a, b, aspects)) ??
    (key && `has another '${key}'`) ??
    (bothPlaced ? differingAspect(a, b, [locationAspect]) : undefined) ??
    (initialValues ? 'has another initialiser' : undefined)
  );
}

function dimensionsOf(type: Type): Type {
  return type.kind === 'array' ? { ...type, element: dimensionsOf(type.element) } : { kind: 'void' };
}

/** Adds to `merged` what another declaration of it says. */
export function absorb(merged: Variable, other: Variable): void {
  if (!merged.block?.packing) merged.type = sizedLike(merged.type, other.type);
  merged.layout = {
    ...merged.layout,
    ...Object.fromEntries(Object.entries(other.layout).filter(([, value]) => value !== undefined)),
  };
  merged.value ??= other.value;
  merged.interpolation ??= other.interpolation;
  merged.invariant ||= other.invariant;
  merged.precise ||= other.precise;
  merged.highestIndex = Math.max(merged.highestIndex, other.highestIndex);
  merged.highestInnerIndex = Math.max(merged.highestInnerIndex, other.highestInnerIndex);
  if (merged.block?.packing) {
    merged.block.members.forEach((member, i) => other.block && absorb(member, other.block.members[i]));
  }
}

/** A member's type without its block's dimensions. */
export function ownType(member: Variable): Type {
  return elementAt(member.type, member.block?.rank ?? 0);
}

export function membersMismatch(a: InterfaceBlock, b: InterfaceBlock, aspects: readonly Aspect[]): string | undefined {
  if (a.members.length !== b.members.length) {
    return `has ${b.members.length} members here, and ${a.members.length} there`;
  }
  for (const [i, first] of a.members.entries()) {
    const second = b.members[i];
    const name = memberName(second);
    if (memberName(first) !== name) return `has the member '${name}' here, where it has '${memberName(first)}' there`;
    const mismatch = typeMismatch(ownType(first), ownType(second)) ?? differingAspect(first, second, aspects);
    if (mismatch) return `has a member '${name}' that ${mismatch}`;
  }
  return undefined;
}

/** Compares two uniform or buffer blocks, by their variables. */
export function memoryBlockMismatch(a: Variable, b: Variable, aspects: readonly Aspect[]): string | undefined {
  const [first, second] = [withoutArrays(a.type), withoutArrays(b.type)];
  if (!a.block || !b.block || first.kind !== 'struct' || second.kind !== 'struct') return undefined;
  const members = membersMismatch(a.block, b.block, aspects);
  if (members) return members;
  if (a.block.packing !== b.block.packing) return 'has another packing';
  if (!a.block.instanceName !== !b.block.instanceName) return 'has an instance name in only one place';
  const fixed = first.fields.every(({ type }, i) => memberCount(type) === memberCount(second.fields[i].type));
  const field = first.fields.find(({ type, offset, rowMajor, access }, i) => {
    const other = second.fields[i];
    const hasMatrix = containsType(type, (part) => part.kind === 'matrix');
    return (fixed && offset !== other.offset) || access !== other.access || (hasMatrix && rowMajor !== other.rowMajor);
  });
  return field && `has a member '${field.name}' with other layout or memory qualifiers`;
}
