/** Feeds patches to the hull stage, and tessellates them by the factors that it leaves in their ring. */
import type { HullLaunch } from '@tepui/gpu-isa-backend/rdna3';
import { EmulationError, HullShader, type DomainPoint } from '@tepui/gpu-isa-backend/rdna3-emulator';
import { hullConfig, patchBlockBytes, readField, shaderStages } from '@tepui/gpu-isa-backend/unstable/rdna3-emulator';
import { TessDomain, tessellatorMode, TessOutput, TessSpacing } from '@tepui/gpu-isa-backend/unstable/rdna3-emulator';
import type { DrawCall } from '../device.js';
import { separatePrimitives } from '../raster/assemble.js';
import { tessellate, toFixedPoint, type TessellationMode } from '../raster/tessellator.js';
import type { InputPrimitive } from './groups.js';
import { ringOffset, type Rings } from './rings.js';
import type { LoadedShader, StageValues, Submission } from './submission.js';

/** How many outer and inner factors a patch has in the ring. */
const factorCounts = { isolines: [2, 0], triangles: [3, 1], quads: [4, 2] } as const;
const unwritten = 0xdeadbeef;

function nameOf<Name extends string>(names: Readonly<Record<Name, number>>, value: number): Name {
  const name = (Object.keys(names) as Name[]).find((key) => names[key] === value);
  if (!name) throw new EmulationError('VGT_TF_PARAM has a mode that the tessellator lacks');
  return name;
}

/** The register's winding is for an origin at the upper left, and the tessellator's for one at the lower left. */
function modeOf(register: number, { raster }: DrawCall): TessellationMode {
  const field = (name: keyof typeof tessellatorMode) => readField([register], tessellatorMode[name]);
  const output = nameOf(TessOutput, field('output'));
  return {
    domain: nameOf(TessDomain, field('domain')),
    spacing: nameOf(TessSpacing, field('spacing')),
    clockwise: (output === 'cw') !== (raster.tessellationOrigin === 'upper-left'),
    pointMode: output === 'points',
  };
}

export class HullStage {
  private readonly shader: HullShader;
  private readonly mode: TessellationMode;
  private readonly patchVertices: number;
  private readonly groupPatches: number;
  private readonly factors: Uint32Array;
  private readonly patches: Uint32Array;

  constructor(
    submission: Submission,
    loaded: LoadedShader<HullLaunch>,
    call: DrawCall,
    rings: Rings,
    values: StageValues,
  ) {
    const { VGT_LS_HS_CONFIG: config, VGT_TF_PARAM, VGT_SHADER_STAGES_EN } = loaded.launch.registers;
    const enabled = (name: keyof typeof shaderStages) => readField([VGT_SHADER_STAGES_EN], shaderStages[name]) === 1;
    if (!enabled('ls') || !enabled('hs') || enabled('hullWave32') !== (loaded.program.waveSize === 32))
      throw new EmulationError('VGT_SHADER_STAGES_EN does not enable the hull stage, in the wave size of its code');
    this.patchVertices = readField([config], hullConfig.inputVertices);
    if (this.patchVertices !== call.patchVertices)
      throw new TypeError(
        `the program was compiled for patches of ${this.patchVertices} vertices, not ${call.patchVertices}`,
      );
    this.groupPatches = readField([config], hullConfig.patches);
    this.mode = modeOf(VGT_TF_PARAM, call);
    const [outer, inner] = factorCounts[this.mode.domain];
    this.factors = rings.create('factors', 4 * (outer + inner) * this.groupPatches);
    this.patches = rings.create('patches', patchBlockBytes);
    this.shader = new HullShader(submission, {
      ...submission.shaderState(loaded, values),
      ringTable: rings.table,
      config,
    });
  }

  /** Gives the primitives of one group of patches at a time. The patches stay in their ring until the next is asked for. */
  *tessellate(vertexIds: Uint32Array, instanceId: number): Generator<InputPrimitive<DomainPoint>[]> {
    const { patchVertices, groupPatches } = this;
    const patchCount = Math.floor(vertexIds.length / patchVertices);
    for (let first = 0; first < patchCount; first += groupPatches) {
      const length = Math.min(groupPatches, patchCount - first);
      this.factors.fill(unwritten);
      this.patches.fill(unwritten);
      const announced = this.shader.run({
        vertexIds: vertexIds.subarray(first * patchVertices, (first + length) * patchVertices),
        instanceId,
        firstPatchId: first,
        patchOffset: ringOffset,
        factorOffset: ringOffset,
      });
      yield Array.from({ length }, (_, patch) => this.primitivesOf(patch, first + patch, announced)).flat();
    }
  }

  private primitivesOf(patch: number, id: number, announced: number | undefined): InputPrimitive<DomainPoint>[] {
    const [outerCount, innerCount] = factorCounts[this.mode.domain];
    const count = outerCount + innerCount;
    const stored = new Float32Array(this.factors.slice(patch * count, (patch + 1) * count).buffer);
    const factors = Array.from(stored, (factor) => announced ?? factor);
    const outer = this.mode.domain === 'isolines' ? factors.toReversed() : factors.slice(0, outerCount);
    const { points, primitives } = tessellate(this.mode, outer, factors.slice(outerCount));
    const vertices = points.map(([u, v]) => ({ u: toFixedPoint(u), v: toFixedPoint(v), patch, patchId: id }));
    return separatePrimitives(primitives).map((corners) => ({ vertices: corners.map((at) => vertices[at]), id }));
  }
}
