/**
 * RDNA3's use of machine SSA. An instruction's `data` is its physical record with the registers left out: source
 * operand n becomes `srcN`, those from the fifth on an image's addresses, and the results `dst` and `sdst`.
 *
 * SCC is not allocated. What sets it and what reads it are one pseudo-instruction, so any other may clobber it.
 */
import { Cfg, isValue, MachineFunction, pinned } from '../../machine/index.js';
import type { MachineBlock, MachineInstr, Operand, RegisterFile } from '../../machine/index.js';
import { EXEC, Instruction, M0, NULL, op, VCC, VCC_HI, VGPR0 } from '../isa/index.js';

export type Program = MachineFunction<Instruction>;
export type Block = MachineBlock<Instruction>;
export type Instr = MachineInstr<Instruction>;

/** Indices of the register files. */
export const SGPR = 0;
export const VGPR = 1;

/** Bits of a value's tags. */
export const Tag = {
  /** A boolean that is 0 or -1 as a whole. Any other is a lane mask whose inactive bits mean nothing. */
  uniformBoolean: 1,
  /** It must be computed just as written. */
  exact: 2,
  /** Inactive lanes hold part of it, so a move must take them along. */
  allLanes: 4,
} as const;

/** Bits of `Instruction.flags` that only this level uses. */
export const SsaFlag = {
  /** It has a side effect while helper lanes are active, so runs with them switched off. */
  withoutHelpers: 1 << 29,
} as const;

/** The `imm` of an `s_not_b32` of a boolean, whose inactive bits mean nothing. */
export const BOOLEAN_NOT = 1;
/** The `imm` of a scalar load of a descriptor. */
export const DESCRIPTOR_LOAD = 1;

/** An SGPR that the expansion of one instruction may use. */
export const SCRATCH_SGPR = 104;
const TERMINATED_SGPR = 105;
export const allocatableSgprs = 104;

export const exec = pinned(EXEC);
export const m0 = pinned(M0);
export const nothing = pinned(NULL);
/** In whole-quad mode, the lanes that are no helpers. */
export const liveLanes = pinned(VCC_HI);
/** The lanes that have terminated inside a loop, which its exit must not bring back. */
export const terminatedLanes = pinned(TERMINATED_SGPR);

/** The scalar file ends with `vcc_lo`. Unused SGPRs cost nothing, but VGPRs cost occupancy. */
export function registerFiles(sgprs: number, vgprs: number): RegisterFile[] {
  const reserved: number[] = [];
  for (let register = sgprs; register < VCC; register++) reserved.push(register);
  return [
    { name: 's', first: 0, count: VCC + 1, reserved, cfg: Cfg.linear, maxAlignment: 4, slack: VCC },
    { name: 'v', first: VGPR0, count: vgprs, reserved: [], cfg: Cfg.logical, maxAlignment: 1, slack: 2 },
  ];
}

export function createProgram(): Program {
  return new MachineFunction(registerFiles(allocatableSgprs, 256), new Instruction(op.s_nop));
}

export const inVgpr = (program: Program, operand: Operand): boolean =>
  isValue(operand) && program.fileOf[operand] === VGPR;

export const hasTag = (program: Program, operand: Operand, tag: number): boolean =>
  isValue(operand) && (program.tags[operand] & tag) !== 0;

/** The index in `uses` at which source operand `index` starts. */
export function operandStart({ useWidths }: Instr, index: number): number {
  if (!useWidths) return index;
  let start = 0;
  for (let i = 0; i < index; i++) start += useWidths[i];
  return start;
}
