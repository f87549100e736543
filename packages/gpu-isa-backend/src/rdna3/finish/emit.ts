/** Turns allocated machine SSA into physical instructions: registers are filled in, and the rest expanded. */
import type { SourceLocation } from '@tepui/core';
import { ABSENT, Cfg, isConstant, isPinned, Kind, pinnedRegister, sequenceMoves } from '../../machine/index.js';
import type { Operand } from '../../machine/index.js';
import { tight } from '../../machine/lists.js';
import type { LaneMask } from '../chip.js';
import { constant32, dpp16, EXEC, Flag, Instruction, isVgpr, LITERAL, NONE, NULL, op, ZERO } from '../isa/index.js';
import { Message, type Opcode } from '../isa/index.js';
import { emitAt } from '../locations.js';
import { hasFormat, is, isMemoryAccess, isVectorAlu, unmodified } from '../ssa/instr.js';
import type { Export, Instr, LaneAccess, Modifiers } from '../ssa/instr.js';
import { constantCode } from '../ssa/legalize.js';
import { Tag, type Block, type Program } from '../ssa/program.js';
import { pseudo, type ScalarTest } from '../ssa/pseudo.js';
import { withConstant, type Code } from './code.js';
import { expandReduction, expandShuffle } from './reduction.js';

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

export function emit(program: Program, reserved: Reserved): Code {
  return new Emitter(program, reserved).run();
}

function setModifiers(instruction: Instruction, { neg, abs, clamp, lanePattern, opsel, opselHi }: Modifiers): void {
  instruction.neg = neg;
  instruction.abs = abs;
  instruction.opsel = opsel;
  instruction.opselHi = opselHi;
  if (clamp) instruction.flags |= Flag.clamp;
  if (lanePattern === undefined) return;
  instruction.flags |= Flag.dpp16 | Flag.boundControl | Flag.fetchInactive;
  instruction.dpp = dpp16(lanePattern);
}

const resultRegister = ({ defs, defRegisters }: Instr, at: number): number =>
  isPinned(defs[at]) ? pinnedRegister(defs[at]) : defRegisters[at];

class Emitter {
  private readonly code: Code = [];
  /** The block of `code` that is being filled. */
  private out: Instruction[] = [];
  private readonly branchesToEnd: Instruction[] = [];
  private readonly masks: LaneMask;
  /** Between `start` and the first real instruction, `exec` is not yet that of the shader, and may be anything. */
  private isStarting = false;

  constructor(
    private readonly program: Program,
    private readonly reserved: Reserved,
  ) {
    this.masks = program.chip.laneMask;
  }

  run(): Code {
    const { code } = this;
    const starts: number[] = [];
    // Until every block has its place, these name their targets by their index in the program.
    const branches: Instruction[] = [];
    const endWith = (branch: Instruction, target: Block): void => {
      branch.target = target.index;
      branches.push(branch);
      this.endBlock();
    };
    for (const block of this.program.blocks) {
      starts.push(code.length);
      for (const instr of block.instrs) {
        if (instr.location === undefined) this.emit(instr);
        else this.emitLocated(instr, instr.location);
      }
      const successors = block.successors[Cfg.linear];
      const next = successors.at(-1);
      if (successors.length > 1) endWith(this.out[this.out.length - 1], successors[0]);
      if (!next) this.endWave();
      else if (next.index !== block.index + 1) endWith(this.push(op.s_branch, NONE), next);
      this.endBlock();
    }
    for (const branch of branches) branch.target = starts[branch.target];
    if (this.masks.words > 1)
      for (const block of code) for (const instruction of block) instruction.flags |= Flag.wave64;
    return code;
  }

  private endBlock(): void {
    if (this.out.length === 0) return;
    this.code.push(tight(this.out));
    this.out = [];
  }

  private endWave(): void {
    if (this.branchesToEnd.length > 0) this.endBlock();
    for (const branch of this.branchesToEnd) branch.target = this.code.length;
    this.push(op.s_endpgm, NONE);
  }

  private branchIfNoLanes(): Instruction {
    const branch = this.push(op.s_cbranch_execz, NONE);
    this.endBlock();
    return branch;
  }

  private emit(instr: Instr): void {
    if (instr.kind === Kind.target) this.isStarting = instr.op === pseudo.start;
    if (instr.kind !== Kind.target) this.inAllLanesIfNeeded(instr);
    else if (instr.op.code >= 0) this.hardware(instr);
    else this.expand(instr);
  }

