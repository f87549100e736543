/** Runs compute workgroups, one after another. */
import { computeRsrc1, computeRsrc2, ldsGranule, readField } from '../../isa/index.js';
import { stop } from '../error.js';
import { laneCount, type Machine } from '../wave.js';
import { WaveGroup } from './group.js';
import { userSgprs, type ShaderState } from './shader.js';

/** Along x, y and z. */
export type Extent = readonly [number, number, number];

/** The registers that a driver writes before a dispatch. */
export interface ComputeState extends ShaderState {
  /** The `COMPUTE_NUM_THREAD` registers. */
  readonly workgroupSize: Extent;
}

const maxInvocations = 1024;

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

  const waveCount = Math.ceil(invocations / program.waveSize);
  const spansUnits = readField([program.rsrc1], computeRsrc1.wgpMode) === 1;
  const waves = new WaveGroup(machine, state, { waveCount, ldsBytes, spansUnits });
  const ids = Array.from({ length: (waveCount * program.waveSize) / laneCount }, (_, half) =>
    localIds(workgroupSize, half * laneCount, field('localIds') + 1),
  );
  const user = userSgprs(state, false);

  for (let group = 0; group < countX * countY * countZ; group++) {
    const position = [group % countX, Math.floor(group / countX) % countY, Math.floor(group / (countX * countY))];
    const system = position.filter((_, axis) => (field('workgroupIds') >> axis) & 1);
    waves.run((wave, index) => {
      wave.scalars.set([...user, ...system]);
      const info = waveCount | (index << 20) | (index === 0 ? 1 << 31 : 0);
      if (field('workgroupInfo')) wave.scalars[user.length + system.length] = info;
      wave.setLanes(invocations - index * wave.size);
      wave.halves.forEach((vgprs, half) => vgprs[0].ints.set(ids[index * wave.halves.length + half]));
    });
  }
}
