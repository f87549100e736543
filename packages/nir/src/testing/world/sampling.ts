/**
 * Texture instructions. Filtering is linear within and between levels, and the texels go on for ever in each direction,
 * so that every operand shows in the result. A reference value is compared with the filtered texel.
 */
import type { Bits } from '@tepui/core';
import type { Operation, Resource, Step } from '../../interpreter/index.js';
import { takesDerivatives } from '../../interpreter/across-lanes.js';
import { hasDerivatives } from '../../ir/shader.js';
import type { TexInstr } from '../../ir/instr.js';
import { decodeFloat, encodeScalar, type Scalar } from '../../ops/scalars.js';
import { integersIn, residency, sampleCount, seededTexel, type Image, type Images } from './images.js';
import { deviation, type Run } from './run.js';
import { keyOf, type ScalarType } from './seeds.js';

type Vector = readonly number[];

/** For each face of a cube: the axis and the sign of its s, its t, and the direction that it faces. */
// prettier-ignore
const faces = [
  [[2, -1], [1, -1], [0, 1]], [[2, 1], [1, -1], [0, -1]],
  [[0, 1], [2, 1], [1, 1]], [[0, 1], [2, -1], [1, -1]],
  [[0, 1], [1, -1], [2, 1]], [[0, -1], [1, -1], [2, -1]],
];

/** What sampling costs, beside arithmetic. */
const stepsPerLane = 16;

const clamp = (value: number, most: number) => Math.max(0, Math.min(value, most));

/** Where one lane samples. Coordinates run from 0 to 1 across the image. */
interface Footprint {
  readonly position: Vector;
  readonly layer: number;
  readonly gradients: readonly Vector[];
}

function onCube({ position, layer, gradients }: Footprint): Footprint {
  const [x, y, z] = position.map(Math.abs);
  const major = z >= Math.max(x, y) ? 2 : y >= x ? 1 : 0;
  const face = 2 * major + (position[major] < 0 ? 1 : 0);
  const orient = (vector: Vector) => faces[face].map(([axis, sign]) => sign * vector[axis]);
  const [s, t, depth] = orient(position);
  return {
    position: [s, t].map((value) => value / depth / 2 + 0.5),
    layer: 6 * layer + face,
    gradients: gradients
      .map(orient)
      .map((change) => [s, t].map((value, i) => (change[i] - (value / depth) * change[2]) / depth / 2)),
  };
}

/** One lane's execution of an instruction. */
class Access {
  private sampler: Resource | undefined;

  constructor(
    private readonly instr: TexInstr,
    private readonly operation: Operation,
    private readonly run: Run,
    private readonly image: Image,
    private readonly lane: number,
    private readonly isImplicit: boolean,
  ) {}

  /** The channels of the result, or nothing if it is undefined. */
  channels(): readonly Scalar[] | undefined {
    const { instr, image } = this;
    if (instr.op === 'query_levels') return [image.levels];
    if (instr.op === 'texture_samples') return [sampleCount];
    if (instr.op === 'txs') return image.size(this.integers('lod').at(0) ?? 0, instr.data.dim);
    if (instr.op === 'txf' || instr.op === 'txf_ms') return this.fetch();
    const footprint = this.footprint();
    const lod = this.levelOfDetail(footprint);
    if (Number.isNaN(lod) || ![...footprint.position, footprint.layer].every((value) => Math.abs(value) < 2 ** 20))
      return undefined;
    const level = clamp(lod, image.levels - 1);
    if (instr.op === 'lod') return [level, lod];
    const channels = instr.op === 'tg4' ? this.gather(footprint) : this.filter(footprint, level);
    const reference = this.projected('comparator').at(0);
    if (reference === undefined) return channels;
    return channels.map((_, i) => Number(this.shaken(reference, -1) <= Number(channels[instr.op === 'tg4' ? i : 0])));
  }

  private integers(name: string): number[] {
    return integersIn(this.operation.source(name), this.lane);
  }

  private floats(name: string, lane = this.lane): number[] {
    return this.operation.source(name).map((column) => decodeFloat(column.bits(lane), column.bitSize));
  }

  private projected(name: string, lane = this.lane): number[] {
    const projector = this.floats('projector', lane).at(0) ?? 1;
    return this.floats(name, lane).map((value) => Math.fround(value / projector));
  }

  private shaken(value: number, key: number): number {
    const { variant } = this.run;
    return variant?.error
      ? value + (Math.abs(value) + 1) * variant.error * deviation(variant, keyOf(this.lane, key))
      : value;
  }

  private fetch(): Scalar[] | undefined {
    const offset = this.integers('offset');
    const coord = this.integers('coord').map((value, axis) => (value + (offset.at(axis) ?? 0)) | 0);
    const [level = 0, sample = 0] = ['lod', 'sample'].map((name) => this.integers(name).at(0));
    const at = this.image.locate(coord, this.instr.data.arrayed, level, sample);
    return at && seededTexel(this.run, this.image.key, at, this.texelType());
  }

