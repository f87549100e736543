/** The end of the pipeline: quads are gathered into batches, shaded, depth-tested and written. */
import type { Framebuffer, RasterState } from '../device.js';
import type { Image } from '../resources.js';
import { comparisons } from '../texture/compare.js';
import { formatInfo } from '../texture/formats.js';
import { clamp, Texel } from '../texture/texel.js';
import type { QuadSink } from './coverage.js';
import { FragmentBatch, type FragmentExecutor } from './executor.js';
import { interpolate, type Interpolation } from './interpolation.js';

/** A batch's arrays are costly to make, and tests draw many small things with one executor. */
const batches = new WeakMap<FragmentExecutor, FragmentBatch>();

export class FragmentStage implements QuadSink {
  readonly batch: FragmentBatch;
  /** Of the primitive whose quads are being added. */
  interpolation: Interpolation | undefined = undefined;
  private readonly colorFloats: Float32Array;
  private readonly texel = new Texel();

  constructor(
    private readonly executor: FragmentExecutor,
    private readonly framebuffer: Framebuffer,
    private readonly depthTest: RasterState['depthTest'],
  ) {
    this.batch = batches.get(executor) ?? new FragmentBatch(executor.capacity);
    batches.set(executor, this.batch);
    this.batch.count = 0;
    this.colorFloats = new Float32Array(this.batch.colors.buffer);
  }

  addQuad(x: number, y: number, mask: number): void {
    const { batch } = this;
    for (let i = 0; i < 4; i++) {
      const lane = batch.count + i;
      batch.x[lane] = x + (i & 1);
      batch.y[lane] = y + (i >> 1);
      batch.coverage[lane] = (mask >> i) & 1;
    }
    batch.count += 4;
    if (batch.count === batch.capacity) this.flush();
  }

  flush(): void {
    const { batch, executor, interpolation } = this;
    if (batch.count === 0 || !interpolation) return;
    interpolate(batch, interpolation);
    if (executor.earlyFragmentTests) this.testDepth();
    executor.shade(batch);
    if (!executor.earlyFragmentTests) this.testDepth();
    const { colors } = this.framebuffer;
    for (let target = 0; target < colors.length; target++) {
      if (executor.colorTargets & (1 << target)) this.writeColor(colors[target], target * 4 * batch.capacity);
    }
    batch.count = 0;
  }

  private firstRow(image: Image): number {
    return Math.min(this.batch.layer, image.layers * image.depth - 1) * image.height;
  }

  private testDepth(): void {
    const { batch, depthTest, texel } = this;
    const image = this.framebuffer.depth;
    if (!depthTest || !image) return;
    const passes = comparisons[depthTest.compare];
    const format = formatInfo(image.format);
    const firstRow = this.firstRow(image);
    for (let lane = 0; lane < batch.count; lane++) {
      if (!batch.coverage[lane]) continue;
      const at = ((firstRow + batch.y[lane]) * image.width + batch.x[lane]) * format.bytes;
      const depth = clamp(batch.z[lane], 0, 1);
      texel.read(format, image.levels[0], at);
      if (!passes(depth, texel.floats[0])) {
        batch.coverage[lane] = 0;
      } else if (depthTest.write) {
        texel.floats[0] = depth;
        texel.write(format, image.levels[0], at);
      }
    }
  }

  private writeColor(image: Image, first: number): void {
    const { count, capacity, coverage, colors, x, y } = this.batch;
    const { texel, colorFloats } = this;
    const format = formatInfo(image.format);
    const bytes = image.levels[0];
    const firstRow = this.firstRow(image);
    // Nearly every pixel is drawn in this format, and the general conversion costs more than a short shader.
    const isCommonFormat = image.format === 'rgba8unorm';
    for (let lane = 0; lane < count; lane++) {
      if (!coverage[lane]) continue;
      const at = ((firstRow + y[lane]) * image.width + x[lane]) * format.bytes;
      if (isCommonFormat) {
        for (let i = 0; i < 4; i++) bytes[at + i] = clamp(colorFloats[first + i * capacity + lane], 0, 1) * 255 + 0.5;
      } else {
        for (let i = 0; i < 4; i++) texel.words[i] = colors[first + i * capacity + lane];
        texel.write(format, bytes, at);
      }
    }
  }
}
