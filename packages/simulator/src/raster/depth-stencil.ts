/** The tests of depth bounds, stencil and depth, which run in that order on each sample, and the bias of depth. */
import type { DrawCall, Framebuffer, RasterState } from '../device.js';
import type { StencilFace, StencilOp } from '../output-state.js';
import type { Image } from '../resources.js';
import { comparisons } from '../texture/compare.js';
import { formatInfo } from '../texture/formats.js';
import { clamp, Texel } from '../texture/texel.js';
import type { FragmentBatch } from './batch.js';
import type { FragmentExecutor } from './executor.js';
import { valueAt, type Plane } from './interpolation.js';

const stencilOps: Readonly<Record<StencilOp, (stored: number, reference: number) => number>> = {
  keep: (stored) => stored,
  zero: () => 0,
  replace: (_, reference) => reference,
  invert: (stored) => ~stored,
  'increment-and-clamp': (stored) => Math.min(stored + 1, 255),
  'decrement-and-clamp': (stored) => Math.max(stored - 1, 0),
  'increment-and-wrap': (stored) => stored + 1,
  'decrement-and-wrap': (stored) => stored - 1,
};

/** The bias of a triangle whose depth is `plane`, and at most `largest` in magnitude. */
export function depthBiasOf(
  { depthBias }: RasterState,
  image: Image | undefined,
  plane: Plane,
  largest: number,
): number {
  if (!depthBias) return 0;
  const { kind, bits } = formatInfo(image?.format ?? 'depth32float');
  const step = kind === 'float' ? 2 ** (Math.floor(Math.log2(largest)) - 23) : 1 / (2 ** bits[0] - 1);
  const bias = depthBias.slope * Math.max(Math.abs(plane.dx), Math.abs(plane.dy)) + depthBias.constant * step;
  if (depthBias.clamp === 0) return bias;
  return depthBias.clamp > 0 ? Math.min(bias, depthBias.clamp) : Math.max(bias, depthBias.clamp);
}

/** Which of a batch's values come from the shader. */
type Exports = Partial<Pick<FragmentExecutor, 'writesDepth' | 'writesStencil'>>;

export class DepthStencilTests {
  private readonly state: RasterState;
  private readonly framebuffer: Framebuffer;
  /** The range that an incoming depth is clamped to. */
  private readonly range: readonly number[];
  /** The largest value of a fixed-point depth, or 0. */
  private readonly steps: number;
  private readonly texel = new Texel();

  constructor({ raster, framebuffer }: DrawCall) {
    this.state = raster;
    this.framebuffer = framebuffer;
    const { minDepth = 0, maxDepth = 1 } = raster.viewport;
    const { kind, bits } = formatInfo(framebuffer.depth?.format ?? 'depth32float');
    const range = raster.depthClamp ? [minDepth, maxDepth].sort((a, b) => a - b) : [-Infinity, Infinity];
    this.range = raster.unrestrictedDepth && kind === 'float' ? range : range.map((end) => clamp(end, 0, 1));
    this.steps = kind === 'float' ? 0 : 2 ** bits[0] - 1;
  }

  /** Clears the coverage of the samples that fail. */
  run(batch: FragmentBatch, { writesDepth, writesStencil }: Exports): void {
    const { depthTest, depthBounds, stencilTest } = this.state;
    const depth = depthTest || depthBounds ? this.framebuffer.depth : undefined;
    const stencil = stencilTest && this.framebuffer.stencil;
    const face = batch.frontFacing ? stencilTest?.front : stencilTest?.back;
    const { coverage, samplePositions, interpolation } = batch;
    if (!(depth ?? stencil) || !interpolation) return;
    for (let lane = 0; lane < batch.count; lane++) {
      for (let sample = 0; coverage[lane] >> sample !== 0; sample++) {
        if (!((coverage[lane] >> sample) & 1)) continue;
        const { x, y } = samplePositions[sample];
        const own = Math.fround(valueAt(interpolation.z, batch.x[lane] + x, batch.y[lane] + y)) + batch.depthBias;
        const index = depth ? batch.firstSample(depth, lane) + sample : 0;
        const stored = depth ? this.storedDepth(depth, index) : 0;
        const incoming = this.asStored(writesDepth ? batch.z[lane] : own);
        let passes = !depth || !depthTest || comparisons[depthTest.compare](incoming, stored);
        if (depth && depthBounds && !(stored >= depthBounds.min && stored <= depthBounds.max)) {
          passes = false;
        } else if (stencil && face) {
          const reference = writesStencil ? batch.stencilReference[lane] : face.reference;
          passes = testStencil(face, stencil.levels[0], batch.firstSample(stencil, lane) + sample, reference, passes);
        }
        if (!passes) coverage[lane] &= ~(1 << sample);
        else if (depth && depthTest?.write) this.storeDepth(depth, index, incoming);
      }
    }
  }

  /** A depth as it would be read back from the image. */
  private asStored(depth: number): number {
    const { range, steps } = this;
    const clamped = clamp(depth, range[0], range[1]);
    return Math.fround(steps === 0 ? clamped : Math.round(clamped * steps) / steps);
  }

  private storedDepth({ format, levels }: Image, index: number): number {
    const info = formatInfo(format);
    this.texel.read(info, levels[0], index * info.bytes);
    return this.texel.floats[0];
  }

  private storeDepth({ format, levels }: Image, index: number, depth: number): void {
    const info = formatInfo(format);
    this.texel.floats[0] = depth;
    this.texel.write(info, levels[0], index * info.bytes);
  }
}

/** Updates one stencil value, and says whether the sample passes both this test and that of depth. */
function testStencil(face: StencilFace, values: Uint8Array, at: number, reference: number, depthPasses: boolean) {
  const stored = values[at];
  const passes = comparisons[face.compare](reference & face.compareMask & 255, stored & face.compareMask);
  const updated = stencilOps[passes ? (depthPasses ? face.pass : face.depthFail) : face.fail](stored, reference);
  values[at] = (stored & ~face.writeMask) | (updated & face.writeMask);
  return passes && depthPasses;
}