  private emitLocated(instr: Instr, location: SourceLocation): void {
    emitAt(
      location,
      this.code,
      () => this.out,
      () => this.emit(instr),
    );
  }

  private inAllLanesIfNeeded(instr: Instr): void {
    this.generic(instr, false);
    const spillsArgument = this.isStarting && instr.kind === Kind.spill && isVgpr(instr.useRegisters[0]);
    if (!spillsArgument && !this.needsAllLanes(instr.uses) && !this.needsAllLanes(instr.defs)) return;
    this.push(this.masks.not, EXEC, EXEC);
    this.generic(instr, true);
    this.push(this.masks.not, EXEC, EXEC);
  }

  private needsAllLanes(operands: readonly Operand[]): boolean {
    for (let i = 0; i < operands.length; i++) if (this.program.hasTag(operands[i], Tag.allLanes)) return true;
    return false;
  }

  private push(opcode: Opcode, dst: number, src0 = NONE, src1 = NONE): Instruction {
    const instruction = new Instruction(opcode, dst, src0, src1);
    this.out.push(instruction);
    return instruction;
  }

  private generic(instr: Instr, onlyVgprs: boolean): void {
    const { kind, defs, uses, useRegisters, defRegisters } = instr;
    if (kind !== Kind.moves) {
      const width = this.program.widthOf[kind === Kind.spill ? uses[0] : defs[0]];
      for (let word = 0; word < width; word++) this.transfer(instr, word);
    } else {
      const to = onlyVgprs
        ? defRegisters.map((register, i) => (isVgpr(register) ? register : useRegisters[i]))
        : defRegisters;
      sequenceMoves(to, useRegisters, {
        move: (target, from, index) => this.move(target, from, uses[index]),
        swap: (a, b) => this.swap(a, b),
      });
    }
  }

