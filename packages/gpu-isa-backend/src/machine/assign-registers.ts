/** The whole way from values to registers: spill what does not fit, allocate, and prove the result right. */
import { allocateRegisters, type Allocation } from './allocate.js';
import { checkAllocation } from './check-allocation.js';
import { capacity, measureDemand } from './demand.js';
import type { MachineFunction } from './ir.js';
import { computeLiveness, type Liveness } from './liveness.js';
import { assignSlots, type Spills } from './spill-slots.js';
import { spill } from './spill.js';

/** What `assignRegisters` may be told. */
export interface AssignOptions {
  /** The function's liveness, if it is known already. Scheduling leaves it as it was. */
  readonly liveness?: Liveness;
  /** Whether to run `checkAllocation`. */
  readonly validate?: boolean;
  /**
   * Is called once a file fits. A target that keeps this file's spills in a later file's registers takes those out of
   * `fn.files` here.
   */
  readonly afterSpilling?: (file: number, spills: Spills) => void;
}

/** What `assignRegisters` found. */
export interface Assignment extends Allocation {
  /** For each file. */
  readonly spills: readonly Spills[];
}

const noSpills: Spills = { values: 0, slots: 0 };

/** Spills each file that is too small, in order, and gives every operand a register. */
export function assignRegisters<D>(fn: MachineFunction<D>, options: AssignOptions = {}): Assignment {
  let liveness = options.liveness ?? computeLiveness(fn);
  let demand = measureDemand(fn, liveness);
  const spills: Spills[] = [];
  for (let file = 0; file < fn.files.length; file++) {
    if (demand.peakWithoutReuse[file] > capacity(fn, file)) {
      spill(fn, liveness, file);
      liveness = computeLiveness(fn);
      demand = measureDemand(fn, liveness);
    }
    spills.push(fn.hasSpills ? assignSlots(fn, file) : noSpills);
    options.afterSpilling?.(file, spills[file]);
  }
  const allocation = allocateRegisters(fn, liveness, demand.peak);
  if (options.validate) checkAllocation(fn, allocation);
  const { used, liveIn, entryRegisters } = allocation;
  return { used, liveIn, entryRegisters, spills };
}
