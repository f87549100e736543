/** Hands the rasterizer's quads to the QPU, four at a time, and plays the tile buffer for it. */
import { implicitVaryings, type FragmentLaunch } from '@tepui/gpu-isa-backend/vc4';
import { FragmentThread, laneCount, type Fragments, type Row } from '@tepui/gpu-isa-backend/vc4-emulator';
import type { DrawCall } from '../device.js';
import { FragmentBatch } from '../raster/batch.js';
import { DepthStencilTests } from '../raster/depth-stencil.js';
import { VertexWord, type FragmentExecutor } from '../raster/executor.js';
import { formatInfo } from '../texture/formats.js';
import { clamp, Texel } from '../texture/texel.js';
import type { Job } from './job.js';
import type { LoadedProgram } from './kernel.js';
import { maxDepth, packColor } from './memory-layouts.js';
import { stencilTestOf } from './stencil.js';

const depthWord = (z: number) => Math.round(clamp(z, 0, 1) * maxDepth);

export class FragmentStage implements FragmentExecutor, Fragments {
  readonly capacity = 16 * laneCount;
  readonly colorTargets: number;
  readonly writesDepth = true;
  readonly earlyFragmentTests = false;
  readonly varyings: number;
  private readonly thread: FragmentThread;
  private batch = new FragmentBatch(0);
  /** The batch's lane for each of the QPU's. A thread that is short of quads repeats the last. */
  private readonly lanes = new Int32Array(laneCount);
  private readonly texel = new Texel();

  /** @param call The draw, with its colour buffer as the tile buffer sees it. */
  constructor(
    job: Job,
    private readonly call: DrawCall,
    private readonly launch: FragmentLaunch,
    code: LoadedProgram,
  ) {
    this.thread = new FragmentThread(code.program, job, job.uploadUniforms(code));
    this.colorTargets = Number(launch.writesColor);
    this.varyings = implicitVaryings[launch.primitive] + launch.varyings.length;
  }

  shade(batch: FragmentBatch): void {
    const { thread, lanes } = this;
    const { count, capacity, coverage, z } = (this.batch = batch);
    const colors = new Float32Array(batch.colors.buffer);
    const keepsColor = new Uint8Array(count);
    for (let first = 0; first < count; first += laneCount) {
      for (let i = 0; i < laneCount; i++) lanes[i] = Math.min(first + i, count - 4 + (i & 3));
      thread.run(this);
      for (let i = 0, lane = first; i < laneCount && lane < count; i++, lane++) {
        coverage[lane] &= (thread.depthLanes ?? 0) >> i;
        keepsColor[lane] = ((thread.colorLanes ?? -1) >> i) & 1;
        // The depth buffer holds floats, so a depth that the shader passes through keeps its precision.
        if (thread.depth.ints[i] !== depthWord(z[lane])) z[lane] = thread.depth.ints[i] / maxDepth;
        const color = thread.color.ints[i];
        for (let byte = 0; byte < 4; byte++) colors[byte * capacity + lane] = ((color >> (8 * byte)) & 255) / 255;
      }
    }
    // The write of depth runs the tests. All that the hardware knows of stencil is what the shader has sent it.
    const { call } = this;
    const raster = { ...call.raster, stencilTest: stencilTestOf(thread.stencilSetup) };
    new DepthStencilTests({ ...call, raster }).run(batch, { writesDepth: !this.launch.earlyZ });
    keepsColor.forEach((keeps, lane) => (coverage[lane] &= keeps));
  }

  loadColor(into: Row): void {
    const { batch, lanes, texel } = this;
    const image = this.call.framebuffer.colors.at(0);
    into.fill(0);
    if (!image) return;
    const format = formatInfo(image.format);
    for (let i = 0; i < laneCount; i++) {
      // A lane that is not covered may lie outside the image.
      if (!batch.coveredSamples[lanes[i]]) continue;
      texel.read(format, image.levels[0], batch.firstSample(image, lanes[i]) * format.bytes);
      into.ints[i] = packColor(texel.floats);
    }
  }

  load(name: Parameters<Fragments['load']>[0], into: Row): void {
    const { batch, lanes } = this;
    const { ints, floats } = into;
    if (name === 'w') for (let i = 0; i < laneCount; i++) floats[i] = 1 / batch.inverseW[lanes[i]];
    else if (name === 'z') for (let i = 0; i < laneCount; i++) ints[i] = depthWord(batch.z[lanes[i]]);
    else if (name === 'rev_flag') into.fill(Number(!batch.frontFacing));
    else for (let i = 0; i < laneCount; i++) ints[i] = (name === 'x_coord' ? batch.x : batch.y)[lanes[i]];
  }

  interpolate(varying: number, slope: Row, base: Row): void {
    const { lanes, launch } = this;
    const { vertices, corners, perspectiveI, perspectiveJ, inverseW } = this.batch;
    const index = varying - implicitVaryings[launch.primitive];
    // The hardware's first varying runs from 0 to 1 with i, and its second from 1 to 0 with j.
    let alongI = Number(varying === 0);
    let alongJ = alongI - 1;
    base.floats.fill(1 - alongI);
    if (index >= 0) {
      const word = VertexWord.attributes + index;
      const { flat } = launch.varyings[index];
      base.fill(vertices.words[corners[0] + word]);
      alongI = flat ? 0 : vertices.floats[corners[1] + word] - base.floats[0];
      alongJ = flat ? 0 : vertices.floats[corners[2] + word] - base.floats[0];
    }
    for (let i = 0; i < laneCount; i++) {
      const lane = lanes[i];
      slope.floats[i] = (perspectiveI[lane] * alongI + perspectiveJ[lane] * alongJ) * inverseW[lane];
    }
  }
}
