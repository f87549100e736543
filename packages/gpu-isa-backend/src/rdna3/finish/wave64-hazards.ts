/** Works around the two hazards that only a wave of 64 lanes has. docs/rdna3.md lists them. */
import type { Arena } from '../../machine/arena.js';
import type { Chip } from '../chip.js';
import { Depctr, EXEC, EXEC_HI, Flag, has, Instruction, isVgpr, NULL, op, Property, usesDpp } from '../isa/index.js';
import { VCC, VCC_HI, VGPR0 } from '../isa/index.js';
import { withImmediate, type Code } from './code.js';
import { rewriteAlongPaths, type Pending, type Walker } from './flow.js';
import { RegisterList } from './register-list.js';

export function insertWave64Waits(code: Code, { laneMask }: Chip, arena: Arena): void {
  rewriteAlongPaths(code, new MaskWrites(laneMask.registers.terminated), arena);
  rewriteAlongPaths(code, new PartialForwarding(), arena);
}

const isSgpr = (code: number): boolean => code <= VCC_HI;
const waitFor = (counter: number): Instruction => withImmediate(op.s_waitcnt_depctr, counter);

/**
 * Once a vector instruction has read SGPRs as a lane mask, a new value in them may be read too soon. That lasts until a
 * vector instruction reads any SGPR. What is pending is the SGPRs at risk.
 */
class MaskWrites implements Walker {
  private atRisk = new Map<number, number>();
  private readonly registers = new RegisterList();

  /** @param neverMask An SGPR that no load writes, and no vector instruction reads as a mask. */
  constructor(private readonly neverMask: number) {}

  run(block: readonly Instruction[], entry: Pending | undefined): Instruction[] {
    const atRisk = (this.atRisk = new Map(entry));
    const { registers } = this;
    const out: Instruction[] = [];
    for (const instruction of block) {
      const { op: opcode, src2 } = instruction;
      const isVector = opcode.unit === 'valu';
      if (isVector && atRisk.size > 0 && registers.readBy(instruction).some(isSgpr)) atRisk.clear();
      const isAlu = isVector || opcode.unit === 'salu';
      const overwrites = isAlu && atRisk.size > 0 && registers.writtenBy(instruction).some((code) => atRisk.has(code));
      if (overwrites && !isVector) {
        out.push(this.harmlessRead());
        atRisk.clear();
      }
      out.push(instruction);
      if (overwrites && isVector)
        out.push(waitFor(registers.some((code) => code === VCC || code === VCC_HI) ? Depctr.vaVcc : Depctr.vaSdst));
      const mask = opcode.sources[2]?.laneMask ? src2 : isVector && has(opcode, Property.readsVcc) ? VCC : NULL;
      if (isSgpr(mask)) atRisk.set(mask, 0).set(mask + 1, 0);
    }
    return out;
  }

  pending(): Pending | undefined {
    return this.atRisk.size > 0 ? this.atRisk : undefined;
  }

  /** A comparison with no result. Unlike a wait after the write, it ends the risk for later writes too. */
  private harmlessRead(): Instruction {
    const read = new Instruction(op.v_cmp_eq_u32, NULL, this.neverMask, this.neverMask);
    read.flags = Flag.wave64;
    return read;
  }
}

/** The most vector instructions that can stand between the two writes, and between the second and the read. */
const reach = { writes: 2, read: 4 };

/** The keys of what is pending: a VGPR's own code while it is recent, and these two. */
const beforeExecChange = (code: number): number => code - VGPR0;
const atRiskTogether = (a: number, b: number): number => 512 * a + b;
const firstPair = atRiskTogether(VGPR0, 0);

/**
 * An instruction may get a stale value if it reads two VGPRs that were just written, one before a scalar instruction
 * changed `exec` and one after. Ages count vector instructions.
 */
class PartialForwarding implements Walker {
  private recent = new Map<number, number>();
  private readonly registers = new RegisterList();

  run(block: readonly Instruction[], entry: Pending | undefined): Instruction[] {
    const recent = (this.recent = new Map(entry));
    const out: Instruction[] = [];
    for (const instruction of block) {
      const { unit } = instruction.op;
      if (unit === 'valu') {
        if (this.readsPair(instruction)) {
          out.push(waitFor(Depctr.vaVdst));
          recent.clear();
        }
        this.noteWrites(instruction);
      } else if (unit === 'vmem' || unit === 'ds' || unit === 'export') {
        // These wait for earlier vector results by themselves.
        recent.clear();
      } else if (unit === 'salu' && this.registers.writtenBy(instruction).some(isExec)) {
        for (const [key, age] of [...recent])
          if (isVgpr(key) && key < firstPair) recent.set(beforeExecChange(key), age);
      }
      out.push(instruction);
    }
    return out;
  }

  pending(): Pending | undefined {
    return this.recent.size > 0 ? this.recent : undefined;
  }

  private readsPair(instruction: Instruction): boolean {
    const { codes, length } = this.registers.readBy(instruction);
    // With DPP, the lanes that have no source keep the result's old value.
    const read = [...codes.slice(0, length), ...(usesDpp(instruction) ? [instruction.dst] : [])].filter(isVgpr);
    return read.some((a) => read.some((b) => this.recent.has(atRiskTogether(a, b))));
  }

  private noteWrites(instruction: Instruction): void {
    const { recent } = this;
    const earlier: number[] = [];
    for (const [key, age] of recent) {
      if (key < VGPR0) earlier.push(VGPR0 + key);
      if (age < (key < firstPair ? reach.writes : reach.read)) recent.set(key, age + 1);
      else recent.delete(key);
    }
    const { codes, length } = this.registers.writtenBy(instruction);
    for (const code of codes.slice(0, length).filter(isVgpr)) {
      recent.set(code, 0).delete(beforeExecChange(code));
      for (const first of earlier) if (first !== code) recent.set(atRiskTogether(first, code), 0);
    }
  }
}

const isExec = (code: number): boolean => code === EXEC || code === EXEC_HI;
