/** Turns allocated machine SSA into physical instructions: registers are filled in, and the rest expanded. */
import { ABSENT, Cfg, Effect, isConstant, isPinned, Kind, pinnedRegister, sequenceMoves } from '../../machine/index.js';
import type { Operand } from '../../machine/index.js';
import { constant32, EXEC, Instruction, isVgpr, LITERAL, NONE, NULL, op, VCC_HI, ZERO } from '../isa/index.js';
import type { Opcode } from '../isa/index.js';
import { constantCode } from '../ssa/legalize.js';
import { hasTag, SCRATCH_SGPR, SsaFlag, Tag, type Instr, type Program } from '../ssa/program.js';
import { isReduction, pseudo, scalarTests } from '../ssa/pseudo.js';
import { isBranch, withConstant, type Code } from './code.js';
import { expandReduction } from './reduction.js';

/** What lies outside the allocator's reach. */
export interface Reserved {
  /** The first of the VGPRs whose lanes hold spilled SGPRs. */
  readonly spillLanes: number;
  /** The first of the two VGPRs that a reduction works in. */
  readonly reductionVgprs: number;
  /** Where spilled VGPRs start in scratch memory. */
  readonly spillOffset: number;
}

const maxScratchOffset = 4095;

/** A block's code ends with its conditional branch, if it has one. A jump that cannot fall through is a block of its own. */
export function emit(program: Program, reserved: Reserved): Code {
  const emitter = new Emitter(program, reserved);
  const code: Code = [];
  const starts = program.arena.table(program.blocks.length);
  for (const block of program.blocks) {
    const { out } = emitter;
    starts[block.index] = code.length;
    for (const instr of block.instrs) emitter.emit(instr);
    const successors = block.successors[Cfg.linear];
    if (successors.length > 1) out[out.length - 1].target = successors[0].index;
    if (out.length > 0) code.push(out.splice(0));
    const next = successors.at(-1);
    if (next?.index === block.index + 1) continue;
    const jump = new Instruction(next ? op.s_branch : op.s_endpgm);
    if (next) jump.target = next.index;
    code.push([jump]);
  }
  for (const block of code) {
    const last = block[block.length - 1];
    if (isBranch(last)) last.target = starts[last.target];
  }
  return code;
}

class Emitter {
  readonly out: Instruction[] = [];

  constructor(
    private readonly program: Program,
    private readonly reserved: Reserved,
  ) {}

  emit(instr: Instr): void {
    if (instr.kind === Kind.target) {
      this.target(instr);
      return;
    }
    this.generic(instr, false);
    const needsAll = (value: Operand): boolean => hasTag(this.program, value, Tag.allLanes);
    if (instr.uses.some(needsAll) || instr.defs.some(needsAll)) {
      this.push(op.s_not_b32, EXEC, EXEC);
      this.generic(instr, true);
      this.push(op.s_not_b32, EXEC, EXEC);
    }
  }

  private push(opcode: Opcode, dst: number, src0 = NONE, src1 = NONE): Instruction {
    const instruction = new Instruction(opcode, dst, src0, src1);
    this.out.push(instruction);
    return instruction;
  }

  private generic({ kind, uses, useRegisters, defRegisters, slot }: Instr, onlyVgprs: boolean): void {
    if (kind === Kind.copy) this.move(defRegisters[0], useRegisters[0], uses[0]);
    else if (kind === Kind.spill) this.accessSlot(slot, useRegisters[0], true);
    else if (kind === Kind.reload) this.accessSlot(slot, defRegisters[0], false);
    else {
      const to = onlyVgprs
        ? defRegisters.map((register, i) => (isVgpr(register) ? register : useRegisters[i]))
        : defRegisters;
      sequenceMoves(to, useRegisters, {
        move: (target, from, index) => this.move(target, from, uses[index]),
        swap: (a, b) => this.swap(a, b),
      });
    }
  }

  private move(to: number, from: number, operand: Operand): void {
    if (to === from || operand === ABSENT) return;
    const move = this.push(isVgpr(to) ? op.v_mov_b32 : op.s_mov_b32, to);
    this.setSource(move, 0, operand, from);
  }