  private footprint(): Footprint {
    const { image, lane } = this;
    const { dim, arrayed } = this.instr.data;
    const axes = dim === 'cube' ? 3 : image.axes;
    const normalized = (vector: Vector) =>
      vector.slice(0, axes).map((value, axis) => (dim === 'rect' ? value / image.extent(axis, 0) : value));
    const coordIn = (other: number) =>
      this.projected('coord', other).map((value, axis) => this.shaken(value, 4 * other + axis));
    // Hardware may take one derivative for the quad, or one for each row and column.
    const isFine = this.run.variant?.error && this.run.variant.id % 2;
    const across = (bit: number) => {
      const from = isFine ? lane & ~bit : lane & ~3;
      const start = coordIn(from);
      return coordIn(from | bit).map((value, axis) => value - start[axis]);
    };
    const explicit = this.instr.op === 'txd' ? [this.floats('ddx'), this.floats('ddy')] : [];
    const coord = coordIn(lane);
    const layer = arrayed
      ? clamp(Math.floor((coord.at(axes) ?? 0) + 0.5), image.layers / (dim === 'cube' ? 6 : 1) - 1)
      : 0;
    const flat = {
      position: normalized(coord),
      layer,
      gradients: (this.isImplicit ? [1, 2].map(across) : explicit).map(normalized),
    };
    return dim === 'cube' ? onCube(flat) : flat;
  }

  private levelOfDetail({ gradients }: Footprint): number {
    const lengths = gradients.map((gradient) =>
      Math.hypot(...gradient.map((value, axis) => value * this.image.extent(axis, 0))),
    );
    const base = this.floats('lod').at(0) ?? (lengths.length > 0 ? Math.log2(Math.max(...lengths)) : 0);
    const lod = Math.max(base + (this.floats('bias').at(0) ?? 0), ...this.floats('min_lod'));
    return Number.isFinite(lod) ? this.shaken(lod, -2) : lod;
  }

  private texelType(): ScalarType {
    return { class: this.instr.data.type, bitSize: this.instr.bitSize };
  }

  /** Each sampler sees other texels, so that a pass that confuses two shows. */
  private texel(coordinates: Vector, layer: number, level: number): Scalar[] {
    const { set, binding, index } = (this.sampler ??= this.operation.resource('sampler'));
    const key = keyOf(this.image.key, set, binding, index.uint(this.lane));
    return seededTexel(this.run, key, { coordinates, layer, level, sample: 0 }, this.texelType());
  }

  /** In texels, counted from the centre of the first. */
  private texelPosition({ position }: Footprint, level: number, offset = this.integers('offset')): Vector {
    return position.map((value, axis) => value * this.image.extent(axis, level) + (offset.at(axis) ?? 0) - 0.5);
  }

  private gather(footprint: Footprint): Scalar[] {
    const { component, gatherOffsets } = this.instr.data;
    return [0, 1, 2, 3].map((corner) => {
      const own = gatherOffsets.length > 0 ? gatherOffsets.slice(2 * corner, 2 * corner + 2) : undefined;
      const [x, y] = this.texelPosition(footprint, 0, own).map(Math.floor);
      const [right, up] = own ? [0, 0] : [Number(corner === 1 || corner === 2), Number(corner < 2)];
      return this.texel([x + right, y + up], footprint.layer, 0)[component];
    });
  }

  private filter(footprint: Footprint, lod: number): Scalar[] {
    const { layer } = footprint;
    if (this.instr.data.type !== 'float') {
      const nearest = this.texelPosition(footprint, Math.round(lod)).map(Math.round);
      return this.texel(nearest, layer, Math.round(lod));
    }
    const sum = [0, 0, 0, 0];
    for (const [level, share] of between(lod)) {
      let taps: [Vector, number][] = [[[], share]];
      for (const value of this.texelPosition(footprint, level)) {
        taps = taps.flatMap(([start, weight]) =>
          between(value).map(([at, part]): [Vector, number] => [[...start, at], weight * part]),
        );
      }
      for (const [at, weight] of taps) {
        this.texel(at, layer, level).forEach((value, channel) => (sum[channel] += weight * Number(value)));
      }
    }
    return sum;
  }
}

/** The whole numbers on each side of `value`, with the weights that blend them to it. */
function between(value: number): [number, number][] {
  const low = Math.floor(value);
  return low === value
    ? [[low, 1]]
    : [
        [low, low + 1 - value],
        [low + 1, value - low],
      ];
}

export function textureStep(
  instr: TexInstr,
  operation: Operation,
  { run, images }: { run: Run; images: Images },
): Step {
  const { result } = operation;
  const { dim, sparse, type } = instr.data;
  const resource = operation.resource('texture');
  const isImplicit = hasDerivatives(instr.block.fn.shader) && takesDerivatives(instr);
  const resultType =
    instr.op === 'lod' ? 'float' : /^(txs|query_levels|texture_samples)$/.test(instr.op) ? 'int' : type;
  return ({ list, count }) => {
    const active = list.subarray(0, count);
    run.spend(stepsPerLane * count);
    for (const lane of active) {
      const image = images.at(resource, lane, dim);
      const isDefined = !isImplicit || [1, 2, 3].every((bits) => active.includes(lane ^ bits));
      const channels = isDefined ? new Access(instr, operation, run, image, lane, isImplicit).channels() : undefined;
      const bitsOf = (i: number): Bits => {
        if (sparse && i === result.length - 1) return residency(run, image);
        return channels ? encodeScalar(channels[i], resultType, instr.bitSize) : run.undefinedBits(instr.bitSize);
      };
      result.forEach((column, i) => column.setBits(lane, bitsOf(i)));
    }
  };
}
