/** Schedules, spills and allocates, within the registers that the hardware and the driver allow. */
import { alignUp, CompileError } from '@tepui/core';
import type { Shader } from '@tepui/nir';
import { allocateRegisters, assignSlots, checkAllocation, computeLiveness, isolateOperands } from '../machine/index.js';
import { Kind, measureDemand, scheduleLoads, spill, type Liveness, type Spills } from '../machine/index.js';
import type { Rdna3Options } from './abi.js';
import type { Reserved } from './finish/emit.js';
import { vgpr, workgroupVgprLimit } from './isa/index.js';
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

export interface RegisterLimits {
  readonly sgprs: number;
  readonly vgprs: number;
}

export function registerLimits({ info }: Shader, options: Rdna3Options): RegisterLimits {
  const [x, y, z] = info.workgroupSize ?? [1, 1, 1];
  const resident = Math.min(allVgprs, workgroupVgprLimit(x * y * z, true));
  return { sgprs: limit(options.maxSgprs, allocatableSgprs), vgprs: limit(options.maxVgprs, resident) };
}

/** Returns the liveness, which scheduling does not change. */
export function schedule(program: Program, { sgprs, vgprs }: RegisterLimits): Liveness {
  isolateOperands(program);
  const liveness = computeLiveness(program);
  program.files = registerFiles(sgprs, vgprs);
  scheduleLoads(program, liveness, [sgprs - spareSgprs, Math.min(freeVgprs, vgprs - spareVgprs)]);
  return liveness;
}

export function allocate(
  program: Program,
  known: Liveness,
  limits: RegisterLimits,
  scratchSize: number,
  validate: boolean,
): Allocated {
  const { sgprs } = limits;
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
  const vgprs = limits.vgprs - laneVgprs - reductionVgprs;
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