  private swap(a: number, b: number): void {
    if (isVgpr(a)) this.push(op.v_swap_b32, a, b);
    else for (const target of [a, b, a]) this.push(op.s_xor_b32, target, a, b);
  }

  private accessSlot(slot: number, register: number, isStore: boolean): void {
    if (!isVgpr(register)) {
      const holder = this.reserved.spillLanes + (slot >> 5);
      if (isStore) this.push(op.v_writelane_b32, holder, register, ZERO + (slot & 31));
      else this.push(op.v_readlane_b32, register, holder, ZERO + (slot & 31));
      return;
    }
    const offset = this.reserved.spillOffset + 4 * slot;
    const base = offset & ~maxScratchOffset;
    if (base > 0) withConstant(this.push(op.s_mov_b32, SCRATCH_SGPR), 0, base);
    const access = isStore
      ? this.push(op.scratch_store_b32, NONE, NONE, register)
      : this.push(op.scratch_load_b32, register);
    access.src2 = base > 0 ? SCRATCH_SGPR : NONE;
    access.offset = offset - base;
  }

  private setSource(instruction: Instruction, index: number, operand: Operand, register: number): void {
    let code = isPinned(operand) ? pinnedRegister(operand) : register;
    if (isConstant(operand)) {
      const bits = this.program.bitsOf(operand);
      const type = instruction.op.sources[index];
      code = instruction.op.unit === 'valu' ? constantCode(bits, type) : constant32(bits);
      if (code === LITERAL) instruction.literal = type?.bits === 16 ? bits & 0xffff : bits;
    }
    instruction.setSource(index, code);
  }

  private target(instr: Instr): void {
    const { data, uses, useRegisters, defRegisters } = instr;
    if (data.op === pseudo.start || data.op === pseudo.fence) return;
    if (data.op === pseudo.select || data.op === pseudo.branchUnless) {
      const test = scalarTests[data.imm];
      const setsScc = this.push(test, test.dst ? NULL : NONE);
      for (const i of [0, 1]) this.setSource(setsScc, i, uses[i], useRegisters[i]);
      if (instr.effects & Effect.terminator) this.push(op.s_cbranch_scc0, NONE);
      else {
        const select = this.push(op.s_cselect_b32, defRegisters[0]);
        for (const i of [0, 1]) this.setSource(select, i, uses[2 + i], useRegisters[2 + i]);
      }
      return;
    }

    this.fillRegisters(instr);
    if (isReduction(data.op)) this.out.push(...expandReduction(data, this.reserved.reductionVgprs));
    else if (data.flags & SsaFlag.withoutHelpers) {
      data.flags &= ~SsaFlag.withoutHelpers;
      this.push(op.s_and_saveexec_b32, SCRATCH_SGPR, VCC_HI);
      this.out.push(data);
      this.push(op.s_mov_b32, EXEC, SCRATCH_SGPR);
    } else this.out.push(data);
  }

  private fillRegisters({ data, defs, uses, defRegisters, useRegisters, defWidths, useWidths, tied }: Instr): void {
    const result = (at: number): number => (isPinned(defs[at]) ? pinnedRegister(defs[at]) : defRegisters[at]);
    if (defs.length > 0) data.dst = result(0);
    if (data.op.sdst) data.sdst = result(defWidths?.[0] ?? 1);
    const isImage = data.op.format === 'MIMG';
    const count = isImage ? 4 : Math.min(data.op.sources.length || 1, (useWidths ?? uses).length);
    let start = 0;
    for (let index = 0; index < count; start += useWidths?.[index] ?? 1, index++) {
      this.setSource(data, index, uses[start], useRegisters[start]);
    }
    // A sparse load's last operand is only the initial value of its result.
    if (isImage) data.addresses = useRegisters.slice(start, tied > start ? tied : undefined);
    if (data.op.unit === 'salu' || data.op.unit === 'smem') data.imm = data.op.format === 'SOPK' ? data.imm : 0;
  }
}
