/** The dependencies that gfx11 does not track by itself, in either wave size. docs/emulator.md lists them. */
import { Depctr, has, op, printRegister, Property, type Instruction } from '../../isa/index.js';
import { stop } from '../error.js';
import type { Access, Scoreboard } from './scoreboard.js';

export interface Issued extends Access {
  readonly instruction: Instruction;
}

/** A transcendental's result is safe once this many vector instructions, or two transcendentals, have followed it. */
const transcendentalShadow = 6;
const historyLength = 16;
const noVectorWait = 15;

const touches = ({ reads, writes }: Access, code: number): boolean => reads.includes(code) || writes.includes(code);
const isTranscendental = ({ instruction }: Issued): boolean => has(instruction.op, Property.transcendental);

export class HazardTracker {
  /** The last vector ALU instructions, in a ring. Those numbered below `drained` have finished. */
  private readonly history: Issued[] = [];
  private count = 0;
  private drained = 0;
  /** The numbers of the last two transcendentals. */
  private lastTranscendental = -1;
  private earlierTranscendental = -1;
  private afterCmpx = false;
  private deallocated = false;
  /** Memory instructions that may not have read their VGPRs yet. */
  private unread: { readonly access: Access; readonly ticket: number }[] = [];

  constructor(private readonly scoreboard: Scoreboard) {}

  reset(): void {
    this.count = this.drained = 0;
    this.lastTranscendental = this.earlierTranscendental = -1;
    this.afterCmpx = this.deallocated = false;
    this.forgetReads();
  }

  /** Call it after the scoreboard has seen the instruction. */
  issue(step: Issued): void {
    const { unit } = step.instruction.op;
    if (unit === 'salu' || unit === 'smem' || unit === 'control') return;
    if (this.deallocated) stop('the wave has given up its VGPRs');
    if (unit === 'valu') {
      this.issueVector(step);
    } else if (unit === 'ldsdir') {
      this.issueParameterLoad(step);
    } else {
      this.drained = this.count;
      if (unit === 'export') this.forgetReads();
      else this.unread.push({ access: step, ticket: this.scoreboard.issued[step.queue] });
    }
  }

  waitDepctr(imm: number): void {
    if ((imm & ~Depctr.vaVdst) === 0) this.drained = this.count;
    if ((imm & ~Depctr.vmVsrc) === 0) this.forgetReads();
  }

  deallocate(): void {
    this.deallocated = true;
  }

  private forgetReads(): void {
    if (this.unread.length > 0) this.unread = [];
  }

  private issueVector(step: Issued): void {
    const opcode = step.instruction.op;
    const oldest = Math.max(this.drained, this.count - transcendentalShadow);
    if (this.lastTranscendental >= oldest) this.checkTranscendental(step, this.lastTranscendental);
    if (this.earlierTranscendental >= oldest) this.checkTranscendental(step, this.earlierTranscendental);
    if (this.afterCmpx) {
      if (opcode === op.v_permlane16_b32 || opcode === op.v_permlanex16_b32 || opcode === op.v_permlane64_b32) {
        stop('hazard: a vector instruction other than v_nop must come between v_cmpx and v_permlane');
      }
      this.afterCmpx = opcode === op.v_nop;
    }
    if (has(opcode, Property.writesExec)) this.afterCmpx = true;
    if (isTranscendental(step)) {
      this.earlierTranscendental = this.lastTranscendental;
      this.lastTranscendental = this.count;
    }
    this.history[this.count++ % historyLength] = step;
    this.forgetReads();
  }

  private checkTranscendental({ reads }: Issued, number: number): void {
    const producer = this.history[number % historyLength];
    for (const code of producer.writes) {
      if (!reads.includes(code)) continue;
      const name = producer.instruction.op.name;
      stop(`hazard: it reads ${printRegister(code)} too soon after ${name}: it needs s_waitcnt_depctr 0xfff`);
    }
  }

  private issueParameterLoad({ instruction: { dst, wait } }: Issued): void {
    if (wait === 0) this.drained = this.count;
    let outOfOrder = false;
    for (let since = 0; since < Math.min(noVectorWait, this.count - this.drained); since++) {
      const earlier = this.history[(this.count - 1 - since) % historyLength];
      outOfOrder ||= isTranscendental(earlier);
      if (!touches(earlier, dst)) continue;
      const needed = outOfOrder ? 0 : since;
      if (wait <= needed) break;
      stop(`hazard: ${earlier.instruction.op.name} may still use ${printRegister(dst)}: it needs wait_vdst:${needed}`);
    }
    for (const { access, ticket } of this.unread) {
      if (touches(access, dst) && this.scoreboard.inFlight(access.queue, ticket)) {
        stop(`hazard: a memory instruction may still use ${printRegister(dst)}: it needs s_waitcnt_depctr 0xffe3`);
      }
    }
  }
}