  /** One register of a copy, a spill or a reload. */
  private transfer({ kind, uses, useRegisters, defRegisters, slot }: Instr, word: number): void {
    if (kind === Kind.spill) this.accessSlot(slot + word, useRegisters[0] + word, true);
    else if (kind === Kind.reload) this.accessSlot(slot + word, defRegisters[0] + word, false);
    else this.move(defRegisters[0] + word, useRegisters[0] < 0 ? -1 : useRegisters[0] + word, uses[0]);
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
      const { waveSize } = this.program.chip;
      const holder = this.reserved.spillLanes + Math.floor(slot / waveSize);
      if (isStore) this.push(op.v_writelane_b32, holder, register, ZERO + (slot % waveSize));
      else this.push(op.v_readlane_b32, register, holder, ZERO + (slot % waveSize));
      return;
    }
    const { scratch } = this.masks.registers;
    const offset = this.reserved.spillOffset + 4 * slot;
    const base = offset & ~maxScratchOffset;
    if (base > 0) withConstant(this.push(op.s_mov_b32, scratch), 0, base);
    const access = isStore
      ? this.push(op.scratch_store_b32, NONE, NONE, register)
      : this.push(op.scratch_load_b32, register);
    access.src2 = base > 0 ? scratch : NONE;
    access.offset = offset - base;
  }

  private setSource(instruction: Instruction, index: number, operand: Operand, register: number): void {
    if (register >= 0) {
      instruction.setSource(index, register);
      return;
    }
    let code = isPinned(operand) ? pinnedRegister(operand) : NONE;
    if (isConstant(operand)) {
      const bits = this.program.bitsOf(operand);
      const type = instruction.op.sources[index];
      code = instruction.op.unit === 'valu' ? constantCode(bits, type) : constant32(bits);
      if (code === LITERAL) instruction.literal = type?.bits === 16 ? bits & 0xffff : bits;
    }
    instruction.setSource(index, code);
  }

  private expand(instr: Instr): void {
    const { uses, useRegisters, defRegisters } = instr;
    if (is(instr, pseudo.branchUnless)) {
      this.test(instr);
      this.push(op.s_cbranch_scc0, NONE);
    } else if (is(instr, pseudo.select)) {
      this.test(instr);
      const isMask = this.program.hasTag(instr.defs[0], Tag.laneMask);
      const select = this.push(isMask ? this.masks.select : op.s_cselect_b32, defRegisters[0]);
      for (let i = 0; i < 2; i++) this.setSource(select, i, uses[2 + i], useRegisters[2 + i]);
    } else if (is(instr, pseudo.reduce) || instr.op === pseudo.shuffle) {
      const registers = { results: defRegisters, sources: useRegisters, work: this.reserved.reductionVgprs };
      if (is(instr, pseudo.reduce)) this.out.push(...expandReduction(instr.data, registers, this.masks));
      else this.out.push(...expandShuffle(registers, this.masks));
    } else if (instr.op === pseudo.constantData) {
      // The distance is known only when the code is assembled.
      const [low, high] = defRegisters;
      this.push(op.s_getpc_b64, low);
      this.push(op.s_add_u32, low, low, LITERAL);
      this.push(op.s_addc_u32, high, high, ZERO);
    } else if (is(instr, pseudo.setFloatMode)) {
      this.push(op.s_round_mode, NONE).imm = instr.data.roundMode;
      this.push(op.s_denorm_mode, NONE).imm = instr.data.denormals32 | (instr.data.denormals16And64 << 2);
    } else if (instr.op === pseudo.endIfNoLanes) {
      this.branchesToEnd.push(this.branchIfNoLanes());
    } else if (instr.op === pseudo.allocate) {
      this.push(op.s_sendmsg, NONE).imm = Message.gsAllocReq;
    } else if (instr.op === pseudo.waitForShared || instr.op === pseudo.waitForLoads) {
      // It is for `insertWaits` to find what is in flight.
      this.push(instr.op, NONE);
    }
  }

  private test({ data: test, uses, useRegisters }: Instr<ScalarTest>): void {
    const setsScc = this.push(test, test.dst ? NULL : NONE);
    for (let i = 0; i < 2; i++) this.setSource(setsScc, i, uses[i], useRegisters[i]);
  }

  private hardware(instr: Instr): void {
    const instruction = this.withRegisters(instr);
    if (isVectorAlu(instr)) {
      if (instr.data !== unmodified) setModifiers(instruction, instr.data);
    } else if (hasFormat(instr, 'SMEM')) {
      instruction.offset = instr.data.offset;
    } else if (hasFormat(instr, 'LDSDIR')) {
      instruction.offset = 4 * instr.data.attribute + instr.data.channel;
    } else if (hasFormat(instr, 'EXP')) {
      this.export(instruction, instr.data);
      return;
    } else if (hasFormat(instr, 'MIMG')) {
      instruction.dim = instr.data.dim;
      instruction.dmask = instr.data.dmask;
      this.access(instruction, instr.data);
      return;
    } else if (isMemoryAccess(instr)) {
      instruction.offset = instr.data.offset;
      instruction.bufferFormat = instr.data.bufferFormat;
      this.access(instruction, instr.data);
      return;
    }
    this.out.push(instruction);
  }

  private export(instruction: Instruction, { target, done, needsLanes }: Export): void {
    instruction.exportTarget = target;
    if (done) instruction.flags = Flag.done;
    const skip = needsLanes ? this.branchIfNoLanes() : undefined;
    this.out.push(instruction);
    if (!skip) return;
    this.endBlock();
    skip.target = this.code.length;
  }

  private access(instruction: Instruction, { flags, withoutHelpers }: LaneAccess): void {
    const { saveAndNarrow, move, registers } = this.masks;
    instruction.flags = flags;
    if (withoutHelpers) this.push(saveAndNarrow, registers.scratch, registers.live);
    this.out.push(instruction);
    if (withoutHelpers) this.push(move, EXEC, registers.scratch);
  }

  private withRegisters(instr: Instr): Instruction {
    const { op: opcode, defs, uses, useRegisters, useWidths, tied } = instr;
    const instruction = new Instruction(opcode, defs.length > 0 ? resultRegister(instr, 0) : NONE);
    if (opcode.sdst) instruction.sdst = resultRegister(instr, instr.defWidths?.[0] ?? 1);
    const isImage = opcode.format === 'MIMG';
    const count = isImage ? 4 : Math.min(opcode.sources.length, (useWidths ?? uses).length);
    let start = 0;
    for (let index = 0; index < count; start += useWidths?.[index] ?? 1, index++) {
      this.setSource(instruction, index, uses[start], useRegisters[start]);
    }
    // A sparse load's last operand is only the initial value of its result.
    if (isImage) instruction.addresses = useRegisters.slice(start, tied > start ? tied : undefined);
    return instruction;
  }
}
