/** Image instructions: takes their addresses apart, and asks the texture unit lane by lane. */
import {
  coordinateCounts,
  Dim,
  Flag,
  gradientCounts,
  has,
  op,
  Property,
  resultWidth,
  VGPR0,
  type Instruction,
} from '../../isa/index.js';
import { signExtend, trailingZeros } from '../alu/bits.js';
import { bitsOfSingle } from '../alu/floats.js';
import { stop } from '../error.js';
import type { ImageState, SamplerState, TextureUnit } from '../texture-unit.js';
import { copyLanes, laneCount, type Action, type Row, type Wave } from '../wave.js';
import { atomicOf } from './atomics.js';
import { decodeImage, decodeSampler, descriptorReader } from './descriptors.js';

/** Does one lane's work, and leaves any result in the unit's texel. `address` holds the instruction's address words. */
type LaneWork = (
  unit: TextureUnit,
  address: readonly Row[],
  lane: number,
  image: ImageState,
  wave: Wave,
  sampler?: SamplerState,
) => void;

const channelsOf = (dmask: number): number[] => [0, 1, 2, 3].filter((channel) => (dmask >> channel) & 1);

function queryWork(): LaneWork {
  return ({ texel }, address, lane, { dim, width, height, depth, baseLevel, levelCount }) => {
    const level = address[0].ints[lane] >>> 0;
    const at = (extent: number): number => (level < levelCount ? Math.max(extent >> (baseLevel + level), 1) : 0);
    texel[0] = at(width);
    texel[1] = dim === Dim['1d_array'] ? depth : at(height);
    texel[2] = dim === Dim['3d'] ? at(depth) : depth;
    texel[3] = levelCount;
  };
}

/** Loads, stores and atomics, which take whole coordinates. */
function texelWork({ op: opcode, dim, dmask, src1 }: Instruction): LaneWork {
  const multisampled = dim >= Dim['2d_msaa'];
  const count = coordinateCounts[dim] - (multisampled ? 1 : 0);
  const channels = channelsOf(dmask);
  // An atomic's `dmask` says how wide it is.
  const words = channels.length / (opcode === op.image_atomic_cmpswap ? 2 : 1);
  const atomic = has(opcode, Property.atomic) ? atomicOf(opcode, 4 * words) : undefined;
  if (atomic && ((words !== 1 && words !== 2) || dmask & (dmask + 1)))
    stop('its dmask is for no atomic of 32 or 64 bits');
  const joined = (parts: ArrayLike<number>, at: number): bigint =>
    BigInt(parts[at]) | (words === 2 ? BigInt(parts[at + 1]) << 32n : 0n);
  return (unit, address, lane, _, wave) => {
    const { coordinate, texel } = unit;
    for (let axis = 0; axis < 3; axis++) coordinate[axis] = axis < count ? address[axis].ints[lane] : 0;
    const sample = multisampled ? address[count].ints[lane] : 0;
    const level = has(opcode, Property.lod) ? address[count].ints[lane] : 0;
    if (has(opcode, Property.load)) {
      unit.load(level, sample);
      return;
    }
    const data = channels.map((_, index) => wave.vgprs[src1 - VGPR0 + index].ints[lane] >>> 0);
    if (!atomic) {
      texel.fill(0);
      channels.forEach((channel, index) => (texel[channel] = data[index]));
      unit.store(level, sample);
      return;
    }
    unit.load(level, sample);
    const old = texel.slice();
    const updated = BigInt.asUintN(64, atomic(joined(old, 0), joined(data, 0), joined(data, data.length - words)));
    texel.set([Number(updated & 0xffffffffn), words === 2 ? Number(updated >> 32n) : 0, 0, 0]);
    unit.store(level, sample);
    texel.set(old);
  };
}

/** For each cube face: the directions of its s and t, and its normal. */
// prettier-ignore
const faceAxes = [
  [[0, 0, -1], [0, -1, 0], [1, 0, 0]], [[0, 0, 1], [0, -1, 0], [-1, 0, 0]],
  [[1, 0, 0], [0, 0, 1], [0, 1, 0]], [[1, 0, 0], [0, 0, -1], [0, -1, 0]],
  [[1, 0, 0], [0, -1, 0], [0, 0, 1]], [[-1, 0, 0], [0, -1, 0], [0, 0, -1]],
];

/** A cube's third coordinate is 8 × layer + face. */
const faceOf = (slice: number): number => Math.min(slice & 7, 5);

/** A lane's coordinate on the plane of another lane's cube face. On a face, coordinates go from 1 to 2. */
function onFaceOf(coordinates: readonly Row[], axis: number, lane: number, other: number): number {
  const [from, to] = [faceOf(coordinates[2].floats[lane]), faceOf(coordinates[2].floats[other])];
  if (from === to) return coordinates[axis].floats[lane];
  const weights = [coordinates[0].floats[lane] - 1.5, coordinates[1].floats[lane] - 1.5, 0.5];
  const direction = [0, 1, 2].map((n) => weights.reduce((sum, weight, k) => sum + weight * faceAxes[from][k][n], 0));
  const along = (k: number): number => direction.reduce((sum, value, n) => sum + value * faceAxes[to][k][n], 0);
  return 1.5 + along(axis) / (2 * Math.abs(along(2)));
}

