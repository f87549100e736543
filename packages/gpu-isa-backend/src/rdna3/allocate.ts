/** Schedules, spills and allocates, within the registers that the hardware and the driver allow. */
import { alignUp, CompileError } from '@tepui/core';
import { allocateRegisters, checkAllocation, computeLiveness, isolateOperands } from '../machine/index.js';
import { measureDemand, scheduleLoads, spill, type Spills } from '../machine/index.js';
import type { Rdna3Options } from './abi.js';
import type { Reserved } from './finish/emit.js';
import { vgpr } from './isa/index.js';
import { allocatableSgprs, registerFiles, SGPR, VGPR, type Program } from './ssa/program.js';
import { isReduction } from './ssa/pseudo.js';

const minRegisters = 32;
const allVgprs = 256;
/** Loads are issued early while the shader stays within this many VGPRs, or within what it needs anyway. */
const freeVgprs = 24;
/** Room for aligning tuples. */
const spareSgprs = 12;

export interface Allocated extends Reserved {
  readonly vgprs: number;
  readonly scratchBytes: number;
  readonly spills: number;
}

const limit = (wanted: number | undefined, most: number): number =>
  Math.max(minRegisters, Math.min(wanted ?? most, most));

export function schedule(program: Program, options: Rdna3Options): void {
  isolateOperands(program);
  const liveness = computeLiveness(program);
  const { peak } = measureDemand(program, liveness);
  const vgprs = Math.min(Math.max(freeVgprs, peak[VGPR]), limit(options.maxVgprs, allVgprs) - 8);
  scheduleLoads(program, liveness, [limit(options.maxSgprs, allocatableSgprs) - spareSgprs, vgprs]);
}

export function allocate(program: Program, options: Rdna3Options, scratchSize: number, validate: boolean): Allocated {
  const sgprs = limit(options.maxSgprs, allocatableSgprs);
  let liveness = computeLiveness(program);
  let demand = measureDemand(program, liveness);
  const spillIfNeeded = (file: number, count: number): Spills => {
    if (demand.peakWithoutReuse[file] <= count) return { values: 0, slots: 0 };
    const spills = spill(program, liveness, file);
    liveness = computeLiveness(program);
    demand = measureDemand(program, liveness);
    return spills;
  };

  program.files = registerFiles(sgprs, allVgprs);
  const scalar = spillIfNeeded(SGPR, sgprs);
  const laneVgprs = Math.ceil(scalar.slots / 32);
  const reductionVgprs = program.blocks.some(({ instrs }) => instrs.some(({ data }) => isReduction(data.op))) ? 2 : 0;
  const vgprs = limit(options.maxVgprs, allVgprs) - laneVgprs - reductionVgprs;
  if (vgprs < minRegisters / 2)
    throw CompileError.of(
      'limit',
      `${scalar.slots} uniform values are live at once, which is more than the VGPRs can hold`,
    );
  program.files = registerFiles(sgprs, vgprs);
  const vector = spillIfNeeded(VGPR, vgprs);

  const allocation = allocateRegisters(program, liveness, demand.peak);
  if (validate) checkAllocation(program, allocation);
  const used = allocation.used[VGPR];
  const spillOffset = alignUp(scratchSize, 4);
  return {
    spillLanes: vgpr(used),
    reductionVgprs: vgpr(used + laneVgprs),
    spillOffset,
    vgprs: used + laneVgprs + reductionVgprs,
    scratchBytes: spillOffset + 4 * vector.slots,
    spills: scalar.values + vector.values,
  };
}
