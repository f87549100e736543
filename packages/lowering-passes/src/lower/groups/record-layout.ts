/** Where varyings lie in memory. A record holds one vertex, or one patch's own data, in slots of 16 bytes. */
import { constantUint, forEachInstr, fullMask, hasIndex, ioOps, isOneOf, namedSource } from '@tepui/nir';
import type { Builder, Builtin, IntrinsicOp, IoInstr, Shader, Value } from '@tepui/nir';

export const slotBytes = 16;

/** A location, or a built-in. */
export type Place = number | Builtin;

/** One component of an input or an output, of up to 32 bits. */
export interface IoWord {
  readonly place: Place;
  /** Within the location, or the built-in's component or element. */
  readonly component: number;
}

/** An offset in bytes: a constant, plus perhaps a value. `align` divides the sum. */
export interface RecordOffset {
  readonly constant: number;
  readonly variable?: Value;
  readonly align: number;
}

export const tessLevels: readonly Builtin[] = ['tess_level_outer', 'tess_level_inner'];

export function isPerPatch(access: IoInstr): boolean {
  return (hasIndex(access, 'patch') && access.data.patch) || tessLevels.includes(access.data.builtin as Builtin);
}

export function accessesOf(shader: Shader | undefined, ops: readonly IntrinsicOp[]): IoInstr[] {
  const found: IoInstr[] = [];
  if (shader)
    forEachInstr(shader.entry, (instr) => isOneOf(instr, ioOps) && ops.includes(instr.op) && found.push(instr));
  return found;
}

const slotsOf = (place: Place): number => (place === 'clip_distance' || place === 'cull_distance' ? 2 : 1);

/** An access's offset, kept within its variable. It is undefined unless it is constant. */
function knownOffset(access: IoInstr): number | undefined {
  const offset = constantUint(namedSource(access, 'offset'));
  return offset === undefined ? undefined : Math.min(offset, lastOffset(access));
}

function lastOffset({ data: { builtin, range } }: IoInstr): number {
  return Math.max(builtin === 'none' ? range : Math.min(range, 4 * slotsOf(builtin)), 1) - 1;
}

/** The first word of an access whose offset is constant. */
export function firstWord(access: IoInstr): IoWord {
  const { builtin, location, component } = access.data;
  const offset = knownOffset(access) ?? 0;
  return builtin === 'none'
    ? { place: location + offset, component }
    : { place: builtin, component: component + offset };
}

/** Every place that an access may reach. */
export function placesOf(access: IoInstr): Place[] {
  const { builtin, location } = access.data;
  if (builtin !== 'none' || knownOffset(access) !== undefined) return [firstWord(access).place];
  return Array.from({ length: lastOffset(access) + 1 }, (_, i) => location + i);
}

export class RecordLayout {
  readonly bytes: number = 0;
  private readonly starts = new Map<Place, number>();

  /** Locations keep their order, so that an array can be indexed. */
  constructor(places: readonly Place[]) {
    const rank = (place: Place): number => (typeof place === 'number' ? place : -1);
    for (const place of [...new Set(places)].sort((a, b) => rank(a) - rank(b))) {
      this.starts.set(place, this.bytes);
      this.bytes += slotBytes * slotsOf(place);
    }
  }

  /** Has room for what is `read`, and for the whole of each array that a store may index and that is read in part. */
  static of(read: readonly Place[], stores: readonly IoInstr[] = []): RecordLayout {
    const wanted = new Set(read);
    const overlapping = stores.map(placesOf).filter((places) => places.some((place) => wanted.has(place)));
    return new RecordLayout([...read, ...overlapping.flat()]);
  }

  offsetOfWord({ place, component }: IoWord): number | undefined {
    const start = this.starts.get(place);
    return start === undefined ? undefined : start + 4 * component;
  }

  /** Undefined if the record lacks what the access reaches. */
  offsetOf(b: Builder, access: IoInstr): RecordOffset | undefined {
    const constant = this.offsetOfWord(firstWord(access));
    if (constant === undefined || !placesOf(access).every((place) => this.starts.has(place))) return undefined;
    if (knownOffset(access) !== undefined) return { constant, align: alignmentOf(constant) };
    const step = access.data.builtin === 'none' ? slotBytes : 4;
    const index = b.umin(namedSource(access, 'offset'), b.int(lastOffset(access)));
    return { constant, variable: b.mulConstant(index, step), align: alignmentOf(constant | step) };
  }
}

export const alignmentOf = (offset: number): number => (offset | slotBytes) & -(offset | slotBytes);

/** Each component takes a whole word in a record, whatever its size. */
export const toWord = (b: Builder, scalar: Value): Value => b.convert(scalar, 'uint', 'uint', 32);

/** What a store writes, as words. */
export function storedWords(b: Builder, store: IoInstr): { value: Value; writeMask: number } {
  const value = store.src(0);
  const writeMask = hasIndex(store, 'writeMask') ? store.data.writeMask : fullMask(value.components);
  return { value: b.vec(b.channels(value).map((scalar) => toWord(b, scalar))), writeMask };
}

/** The result of a load, from the words that it reaches. */
export function loadedValue(b: Builder, load: IoInstr, words: readonly Value[]): Value {
  return b.vec(words.slice(0, load.components).map((word) => b.convert(word, 'uint', 'uint', load.bitSize)));
}
