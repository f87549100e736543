/** Runs NGG vertex shaders in passthrough mode. */
import { ExportTarget, geometryRsrc1, geometryRsrc2, readField } from '../../isa/index.js';
import { hex, stop } from '../error.js';
import { copyLanes, firstLanes, laneCount, poison, type Machine, type Row, type Stage, type Wave } from '../wave.js';
import { createWave, runAlone, userSgprs, type ShaderState } from './shader.js';

/** The registers that a driver writes for a vertex shader. */
export interface VertexState extends ShaderState {
  /** The address that s[0:1] starts with, as two words. */
  readonly ringTable: readonly [low: number, high: number];
  /** `SPI_SHADER_POS_FORMAT`: four bits for each position export. */
  readonly positionFormat: number;
}

/** The vertices and primitives of one NGG workgroup. */
export interface VertexGroup {
  /** At most `maxGroupVertices`. */
  readonly vertexIds: ArrayLike<number>;
  readonly instanceId: number;
  /** Each as it is exported: three vertex numbers, ten bits apart. No more of them than vertices. */
  readonly primitives: readonly number[];
  /** Where the group's parameters go in the attribute ring: a multiple of 512. */
  readonly ringOffset: number;
}

/** The most vertices in one `VertexGroup`. */
export const maxGroupVertices = 128;
const positionSlots = 4;
const firstUserSgpr = 8;

/** Receives one wave's exports, and checks them. */
class VertexExports implements Stage {
  first = 0;
  /** The lanes that have exported each position, and then their primitive. */
  private readonly exported = new Int32Array(positionSlots + 1);
  private positionsDone = false;

  constructor(
    private readonly group: VertexGroup,
    private readonly positionCount: number,
    private readonly positions: Int32Array,
  ) {}

  allocate(m0: number): void {
    const expected = this.group.vertexIds.length | (this.group.primitives.length << 12);
    if (this.first > 0) stop("only a group's first wave asks for its allocation");
    if (m0 !== expected) stop(`m0 asks for the allocation ${hex(m0)}, but the group needs ${hex(expected)}`);
  }

  export(target: number, channels: readonly (Row | undefined)[], lanes: number, done: boolean, wave: Wave): void {
    if (lanes === 0) return;
    if (target === ExportTarget.prim) {
      if (!done) stop('the primitive export must have `done`');
      this.exported[positionSlots] |= lanes;
      this.group.primitives.slice(this.first, this.first + laneCount).forEach((primitive, lane) => {
        if (channels[0]?.ints[lane] !== primitive) stop('a passthrough shader must export its primitive unchanged');
      });
      return;
    }
    const slot = target - ExportTarget.pos0;
    if (slot < 0 || slot >= this.positionCount) stop('SPI_SHADER_POS_FORMAT does not enable this export');
    if (this.positionsDone) stop('it follows the position export that has `done`');
    if (done && wave.scoreboard.isWriting())
      stop('pixel shaders may start while a store or an atomic is in flight: wait for it before the last position');
    this.positionsDone = done;
    this.exported[slot] |= lanes;
    channels.forEach((row, channel) => {
      const words = this.positions.subarray((4 * slot + channel) * maxGroupVertices + this.first);
      if (row) copyLanes(words, row.ints, lanes);
    });
  }

  finishWave(): void {
    const { exported, first, group } = this;
    const vertexLanes = firstLanes(group.vertexIds.length - first);
    if (exported[positionSlots] !== firstLanes(group.primitives.length - first)) {
      stop('the vertex wave ended without exporting exactly its primitives');
    }
    if (!this.positionsDone || exported.subarray(0, this.positionCount).some((lanes) => lanes !== vertexLanes)) {
      stop('the vertex wave ended without exporting each position of exactly its vertices, the last with `done`');
    }
    exported.fill(0);
    this.positionsDone = false;
  }
}

/** Runs a vertex shader as NGG does, a group of vertices and primitives at a time. */
export class VertexShader {
  /** Channel c of position export p of a group's vertex v is at `(4 * p + c) * maxGroupVertices + v`. */
  readonly positions = new Int32Array(4 * positionSlots * maxGroupVertices);

  constructor(
    private readonly machine: Machine,
    private readonly state: VertexState,
  ) {}

  run(group: VertexGroup): void {
    const { positionFormat, program } = this.state;
    const exports = new VertexExports(group, Math.ceil((32 - Math.clz32(positionFormat)) / 4), this.positions);
    const wave = createWave(this.machine, this.state, { stage: exports });
    this.positions.fill(poison);
    for (; exports.first < group.vertexIds.length; exports.first += laneCount) {
      program.start(wave);
      this.setInputs(wave, group, exports.first);
      runAlone(program, wave);
      exports.finishWave();
    }
  }

  private setInputs({ scalars, vgprs }: Wave, group: VertexGroup, first: number): void {
    const { vertexIds, primitives, instanceId, ringOffset } = group;
    const { program, rsrc2, ringTable } = this.state;
    const share = (count: number): number => Math.min(Math.max(count - first, 0), laneCount);
    const place = ((first / laneCount) << 24) | (Math.ceil(vertexIds.length / laneCount) << 28);
    scalars.set(ringTable);
    scalars[2] = (vertexIds.length << 12) | (primitives.length << 22);
    scalars[3] = share(vertexIds.length) | (share(primitives.length) << 8) | place;
    // Only the low 15 bits are the offset.
    scalars[5] = (poison & ~0x7fff) | (ringOffset >> 9);
    scalars.set(userSgprs(this.state, true), firstUserSgpr);

    vgprs[0].ints.set(primitives.slice(first, first + laneCount));
    const hasPrimitiveId = readField([program.rsrc1], geometryRsrc1.gsVgprCount) >= 2;
    const hasInstanceId = readField([rsrc2], geometryRsrc2.esVgprCount) === 3 && vgprs.length > 8;
    for (let lane = 0; lane < share(vertexIds.length); lane++) {
      if (hasPrimitiveId) vgprs[2].ints[lane] = first + lane;
      vgprs[5].ints[lane] = vertexIds[first + lane];
      if (hasInstanceId) vgprs[8].ints[lane] = instanceId;
    }
  }
}
