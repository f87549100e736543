import {
  createImage,
  createView,
  levelExtent,
  type Image,
  type ImageView,
  type Sampler,
  type Swizzle,
  type Wrap,
} from '../resources.js';
import { comparisons } from './compare.js';
import { crossEdge, faceOf, projectDerivative, projectDirection } from './cube.js';
import { formatInfo, isIntegerFormat, type FormatInfo } from './formats.js';
import { clamp, floatOne, Texel } from './texel.js';

/** What lies outside an image. The channels that its format lacks still read as they do inside. */
const zeroTexel = new Uint8Array(32);

const spatialAxes = { '1d': 1, '2d': 2, cube: 2, '3d': 3 } as const;
const swizzleSources: Readonly<Record<Swizzle, number>> = { r: 0, g: 1, b: 2, a: 3, zero: 4, one: 5 };

/** The texel that stands for index `i` along an axis of `size` texels, or -1 for the border. */
function wrapIndex(wrap: Wrap, i: number, size: number): number {
  if (i >= 0 && i < size) return i;
  switch (wrap) {
    case 'repeat':
      return ((i % size) + size) % size;
    case 'mirrored-repeat': {
      const phase = (i < 0 ? -1 - i : i) % (2 * size);
      return phase < size ? phase : 2 * size - 1 - phase;
    }
    case 'clamp-to-edge':
      return i < 0 ? 0 : size - 1;
    case 'mirror-clamp-to-edge':
      return Math.min(i < 0 ? -1 - i : i, size - 1);
    case 'clamp-to-border':
      return -1;
  }
}

/** Floors a texel coordinate to a 32-bit integer. Not-a-number is 0. */
function texelIndex(coordinate: number): number {
  return Math.floor(clamp(coordinate, -(2 ** 30), 2 ** 30)) | 0;
}

/**
 * Samples, loads and stores, one lane at a time and with no allocation. A caller binds a view, fills the operands that
 * the operation takes, and finds the answer in `texel`. Levels are counted from the view's first.
 */
export class TextureUnit {
  /**
   * The spatial coordinates and then the layer, as a shader gives them. On a cube they are (s, t, 6 * layer + face):
   * see `projectCube`. They are normalized for `sample` and `gather`, and whole numbers for the other operations.
   */
  readonly coordinate = new Float64Array(4);
  /** The derivatives of the coordinate, for `levelOfDetail`. */
  readonly ddx = new Float64Array(3);
  readonly ddy = new Float64Array(3);
  /** In texels, for `sample` and `gather`. It stays until it is changed. */
  readonly offset = new Int32Array(3);
  /** Whether `sample` and `gather` compare each texel with `reference`. */
  comparing = false;
  reference = 0;
  /** The result of an operation, and the data of `store`. */
  readonly texel = new Texel();

  private view: ImageView;
  private image: Image;
  private format: FormatInfo;
  private axes = 2;
  private readonly swizzle = new Uint8Array(4);
  private readonly tap = new Texel();
  private readonly sum = new Float64Array(4);
  private readonly direction = new Float64Array(3);

  constructor(view = createView(createImage({ format: 'rgba8unorm' }))) {
    this.view = view;
    this.image = view.image;
    this.format = formatInfo(view.image.format);
    this.decode(view);
  }

  bind(view: ImageView): void {
    if (view !== this.view) this.decode(view);
  }

  /** Turns a cube's direction and layer, and the direction's derivatives, into coordinates on a face. */
  projectCube(): void {
    const { coordinate } = this;
    const face = faceOf(coordinate);
    projectDerivative(this.ddx, coordinate, face);
    projectDerivative(this.ddy, coordinate, face);
    projectDirection(coordinate, face);
    coordinate[2] = 6 * (this.view.arrayed ? nearestLayer(coordinate[3], this.image.layers / 6) : 0) + face;
  }

  /** The level of detail that `ddx` and `ddy` ask for, before any bias or clamp. */
  levelOfDetail(): number {
    return Math.log2(Math.max(this.squaredFootprint(this.ddx), this.squaredFootprint(this.ddy))) / 2;
  }

  /** The level that `sample` reads for `lod`. It has a fraction if two levels are blended. */
  accessedLevel(sampler: Sampler, lod: number): number {
    if (sampler.mipFilter === 'none') return 0;
    const level = clamp(effectiveLod(sampler, lod), 0, this.view.levelCount - 1);
    return sampler.mipFilter === 'linear' ? level : Math.abs(Math.ceil(level - 0.5));
  }

