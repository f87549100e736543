/** Packs the rasterizer's quads into pixel waves, with their parameters, and hands their exports back. */
import { primitiveTypes, type FragmentLaunch, type Rdna3Options, type Varying } from '@tepui/gpu-isa-backend/rdna3';
import {
  EmulationError,
  PixelShader,
  type PixelInput,
  type PixelPort,
  type Row,
} from '@tepui/gpu-isa-backend/rdna3-emulator';
import {
  depthShaderControl,
  ExportTarget,
  pixelControl,
  pixelRsrc1,
  readField,
} from '@tepui/gpu-isa-backend/unstable/rdna3-emulator';
import type { DrawCall, Topology } from '../device.js';
import { FragmentBatch, secondSource } from '../raster/batch.js';
import { VertexWord, type FragmentExecutor } from '../raster/executor.js';
import { sampleCount } from '../raster/samples.js';
import { exportTargets } from './color-exports.js';
import type { LoadedShader, Submission } from './submission.js';

const laneCount = 32;

/** P0, P10 and P20 of each channel of a sprite's coordinate, which is (i, j, 0, 1). */
const spriteParameters = [0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0];

type LaneValue = (batch: FragmentBatch, lane: number, component: number) => number;

/** The inputs that are not copied from an array of the batch. */
const computedFloats: Partial<Record<PixelInput, LaneValue>> = {
  perspectivePullModel: ({ perspectiveI, perspectiveJ, inverseW }, lane, component) =>
    [perspectiveI[lane], perspectiveJ[lane], 1][component] * inverseW[lane],
  x: (batch, lane) => batch.x[lane] + batch.position(lane).x,
  y: (batch, lane) => batch.y[lane] + batch.position(lane).y,
  z: ({ z }, lane) => z[lane],
  w: ({ inverseW }, lane) => 1 / inverseW[lane],
  frontFace: ({ frontFacing }) => (frontFacing ? 1 : -1),
};
const computedIntegers: Partial<Record<PixelInput, LaneValue>> = {
  lineStipple: () => 0,
  ancillary: ({ layer, vertices, corners, sampleId }, lane) => {
    // The API's shading rate has the height in its low bits. This register has the width below the height.
    const rate = vertices.words[corners[0] + VertexWord.shadingRate];
    return (rate & 0xc) | ((rate & 3) << 4) | (sampleId[lane] << 8) | (layer << 16);
  },

  fixedPosition: ({ x, y }, lane) => x[lane] | (y[lane] << 16),
};

const primitiveType = (topology: Topology): number =>
  primitiveTypes[topology === 'points' ? 'points' : topology.startsWith('line') ? 'lines' : 'triangles'];

export class PixelStage implements FragmentExecutor, PixelPort {
  readonly capacity = 8 * laneCount;
  readonly colorTargets: number = 0;
  readonly writesDepth: boolean;
  readonly writesStencil: boolean;
  readonly earlyFragmentTests: boolean;
  readonly perSample: boolean;
  readonly coverageAlphas: Float32Array | undefined;
  private readonly writesSampleMask: boolean;
  /** What the wave's coverage register is given. Before the tests, a lane that shades one sample gets all its pixel's. */
  private readonly coverage: 'coveredSamples' | 'coverage' | 'fullyCovered';
  private readonly shader: PixelShader;
  private readonly launch: FragmentLaunch;
  private readonly targets: readonly number[];
  /** The export whose alpha decides the coverage: depth, if there is any. Without alpha to coverage, none. */
  private readonly alphaSource: number | undefined;
  /** The hardware's P0 is this one of the batch's corners. */
  private rotation = 0;
  private batch = new FragmentBatch(0);
  /** The batch's lane at which the running wave starts. */
  private first = 0;
  private readonly waveSize: number;
  /** The weights that the running batch's waves have asked for. */
  private readonly weights = new Map<PixelInput, Float32Array[]>();

