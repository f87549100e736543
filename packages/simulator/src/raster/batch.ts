/** What the rasterizer gives a fragment shader, and what it gets back. */
import type { Sampling } from '@tepui/nir';
import type { ImageShape } from '../resources.js';
import type { Point } from './coverage.js';
import { Vertices } from './executor.js';
import { valueAt, type Interpolation } from './interpolation.js';
import { pixelCentre } from './samples.js';

export const maxColorTargets = 8;
/** Where a shader's second colour for the blender goes, as though it were one more target. */
export const secondSource = maxColorTargets;

/**
 * Whole 2x2 quads of one primitive. The lanes of a quad are (x, y), (x + 1, y), (x, y + 1) and (x + 1, y + 1). If the
 * shader runs for each sample, a quad comes once for each sample that is covered in any of its pixels.
 *
 * An attribute is `p0 + i * (p1 - p0) + j * (p2 - p0)`, where `p0` is its value at the provoking vertex. A point has
 * the same vertex three times, and its `i` and `j` are its sprite coordinate.
 */
export class FragmentBatch {
  /** How many lanes are in use: a multiple of 4. */
  count = 0;
  vertices = new Vertices(0, 0);
  /** The first word of each of the primitive's vertices. */
  readonly corners = new Uint32Array(3);
  /** How many vertices the primitive has, and which of `corners` the API counts first. The others follow in a ring. */
  size = 3;
  firstCorner = 0;
  frontFacing = true;
  /** Counted within the instance. A geometry shader's own value is in the provoking vertex. */
  primitiveId = 0;
  layer = 0;
  interpolation: Interpolation | undefined = undefined;
  depthBias = 0;
  samplePositions: readonly Point[] = [pixelCentre];
  perSample = false;

  readonly x: Int32Array;
  readonly y: Int32Array;
  /** 0 unless `perSample`. */
  readonly sampleId: Uint8Array;
  /** The window depth at `position`. A shader that writes depth replaces it. */
  readonly z: Float32Array;
  /** 1 / w there, which is `gl_FragCoord.w`. */
  readonly inverseW: Float32Array;
  /** The weights there. */
  readonly perspectiveI: Float32Array;
  readonly perspectiveJ: Float32Array;
  readonly linearI: Float32Array;
  readonly linearJ: Float32Array;
  /** 1 if rasterization is conservative, and the primitive covers the whole pixel. */
  readonly fullyCovered: Uint8Array;
  /** A bit for each sample of the pixel that the primitive covers. */
  readonly coveredSamples: Uint8Array;
  /** Those of them that the lane may still write: none for a helper. The executor clears what it discards or masks. */
  readonly coverage: Uint8Array;
  /** The executor's output: the 32-bit floats or integers at `(target * 4 + component) * capacity + lane`. */
  readonly colors: Uint32Array;
  readonly stencilReference: Uint32Array;

  constructor(readonly capacity: number) {
    this.x = new Int32Array(capacity);
    this.y = new Int32Array(capacity);
    this.sampleId = new Uint8Array(capacity);
    this.z = new Float32Array(capacity);
    this.inverseW = new Float32Array(capacity);
    this.perspectiveI = new Float32Array(capacity);
    this.perspectiveJ = new Float32Array(capacity);
    this.linearI = new Float32Array(capacity);
    this.linearJ = new Float32Array(capacity);
    this.fullyCovered = new Uint8Array(capacity);
    this.coveredSamples = new Uint8Array(capacity);
    this.coverage = new Uint8Array(capacity);
    this.colors = new Uint32Array((secondSource + 1) * 4 * capacity);
    this.stencilReference = new Uint32Array(capacity);
  }

  /** Where in its pixel a lane is shaded: at its sample, or else at the centre. */
  position(lane: number): Point {
    return this.perSample ? this.samplePositions[this.sampleId[lane]] : pixelCentre;
  }

  /** Where in its pixel a lane takes an input. The centroid of a pixel that is partly covered is its first covered sample. */
  positionOf(sampling: Sampling, lane: number): Point {
    if (sampling === 'center') return pixelCentre;
    if (sampling === 'sample') return this.samplePositions[this.sampleId[lane]];
    const covered = this.coveredSamples[lane];
    const isWhole = covered === 0 || covered === (1 << this.samplePositions.length) - 1;
    return isWhole ? pixelCentre : this.samplePositions[31 - Math.clz32(covered & -covered)];
  }

  /** The weight `i` or `j` at any place, counted from the corner of a lane's pixel. */
  weightAt(which: 'i' | 'j', isLinear: boolean, lane: number, { x, y }: Point): number {
    const { interpolation } = this;
    if (!interpolation) return 0;
    const [windowX, windowY] = [this.x[lane] + x, this.y[lane] + y];
    const overW = valueAt(interpolation[which], windowX, windowY);
    if (isLinear) return overW * (which === 'i' ? interpolation.linearI : interpolation.linearJ);
    return overW / valueAt(interpolation.inverseW, windowX, windowY);
  }

  /** The weights `i` and `j` of every lane. */
  weights(sampling: Sampling, isLinear: boolean): Float32Array[] {
    const own = isLinear ? [this.linearI, this.linearJ] : [this.perspectiveI, this.perspectiveJ];
    if (this.samplePositions.length === 1 || sampling === (this.perSample ? 'sample' : 'center')) return own;
    return (['i', 'j'] as const).map((which) =>
      this.z.map((_, lane) =>
        lane < this.count ? this.weightAt(which, isLinear, lane, this.positionOf(sampling, lane)) : 0,
      ),
    );
  }

  /** Fills in each lane's depth, 1 / w and weights. */
  interpolate({ z, inverseW, i, j, linearI, linearJ }: Interpolation): void {
    for (let lane = 0; lane < this.count; lane++) {
      const position = this.position(lane);
      const x = this.x[lane] + position.x;
      const y = this.y[lane] + position.y;
      const q = valueAt(inverseW, x, y);
      const weightI = valueAt(i, x, y);
      const weightJ = valueAt(j, x, y);
      this.z[lane] = valueAt(z, x, y) + this.depthBias;
      this.inverseW[lane] = q;
      this.perspectiveI[lane] = weightI / q;
      this.perspectiveJ[lane] = weightJ / q;
      this.linearI[lane] = weightI * linearI;
      this.linearJ[lane] = weightJ * linearJ;
    }
  }

  /** The index, in an image's first level, of the first sample of a lane's pixel. */
  firstSample({ width, height, depth, layers, samples }: ImageShape, lane: number): number {
    const firstRow = Math.min(this.layer, layers * depth - 1) * height;
    return ((firstRow + this.y[lane]) * width + this.x[lane]) * samples;
  }
}
