/** Runs compute workgroups, one after another. */
import { computeRsrc1, computeRsrc2, ldsGranule, readField, workgroupVgprLimit } from '../../isa/index.js';
import { Queue } from '../checks/scoreboard.js';
import { StoreOrder } from '../checks/store-order.js';
import { stop } from '../error.js';
import { Memory } from '../memory/memory.js';
import type { Program } from '../program.js';
import { laneCount, poison, type Machine, type Wave, type Workgroup } from '../wave.js';
import { createWave, userSgprs, type ShaderState } from './shader.js';

/** Along x, y and z. */
export type Extent = readonly [number, number, number];

/** The registers that a driver writes before a dispatch. */
export interface ComputeState extends ShaderState {
  /** The `COMPUTE_NUM_THREAD` registers. */
  readonly workgroupSize: Extent;
}

const maxInvocations = 1024;
const maxLdsBytes = 65536;
/** Waves take turns, so that one may spin until another stores. */
const quantum = 10_000;

function runWorkgroup(program: Program, waves: readonly Wave[], { ldsOrder, memoryOrder }: Workgroup): void {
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

/** The packed local invocation ids of 32 lanes. */
function localIds([width, height]: Extent, first: number, axes: number): Int32Array {
  return Int32Array.from({ length: laneCount }, (_, lane) => {
    const index = first + lane;
    const id = (index % width) | ((Math.floor(index / width) % height) << 10) | ((index / (width * height)) << 20);
    return id & ((1 << (10 * axes)) - 1);
  });
}

/** Runs a grid of workgroups to its end. */
export function dispatch(machine: Machine, state: ComputeState, [countX, countY, countZ]: Extent): void {
  const { program, workgroupSize } = state;
  const field = (name: keyof typeof computeRsrc2): number => readField([state.rsrc2], computeRsrc2[name]);
  const invocations = workgroupSize[0] * workgroupSize[1] * workgroupSize[2];
  const ldsBytes = field('ldsSize') * ldsGranule;
  if (invocations > maxInvocations) stop(`a workgroup has at most ${maxInvocations} invocations, not ${invocations}`);
  if (ldsBytes > maxLdsBytes) stop(`a workgroup has at most ${maxLdsBytes} bytes of LDS, not ${ldsBytes}`);

  const waveCount = Math.ceil(invocations / program.waveSize);
  const ldsWords = new Int32Array(ldsBytes / 4);
  // The waves of one compute unit share a cache, which keeps their stores in order.
  const spansUnits = readField([program.rsrc1], computeRsrc1.wgpMode) === 1;
  const vgprLimit = workgroupVgprLimit(waveCount, spansUnits, program.waveSize);
  if (program.vgprCount > vgprLimit) {
    stop(`the workgroup never starts: its ${waveCount} waves fit with ${vgprLimit} VGPRs, not ${program.vgprCount}`);
  }
  const workgroup: Workgroup = {
    lds: new Memory(),
    ldsBytes,
    ldsOrder: waveCount > 1 ? new StoreOrder(Queue.lds, 'lgkmcnt') : undefined,
    memoryOrder: waveCount > 1 && spansUnits ? new StoreOrder(Queue.store, 'vscnt') : undefined,
  };
  workgroup.lds.map(new Uint8Array(ldsWords.buffer));
  const waves = Array.from({ length: waveCount }, () => createWave(machine, state, { workgroup }));
  const ids = waves.map(({ halves, size }, index) =>
    halves.map((_, half) => localIds(workgroupSize, index * size + half * laneCount, field('localIds') + 1)),
  );
  const user = userSgprs(state, false);

  for (let group = 0; group < countX * countY * countZ; group++) {
    const position = [group % countX, Math.floor(group / countX) % countY, Math.floor(group / (countX * countY))];
    const system = position.filter((_, axis) => (field('workgroupIds') >> axis) & 1);
    ldsWords.fill(poison);
    waves.forEach((wave, index) => {
      program.start(wave);
      wave.scalars.set([...user, ...system]);
      const info = waveCount | (index << 20) | (index === 0 ? 1 << 31 : 0);
      if (field('workgroupInfo')) wave.scalars[user.length + system.length] = info;
      wave.setLanes(invocations - index * wave.size);
      wave.halves.forEach((vgprs, half) => vgprs[0].ints.set(ids[index][half]));
    });
    runWorkgroup(program, waves, workgroup);
  }
}
