/** Where the scalars of an input or an output lie, so that a deref and the intrinsic that it is lowered to agree. */
import { isNumeric, layOut, locationCount, memberCount, memberType, scalarCount, type Type } from '@tepui/core';
import { flatLength } from '@tepui/core/unstable';
import type { Variable } from '../../ir/variable.js';
import type { ScalarType } from './seeds.js';

/** What a variable and a lowered access both say of their place. */
export interface Origin {
  /** Of a variable that linking has not placed. */
  readonly name?: string;
  readonly location?: number;
  readonly builtin?: string;
  readonly index?: number;
  readonly patch?: boolean;
}

export const isPlaced = ({ location = -1, builtin = 'none' }: Origin): boolean => location >= 0 || builtin !== 'none';

export const isPerPatch = ({ patch, builtin }: Origin): boolean => patch === true || /^tess_level/.test(builtin ?? '');

/** Names a 32-bit component, `offset` locations past the origin. */
export function slotName(origin: Origin, offset: number, component: number): string {
  const { location = -1, builtin, index, name = 'location' } = origin;
  const at = offset + (component >> 2);
  const place = location >= 0 ? `location ${location + at}` : `${isPlaced(origin) ? builtin : name}[${at}]`;
  return `${isPerPatch(origin) ? 'patch ' : ''}${place}.${'xyzw'[component & 3]}${index ? ', second source' : ''}`;
}

export interface Slot {
  readonly variable: Variable;
  readonly type: ScalarType;
  /** Two for a 64-bit scalar, the low word first. */
  readonly names: readonly string[];
}

/** The type of one vertex's share. */
export const ownType = ({ type, perVertex }: Variable): Type => (perVertex ? memberType(type) : type);

type Measure = (type: Type) => number;

/** The scalars and vectors of a type, with how far each is from its start. */
function vectorsOf(type: Type, sizeOf: Measure, start = 0, found: [number, Type][] = []): [number, Type][] {
  if (type.kind === 'scalar' || type.kind === 'vector' || type.kind === 'pointer') {
    found.push([start, type]);
    return found;
  }
  for (let i = 0, at = start; i < memberCount(type); at += sizeOf(memberType(type, i++))) {
    vectorsOf(memberType(type, i), sizeOf, at, found);
  }
  return found;
}

/** In the order of the variable's scalars. */
export function slotsOf(variable: Variable): Slot[] {
  const { blockStride, blockDimensions, component } = variable;
  const whole = ownType(variable);
  let member = whole;
  for (let i = 0; i < blockDimensions && blockStride > 0; i++) member = memberType(member);
  const blocks = member === whole ? 1 : flatLength(whole) / flatLength(member);
  return Array.from({ length: blocks }).flatMap((_, block) =>
    vectorsOf(member, locationCount, block * blockStride).flatMap(([offset, vector]) => {
      const type: ScalarType = isNumeric(vector) ? vector : { class: 'uint', bitSize: 64 };
      const words = type.bitSize === 64 ? [0, 1] : [0];
      return Array.from({ length: scalarCount(vector) }, (__, row) => ({
        variable,
        type,
        names: words.map((word) => slotName(variable, offset, component + row * words.length + word)),
      }));
    }),
  );
}

/** What drivers give `lower-io` as their type size: locations, scalars, and bytes under each packing. */
const units: readonly Measure[] = [
  locationCount,
  scalarCount,
  (type) => layOut(type, 'scalar').size / 4,
  (type) => layOut(type, 'scalar').size,
  (type) => 4 * locationCount(type),
  (type) => 16 * locationCount(type),
];

/**
 * Turns the offsets of lowered accesses to a variable, which are in a driver's own unit, into those of `wanted`. The
 * unit is told by `range`, which is the size of the variable in it.
 */
export function convertOffsets(type: Type, range: number, wanted: Measure): Map<number, number> | undefined {
  const unit = units.find((sizeOf) => sizeOf(type) === range);
  if (!unit) return undefined;
  const converted = vectorsOf(type, wanted);
  return new Map(vectorsOf(type, unit).map(([offset], i) => [offset, converted[i][0]]));
}