/** A quad has one set of derivatives, taken from its registers whether or not its lanes are active. */
function takeDerivatives({ ddx, ddy }: TextureUnit, coordinates: readonly Row[], dim: number, quad: number): void {
  for (let axis = 0; axis < gradientCounts[dim]; axis++) {
    const { floats } = coordinates[axis];
    ddx[axis] = (dim === Dim.cube ? onFaceOf(coordinates, axis, quad + 1, quad) : floats[quad + 1]) - floats[quad];
    ddy[axis] = (dim === Dim.cube ? onFaceOf(coordinates, axis, quad + 2, quad) : floats[quad + 2]) - floats[quad];
  }
}

function setCoordinate({ coordinate }: TextureUnit, rows: readonly Row[], dim: number, lane: number, depth: number) {
  const count = coordinateCounts[dim];
  for (let axis = 0; axis < 3; axis++) coordinate[axis] = axis < count ? rows[axis].floats[lane] : 0;
  if (dim === Dim.cube) {
    const layer = Math.min(Math.max(Math.floor(coordinate[2] / 8), 0), depth / 6 - 1);
    coordinate[0] -= 1;
    coordinate[1] -= 1;
    coordinate[2] = 6 * layer + faceOf(coordinate[2]);
  } else if (dim > Dim.cube) {
    // The hardware may truncate a layer, so it is for the shader to round it.
    coordinate[count - 1] = Math.floor(coordinate[count - 1]);
  }
}

function sampleWork({ op: opcode, dim, dmask }: Instruction): LaneWork {
  let next = 0;
  const take = (property: number, count = 1): number => (has(opcode, property) ? (next += count) - count : -1);
  const [offsetAt, biasAt, compareAt] = [take(Property.texelOffset), take(Property.bias), take(Property.compare)];
  const axes = gradientCounts[dim];
  const gradientsAt = take(Property.gradients, 2 * axes);
  const coordinatesAt = take(Property.sampler, coordinateCounts[dim]);
  const [lodAt, clampAt] = [take(Property.lod), take(Property.lodClamp)];
  const implicit = has(opcode, Property.derivatives);
  const gathers = has(opcode, Property.gather);
  return (unit, address, lane, image, _, sampler) => {
    const coordinates = coordinatesAt === 0 ? address : address.slice(coordinatesAt);
    setCoordinate(unit, coordinates, dim, lane, image.depth);
    const offsets = offsetAt < 0 ? 0 : address[offsetAt].ints[lane];
    for (let axis = 0; axis < 3; axis++) unit.offset[axis] = signExtend(offsets >> (8 * axis), 6);
    const reference = compareAt < 0 ? undefined : address[compareAt].floats[lane];
    if (gathers) {
      if (lodAt >= 0 && address[lodAt].floats[lane] !== 0) stop('the emulator gathers only from the first level');
      unit.gather(trailingZeros(dmask), reference);
      return;
    }
    if (implicit) takeDerivatives(unit, coordinates, dim, lane & ~3);
    for (let axis = 0; gradientsAt >= 0 && axis < axes; axis++) {
      unit.ddx[axis] = address[gradientsAt + axis].floats[lane];
      unit.ddy[axis] = address[gradientsAt + axes + axis].floats[lane];
    }
    let lod = implicit || gradientsAt >= 0 ? unit.levelOfDetail() : lodAt < 0 ? 0 : address[lodAt].floats[lane];
    if (biasAt >= 0) lod += address[biasAt].floats[lane];
    if (clampAt >= 0) lod = Math.max(lod, address[clampAt].floats[lane]);
    if (opcode === op.image_get_lod)
      unit.texel.set([unit.accessedLevel(lod), lod + (sampler?.lodBias ?? 0), 0, 0].map(bitsOfSingle));
    else unit.sample(lod, reference);
  };
}

export function imageAction(instruction: Instruction): Action {
  const { op: opcode, dst, src2, src3, dmask, flags, addresses = [] } = instruction;
  if (flags & (Flag.a16 | Flag.d16)) stop('the emulator does not model 16-bit image addresses or data');
  const samples = has(opcode, Property.sampler);
  const work = opcode === op.image_get_resinfo ? queryWork() : (samples ? sampleWork : texelWork)(instruction);
  const readImage = descriptorReader(src2, 8, decodeImage);
  const readSampler = samples ? descriptorReader(src3, 4, decodeSampler) : undefined;
  const width = resultWidth(instruction);
  const channels = channelsOf(has(opcode, Property.gather) ? 15 : dmask).slice(0, width);
  return (wave) => {
    const { exec, temporaries } = wave;
    if (exec === 0) return;
    const unit = wave.surroundings.machine.textures ?? stop('it needs a texture unit, and the machine has none');
    const image = readImage(wave.scalars);
    // Results wait in temporaries, since later lanes read the addresses of earlier ones. A residency word stays zero.
    for (let index = 0; index < width; index++) temporaries[index].ints.fill(0);
    if (image) {
      const sampler = readSampler?.(wave.scalars);
      unit.bind(image, sampler);
      const address = addresses.map((code) => wave.vgprs[code - VGPR0]);
      for (let lane = 0; lane < laneCount; lane++) {
        if (!((exec >> lane) & 1)) continue;
        work(unit, address, lane, image, wave, sampler);
        for (let index = 0; index < channels.length; index++)
          temporaries[index].ints[lane] = unit.texel[channels[index]];
      }
    }
    for (let index = 0; index < width; index++)
      copyLanes(wave.vgprs[dst - VGPR0 + index].ints, temporaries[index].ints, exec);
  };
}
