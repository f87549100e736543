/** The dependencies that gfx11 fails to track in a wave of 64 lanes alone. docs/emulator.md lists them. */
import { Depctr, EXEC, EXEC_HI, has, isVgpr, op, printRegister, Property, VCC, VCC_HI } from '../../isa/index.js';
import { hex, stop } from '../error.js';
import type { Issued } from './hazards.js';

interface Write {
  /** Of its instruction, among the vector ones. */
  readonly number: number;
  /** How often the scalar unit had changed `exec` by then. */
  readonly execChanges: number;
}

/** How far apart, in vector instructions, two writes can be and the second from their reader, and still go wrong. */
const forwarding = { writes: 3, read: 5 };

const isSgpr = (code: number): boolean => code <= VCC_HI;

export class Wave64Hazards {
  private vectorCount = 0;
  private execChanges = 0;
  /** The last write of each VGPR since the vector unit was drained. */
  private readonly writes = new Map<number, Write>();
  /** The SGPRs of a lane mask, if it is the last that the vector unit read of any SGPR. */
  private lastMask: readonly number[] = [];
  /** Such SGPRs that the scalar unit then wrote. */
  private readonly unsettled = new Set<number>();

  reset(): void {
    this.writes.clear();
    this.unsettled.clear();
    this.lastMask = [];
  }

  issue(step: Issued): void {
    const { op: opcode, imm } = step.instruction;
    if (opcode.unit === 'valu') this.issueVector(step);
    else if (opcode.unit === 'salu') this.issueScalar(step);
    else if (opcode === op.s_waitcnt_depctr) this.waitDepctr(imm);
    else if (opcode.unit === 'vmem' || opcode.unit === 'ds' || opcode.unit === 'export') this.waitDepctr(Depctr.vaVdst);
  }

  private waitDepctr(imm: number): void {
    const drains = (counter: number): boolean => (imm & ~counter) === 0;
    if (drains(Depctr.vaVdst)) this.writes.clear();
    if (drains(Depctr.saSdst)) this.unsettled.clear();
  }

  private issueScalar({ reads, writes }: Issued): void {
    this.checkSettled(reads);
    for (const code of writes) if (this.lastMask.includes(code)) this.unsettled.add(code);
    if (writes.includes(EXEC) || writes.includes(EXEC_HI)) this.execChanges++;
  }

  private issueVector({ instruction: { op: opcode, src2 }, reads, writes }: Issued): void {
    this.checkSettled(reads);
    this.checkForwarding(reads);
    if (reads.some(isSgpr)) this.lastMask = [];
    const write = { number: this.vectorCount++, execChanges: this.execChanges };
    for (const code of writes) if (isVgpr(code)) this.writes.set(code, write);
    if (has(opcode, Property.readsVcc)) this.lastMask = [VCC, VCC_HI];
    else if (opcode.sources[2]?.laneMask && isSgpr(src2)) this.lastMask = [src2, src2 + 1];
  }

  private checkSettled(reads: readonly number[]): void {
    for (const code of this.unsettled.size > 0 ? reads : []) {
      if (!this.unsettled.has(code)) continue;
      const cause = `${printRegister(code)} was a lane mask, and has been written since`;
      stop(`hazard: ${cause}: it needs s_waitcnt_depctr ${hex(Depctr.saSdst)}`);
    }
  }

  private checkForwarding(reads: readonly number[]): void {
    for (const later of reads) {
      const second = this.writes.get(later);
      if (!second || this.vectorCount - second.number > forwarding.read) continue;
      for (const earlier of reads) {
        const first = this.writes.get(earlier);
        if (!first || first.execChanges >= second.execChanges || second.number - first.number > forwarding.writes)
          continue;
        const cause = `exec changed between the writes of ${printRegister(earlier)} and ${printRegister(later)}`;
        stop(`hazard: ${cause}: it needs s_waitcnt_depctr ${hex(Depctr.vaVdst)}`);
      }
    }
  }
}
