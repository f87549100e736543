/**
 * Inserts `s_waitcnt` before the first use of what a load returns, and before a register is overwritten that an export
 * has yet to read. Each wait is the loosest that is enough: events of one queue complete in order, so a counter need
 * only fall to the number of events that the queue has had since.
 */
import type { Arena } from '../../machine/arena.js';
import { tight } from '../../machine/lists.js';
import {
  Flag,
  has,
  LITERAL,
  NONE,
  NULL,
  noWait,
  op,
  Property,
  resultWidth,
  waitcnt,
  type Instruction,
  type Opcode,
} from '../isa/index.js';
import { pseudo } from '../ssa/pseudo.js';
import { withImmediate, type Code } from './code.js';
import { rewriteAlongPaths, type Pending, type Walker } from './flow.js';
import { isPlainVector, RegisterList } from './register-list.js';

const Counter = { vm: 0, lgkm: 1, exp: 2 } as const;
/** For each counter, the value that waits for nothing. */
const unlimited: readonly number[] = [noWait.vm, noWait.lgkm, noWait.exp];

const Queue = { vmem: 0, lds: 1, smem: 2, export: 3, parameter: 4 } as const;
const counterOf: readonly number[] = [Counter.vm, Counter.lgkm, Counter.lgkm, Counter.exp, Counter.exp];
const registerCodes = 512;
/** Every event is also noted under this register, which nothing uses, so that a fence can wait for the last of a queue. */
const EVENT = NULL;
/** Likewise for the last load that used a sampler, and the last that did not. Each kind writes its results in order. */
const SAMPLED = LITERAL;
const UNSAMPLED = LITERAL - 1;

export function insertWaits(code: Code, arena: Arena): void {
  rewriteAlongPaths(code, new Tracker(arena), arena);
}

function queueOf(instruction: Instruction): number {
  switch (instruction.op.unit) {
    case 'vmem':
      return resultWidth(instruction) > 0 ? Queue.vmem : -1;
    case 'ds':
      return Queue.lds;
    case 'salu':
    case 'smem':
      return has(instruction.op, Property.load) ? Queue.smem : -1;
    case 'export':
      return Queue.export;
    case 'ldsdir':
      return Queue.parameter;
    default:
      return -1;
  }
}

/** What is pending is each `queue * registerCodes + register`, and its age is how many events its queue has had since. */
class Tracker implements Walker {
  /** Events are numbered in each queue. Those up to `completed` are over. */
  private readonly issued = counterOf.map(() => 0);
  private readonly completed = counterOf.map(() => 0);
  private readonly eventOf: Int32Array;
  /** For each register, a bit for each queue whose event there is not known to be over. */
  private readonly queuesOf: Int32Array;
  /** A bit for each queue that has events which are not over. */
  private busy = 0;
  /** The keys that this block has set in `eventOf`. */
  private touched: number[] = [];
  /** For each counter, what it must fall to before the current instruction. */
  private readonly need = [...unlimited];
  private mustWait = false;
  private readonly read = new RegisterList();
  private readonly written = new RegisterList();

  constructor(arena: Arena) {
    this.eventOf = arena.table(counterOf.length * registerCodes);
    this.queuesOf = arena.table(registerCodes);
  }

  run(block: readonly Instruction[], entry: Pending | undefined): Instruction[] {
    this.touched = [];
    this.busy = 0;
    for (let queue = 0; queue < counterOf.length; queue++) this.completed[queue] = this.issued[queue];
    entry?.forEach((age, key) => {
      const queue = Math.floor(key / registerCodes);
      this.issued[queue] = this.completed[queue] + noWait.vm + 1;
      this.busy |= 1 << queue;
      this.record(queue, key % registerCodes, this.issued[queue] - age);
    });

    const out: Instruction[] = [];
    for (let i = 0; i < block.length; i++) this.step(block[i], out);
    return tight(out);
  }

  pending(): Pending | undefined {
    if (this.busy === 0) return undefined;
    const pending = new Map<number, number>();
    for (const key of this.touched) {
      const queue = Math.floor(key / registerCodes);
      const event = this.eventOf[key];
      if (event > this.completed[queue]) pending.set(key, Math.min(this.issued[queue] - event, noWait.vm));
    }
    return pending.size > 0 ? pending : undefined;
  }

  private record(queue: number, register: number, event: number): void {
    const key = queue * registerCodes + register;
    this.eventOf[key] = event;
    this.queuesOf[register] |= 1 << queue;
    this.touched.push(key);
  }

