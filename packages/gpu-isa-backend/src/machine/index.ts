/**
 * What any target can reuse between selection and encoding. A target describes its register files, selects into a
 * `MachineFunction` whose instructions carry its own data, and then runs, in this order: `removeDeadCode`,
 * `isolateOperands`, `spillEarly`, `scheduleLoads` and `assignRegisters`. `sequenceMoves` orders the moves that result.
 * The steps of `assignRegisters` can also be run one by one.
 */
export { allocateRegisters, type Allocation } from './allocate.js';
export { assignRegisters, type Assignment, type AssignOptions } from './assign-registers.js';
export { addBlocksFor } from './blocks-from-nir.js';
export { checkAllocation } from './check-allocation.js';
export { definitions, removeDeadCode } from './dead-code.js';
export { measureDemand, type Demand } from './demand.js';
export { ABSENT, Cfg, Effect, Kind, MachineBlock, MachineFunction, MachineInstr } from './ir.js';
export { isConstant, isPinned, isValue, pinned, pinnedRegister, type Operand, type RegisterFile } from './ir.js';
export type { Neighbours } from './ir.js';
export { isolateOperands } from './isolate-operands.js';
export { computeLiveness, type Liveness } from './liveness.js';
export { printMachineFunction, type MachineSyntax } from './print.js';
export { scheduleLoads } from './schedule/schedule.js';
export { plainTiming, type Timing, type TimingModel } from './schedule/timing.js';
export { sequenceMoves, type MoveEmitter } from './sequence-moves.js';
export { spill } from './spill.js';
export { spillEarly } from './spill-early.js';
export { assignSlots, type Spills } from './spill-slots.js';
export { Variables } from './variables.js';
