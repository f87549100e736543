/** Schedules, spills and allocates, within the registers that the hardware and the driver allow. */
import { CompileError } from '@tepui/core';
import { alignUp } from '@tepui/core/unstable';
import { assignRegisters, computeLiveness, isolateOperands, scheduleLoads, spillEarly } from '../machine/index.js';
import type { Liveness } from '../machine/index.js';
import type { Rdna3Options } from './abi.js';
import type { Chip } from './chip.js';
import type { Reserved } from './finish/emit.js';
import { vgpr, workgroupVgprLimit } from './isa/index.js';
import { crossBranches } from './schedule/cross-branches.js';
import { raiseTableLoads } from './schedule/raise-table-loads.js';
import { Room } from './schedule/room.js';
import { Rdna3Timing } from './schedule/timing.js';
import { registerFiles, SGPR, VGPR, type Program, type RegisterLimits } from './ssa/program.js';

const minRegisters = 32;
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

/** @param waves How many must be resident at once. */
export function registerLimits(chip: Chip, waves: number, options: Rdna3Options): RegisterLimits {
  const resident = Math.min(chip.vgprs, workgroupVgprLimit(waves, true, chip.waveSize));
  return { sgprs: limit(options.maxSgprs, chip.sgprs), vgprs: limit(options.maxVgprs, resident) };
}

/** Returns the liveness, for the allocator. */
export function schedule(program: Program): Liveness {
  const { sgprs, vgprs } = program.limits;
  isolateOperands(program);
  spillEarly(program);
  const goal = [sgprs - spareSgprs, Math.min(program.chip.affordableVgprs(0), vgprs) - spareVgprs];
  let liveness = computeLiveness(program);
  if (program.blocks.length > 1) {
    const room = new Room(program, liveness, goal);
    raiseTableLoads(program, room);
    crossBranches(program, room);
    if (room.isUsed) liveness = computeLiveness(program);
  }
  scheduleLoads(program, liveness, goal, new Rdna3Timing(program));
  return liveness;
}

/** @param scratchSize The bytes of scratch memory that the shader's own variables take. */
export function allocate(program: Program, liveness: Liveness, scratchSize: number, validate: boolean): Allocated {
  const { limits, chip } = program;
  const reductionVgprs = program.hasReductions ? 2 : 0;
  // Spilled SGPRs go to the lanes of VGPRs, which the allocator then cannot have.
  let laneVgprs = 0;
  const afterSpilling = (file: number, { slots }: { slots: number }): void => {
    if (file !== SGPR) return;
    laneVgprs = Math.ceil(slots / chip.waveSize);
    const setAside = laneVgprs + reductionVgprs;
    if (limits.vgprs - setAside < minRegisters / 2)
      throw CompileError.of('limit', `${slots} uniform values are live at once, which is more than the VGPRs can hold`);
    if (setAside > 0) program.files = registerFiles(chip, limits, setAside);
  };

  const { used, spills } = assignRegisters(program, { liveness, validate, afterSpilling });
  const spillOffset = alignUp(scratchSize, 4);
  return {
    spillLanes: vgpr(used[VGPR]),
    reductionVgprs: vgpr(used[VGPR] + laneVgprs),
    spillOffset,
    vgprs: used[VGPR] + laneVgprs + reductionVgprs,
    scratchBytes: spillOffset + 4 * spills[VGPR].slots,
    spills: spills[SGPR].values + spills[VGPR].values,
  };
}