  private require(queue: number, register: number): void {
    const event = this.eventOf[queue * registerCodes + register];
    if (event <= this.completed[queue]) {
      this.queuesOf[register] &= ~(1 << queue);
      return;
    }
    const counter = counterOf[queue];
    // Scalar loads return in any order.
    const allowed = queue === Queue.smem ? 0 : Math.min(this.issued[queue] - event, unlimited[counter] - 1);
    this.need[counter] = Math.min(this.need[counter], allowed);
    this.mustWait = true;
  }

  /** @param queues A bit for each queue. */
  private requireAll(queues: number, { codes, length }: RegisterList): void {
    for (let i = 0; i < length; i++) {
      const pending = this.queuesOf[codes[i]] & queues;
      for (let queue = 0; pending >> queue !== 0; queue++) if ((pending >> queue) & 1) this.require(queue, codes[i]);
    }
  }

  /** A quick test, for the commonest instructions, that nothing is pending in their registers. */
  private isClear(instruction: Instruction): boolean {
    if (!isPlainVector(instruction)) return false;
    const { dst, src0, src1, src2, dual } = instruction;
    const pending = this.queuesAt(dst) | this.queuesAt(src0) | this.queuesAt(src1) | this.queuesAt(src2);
    return (pending & this.busy) === 0 && (dual === undefined || this.isClear(dual));
  }

  /** Whether a load writes its results after all in flight have. So the two sides of an `if` can load one variable at once. */
  private landsLast(load: Opcode): boolean {
    const otherKind = has(load, Property.sampler) ? UNSAMPLED : SAMPLED;
    return this.eventOf[Queue.vmem * registerCodes + otherKind] <= this.completed[Queue.vmem];
  }

  private queuesAt(code: number): number {
    return code === NONE ? 0 : this.queuesOf[code];
  }

  private step(instruction: Instruction, out: Instruction[]): void {
    const { read, written } = this;
    const { op: opcode } = instruction;
    const own = queueOf(instruction);
    const isFence = opcode === pseudo.waitForShared || opcode === pseudo.waitForLoads;
    if (opcode.format === 'VINTERP') instruction.wait = noWait.exp;
    if (own < 0 && (this.busy === 0 || this.isClear(instruction))) {
      if (!isFence) out.push(instruction);
      return;
    }
    read.readBy(instruction);
    written.writtenBy(instruction);
    if (isFence) this.require(Queue.lds, EVENT);
    if (opcode === pseudo.waitForLoads) this.require(Queue.vmem, EVENT);
    if (instruction.flags & Flag.tfe) read.addWritten(instruction);
    this.requireAll(this.busy & ~(1 << Queue.export), read);
    this.requireAll(own === Queue.vmem && this.landsLast(opcode) ? this.busy & ~(1 << own) : this.busy, written);
    if (this.mustWait) this.waitBefore(instruction, out);
    if (!isFence) out.push(instruction);

    if (own < 0) return;
    const event = ++this.issued[own];
    this.busy |= 1 << own;
    // An export reads `exec` late too.
    const { codes, length } = own === Queue.export ? read : written;
    for (let i = 0; i < length; i++) this.record(own, codes[i], event);
    this.record(own, EVENT, event);
    if (own === Queue.vmem) this.record(own, has(opcode, Property.sampler) ? SAMPLED : UNSAMPLED, event);
    if (!has(opcode, Property.globalShare)) return;
    // It is in no order with LDS, and holds its operands as an export does. It is rare enough to be waited for at once.
    this.need[Counter.lgkm] = this.need[Counter.exp] = 0;
    this.waitBefore(instruction, out);
  }

  /** Meets `need`, and clears it. An interpolation can wait for the export counter by itself. */
  private waitBefore(instruction: Instruction, out: Instruction[]): void {
    const { need } = this;
    this.mustWait = false;
    for (let queue = 0; queue < counterOf.length; queue++) {
      const count = need[counterOf[queue]];
      if (count === unlimited[counterOf[queue]] || (queue === Queue.smem && count > 0)) continue;
      this.completed[queue] = Math.max(this.completed[queue], this.issued[queue] - count);
      if (this.completed[queue] === this.issued[queue]) this.busy &= ~(1 << queue);
    }
    if (instruction.op.format === 'VINTERP') {
      instruction.wait = need[Counter.exp];
      need[Counter.exp] = noWait.exp;
    }
    const counts = { vm: need[Counter.vm], lgkm: need[Counter.lgkm], exp: need[Counter.exp] };
    if (counts.vm === noWait.vm && counts.lgkm === noWait.lgkm && counts.exp === noWait.exp) return;
    out.push(withImmediate(op.s_waitcnt, waitcnt(counts)));
    for (let counter = 0; counter < need.length; counter++) need[counter] = unlimited[counter];
  }
}
