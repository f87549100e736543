/** Setup, the windower and the render targets. Like the chip, it starts a SIMD16 thread where it has more than two quads. */
import type { Barycentric, FragmentLaunch, Kernel, VertexLaunch } from '@tepui/gpu-isa-backend/i965';
import type { TargetWrite, Thread } from '@tepui/gpu-isa-backend/i965-emulator';
import type { Sampling } from '@tepui/nir';
import { UnsupportedByDevice, type DrawCall } from '../device.js';
import { FragmentBatch, secondSource } from '../raster/batch.js';
import type { FragmentExecutor } from '../raster/executor.js';
import { samplePositions } from '../raster/samples.js';
import { runToEnd, type LoadedShader } from './loaded-shader.js';
import { SharedFunctions } from './shared-functions.js';
import { wordOf } from './vertex-stage.js';

const backFacing = 1 << 15;

function weightsOf(batch: FragmentBatch, mode: Barycentric): Float32Array[] {
  const [interpolation, sampling] = mode.split('-');
  return batch.weights(sampling as Sampling, interpolation === 'noperspective');
}

export class FragmentStage extends SharedFunctions implements FragmentExecutor {
  readonly capacity = 256;
  readonly colorTargets: number;
  readonly writesDepth: boolean;
  readonly earlyFragmentTests: boolean;
  readonly perSample: boolean;
  private readonly launch: FragmentLaunch;
  private readonly threads: readonly Thread[];
  /** The pushed words, and then the planes of the inputs. */
  private readonly constants: Int32Array;
  private batch = new FragmentBatch(0);
  /** The lanes of the batch that the running thread has. */
  private first = 0;
  private count = 0;

  constructor(
    shader: LoadedShader<FragmentLaunch>,
    { framebuffer, descriptors, pushConstants }: DrawCall,
    private readonly vertex: VertexLaunch,
  ) {
    super(shader.launch, { descriptors, pushConstants });
    const launch = (this.launch = shader.launch);
    const positions = samplePositions(framebuffer);
    if (positions.length > 8) throw new UnsupportedByDevice('Ivy Bridge has at most 8 samples');
    this.colorTargets = launch.surfaces.reduce(
      (mask, surface) => mask | ('location' in surface ? 1 << surface.location : 0),
      0,
    );
    this.writesDepth = launch.writesDepth;
    this.earlyFragmentTests = launch.earlyFragmentTests;
    this.perSample = launch.perSample;
    this.threads = launch.kernels.map((kernel) => shader.newThread(kernel, this));
    const packed = (axis: number) =>
      positions.reduce((bits, { x, y }, i) => bits | ((16 * [x, y][axis]) << (4 * i)), 0);
    this.constants = new Int32Array(launch.pushed.length + 16 * launch.inputs.length);
    this.constants.set(this.pushedWords((word) => (word.kind === 'sample-positions' ? packed(word.axis) : 0)));
  }

  shade(batch: FragmentBatch): void {
    const { kernels, barycentrics } = this.launch;
    const weights = barycentrics.map((mode) => weightsOf(batch, mode));
    this.batch = batch;
    this.setUpPlanes();
    for (this.first = 0; this.first < batch.count; this.first += this.count) {
      const index = batch.count - this.first > 8 ? kernels.length - 1 : 0;
      this.count = Math.min(kernels[index].width, batch.count - this.first);
      this.threads[index].start((1 << this.count) - 1);
      this.writePayload(this.threads[index], kernels[index], weights);
      runToEnd(this.threads[index]);
    }
  }

  writeTarget({ surface, mask, words, first, stride, colors, hasDepth }: TargetWrite): void {
    const { batch, capacity, count } = this;
    const target = this.launch.surfaces[surface];
    const locations = 'location' in target ? [target.location, secondSource].slice(0, colors) : [];
    locations.forEach((location, color) => {
      for (let c = 0; c < 4; c++) {
        const [from, to] = [first + (4 * color + c) * stride, (4 * location + c) * capacity + this.first];
        for (let i = 0; i < count; i++) batch.colors[to + i] = words[from + i];
      }
    });
    for (let i = 0; i < count; i++) if (((mask >> i) & 1) === 0) batch.coverage[this.first + i] = 0;
    if (hasDepth) batch.z.set(new Float32Array(words.buffer, 4 * (first + 4 * colors * stride), count), this.first);
  }

  /** A plane is the differences to the second and the third vertex, a gap, and the value at the first. */
  private setUpPlanes(): void {
    const { constants, launch } = this;
    const { corners, vertices, primitiveId } = this.batch;
    const floats = new Float32Array(constants.buffer);
    constants.fill(0, launch.pushed.length);
    launch.inputs.forEach(({ slot, flat }, input) => {
      for (let c = 0, at = launch.pushed.length + 16 * input; c < 4; c++, at += 4) {
        const word = wordOf(this.vertex, slot, c);
        if (slot === 'point-coord' && c < 2) floats[at + c] = 1;
        if (slot === 'primitive-id') constants[at + 3] = primitiveId;
        if (word < 0) continue;
        constants[at + 3] = vertices.words[corners[0] + word];
        for (let i = 0; i < 2 && !flat; i++) {
          const other = corners[i + 1] + word;
          if (vertices.words[other] !== vertices.words[corners[0] + word])
            floats[at + i] = vertices.floats[other] - floats[at + 3];
        }
      }
    });
  }

  private writePayload(
    { words, floats }: Thread,
    { width, firstPushRegister }: Kernel,
    weights: readonly Float32Array[][],
  ): void {
    const { batch, first, count, launch } = this;
    if (!batch.frontFacing) words[0] |= backFacing;
    let covered = 0;
    for (let i = 0; i < count; i++) if (batch.coverage[first + i]) covered |= 1 << i;
    words[15] = covered * 0x10001;
    for (let i = 0; i < count; i += 4) words[10 + i / 4] = batch.x[first + i] | (batch.y[first + i] << 16);
    let at = 16;
    for (const [i, j] of weights) {
      for (let lane = 0; lane < count; lane++) {
        floats[at + lane + (lane & 8)] = i[first + lane];
        floats[at + lane + (lane & 8) + 8] = j[first + lane];
      }
      at += 2 * width;
    }
    for (let lane = 0; lane < count; lane++) {
      if (launch.usesDepth) floats[at + lane] = batch.z[first + lane];
      if (launch.usesW) floats[at + (launch.usesDepth ? width : 0) + lane] = 1 / batch.inverseW[first + lane];
    }
    words.set(this.constants, 8 * firstPushRegister);
  }
}