  /** Filters at `lod`, to which the sampler's own bias and clamps are applied. */
  sample(sampler: Sampler, lod: number): void {
    const filter = effectiveLod(sampler, lod) > 0 ? sampler.minFilter : sampler.magFilter;
    const accessed = this.accessedLevel(sampler, lod);
    const level = accessed | 0;
    const blend = accessed - level;
    if (isIntegerFormat(this.format) || (filter === 'nearest' && blend === 0)) {
      this.readNearest(sampler, level);
    } else {
      const { sum, tap } = this;
      sum[0] = sum[1] = sum[2] = sum[3] = 0;
      this.accumulateLevel(sampler, level, filter === 'linear', 1 - blend);
      if (blend > 0) this.accumulateLevel(sampler, level + 1, filter === 'linear', blend);
      for (let i = 0; i < 4; i++) tap.floats[i] = sum[i];
    }
    this.deliver();
  }

  /** One component of each of the four texels that a linear filter would blend at the first level. */
  gather(sampler: Sampler, component: number): void {
    const x = texelIndex(this.position(sampler, 0, 0) - 0.5);
    const y = texelIndex(this.position(sampler, 1, 0) - 0.5);
    for (let corner = 0; corner < 4; corner++) {
      const right = corner === 1 || corner === 2 ? 1 : 0;
      this.readWrapped(sampler, 0, x + right, y + (corner < 2 ? 1 : 0), 0, true);
      this.texel.words[corner] = this.comparing ? this.tap.words[0] : this.swizzled(component);
    }
  }

  /** Reads one texel. Outside the image it is all zeros. */
  load(level: number, sample: number): void {
    const at = this.address(level, sample);
    if (at < 0) this.tap.read(this.format, zeroTexel, 0);
    else this.tap.read(this.format, this.levelBytes(level), at);
    this.deliver();
  }

  /** Writes one texel, unless it is outside the image. An atomic is a `load`, then a `store`. */
  store(level: number, sample: number): void {
    const at = this.address(level, sample);
    if (at >= 0) this.texel.write(this.format, this.levelBytes(level), at);
  }

  /** The size of a level as GLSL gives it: the spatial extents, then the layers, or the cubes. */
  size(level: number): void {
    const { words } = this.texel;
    words.fill(0);
    if (level < 0 || level >= this.view.levelCount) return;
    for (let axis = 0; axis < this.axes; axis++) words[axis] = this.extent(axis, level);
    words[this.axes] = this.image.layers / (this.image.dim === 'cube' ? 6 : 1);
  }

  private decode(view: ImageView): void {
    this.view = view;
    this.image = view.image;
    this.format = formatInfo(view.image.format);
    this.axes = spatialAxes[view.image.dim];
    for (let i = 0; i < 4; i++) this.swizzle[i] = swizzleSources[view.swizzle[i]];
  }

  private extent(axis: number, level: number): number {
    const { width, height, depth } = this.image;
    return levelExtent(axis === 0 ? width : axis === 1 ? height : depth, this.view.baseLevel + level);
  }

  private levelBytes(level: number): Uint8Array {
    return this.image.levels[this.view.baseLevel + level];
  }

  private squaredFootprint(derivative: Float64Array): number {
    let sum = 0;
    for (let axis = 0; axis < this.axes; axis++) sum += (derivative[axis] * this.extent(axis, 0)) ** 2;
    return sum;
  }

  /** The coordinate along an axis, in texels. */
  private position({ unnormalized }: Sampler, axis: number, level: number): number {
    if (axis >= this.axes) return 0.5;
    return Math.fround(this.coordinate[axis] * (unnormalized ? 1 : this.extent(axis, level))) + this.offset[axis];
  }

  private layerOperand(): number {
    return this.view.arrayed || this.image.dim === 'cube' ? this.coordinate[this.axes] : 0;
  }

  private byteOffset(level: number, x: number, y: number, slice: number, sample: number): number {
    const pixel = (slice * this.extent(1, level) + y) * this.extent(0, level) + x;
    return (pixel * this.image.samples + sample) * this.format.bytes;
  }

