/** The end of the pipeline: quads are gathered into batches, shaded, tested and written, in Vulkan's order. */
import type { DrawCall } from '../device.js';
import { clamp } from '../texture/texel.js';
import { FragmentBatch } from './batch.js';
import { ColorWriter } from './color-writer.js';
import type { QuadSink } from './coverage.js';
import { DepthStencilTests } from './depth-stencil.js';
import type { FragmentExecutor } from './executor.js';
import { samplePositions } from './samples.js';

/** A batch's arrays are costly to make, and tests draw many small things with one executor. */
const batches = new WeakMap<FragmentExecutor, FragmentBatch>();

export class FragmentStage implements QuadSink {
  readonly batch: FragmentBatch;
  private readonly tests: DepthStencilTests;
  private readonly writers: readonly ColorWriter[];
  private readonly sampleMask: number;
  /** By lane, if alpha to coverage is on. */
  private readonly alphas: Float32Array | undefined;

  constructor(
    private readonly executor: FragmentExecutor,
    call: DrawCall,
  ) {
    const { framebuffer, multisample = {} } = call;
    const batch = (this.batch = batches.get(executor) ?? new FragmentBatch(executor.capacity));
    batches.set(executor, batch);
    batch.count = 0;
    batch.samplePositions = samplePositions(framebuffer);
    batch.perSample =
      batch.samplePositions.length > 1 && (executor.perSample === true || multisample.sampleShading === true);
    this.tests = new DepthStencilTests(call);
    this.writers = framebuffer.colors.map((image, target) => new ColorWriter(batch, image, target, call.color));
    this.sampleMask = multisample.sampleMask ?? -1;
    const firstAlphas = new Float32Array(batch.colors.buffer).subarray(3 * batch.capacity);
    this.alphas = executor.coverageAlphas ?? (multisample.alphaToCoverage ? firstAlphas : undefined);
  }

  addQuad(x: number, y: number, mask: number, fullyCovered: number): void {
    if (!this.batch.perSample) {
      this.addLanes(x, y, mask, fullyCovered, 0, -1);
      return;
    }
    for (let sample = 0; sample < this.batch.samplePositions.length; sample++) {
      if ((mask >>> (4 * sample)) & 15) this.addLanes(x, y, mask, fullyCovered, sample, 1 << sample);
    }
  }

  flush(): void {
    const { batch, executor } = this;
    if (batch.count === 0 || !batch.interpolation) return;
    batch.interpolate(batch.interpolation);
    if (executor.earlyFragmentTests) this.tests.run(batch, {});
    executor.shade(batch);
    if (this.alphas) this.coverByAlpha(this.alphas);
    if (!executor.earlyFragmentTests) this.tests.run(batch, executor);
    this.writers.forEach((writer, target) => executor.colorTargets & (1 << target) && writer.write());
    batch.count = 0;
  }

  /** `owned` has a bit for each sample that these lanes shade. */
  private addLanes(x: number, y: number, mask: number, fullyCovered: number, sampleId: number, owned: number): void {
    const { batch } = this;
    for (let i = 0; i < 4; i++) {
      const lane = batch.count + i;
      let covered = 0;
      for (let rest = mask >>> i, bit = 1; rest !== 0; rest >>>= 4, bit <<= 1) if (rest & 1) covered |= bit;
      batch.x[lane] = x + (i & 1);
      batch.y[lane] = y + (i >> 1);
      batch.sampleId[lane] = sampleId;
      batch.fullyCovered[lane] = (fullyCovered >> i) & 1;
      batch.coveredSamples[lane] = covered & this.sampleMask;
      batch.coverage[lane] = covered & this.sampleMask & owned;
    }
    batch.count += 4;
    if (batch.count === batch.capacity) this.flush();
  }

  /** An alpha keeps its share of the samples, from the first on. */
  private coverByAlpha(alphas: Float32Array): void {
    const { count, coverage, samplePositions } = this.batch;
    for (let lane = 0; lane < count; lane++) {
      coverage[lane] &= (1 << Math.round(clamp(alphas[lane], 0, 1) * samplePositions.length)) - 1;
    }
  }
}
