/** Receives what one NGG group sends to the fixed-function hardware, and checks it. */
import { allocationRequest, exportedPrimitive, ExportTarget, readField } from '../../isa/index.js';
import { stop } from '../error.js';
import { laneCount, poison, type Row, type Wave } from '../wave.js';
import { maxGroupVertices } from './group.js';

export const positionSlots = 4;

/** What a group has exported besides its positions. */
export interface ExportedGroup {
  readonly vertexCount: number;
  /** The lanes that have each primitive's vertices. The gaps are left out. */
  readonly primitives: readonly (readonly number[])[];
}

/** What the registers allow a group. */
export interface ExportRules {
  readonly positionCount: number;
  readonly primitiveSize: number;
  readonly maxVertices: number;
  readonly maxPrimitives: number;
  /** In passthrough mode: the vertex count and the primitives that the group was given, and must export as they are. */
  readonly given?: { readonly vertexCount: number; readonly primitives: readonly number[] };
  readonly takesMessage: boolean;
}

interface Allocation {
  readonly vertices: number;
  readonly primitives: number;
}

export class GroupExports {
  /** For each lane of the group, a bit for each position that it has exported, and then one for its primitive. */
  private readonly exported = new Uint8Array(maxGroupVertices);
  private readonly primitives = new Int32Array(maxGroupVertices);
  /** By half a wave. */
  private readonly positionsDone = new Set<number>();
  private allocation: Allocation | undefined = undefined;

  constructor(
    private readonly rules: ExportRules,
    private readonly positions: Int32Array,
  ) {
    positions.fill(poison);
  }

  allocate(waveIndex: number, m0: number): void {
    const { takesMessage, maxVertices, maxPrimitives, given } = this.rules;
    const [vertices, primitives] = [allocationRequest.vertices, allocationRequest.primitives].map((at) =>
      readField([m0], at),
    );
    const request = `m0 asks for ${vertices} vertices and ${primitives} primitives`;
    if (!takesMessage) stop('with PRIMGEN_PASSTHRU_NO_MSG a group does not ask for its allocation');
    if (waveIndex > 0 || this.allocation) stop("only a group's first wave asks for its allocation, and only once");
    if (given && (vertices !== given.vertexCount || primitives !== given.primitives.length))
      stop(`${request}, but the group has ${given.vertexCount} and ${given.primitives.length}`);
    if (vertices > maxVertices || primitives > maxPrimitives)
      stop(`${request}, but the registers allow ${maxVertices} and ${maxPrimitives}`);
    if (vertices === 0 && primitives > 0) stop(`${request}, which can hang the chip`);
    this.allocation = { vertices, primitives };
  }

  /** Takes the export of 32 lanes, from lane `first` of the group on. */
  export(
    first: number,
    target: number,
    channels: readonly (Row | undefined)[],
    lanes: number,
    done: boolean,
    wave: Wave,
  ): void {
    if (lanes === 0) return;
    const slot = target === ExportTarget.prim ? positionSlots : target - ExportTarget.pos0;
    if (target === ExportTarget.prim) {
      if (!done) stop('the primitive export must have `done`');
    } else {
      if (slot < 0 || slot >= this.rules.positionCount) stop('SPI_SHADER_POS_FORMAT does not enable this export');
      if (this.positionsDone.has(first)) stop('it follows the position export that has `done`');
      if (done && wave.scoreboard.isWriting())
        stop('pixel shaders may start while a store or an atomic is in flight: wait for it before the last position');
      if (done) this.positionsDone.add(first);
    }
    for (let lane = 0; lane < laneCount; lane++) {
      if (!((lanes >> lane) & 1)) continue;
      if (this.exported[first + lane] & (1 << slot)) stop('a lane makes this export a second time');
      this.exported[first + lane] |= 1 << slot;
      if (slot === positionSlots) this.takePrimitive(first + lane, channels[0]?.ints[lane] ?? poison);
      for (let channel = 0; slot < positionSlots && channel < 4; channel++) {
        const row = channels[channel];
        if (row) this.positions[(4 * slot + channel) * maxGroupVertices + first + lane] = row.ints[lane];
      }
    }
  }

  finish(): ExportedGroup {
    const { given, positionCount, primitiveSize } = this.rules;
    const implied = given && { vertices: given.vertexCount, primitives: given.primitives.length };
    const { vertices, primitives } = this.allocation ?? implied ?? stop('the group never asked for its allocation');
    this.exported.forEach((bits, lane) => {
      if (bits >> positionSlots !== +(lane < primitives))
        stop('the group ended without exporting exactly its primitives');
      const isDone = lane >= vertices || this.positionsDone.has(lane - (lane % laneCount));
      if (!isDone || bits % (1 << positionSlots) !== (lane < vertices ? (1 << positionCount) - 1 : 0))
        stop('the group ended without exporting each position of exactly its vertices, the last with `done`');
    });
    const { first, second, third, isGap } = exportedPrimitive;
    const corners = [...this.primitives.subarray(0, primitives)]
      .filter((word) => !readField([word], isGap))
      .map((word) => [first, second, third].slice(0, primitiveSize).map((field) => readField([word], field)));
    if (corners.flat().some((lane) => lane >= vertices)) stop('a primitive names a vertex that was not exported');
    return { vertexCount: vertices, primitives: corners };
  }

  private takePrimitive(lane: number, word: number): void {
    const { given } = this.rules;
    if (given && word !== given.primitives.at(lane)) stop('a passthrough shader must export its primitive unchanged');
    this.primitives[lane] = word;
  }
}
