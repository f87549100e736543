/** The state of one wave. */
import { EXEC, NULL, SCC } from '../isa/index.js';
import { HazardTracker } from './checks/hazards.js';
import { Scoreboard } from './checks/scoreboard.js';
import type { StoreOrder } from './checks/store-order.js';
import type { Memory } from './memory/memory.js';
import type { TextureUnit } from './texture-unit.js';

export const laneCount = 32;
export const allLanes = -1;

/** What a register holds until it is written, so that code which relies on it gives wrong results. */
export const poison = 0xdeadbeef | 0;

/** One VGPR: a word for each lane. */
export class Row {
  readonly ints: Int32Array;
  readonly floats: Float32Array;

  constructor(buffer = new ArrayBuffer(4 * laneCount), index = 0) {
    this.ints = new Int32Array(buffer, 4 * laneCount * index, laneCount);
    this.floats = new Float32Array(buffer, 4 * laneCount * index, laneCount);
  }
}

/** Copies the lanes whose bits are set. */
export function copyLanes(to: Int32Array, from: Int32Array, lanes: number): void {
  for (let lane = 0; lane < laneCount; lane++) if ((lanes >> lane) & 1) to[lane] = from[lane];
}

/** The mask of the first `count` lanes. */
export function firstLanes(count: number): number {
  return count >= laneCount ? allLanes : ~(allLanes << Math.max(count, 0));
}

/** What all waves share. */
export interface Machine {
  readonly memory: Memory;
  readonly textures: TextureUnit;
  /** The most instructions that one wave may run. By default, 3 million, which the waves of a workgroup share. */
  readonly stepLimit?: number;
}

/** What the waves of a compute workgroup share. */
export interface Workgroup {
  readonly lds: Memory;
  readonly ldsBytes: number;
  /** Absent where no wave can see another's stores out of order. */
  readonly ldsOrder?: StoreOrder;
  readonly memoryOrder?: StoreOrder;
}

/** The fixed-function hardware that a graphics wave talks to. */
export interface Stage {
  /** `channels` holds the rows of x, y, z and w, or undefined for one that is off. */
  export(target: number, channels: readonly (Row | undefined)[], lanes: number, done: boolean, wave: Wave): void;
  /** Puts P0, P10 and P20 of one attribute channel in `values`. */
  parameter?(channel: number, m0: number, values: Int32Array): void;
  allocate?(m0: number): void;
}

export interface Surroundings {
  readonly machine: Machine;
  readonly codeAddress: number;
  readonly scratchBytesPerLane: number;
  readonly workgroup?: Workgroup;
  readonly stage?: Stage;
}

const temporaryCount = 9;

export class Wave {
  /** By operand code: the SGPRs, VCC, M0, EXEC and SCC. */
  readonly scalars = new Int32Array(256);
  readonly vgprs: Row[];
  /** Where operands are prepared and results wait: two rows for each source, two for the result, and a spare. */
  readonly temporaries: Row[];
  /** The three sources and the result as numbers, and the words of those doubles. */
  readonly numbers = Array.from({ length: 4 }, () => new Float64Array(laneCount));
  readonly numberWords = this.numbers.map(({ buffer }) => new Int32Array(buffer));
  readonly scoreboard = new Scoreboard();
  readonly hazards = new HazardTracker(this.scoreboard);
  /** Made on first use. Each lane's bytes are together. */
  scratch: Memory | undefined = undefined;
  /** The index of the next instruction. */
  next = 0;
  steps = 0;
  status: 'running' | 'at-barrier' | 'ended' = 'running';
  /** The hardware's MODE register. A denormal mode has bit 0 to keep inputs, and bit 1 to keep results. */
  denormals32 = 0;
  denormals16And64 = 0;
  ieeeMode = false;
  dx10Clamp = false;
  private readonly words: Int32Array;

  constructor(
    readonly surroundings: Surroundings,
    vgprCount: number,
  ) {
    const buffer = new ArrayBuffer(4 * laneCount * (vgprCount + temporaryCount));
    this.words = new Int32Array(buffer, 0, laneCount * vgprCount);
    this.vgprs = Array.from({ length: vgprCount }, (_, index) => new Row(buffer, index));
    this.temporaries = Array.from({ length: temporaryCount }, (_, index) => new Row(buffer, vgprCount + index));
  }

  get exec(): number {
    return this.scalars[EXEC];
  }

  setScalar(code: number, value: number): void {
    if (code !== NULL) this.scalars[code] = value;
  }

  /** Makes it a new wave, of whose registers nothing is known. */
  reset(): void {
    this.words.fill(poison);
    this.scalars.fill(poison, 0, EXEC + 1);
    this.scalars[NULL] = this.scalars[SCC] = 0;
    this.scoreboard.reset();
    this.hazards.reset();
    this.next = this.steps = 0;
    this.status = 'running';
  }
}

/** What one decoded instruction does. */
export type Action = (wave: Wave) => void;
