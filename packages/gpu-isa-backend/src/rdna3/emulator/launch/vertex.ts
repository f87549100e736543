/** Runs the NGG stage: a vertex or evaluation shader, perhaps merged with a geometry shader. */
import { geometryInstances, geometryRsrc1, geometryRsrc2, groupAmplification, groupControl } from '../../isa/index.js';
import { groupInfo, ldsGranule, Message, packWord, readField, shaderStages, VertexSource } from '../../isa/index.js';
import { waveInfo, type BitField } from '../../isa/index.js';
import { stop } from '../error.js';
import { GlobalShare } from '../memory/global-share.js';
import { poison, type Machine, type Stage, type Wave } from '../wave.js';
import { GroupExports, positionSlots, type ExportedGroup } from './group-exports.js';
import { firstUserSgpr, maxGroupVertices, setVgprs, shareOf, WaveGroup } from './group.js';
import { userSgprs, type ShaderState } from './shader.js';

/** The registers that say what a group of the NGG stage is given. */
export type GroupState = Readonly<
  Record<
    | 'VGT_SHADER_STAGES_EN'
    | 'GE_CNTL'
    | 'GE_MAX_OUTPUT_PER_SUBGROUP'
    | 'GE_NGG_SUBGRP_CNTL'
    | 'VGT_GS_INSTANCE_CNT'
    | 'VGT_GS_OUT_PRIM_TYPE',
    number
  >
>;

/** The registers that a driver writes for the NGG stage. */
export interface VertexState extends ShaderState {
  /** The address that s[0:1] starts with, as two words. */
  readonly ringTable: readonly [low: number, high: number];
  /** `SPI_SHADER_POS_FORMAT`: four bits for each position export. */
  readonly positionFormat: number;
  /** By default, those of a vertex shader in passthrough mode that draws triangles. */
  readonly groups?: GroupState;
}

/** A primitive, or with a geometry shader one invocation on it. */
export interface GroupPrimitive {
  /** The lanes that have its vertices. */
  readonly vertices: readonly number[];
  readonly id: number;
  readonly invocation: number;
}

/** What every NGG group has. */
export interface PrimitiveGroup {
  /** A number is a triangle as it is exported: three vertex numbers, ten bits apart. */
  readonly primitives: readonly (GroupPrimitive | number)[];
  /** Where the group's parameters go in the attribute ring: a multiple of 512. */
  readonly ringOffset: number;
}

/** A group whose vertices are the draw's. */
export interface VertexGroup extends PrimitiveGroup {
  /** At most `maxGroupVertices`. */
  readonly vertexIds: ArrayLike<number>;
  readonly instanceId: number;
}

/** A vertex that the tessellator made. `patch` counts within the hull stage's group, and `patchId` within the instance. */
export interface DomainPoint {
  readonly u: number;
  readonly v: number;
  readonly patch: number;
  readonly patchId: number;
}

/** A group whose vertices come from the patches of one group of the hull stage. */
export interface DomainGroup extends PrimitiveGroup {
  readonly points: readonly DomainPoint[];
  readonly patchOffset: number;
}

const plainGroups: GroupState = {
  VGT_SHADER_STAGES_EN: packWord(shaderStages, { es: VertexSource.draw, ngg: 1, passthrough: 1 }),
  GE_CNTL: packWord(groupControl, { primitives: maxGroupVertices, vertices: maxGroupVertices }),
  GE_MAX_OUTPUT_PER_SUBGROUP: maxGroupVertices,
  GE_NGG_SUBGRP_CNTL: 1,
  VGT_GS_INSTANCE_CNT: 0,
  VGT_GS_OUT_PRIM_TYPE: 2,
};

/** What stands for a corner that a primitive does not have. */
const noCorner = 0xef;

const vertexCountOf = (group: VertexGroup | DomainGroup) => ('points' in group ? group.points : group.vertexIds).length;
const floatBits = (value: number): number => new Int32Array(Float32Array.of(value).buffer)[0];
const packed = ({ vertices }: GroupPrimitive): number =>
  vertices.reduce((word, lane, i) => word | (lane << (10 * i)), 0);
const unpacked = (primitive: GroupPrimitive | number, id: number): GroupPrimitive =>
  typeof primitive === 'number'
    ? { vertices: [0, 10, 20].map((low) => (primitive >> low) & 0x3ff), id, invocation: 0 }
    : primitive;

/** Runs a shader as NGG does, a group of vertices and primitives at a time. */
export class VertexShader {
  /** Channel c of position export p of a group's vertex v is at `(4 * p + c) * maxGroupVertices + v`. */
  readonly positions = new Int32Array(4 * positionSlots * maxGroupVertices);
  /** The `GDS_STRMOUT_` registers, by their numbers in `ds_add_gs_reg_rtn`. */
  readonly counters = new Float64Array(16);
  private readonly globalShare = new GlobalShare(this.counters);
  private readonly registers: GroupState;
  private readonly groups: (WaveGroup | undefined)[] = [];
  private groupsRun = 0;
  private exports: GroupExports | undefined = undefined;

  constructor(
    private readonly machine: Machine,
    private readonly state: VertexState,
  ) {
    this.registers = state.groups ?? plainGroups;
    if (!this.enabled('ngg')) stop('VGT_SHADER_STAGES_EN lacks PRIMGEN_EN');
    if (state.groups && this.enabled('nggWave32') !== +(state.program.waveSize === 32))
      stop('GS_W32_EN disagrees with the wave size of the code');
  }

