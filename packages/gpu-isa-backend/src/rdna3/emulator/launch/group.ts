/** Runs waves that share LDS and meet at barriers: a compute workgroup, or a group of the hull or NGG stage. */
import { workgroupVgprLimit } from '../../isa/index.js';
import { Queue } from '../checks/scoreboard.js';
import { StoreOrder } from '../checks/store-order.js';
import { stop } from '../error.js';
import { Memory } from '../memory/memory.js';
import { poison, type Machine, type Stage, type Wave, type Workgroup } from '../wave.js';
import { createWave, type ShaderState } from './shader.js';

const maxLdsBytes = 65536;
/** Waves take turns, so that one may spin until another stores. */
const quantum = 10_000;

/** What a group is given, by the stage's registers. */
export interface GroupShape {
  readonly waveCount: number;
  readonly ldsBytes: number;
  /** In WGP mode. The waves of one compute unit share a cache, which keeps their stores in order. */
  readonly spansUnits: boolean;
}

/** It can be run many times. */
export class WaveGroup {
  private readonly waves: readonly Wave[];
  private readonly ldsWords: Int32Array;
  private readonly workgroup: Workgroup;

  /** @param stageOf What the wave of this number talks to. */
  constructor(
    machine: Machine,
    private readonly state: ShaderState,
    { waveCount, ldsBytes, spansUnits }: GroupShape,
    stageOf?: (index: number) => Stage,
  ) {
    const { vgprCount, waveSize } = state.program;
    if (ldsBytes > maxLdsBytes) stop(`a workgroup has at most ${maxLdsBytes} bytes of LDS, not ${ldsBytes}`);
    const vgprLimit = workgroupVgprLimit(waveCount, spansUnits, waveSize);
    if (vgprCount > vgprLimit) {
      stop(`the workgroup never starts: its ${waveCount} waves fit with ${vgprLimit} VGPRs, not ${vgprCount}`);
    }
    this.ldsWords = new Int32Array(ldsBytes / 4);
    const workgroup = (this.workgroup = {
      lds: new Memory(),
      ldsBytes,
      ldsOrder: waveCount > 1 ? new StoreOrder(Queue.lds, 'lgkmcnt') : undefined,
      memoryOrder: waveCount > 1 && spansUnits ? new StoreOrder(Queue.store, 'vscnt') : undefined,
    });
    workgroup.lds.map(new Uint8Array(this.ldsWords.buffer));
    this.waves = Array.from({ length: waveCount }, (_, i) =>
      createWave(machine, state, { workgroup, stage: stageOf?.(i) }),
    );
  }

  /** `setInputs` fills the registers that a wave starts with. Unless `backwards`, the first wave runs first. */
  run(setInputs: (wave: Wave, index: number) => void, backwards = false): void {
    const waves = backwards ? this.waves.toReversed() : this.waves;
    const { program } = this.state;
    const { ldsOrder, memoryOrder } = this.workgroup;
    this.ldsWords.fill(poison);
    this.waves.forEach((wave, index) => {
      program.start(wave);
      setInputs(wave, index);
    });
    ldsOrder?.reset();
    memoryOrder?.reset();
    while (waves.some((wave) => wave.status !== 'ended')) {
      for (const wave of waves) program.run(wave, quantum, waves.length);
      if (waves.some((wave) => wave.status === 'running')) continue;
      for (const wave of waves) {
        if (wave.status === 'at-barrier') wave.status = 'running';
        else wave.scoreboard.reset();
      }
      ldsOrder?.passBarrier();
      memoryOrder?.passBarrier();
    }
  }
}

/** The most lanes in a group of the hull or NGG stage. */
export const maxGroupVertices = 256;
/** The user SGPRs of those stages start here. */
export const firstUserSgpr = 8;

/** How many of `count` items, one for each lane of a group, a wave has. */
export const shareOf = ({ size }: Wave, index: number, count: number): number =>
  Math.min(Math.max(count - index * size, 0), size);

/** Writes the VGPRs of a lane, from `first` on. Those that are undefined keep what they hold. */
export function setVgprs(wave: Wave, lane: number, first: number, words: readonly (number | undefined)[]): void {
  if (first + words.length > wave.vgprs.length) stop('PGM_RSRC1 allocates too few VGPRs for the inputs');
  words.forEach((word, i) => word !== undefined && wave.setLane(first + i, lane, word));
}
