/**
 * The state of one wave. As on the chip, a wave of 64 lanes runs each vector instruction twice, for 32 lanes at a time.
 * So a row of lanes and a mask are always those of one half.
 */
import { EXEC, EXEC_HI, NULL, SCC, type WaveSize } from '../isa/index.js';
import { HazardTracker } from './checks/hazards.js';
import { Scoreboard } from './checks/scoreboard.js';
import type { StoreOrder } from './checks/store-order.js';
import { Wave64Hazards } from './checks/wave64-hazards.js';
import type { GlobalShare } from './memory/global-share.js';
import type { Memory } from './memory/memory.js';
import { Meter, type Usage } from './meter.js';
import type { TextureUnit } from './texture-unit.js';

export const laneCount = 32;
export const allLanes = -1;

/** What a register holds until it is written, so that code which relies on it gives wrong results. */
export const poison = 0xdeadbeef | 0;

/** One VGPR: a word for each of 32 lanes. */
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
  /** Only images and typed buffers need it. */
  readonly textures?: TextureUnit;
  /** The most instructions that one wave may run. By default, 3 million, which the waves of a workgroup share. */
  readonly stepLimit?: number;
  /** If it is given, each wave adds to it. */
  readonly usage?: Usage;
}

/** What the waves of a workgroup share. */
export interface Workgroup {
  readonly lds: Memory;
  readonly ldsBytes: number;
  /** Absent where no wave can see another's stores out of order. */
  readonly ldsOrder?: StoreOrder;
  readonly memoryOrder?: StoreOrder;
}

/** The fixed-function hardware that a graphics wave talks to. */
export interface Stage {
  /** `channels` holds the rows of x, y, z and w, or undefined for one that is off. Each half of a wave calls it. */
  export(target: number, channels: readonly (Row | undefined)[], lanes: number, done: boolean, wave: Wave): void;
  /** Puts P0, P10 and P20 of one attribute channel in `values`. */
  parameter?(channel: number, m0: number, values: Int32Array): void;
  /** Takes one of `Message`. */
  message?(message: number, m0: number): void;
  readonly globalShare?: GlobalShare;
  /** The wave waits until those that cover its pixels have made their last exports. */
  awaitOverlaps?(): void;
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
  /** The VGPRs of each half. */
  readonly halves: readonly Row[][];
  /** The half that is running, and its VGPRs. Between instructions it is the first. */
  half = 0;
  vgprs: Row[];
  /** Where operands are prepared and results wait: two rows for each source, two for the result, and a spare. */
  readonly temporaries: Row[];
  /** The three sources and the result as numbers, and the words of those doubles. */
  readonly numbers = Array.from({ length: 4 }, () => new Float64Array(laneCount));
  readonly numberWords = this.numbers.map(({ buffer }) => new Int32Array(buffer));
  readonly scoreboard = new Scoreboard();
  readonly hazards = new HazardTracker(this.scoreboard);
  readonly wave64Hazards: Wave64Hazards | undefined;
  meter: Meter | undefined = undefined;
  /** Made on first use. Each lane's bytes are together. */
  scratch: Memory | undefined = undefined;
  /** The index of the next instruction. */
  next = 0;
  steps = 0;
  status: 'running' | 'at-barrier' | 'ended' = 'running';
  /** The hardware's MODE register. A denormal mode has bit 0 to keep inputs, and bit 1 to keep results. */
  denormals32 = 0;
  denormals16And64 = 0;
  /** Two bits for 32-bit results, and then two for the others. */
  roundMode = 0;
  ieeeMode = false;
  dx10Clamp = false;
  private readonly words: Int32Array;

  constructor(
    readonly surroundings: Surroundings,
    vgprCount: number,
    readonly size: WaveSize = 32,
  ) {
    const rowCount = (vgprCount * size) / laneCount;
    const buffer = new ArrayBuffer(4 * laneCount * (rowCount + temporaryCount));
    const rows = (first: number, length: number) =>
      Array.from({ length }, (_, index) => new Row(buffer, first + index));
    this.words = new Int32Array(buffer, 0, laneCount * rowCount);
    this.halves = Array.from({ length: size / laneCount }, (_, half) => rows(half * vgprCount, vgprCount));
    this.vgprs = this.halves[0];
    this.temporaries = rows(rowCount, temporaryCount);
    this.wave64Hazards = size === 64 ? new Wave64Hazards() : undefined;
  }

  get exec(): number {
    return this.scalars[EXEC + this.half];
  }

  /** The number in the wave of this half's first lane. */
  get firstLane(): number {
    return laneCount * this.half;
  }

  setScalar(code: number, value: number): void {
    if (code !== NULL) this.scalars[code] = value;
  }

  /** Writes this half's word of a lane mask. */
  setMask(code: number, lanes: number): void {
    if (code !== NULL) this.scalars[code + this.half] = lanes;
  }

  /** Whether a mask has no lane of the whole wave. */
  isEmpty(mask: number): boolean {
    return (this.scalars[mask] | this.scalars[mask + this.halves.length - 1]) === 0;
  }

  /** Activates the wave's first lanes. */
  setLanes(count: number): void {
    this.halves.forEach((_, half) => (this.scalars[EXEC + half] = firstLanes(count - laneCount * half)));
  }

  /** `lane` counts through the whole wave. */
  setLane(vgpr: number, lane: number, bits: number): void {
    this.halves[lane >> 5][vgpr].ints[lane & 31] = bits;
  }

  inEachHalf(action: Action): void {
    for (let half = 0; half < this.halves.length; half++) {
      this.enterHalf(half);
      action(this);
    }
    this.enterHalf(0);
  }

  private enterHalf(half: number): void {
    this.half = half;
    this.vgprs = this.halves[half];
  }

  /** Makes it a new wave, of whose registers nothing is known. */
  reset(): void {
    this.words.fill(poison);
    this.enterHalf(0);
    this.scalars.fill(poison, 0, EXEC_HI + 1);
    this.scalars[NULL] = this.scalars[SCC] = 0;
    this.scoreboard.reset();
    this.hazards.reset();
    this.wave64Hazards?.reset();
    const { usage } = this.surroundings.machine;
    this.meter = usage && new Meter(usage, this.scoreboard, this.size);
    this.next = this.steps = 0;
    this.status = 'running';
  }
}

/** What one decoded instruction does. */
export type Action = (wave: Wave) => void;
