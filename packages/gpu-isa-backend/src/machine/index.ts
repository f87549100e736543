/**
 * What any target can reuse between selection and encoding. A target describes its register files, selects into a
 * `MachineFunction` whose instructions carry its own data, and then runs, in this order: `removeDeadCode`,
 * `isolateOperands`, `scheduleLoads`, `spill` and `assignSlots` for each file that is too small,
 * and `allocateRegisters`, which `checkAllocation` proves right. `sequenceMoves` orders the moves that result.
 */
export { allocateRegisters, type Allocation } from './allocate.js';
export { checkAllocation } from './check-allocation.js';
export { definitions, removeDeadCode } from './dead-code.js';
export { ABSENT, Cfg, Effect, Kind, MachineBlock, MachineFunction, MachineInstr } from './ir.js';
export { isConstant, isPinned, isValue, pinned, pinnedRegister, type Operand, type RegisterFile } from './ir.js';
export { isolateOperands } from './isolate-operands.js';
export { computeLiveness, measureDemand, type Demand, type Liveness } from './liveness.js';
export { printMachineFunction } from './print.js';
export { scheduleLoads } from './schedule.js';
export { sequenceMoves, type MoveEmitter } from './sequence-moves.js';
export { spill } from './spill.js';
export { assignSlots, type Spills } from './spill-slots.js';

/** @internal */
export { Arena } from './arena.js';