  constructor(
    submission: Submission,
    loaded: LoadedShader<FragmentLaunch>,
    private readonly parameters: readonly Varying[],
    { topology, framebuffer }: DrawCall,
    { blendedTargets = [], alphaToCoverage = false }: Rdna3Options,
  ) {
    const { registers } = (this.launch = loaded.launch);
    const depthControl = (name: keyof typeof depthShaderControl): boolean =>
      readField([registers.DB_SHADER_CONTROL], depthShaderControl[name]) === 1;
    this.waveSize = loaded.program.waveSize;
    if (readField([registers.SPI_PS_IN_CONTROL], pixelControl.wave32) !== +(this.waveSize === 32))
      throw new EmulationError(`PS_W32_EN of SPI_PS_IN_CONTROL does not fit a wave of ${this.waveSize} lanes`);
    this.earlyFragmentTests = depthControl('depthBeforeShader');
    this.writesDepth = depthControl('exportsDepth');
    this.writesStencil = depthControl('exportsStencil');
    this.writesSampleMask = depthControl('exportsSampleMask');
    const samples = depthControl('postDepthCoverage') ? 'coverage' : 'coveredSamples';
    this.coverage = loaded.launch.innerCoverage ? 'fullyCovered' : samples;
    this.perSample = loaded.launch.perSample;
    const targets = exportTargets(loaded.launch, blendedTargets);
    this.targets = loaded.launch.dualSource ? targets.map((target) => (target === 1 ? secondSource : target)) : targets;
    for (const target of this.targets) this.colorTargets |= 1 << target;
    this.coverageAlphas = alphaToCoverage ? new Float32Array(this.capacity) : undefined;
    const firstExport = registers.SPI_SHADER_Z_FORMAT === 0 ? ExportTarget.mrt0 : ExportTarget.mrtz;
    this.alphaSource = alphaToCoverage ? firstExport : undefined;
    const state = {
      ...submission.shaderState(loaded, {
        'primitive-type': () => primitiveType(topology),
        'sample-count': () => sampleCount(framebuffer),
      }),
      inputEnable: registers.SPI_PS_INPUT_ENA,
      inputAddress: registers.SPI_PS_INPUT_ADDR,
      attributeCount: readField([registers.SPI_PS_IN_CONTROL], pixelControl.attributeCount),
      colorFormat: registers.SPI_SHADER_COL_FORMAT,
      depthFormat: registers.SPI_SHADER_Z_FORMAT,
      mayKill: depthControl('kill'),
      isOrdered: depthControl('primitiveOrdered'),
    };
    this.shader = new PixelShader(submission, state, this);
  }

  shade(batch: FragmentBatch): void {
    const { coverage, count } = (this.batch = batch);
    this.orderVertices(batch);
    this.setParameters(batch);
    this.weights.clear();
    this.coverageAlphas?.fill(0);
    const isPartial = (samples: number) => samples !== 0 && samples !== (1 << batch.samplePositions.length) - 1;
    for (let first = 0; first < count; first += this.waveSize) {
      const lanes = Math.min(count - first, this.waveSize);
      const covered = [0, 0];
      for (let lane = 0; lane < lanes; lane++) covered[lane >> 5] |= +(coverage[first + lane] !== 0) << lane;
      if ((covered[0] | covered[1]) === 0) continue;
      this.first = first;
      this.shader.splitsPixels = batch.coveredSamples.subarray(first, first + lanes).some(isPartial);
      const surviving = this.shader.runHalves(covered);
      for (let lane = 0; lane < lanes; lane++) if (!((surviving[lane >> 5] >> lane) & 1)) coverage[first + lane] = 0;
    }
  }

