/** Packs the rasterizer's quads into pixel waves, with their parameters, and hands their exports back. */
import type { FragmentLaunch, Varying } from '@tepui/gpu-isa-backend/rdna3';
import {
  depthShaderControl,
  ExportTarget,
  pixelControl,
  PixelShader,
  readField,
  type PixelInput,
  type PixelPort,
  type Row,
} from '@tepui/gpu-isa-backend/rdna3-emulator';
import { FragmentBatch, maxColorTargets, VertexWord, type FragmentExecutor } from '../raster/executor.js';
import type { LoadedShader, Submission } from './submission.js';

const laneCount = 32;

/** P0, P10 and P20 of each channel of a sprite's coordinate, which is (i, j, 0, 1). */
const spriteParameters = [0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0];

type LaneValue = (batch: FragmentBatch, lane: number, component: number) => number;

/** The inputs that are not copied from an array of the batch. */
const computedFloats: Partial<Record<PixelInput, LaneValue>> = {
  perspectivePullModel: ({ perspectiveI, perspectiveJ, inverseW }, lane, component) =>
    [perspectiveI[lane], perspectiveJ[lane], 1][component] * inverseW[lane],
  x: ({ x }, lane) => x[lane] + 0.5,
  y: ({ y }, lane) => y[lane] + 0.5,
  z: ({ z }, lane) => z[lane],
  w: ({ inverseW }, lane) => 1 / inverseW[lane],
  frontFace: ({ frontFacing }) => (frontFacing ? 1 : -1),
};
const computedIntegers: Partial<Record<PixelInput, LaneValue>> = {
  lineStipple: () => 0,
  ancillary: ({ layer }) => layer << 16,
  sampleCoverage: ({ coverage }, lane) => coverage[lane],
  fixedPosition: ({ x, y }, lane) => x[lane] | (y[lane] << 16),
};

export class PixelStage implements FragmentExecutor, PixelPort {
  readonly capacity = 8 * laneCount;
  readonly colorTargets: number = 0;
  readonly earlyFragmentTests: boolean;
  private readonly shader: PixelShader;
  private readonly launch: FragmentLaunch;
  private batch = new FragmentBatch(0);
  /** The batch's lane at which the running wave starts. */
  private first = 0;
  /** The lanes that the exported sample mask keeps. */
  private sampleMask = 0;

  constructor(
    submission: Submission,
    loaded: LoadedShader<FragmentLaunch>,
    private readonly parameters: readonly Varying[],
  ) {
    const { registers } = (this.launch = loaded.launch);
    const depthControl = (name: keyof typeof depthShaderControl): boolean =>
      readField([registers.DB_SHADER_CONTROL], depthShaderControl[name]) === 1;
    this.earlyFragmentTests = depthControl('depthBeforeShader');
    // Nothing is blended, so a second source is not used.
    for (let target = 0; target < (loaded.launch.dualSource ? 1 : maxColorTargets); target++) {
      if ((registers.CB_SHADER_MASK >>> (4 * target)) & 15) this.colorTargets |= 1 << target;
    }
    const state = {
      ...submission.shaderState(loaded, {}),
      inputEnable: registers.SPI_PS_INPUT_ENA,
      inputAddress: registers.SPI_PS_INPUT_ADDR,
      attributeCount: readField([registers.SPI_PS_IN_CONTROL], pixelControl.attributeCount),
      colorFormat: registers.SPI_SHADER_COL_FORMAT,
      depthFormat: registers.SPI_SHADER_Z_FORMAT,
      mayKill: depthControl('kill'),
    };
    this.shader = new PixelShader(submission, state, this);
  }

  shade(batch: FragmentBatch): void {
    const { coverage, count } = (this.batch = batch);
    this.setParameters(batch);
    for (let first = 0; first < count; first += laneCount) {
      const lanes = Math.min(count - first, laneCount);
      let covered = 0;
      for (let lane = 0; lane < lanes; lane++) covered |= coverage[first + lane] << lane;
      if (covered === 0) continue;
      this.first = first;
      this.sampleMask = covered;
      const surviving = this.shader.run(covered) & this.sampleMask;
      for (let lane = 0; lane < lanes; lane++) coverage[first + lane] = (surviving >> lane) & 1;
    }
  }

  /** With one sample, the centre, the centroid and the sample are the same point. */
  input(name: PixelInput, component: number, { floats, ints }: Row): void {
    const { batch, first } = this;
    const float = computedFloats[name];
    const integer = computedIntegers[name];
    if (float) {
      for (let lane = 0; lane < laneCount; lane++) floats[lane] = float(batch, first + lane, component);
    } else if (integer) {
      for (let lane = 0; lane < laneCount; lane++) ints[lane] = integer(batch, first + lane, component);
    } else {
      const pair = name.startsWith('linear')
        ? [batch.linearI, batch.linearJ]
        : [batch.perspectiveI, batch.perspectiveJ];
      const weights = pair[component];
      for (let lane = 0; lane < laneCount; lane++) floats[lane] = weights[first + lane];
    }
  }

  /** The depth target's channels are the depth, the stencil reference and the sample mask. */
  output(target: number, channel: number, { floats, ints }: Row): void {
    const { batch, first } = this;
    if (target !== ExportTarget.mrtz) {
      batch.colors.set(ints, (4 * target + channel) * batch.capacity + first);
    } else if (channel === 0) {
      batch.z.set(floats, first);
    } else if (channel === 2) {
      this.sampleMask = ints.reduce((lanes, samples, lane) => lanes | ((samples & 1) << lane), 0);
    }
  }

  /** Does what the SPI_PS_INPUT_CNTL registers would say. An input that no parameter feeds is zero. */
  private setParameters({ vertices, corners, primitiveId }: FragmentBatch): void {
    const words = this.shader.parameters.fill(0);
    const floats = new Float32Array(words.buffer);
    this.launch.inputs.forEach(({ varying, mode }, attribute) => {
      const parameter = this.parameters.indexOf(varying);
      if (varying === 'point-coord') floats.set(spriteParameters, 12 * attribute);
      if (varying === 'primitive-id') words[12 * attribute] = primitiveId;
      if (parameter < 0 || varying === 'primitive-id') return;
      for (let channel = 0; channel < 4; channel++) {
        const from = VertexWord.attributes + 4 * parameter + channel;
        const to = 12 * attribute + 3 * channel;
        words[to] = vertices.words[corners[0] + from];
        for (let corner = 1; corner < 3 && mode !== 'flat'; corner++) {
          if (mode === 'per-vertex') words[to + corner] = vertices.words[corners[corner] + from];
          else floats[to + corner] = vertices.floats[corners[corner] + from] - floats[to];
        }
      }
    });
  }
}
