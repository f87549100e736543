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

/** Receives the exports of 32 lanes, from vertex `first` on, and checks them. */
class VertexExports {
  /** The lanes that have exported each position, and then their primitive. */
  private readonly exported = new Int32Array(positionSlots + 1);
  private positionsDone = false;

  constructor(
    private readonly group: VertexGroup,
    private readonly positionCount: number,
    private readonly positions: Int32Array,
    private readonly first: number,
  ) {}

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
    const isDone = this.positionsDone || vertexLanes === 0;
    if (!isDone || exported.subarray(0, this.positionCount).some((lanes) => lanes !== vertexLanes)) {
      stop('the vertex wave ended without exporting each position of exactly its vertices, the last with `done`');
    }
  }
}

function checkAllocation({ vertexIds, primitives }: VertexGroup, first: number, m0: number): void {
  const expected = vertexIds.length | (primitives.length << 12);
  if (first > 0) stop("only a group's first wave asks for its allocation");
  if (m0 !== expected) stop(`m0 asks for the allocation ${hex(m0)}, but the group needs ${hex(expected)}`);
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
    const positionCount = Math.ceil((32 - Math.clz32(positionFormat)) / 4);
    let first = 0;
    let halves: VertexExports[] = [];
    const stage: Stage = {
      export: (...exported) => halves[wave.half].export(...exported),
      allocate: (m0) => checkAllocation(group, first, m0),
    };
    const wave: Wave = createWave(this.machine, this.state, { stage });
    this.positions.fill(poison);
    for (; first < group.vertexIds.length; first += wave.size) {
      halves = wave.halves.map(
        (_, half) => new VertexExports(group, positionCount, this.positions, first + half * laneCount),
      );
      program.start(wave);
      this.setInputs(wave, group, first);
      runAlone(program, wave);
      for (const exports of halves) exports.finishWave();
    }
  }

  private setInputs(wave: Wave, group: VertexGroup, first: number): void {
    const { scalars, size } = wave;
    const { vertexIds, primitives, instanceId, ringOffset } = group;
    const { program, rsrc2, ringTable } = this.state;
    const share = (count: number): number => Math.min(Math.max(count - first, 0), size);
    const place = ((first / size) << 24) | (Math.ceil(vertexIds.length / size) << 28);
    scalars.set(ringTable);
    scalars[2] = (vertexIds.length << 12) | (primitives.length << 22);
    scalars[3] = share(vertexIds.length) | (share(primitives.length) << 8) | place;
    // Only the low 15 bits are the offset.
    scalars[5] = (poison & ~0x7fff) | (ringOffset >> 9);
    scalars.set(userSgprs(this.state, true), firstUserSgpr);

    primitives.slice(first, first + size).forEach((primitive, lane) => wave.setLane(0, lane, primitive));
    const hasPrimitiveId = readField([program.rsrc1], geometryRsrc1.gsVgprCount) >= 2;
    const hasInstanceId = readField([rsrc2], geometryRsrc2.esVgprCount) === 3 && program.vgprCount > 8;
    if (program.vgprCount <= 5) stop('PGM_RSRC1 allocates too few VGPRs for the inputs');
    for (let lane = 0; lane < share(vertexIds.length); lane++) {
      if (hasPrimitiveId) wave.setLane(2, lane, first + lane);
      wave.setLane(5, lane, vertexIds[first + lane]);
      if (hasInstanceId) wave.setLane(8, lane, instanceId);
    }
  }
}