  input(name: PixelInput, component: number, { floats, ints }: Row, firstLane: number): void {
    const { batch } = this;
    const first = this.first + firstLane;
    const float = computedFloats[name];
    const integer = computedIntegers[name];
    if (name === 'sampleCoverage') {
      ints.set(batch[this.coverage].subarray(first, first + laneCount));
    } else if (float) {
      for (let lane = 0; lane < laneCount; lane++) floats[lane] = float(batch, first + lane, component);
    } else if (integer) {
      for (let lane = 0; lane < laneCount; lane++) ints[lane] = integer(batch, first + lane, component);
    } else {
      const [i, j] = this.weightsOf(name);
      const corner = this.corner(1 + component);
      // A line's second vertex is both P1 and P2, so only the sum of their weights matters. Each gets half.
      const share = batch.size === 2 ? 0.5 : 1;
      for (let lane = 0, at = first; lane < laneCount; lane++, at++)
        floats[lane] = share * (corner === 0 ? 1 - i[at] - j[at] : corner === 1 ? i[at] : j[at]);
    }
  }

  /** The depth target's channels are the depth, the stencil reference, the sample mask and an alpha. */
  output(target: number, channel: number, { floats, ints }: Row, firstLane: number): void {
    const { batch } = this;
    const first = this.first + firstLane;
    if (target === this.alphaSource && channel === 3) this.coverageAlphas?.set(floats, first);
    if (target !== ExportTarget.mrtz) {
      if (target < this.targets.length)
        batch.colors.set(ints, (4 * this.targets[target] + channel) * batch.capacity + first);
    } else if (channel === 0) {
      batch.z.set(floats, first);
    } else if (channel === 1) {
      batch.stencilReference.set(ints, first);
    } else if (channel === 2 && this.writesSampleMask) {
      ints.forEach((samples, lane) => (batch.coverage[first + lane] &= samples));
    }
  }

  private weightsOf(name: PixelInput): Float32Array[] {
    const sampling = name.endsWith('Sample') ? 'sample' : name.endsWith('Centroid') ? 'centroid' : 'center';
    const weights = this.weights.get(name) ?? this.batch.weights(sampling, name.startsWith('linear'));
    this.weights.set(name, weights);
    return weights;
  }

  /**
   * Chooses which corner is P0. A line keeps the API's order, but the hardware may start a triangle at any corner. A
   * shader that asks where the provoking vertex is gets each rotation in turn, so that it is tested with all three.
   */
  private orderVertices({ size, firstCorner, primitiveId }: FragmentBatch): void {
    const canTell = readField([this.launch.registers.PGM_RSRC1], pixelRsrc1.loadProvokingVertex) === 1;
    this.rotation = size < 3 ? firstCorner : canTell ? primitiveId % 3 : 0;
    this.shader.firstVertex = size < 3 ? primitiveId % 3 : (firstCorner - this.rotation + 3) % 3;
  }

  /** Which of the batch's corners the hardware's P0, P1 or P2 is. A line's second vertex is both P1 and P2. */
  private corner(vertex: number): number {
    return this.batch.size === 2 ? (Math.min(vertex, 1) + this.rotation) % 2 : (vertex + this.rotation) % 3;
  }

  /** Does what the SPI_PS_INPUT_CNTL registers would say. An input that no parameter feeds is zero. */
  private setParameters({ vertices, corners }: FragmentBatch): void {
    const words = this.shader.parameters.fill(0);
    const floats = new Float32Array(words.buffer);
    this.launch.inputs.forEach(({ varying, mode }, attribute) => {
      const parameter = this.parameters.indexOf(varying);
      if (varying === 'point-coord') floats.set(spriteParameters, 12 * attribute);
      if (parameter < 0) return;
      for (let channel = 0; channel < 4; channel++) {
        const from = VertexWord.attributes + 4 * parameter + channel;
        const to = 12 * attribute + 3 * channel;
        words[to] = vertices.words[corners[mode === 'flat' ? 0 : this.corner(0)] + from];
        for (let corner = 1; corner < 3 && mode !== 'flat'; corner++) {
          const at = corners[this.corner(corner)] + from;
          if (mode === 'per-vertex') words[to + corner] = vertices.words[at];
          else floats[to + corner] = vertices.floats[at] - floats[to];
        }
      }
    });
  }
}
