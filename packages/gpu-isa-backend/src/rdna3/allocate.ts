/** Schedules, spills and allocates, within the registers that the hardware and the driver allow. */
import { alignUp, CompileError } from '@tepui/core';
import { allocateRegisters, assignSlots, checkAllocation, computeLiveness, isolateOperands } from '../machine/index.js';
import { Kind, measureDemand, scheduleLoads, spill, type Liveness, type Spills } from '../machine/index.js';
import type { Rdna3Options } from './abi.js';
import type { Reserved } from './finish/emit.js';
import { vgpr } from './isa/index.js';
import { allocatableSgprs, registerFiles, SGPR, VGPR, type Program } from './ssa/program.js';
import { isReduction } from './ssa/pseudo.js';

const minRegisters = 32;
const allVgprs = 256;
/** Loads are issued early while this many VGPRs are enough. Up to 96 would still allow every wave. */
const freeVgprs = 40;
/** Room for aligning tuples. */
const spareSgprs = 12;
const spareVgprs = 8;

export interface Allocated extends Reserved {
  readonly vgprs: number;
  readonly scratchBytes: number;
  readonly spills: number;
}

const limit = (wanted: number | undefined, most: number): number =>
  Math.max(minRegisters, Math.min(wanted ?? most, most));

/** Returns the liveness, which scheduling does not change. */
export function schedule(program: Program, options: Rdna3Options): Liveness {
  isolateOperands(program);
  const liveness = computeLiveness(program);
  const [sgprs, vgprs] = [limit(options.maxSgprs, allocatableSgprs), limit(options.maxVgprs, allVgprs)];
  program.files = registerFiles(sgprs, vgprs);
  scheduleLoads(program, liveness, [sgprs - spareSgprs, Math.min(freeVgprs, vgprs - spareVgprs)]);
  return liveness;
}

export function allocate(
  program: Program,
  known: Liveness,
  options: Rdna3Options,
  scratchSize: number,
  validate: boolean,
): Allocated {
  const sgprs = limit(options.maxSgprs, allocatableSgprs);
  let liveness = known;
  let demand = measureDemand(program, liveness);
  let [hasSpills, hasReductions] = [false, false];
  for (const { instrs } of program.blocks) {
    for (const { kind, data } of instrs) {
      hasSpills ||= kind === Kind.spill;
      hasReductions ||= isReduction(data.op);
    }
  }
  const spillIfNeeded = (file: number, count: number): Spills => {
    const overflows = demand.peakWithoutReuse[file] > count;
    if (overflows) {
      spill(program, liveness, file);
      liveness = computeLiveness(program);
      demand = measureDemand(program, liveness);
    }
    return overflows || hasSpills ? assignSlots(program, file) : { values: 0, slots: 0 };
  };

  program.files = registerFiles(sgprs, allVgprs);
  const scalar = spillIfNeeded(SGPR, sgprs);
  const laneVgprs = Math.ceil(scalar.slots / 32);
  const reductionVgprs = hasReductions ? 2 : 0;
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