  run(group: VertexGroup | DomainGroup): ExportedGroup {
    const { machine, state, registers } = this;
    const primitives = group.primitives.map(unpacked);
    const vertexCount = vertexCountOf(group);
    const amplified = primitives.length * this.field('GE_NGG_SUBGRP_CNTL', groupAmplification.factor);
    const lanes = Math.max(vertexCount, amplified);
    this.checkSize(group, lanes);
    const exports = (this.exports = new GroupExports(
      {
        positionCount: Math.ceil((32 - Math.clz32(state.positionFormat)) / 4),
        primitiveSize: registers.VGT_GS_OUT_PRIM_TYPE + 1,
        maxVertices: registers.GE_MAX_OUTPUT_PER_SUBGROUP,
        maxPrimitives: amplified,
        given: this.enabled('passthrough') ? { vertexCount, primitives: primitives.map(packed) } : undefined,
        takesMessage: !this.enabled('noAllocationMessage'),
      },
      this.positions,
    ));

    const waveCount = Math.ceil(lanes / state.program.waveSize);
    const shape = {
      waveCount,
      ldsBytes: ldsGranule * readField([state.rsrc2], geometryRsrc2.ldsSize),
      spansUnits: false,
    };
    const counts = this.enabled('gs')
      ? { vertices: amplified, primitives: amplified }
      : { vertices: vertexCount, primitives: primitives.length };
    const info = packWord(groupInfo, counts, { order: this.globalShare.startGroup(this.enabled('orderedIds') === 1) });
    const setInputs = (wave: Wave, index: number): void => {
      const own = { vertices: shareOf(wave, index, vertexCount), primitives: shareOf(wave, index, primitives.length) };
      this.setScalars(wave, group, info, packWord(waveInfo, own, { index, waves: waveCount }));
      for (let lane = 0, at = index * wave.size; lane < wave.size; lane++, at++) {
        if (lane < own.primitives) setVgprs(wave, lane, 0, this.primitiveInputs(primitives[at]));
        if (lane < own.vertices) setVgprs(wave, lane, 5, this.vertexInputs(group, at));
      }
    };
    const waves = (this.groups[waveCount] ??= new WaveGroup(machine, state, shape, (index) => this.stageOf(index)));
    // Every other group runs its waves backwards, so that a missing barrier shows whichever wave should have waited.
    waves.run(setInputs, this.groupsRun++ % 2 === 1);
    this.globalShare.endGroup();
    return exports.finish();
  }

  private field(register: keyof GroupState, field: BitField): number {
    return readField([this.registers[register]], field);
  }

  private enabled(name: keyof typeof shaderStages): number {
    return this.field('VGT_SHADER_STAGES_EN', shaderStages[name]);
  }

  private checkSize(group: VertexGroup | DomainGroup, lanes: number): void {
    const instances = (name: keyof typeof geometryInstances) =>
      this.field('VGT_GS_INSTANCE_CNT', geometryInstances[name]);
    const invocations = instances('enable') && !instances('apart') ? instances('count') : 1;
    if (this.enabled('es') !== ('points' in group ? VertexSource.tessellator : VertexSource.draw))
      stop('ES_EN names another source of vertices');
    if (vertexCountOf(group) > this.field('GE_CNTL', groupControl.vertices)) stop('GE_CNTL allows fewer vertices');
    if (group.primitives.length > invocations * this.field('GE_CNTL', groupControl.primitives))
      stop('GE_CNTL allows fewer primitives');
    if (lanes > maxGroupVertices) stop(`a group has at most ${maxGroupVertices} lanes, not ${lanes}`);
  }

  private stageOf(index: number): Stage {
    return {
      export: (target, channels, lanes, done, wave) =>
        this.exports?.export(index * wave.size + wave.firstLane, target, channels, lanes, done, wave),
      message: (message, m0) =>
        message === Message.gsAllocReq ? this.exports?.allocate(index, m0) : stop('this wave cannot send that message'),
      globalShare: this.globalShare,
    };
  }

  private setScalars({ scalars }: Wave, group: VertexGroup | DomainGroup, groupWord: number, waveWord: number): void {
    const { rsrc2, ringTable } = this.state;
    const patchOffset =
      'points' in group && readField([rsrc2], geometryRsrc2.readsPatches) ? group.patchOffset : poison;
    // Only the low 15 bits of s5 are the offset.
    scalars.set([...ringTable, groupWord, waveWord, patchOffset, (poison & ~0x7fff) | (group.ringOffset >> 9)]);
    scalars.set(userSgprs(this.state, true), firstUserSgpr);
  }

  /** From v0. A primitive of six vertices gets all five VGPRs, whatever `PGM_RSRC1` says. */
  private primitiveInputs(primitive: GroupPrimitive): (number | undefined)[] {
    const { vertices, id, invocation } = primitive;
    const pair = (first: number) => (vertices.at(first) ?? noCorner) | ((vertices.at(first + 1) ?? noCorner) << 16);
    const [first, second] = this.enabled('passthrough') ? [packed(primitive)] : [pair(0), pair(2)];
    const words = [first, second, id, (poison & ~0xff) | invocation, pair(4)];
    return vertices.length > 4
      ? words
      : words.slice(0, 1 + readField([this.state.program.rsrc1], geometryRsrc1.gsVgprCount));
  }

  /** From v5. */
  private vertexInputs(group: VertexGroup | DomainGroup, at: number): (number | undefined)[] {
    const enabled = 1 + readField([this.state.rsrc2], geometryRsrc2.esVgprCount);
    if (!('points' in group)) return [group.vertexIds[at], undefined, undefined, group.instanceId].slice(0, enabled);
    const { u, v, patch, patchId } = group.points[at];
    return [floatBits(u), floatBits(v), patch, patchId].slice(0, enabled);
  }
}