  private address(level: number, sample: number): number {
    const { coordinate, image, axes } = this;
    if (level < 0 || level >= this.view.levelCount || sample < 0 || sample >= image.samples) return -1;
    for (let axis = 0; axis < axes; axis++) {
      if (coordinate[axis] < 0 || coordinate[axis] >= this.extent(axis, level)) return -1;
    }
    const layer = this.layerOperand();
    if (layer < 0 || layer >= image.layers) return -1;
    return this.byteOffset(
      level,
      coordinate[0],
      axes > 1 ? coordinate[1] : 0,
      axes > 2 ? coordinate[2] : layer,
      sample,
    );
  }

  private readNearest(sampler: Sampler, level: number): void {
    const x = texelIndex(this.position(sampler, 0, level));
    const y = texelIndex(this.position(sampler, 1, level));
    this.readWrapped(sampler, level, x, y, texelIndex(this.position(sampler, 2, level)), false);
  }

  private accumulateLevel(sampler: Sampler, level: number, linear: boolean, weight: number): void {
    if (!linear) {
      this.readNearest(sampler, level);
      this.accumulate(weight);
      return;
    }
    const u = this.position(sampler, 0, level) - 0.5;
    const v = this.position(sampler, 1, level) - 0.5;
    const w = this.position(sampler, 2, level) - 0.5;
    const x = texelIndex(u);
    const y = texelIndex(v);
    const z = texelIndex(w);
    for (let corner = 0; corner < 1 << this.axes; corner++) {
      const dx = corner & 1;
      const dy = (corner >> 1) & 1;
      const dz = corner >> 2;
      const share = (dx ? u - x : 1 - (u - x)) * (dy ? v - y : 1 - (v - y)) * (dz ? w - z : 1 - (w - z));
      if (share === 0) continue;
      this.readWrapped(sampler, level, x + dx, y + dy, z + dz, true);
      this.accumulate(weight * share);
    }
  }

  private accumulate(weight: number): void {
    for (let i = 0; i < 4; i++) this.sum[i] += weight * this.tap.floats[i];
  }

  /** Reads into `tap` the texel that the wrap modes give, or the result of comparing with it. */
  private readWrapped(sampler: Sampler, level: number, x: number, y: number, z: number, seamless: boolean): void {
    const { tap, format, axes } = this;
    const layer = nearestLayer(this.layerOperand(), this.image.layers);
    if (this.image.dim === 'cube') {
      this.readFace(level, x, y, layer, seamless);
    } else {
      const column = wrapIndex(sampler.wrap[0], x, this.extent(0, level));
      const row = axes > 1 ? wrapIndex(sampler.wrap[1], y, this.extent(1, level)) : 0;
      const slice = axes > 2 ? wrapIndex(sampler.wrap[2], z, this.extent(2, level)) : layer;
      if ((column | row | slice) < 0) tap.values(format).set(sampler.borderColor);
      else tap.read(format, this.levelBytes(level), this.byteOffset(level, column, row, slice, 0));
    }
    if (!this.comparing) return;
    const reference = format.kind === 'unorm' ? clamp(this.reference, 0, 1) : this.reference;
    tap.floats[0] = comparisons[sampler.compare](reference, tap.floats[0]) ? 1 : 0;
  }

  /** Where three faces meet, the missing fourth texel is taken from one of the neighbours. */
  private readFace(level: number, x: number, y: number, layer: number, seamless: boolean): void {
    const last = this.extent(0, level) - 1;
    if (seamless && (x < 0 || y < 0 || x > last || y > last)) {
      const face = layer % 6;
      layer += crossEdge(face, (x + 0.5) / (last + 1), (y + 0.5) / (last + 1), this.direction) - face;
      x = texelIndex(this.direction[0] * (last + 1));
      y = texelIndex(this.direction[1] * (last + 1));
    }
    const at = this.byteOffset(level, clamp(x, 0, last), clamp(y, 0, last), layer, 0);
    this.tap.read(this.format, this.levelBytes(level), at);
  }

  private swizzled(component: number): number {
    const source = this.swizzle[component];
    if (source < 4) return this.tap.words[source];
    return source === swizzleSources.zero ? 0 : isIntegerFormat(this.format) ? 1 : floatOne;
  }

  private deliver(): void {
    for (let i = 0; i < 4; i++) this.texel.words[i] = this.swizzled(i);
  }
}

function effectiveLod(sampler: Sampler, lod: number): number {
  return clamp(Number.isNaN(lod) ? 0 : lod + sampler.lodBias, sampler.minLod, sampler.maxLod);
}

function nearestLayer(coordinate: number, layers: number): number {
  return clamp(texelIndex(coordinate + 0.5), 0, layers - 1);
}
