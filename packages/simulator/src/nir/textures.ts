/** Texture instructions, on the texture unit. */
import { coordinateCount } from '@tepui/core';
import type { TexInstr, TexOp } from '@tepui/nir';
import type { Column, Operation, Resource, Step } from '@tepui/nir/interpreter';
import { defaultSampler, type ImageView, type Sampler } from '../resources.js';
import { TextureUnit } from '../texture/unit.js';
import type { DescriptorTable } from '../descriptor-table.js';

/** Leaves a lane's result in the unit's texel. The view is bound. */
export type LaneAction = (lane: number, view: ImageView) => void;

/** Runs `action` for each active lane. A lane with no descriptor gets zeros, and a sparse access is always resident. */
export function textureStep(
  unit: TextureUnit,
  findView: (lane: number) => ImageView | undefined,
  result: readonly Column[],
  action: LaneAction,
): Step {
  const { words } = unit.texel;
  return ({ list, count }) => {
    for (let i = 0; i < count; i++) {
      const lane = list[i];
      const view = findView(lane);
      if (view) {
        unit.bind(view);
        action(lane, view);
      }
      for (let c = 0; c < result.length; c++) result[c].words[lane] = view && c < 4 ? words[c] : 0;
    }
  };
}

/** One texture instruction, with its operands. */
class TextureAccess {
  readonly unit = new TextureUnit();
  readonly lod: Column | undefined;
  readonly bias: Column | undefined;
  readonly sampleIndex: Column | undefined;
  private readonly minLod: Column | undefined;
  private readonly projector: Column | undefined;
  private readonly comparator: Column | undefined;
  private readonly coord: readonly Column[];
  private readonly offset: readonly Column[];
  private readonly ddx: readonly Column[];
  private readonly ddy: readonly Column[];
  private readonly samplerResource: Resource | undefined;
  private readonly axes: number;

  constructor(
    readonly instr: TexInstr,
    operation: Operation,
    private readonly descriptors: DescriptorTable,
    private readonly hasQuads: boolean,
  ) {
    this.lod = operation.source('lod').at(0);
    this.bias = operation.source('bias').at(0);
    this.sampleIndex = operation.source('sample').at(0);
    this.minLod = operation.source('min_lod').at(0);
    this.projector = operation.source('projector').at(0);
    this.comparator = operation.source('comparator').at(0);
    this.coord = operation.source('coord');
    this.offset = operation.source('offset');
    this.ddx = operation.source('ddx');
    this.ddy = operation.source('ddy');
    this.samplerResource = instr.data.sources.includes('sampler') ? operation.resource('sampler') : undefined;
    this.axes = coordinateCount(instr.data.dim);
    this.unit.comparing = this.comparator !== undefined;
  }

  sampler(lane: number): Sampler {
    return (this.samplerResource && this.descriptors.sampler(this.samplerResource, lane)) ?? defaultSampler;
  }

  /** Gives the unit a lane's coordinate, offset and reference value, and its derivatives if it has any. */
  setOperands(lane: number, view: ImageView): void {
    const { unit, coord, axes } = this;
    const { op } = this.instr;
    const isImplicit = this.hasQuads && (op === 'tex' || op === 'txb' || op === 'lod');
    for (let axis = 0; axis < coord.length; axis++) unit.coordinate[axis] = this.projected(coord[axis], lane);
    for (let axis = 0; axis < this.offset.length; axis++) unit.offset[axis] = this.offset[axis].int(lane);
    if (this.comparator) unit.reference = this.projected(this.comparator, lane);
    for (let axis = 0; axis < axes; axis++) {
      if (isImplicit) {
        const corner = this.projected(coord[axis], lane & ~3);
        unit.ddx[axis] = this.projected(coord[axis], (lane & ~3) + 1) - corner;
        unit.ddy[axis] = this.projected(coord[axis], (lane & ~3) + 2) - corner;
      } else if (op === 'txd') {
        unit.ddx[axis] = this.ddx[axis].float(lane);
        unit.ddy[axis] = this.ddy[axis].float(lane);
      }
    }
    if (this.instr.data.dim === 'cube') unit.projectCube();
    if (this.instr.data.dim === 'rect') {
      unit.coordinate[0] /= view.image.width;
      unit.coordinate[1] /= view.image.height;
    }
  }

  sample(lane: number, view: ImageView): void {
    this.setOperands(lane, view);
    const hasDerivatives = this.hasQuads || this.instr.op === 'txd';
    const base = this.lod?.float(lane) ?? (hasDerivatives ? this.unit.levelOfDetail() : 0);
    const lod = Math.max(base + (this.bias?.float(lane) ?? 0), this.minLod?.float(lane) ?? -Infinity);
    this.unit.sample(this.sampler(lane), lod);
  }

  fetch(lane: number): void {
    const { unit, coord, offset } = this;
    for (let axis = 0; axis < coord.length; axis++) {
      unit.coordinate[axis] = coord[axis].int(lane) + (axis < offset.length ? offset[axis].int(lane) : 0);
    }
    unit.load(this.lod?.int(lane) ?? 0, this.sampleIndex?.int(lane) ?? 0);
  }

  gather(lane: number, view: ImageView): void {
    const { unit } = this;
    const { component, gatherOffsets } = this.instr.data;
    this.setOperands(lane, view);
    if (gatherOffsets.length === 0) {
      unit.gather(this.sampler(lane), component);
      return;
    }
    const texels = [0, 2, 4, 6].map((at) => {
      unit.offset.set(gatherOffsets.slice(at, at + 2));
      unit.gather(this.sampler(lane), component);
      return unit.texel.words[3];
    });
    unit.texel.words.set(texels);
  }

  queryLod(lane: number, view: ImageView): void {
    const { unit } = this;
    this.setOperands(lane, view);
    const sampler = this.sampler(lane);
    const lod = unit.levelOfDetail();
    unit.texel.floats[0] = unit.accessedLevel(sampler, lod);
    unit.texel.floats[1] = lod + sampler.lodBias;
  }

  private projected(column: Column, lane: number): number {
    return this.projector ? Math.fround(column.float(lane) / this.projector.float(lane)) : column.float(lane);
  }
}

const sample = (access: TextureAccess): LaneAction => access.sample.bind(access);
const fetch = (access: TextureAccess): LaneAction => access.fetch.bind(access);

const actions: Readonly<Record<TexOp, (access: TextureAccess) => LaneAction>> = {
  tex: sample,
  txb: sample,
  txl: sample,
  txd: sample,
  txf: fetch,
  txf_ms: fetch,
  tg4: (access) => access.gather.bind(access),
  lod: (access) => access.queryLod.bind(access),
  txs: (access) => (lane) => access.unit.size(access.lod?.int(lane) ?? 0),
  query_levels: (access) => (_, view) => (access.unit.texel.words[0] = view.levelCount),
  texture_samples: (access) => (_, view) => (access.unit.texel.words[0] = view.image.samples),
};

/** Only lanes that form quads have implicit derivatives. */
export function texStep(instr: TexInstr, operation: Operation, descriptors: DescriptorTable, hasQuads: boolean): Step {
  const access = new TextureAccess(instr, operation, descriptors, hasQuads);
  const texture = operation.resource('texture');
  const { result } = operation;
  const texels = instr.data.sparse ? result.slice(0, -1) : result;
  return textureStep(access.unit, (lane) => descriptors.view(texture, lane), texels, actions[instr.op](access));
}
