/**
 * An image behind every descriptor, of whatever shape an instruction asks for. Its texels are computed from their
 * coordinates, so nothing is stored but what the program writes.
 */
import { coordinateCount, type Bits, type ImageDim } from '@tepui/core';
import { applyAtomic, type Column, type Operation, type Resource, type Step } from '../../interpreter/index.js';
import type { IntrinsicInstr } from '../../ir/instr.js';
import { is, isOneOf } from '../../ir/narrow.js';
import { imageOps } from '../../ops/families.js';
import { intrinsics } from '../../ops/intrinsics.js';
import { decodeInt, decodeScalar, encodeScalar } from '../../ops/scalars.js';
import { eachLane, type Run } from './run.js';
import { keyOf, seededBits, seededFloat, type ScalarType } from './seeds.js';

export const sampleCount = 4;

/** Of a texel. On a cube, `layer` counts faces. */
export interface Position {
  readonly coordinates: readonly number[];
  readonly layer: number;
  readonly level: number;
  readonly sample: number;
}

export class Image {
  readonly axes: number;
  readonly levels: number;
  readonly layers: number;
  /** What decides its texels. */
  readonly key: number;
  private readonly extents: readonly number[];

  constructor(
    readonly name: string,
    readonly dim: ImageDim,
    keys: readonly number[],
  ) {
    this.key = keyOf(...keys);
    const doublings = this.key & 1;
    this.axes = dim === 'cube' ? 2 : coordinateCount(dim);
    this.levels = dim === 'rect' || dim === 'buffer' ? 1 : 5 + doublings;
    this.layers = dim === 'cube' ? 18 : 3;
    this.extents = [dim === 'buffer' ? 256 : 32, dim === 'cube' ? 32 : 16, 8].map((extent) => extent << doublings);
  }

  extent(axis: number, level: number): number {
    return Math.max(this.extents[axis] >> level, 1);
  }

  /** As a query gives it, or nothing if there is no such level. */
  size(level: number, asked: ImageDim): number[] | undefined {
    if (level < 0 || level >= this.levels) return undefined;
    const extents = Array.from({ length: this.axes }, (_, axis) => this.extent(axis, level));
    return [...extents, this.layers / (asked === 'cube' ? 6 : 1)];
  }

  /** Reads the coordinates of a fetch or a store, and gives nothing if they are outside. */
  locate(coord: readonly number[], isLayered: boolean, level: number, sample: number): Position | undefined {
    const coordinates = coord.slice(0, this.axes);
    const layer = isLayered ? coord[this.axes] : 0;
    const within = (value: number, limit: number) => value >= 0 && value < limit;
    const isInside =
      within(level, this.levels) &&
      within(layer, this.layers) &&
      within(sample, sampleCount) &&
      coordinates.every((value, axis) => within(value, this.extent(axis, level)));
    return isInside ? { coordinates, layer, level, sample } : undefined;
  }
}

export const integersIn = (columns: readonly Column[], lane: number): number[] =>
  columns.map((column) => Number(decodeInt(column.bits(lane), column.bitSize)));

/** A descriptor keeps the shape that it was first used with, since a pass may read a rectangle as a 2D texture. */
export class Images {
  private readonly known = new Map<string, Image>();

  at({ set, binding, index }: Resource, lane: number, dim: ImageDim): Image {
    const name = `set ${set}, binding ${binding}[${index.uint(lane)}]`;
    const image = this.known.get(name) ?? new Image(name, dim, [set, binding, index.uint(lane)]);
    this.known.set(name, image);
    return image;
  }
}

/** The channels of a texel that nothing has written. A narrow access reads the same numbers, rounded. */
export function seededTexel({ seed }: Run, key: number, at: Position, type: ScalarType): (number | bigint)[] {
  const own = keyOf(key, at.level, at.layer, at.sample, ...at.coordinates);
  if (type.class === 'float') return [0, 1, 2, 3].map((channel) => Math.fround(seededFloat(seed, own + channel)));
  const stored = { class: type.class, bitSize: type.bitSize === 64 ? 64 : 32 } as const;
  return [0, 1, 2, 3].map((channel) =>
    decodeScalar(seededBits(seed, stored, own + channel), type.class, stored.bitSize),
  );
}

/** The residency code of a sparse access, which is 0 if it is resident. */
export const residency = ({ seed }: Run, { key }: Image): number => keyOf(seed.id, key) & 1;

export function imageStep(
  instr: IntrinsicInstr,
  operation: Operation,
  { run, images, isHelper }: { run: Run; images: Images; isHelper: (lane: number) => boolean },
): Step | undefined {
  const { result } = operation;
  const scalar = (name: string, lane: number) => integersIn(operation.source(name), lane).at(0) ?? 0;
  if (instr.op === intrinsics.is_sparse_texels_resident)
    return eachLane((lane) => result[0].setBits(lane, Number(scalar('code', lane) === 0)));
  if (!isOneOf(instr, imageOps)) return undefined;

  const { op, data } = instr;
  const resource = operation.resource('image');
  const value = operation.source('value');
  const { bitSize } = value.at(0) ?? result[0];
  const type = { class: data.type, bitSize };
  return eachLane((lane) => {
    const image = images.at(resource, lane, data.dim);
    const give = (bitsOf: (channel: number) => Bits | undefined) =>
      result.forEach((column, i) => column.setBits(lane, bitsOf(i) ?? run.undefinedBits(bitSize)));
    if (op === intrinsics.image_samples) {
      give(() => sampleCount);
      return;
    }
    if (op === intrinsics.image_size) {
      give((axis) => image.size(scalar('lod', lane), data.dim)?.[axis]);
      return;
    }

    // An input attachment is read at the fragment's own place.
    const coord = data.dim === 'subpass' ? [lane, 0] : integersIn(operation.source('coord'), lane);
    const at = image.locate(coord, data.arrayed || data.dim === 'cube', scalar('lod', lane), scalar('sample', lane));
    if (!at) {
      give(() => undefined);
      return;
    }
    const texel = `${image.name} at (${[...at.coordinates, at.layer].join(', ')}), level ${at.level}, sample ${at.sample}`;
    const placeOf = (channel: number) => `${'rgba'[channel]} of ${texel}`;
    const seeded = seededTexel(run, image.key, at, type);
    const initial = (channel: number) => encodeScalar(seeded[channel], data.type, bitSize);
    const load = (channel: number) => (run.results.get(placeOf(channel))?.value ?? initial(channel)) as Bits;
    const store = (channel: number, bits: Bits) => {
      if (!isHelper(lane)) run.results.set(placeOf(channel), { value: bits, type, initial: initial(channel) });
    };
    give((channel) => (channel === 4 ? residency(run, image) : load(channel)));
    value.forEach((column, channel) => store(channel, column.bits(lane)));
    if (!is(instr, intrinsics.image_atomic)) return;
    const operands = [...operation.source('data'), ...operation.source('compare')].map((column) => column.bits(lane));
    store(0, applyAtomic(instr.data.atomic, bitSize, load(0), operands.at(0), operands.at(1)));
  });
}
