/**
 * Inserts `s_waitcnt` before the first use of what a load returns, and before a register is overwritten that an export
 * has yet to read. Each wait is the loosest that is enough: events of one queue complete in order, so a counter need
 * only fall to the number of events that the queue has had since.
 */
import { Arena } from '../../machine/index.js';
import { Flag, has, NULL, noWait, op, Property, resultWidth, waitcnt, type Instruction } from '../isa/index.js';
import { pseudo } from '../ssa/pseudo.js';
import { successors, withImmediate, type Code } from './code.js';
import { RegisterList } from './register-list.js';

const Counter = { vm: 0, lgkm: 1, exp: 2 } as const;
/** For each counter, the value that waits for nothing. */
const unlimited: readonly number[] = [noWait.vm, noWait.lgkm, noWait.exp];

const Queue = { vmem: 0, lds: 1, smem: 2, export: 3, parameter: 4 } as const;
const counterOf: readonly number[] = [Counter.vm, Counter.lgkm, Counter.lgkm, Counter.exp, Counter.exp];
const registerCodes = 512;
/** Stands for the event itself, whatever registers it has. */
const EVENT = NULL;

/** For each pending `queue * registerCodes + register`, how many events its queue has had since. */
type Pending = Map<number, number>;

export function insertWaits(code: Code, arena = new Arena()): void {
  const entries = code.map((): Pending | undefined => undefined);
  const results: Code = [];
  const stale = arena.table(code.length, 1);
  const tracker = new Tracker(arena);
  for (let index = 0; index < code.length; index++) {
    if (!stale[index]) continue;
    stale[index] = 0;
    results[index] = tracker.run(code[index], entries[index] ?? []);
    const exit = tracker.pending();
    let resume = index + 1;
    for (const next of successors(code, index)) {
      if (exit.size === 0 || !join((entries[next] ??= new Map<number, number>()), exit)) continue;
      stale[next] = 1;
      resume = Math.min(resume, next);
    }
    index = resume - 1;
  }
  results.forEach((block, index) => (code[index] = block));
}

function join(into: Pending, from: Pending): boolean {
  let changed = false;
  for (const [key, age] of from) {
    if ((into.get(key) ?? Infinity) <= age) continue;
    into.set(key, age);
    changed = true;
  }
  return changed;
}

function queueOf(instruction: Instruction): number {
  switch (instruction.op.unit) {
    case 'vmem':
      return resultWidth(instruction) > 0 ? Queue.vmem : -1;
    case 'ds':
      return Queue.lds;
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

class Tracker {
  /** Events are numbered in each queue. Those up to `completed` are over. */
  private readonly issued = counterOf.map(() => 0);
  private readonly completed = counterOf.map(() => 0);
  private readonly eventOf: Int32Array;
  private readonly touched = new Set<number>();
  /** For each counter, what it must fall to before the current instruction. */
  private readonly need = [...unlimited];
  private readonly read = new RegisterList();
  private readonly written = new RegisterList();

  constructor(arena: Arena) {
    this.eventOf = arena.table(counterOf.length * registerCodes);
  }

  run(block: readonly Instruction[], entry: Iterable<[key: number, age: number]>): Instruction[] {
    if (this.touched.size > 0) this.touched.clear();
    this.issued.forEach((count, queue) => (this.completed[queue] = count));
    for (const [key, age] of entry) {
      const queue = Math.floor(key / registerCodes);
      this.issued[queue] = this.completed[queue] + noWait.vm + 1;
      this.record(key, this.issued[queue] - age);
    }

    const out: Instruction[] = [];
    for (const instruction of block) this.step(instruction, out);
    return out;
  }

  pending(): Pending {
    const pending: Pending = new Map();
    for (const key of this.touched) {
      const queue = Math.floor(key / registerCodes);
      const event = this.eventOf[key];
      if (event > this.completed[queue]) pending.set(key, Math.min(this.issued[queue] - event, noWait.vm));
    }
    return pending;
  }

  private record(key: number, event: number): void {
    this.eventOf[key] = event;
    this.touched.add(key);
  }

  private require(queue: number, register: number): void {
    const event = this.eventOf[queue * registerCodes + register];
    if (event <= this.completed[queue]) return;
    const counter = counterOf[queue];
    // Scalar loads return in any order.
    const allowed = queue === Queue.smem ? 0 : Math.min(this.issued[queue] - event, unlimited[counter] - 1);
    this.need[counter] = Math.min(this.need[counter], allowed);
  }

  private requireAll(queue: number, { codes, length }: RegisterList): void {
    for (let i = 0; i < length; i++) this.require(queue, codes[i]);
  }

  private isIdle(): boolean {
    for (let queue = 0; queue < counterOf.length; queue++) if (this.completed[queue] < this.issued[queue]) return false;
    return true;
  }

  private step(instruction: Instruction, out: Instruction[]): void {
    const { read, written } = this;
    const own = queueOf(instruction);
    const isFence = instruction.op === pseudo.waitForMemory;
    if (own < 0 && !isFence && instruction.op.format !== 'VINTERP' && this.isIdle()) {
      out.push(instruction);
      return;
    }
    read.readBy(instruction);
    written.writtenBy(instruction);
    if (isFence) this.require(Queue.lds, EVENT);
    if (isFence && instruction.imm !== 0) this.require(Queue.vmem, EVENT);
    if (instruction.flags & Flag.tfe) read.addWritten(instruction);
    for (let queue = 0; queue < counterOf.length; queue++) {
      if (this.completed[queue] === this.issued[queue]) continue;
      if (queue !== Queue.export) this.requireAll(queue, read);
      this.requireAll(queue, written);
    }
    this.waitBefore(instruction, out);
    if (!isFence) out.push(instruction);

    if (own < 0) return;
    const event = ++this.issued[own];
    // An export reads `exec` late too.
    const { codes, length } = own === Queue.export ? read : written;
    for (let i = 0; i < length; i++) this.record(own * registerCodes + codes[i], event);
    this.record(own * registerCodes + EVENT, event);
  }

  /** Meets `need`, and clears it. An interpolation can wait for the export counter by itself. */
  private waitBefore(instruction: Instruction, out: Instruction[]): void {
    const { need } = this;
    for (let queue = 0; queue < counterOf.length; queue++) {
      const count = need[counterOf[queue]];
      if (count === unlimited[counterOf[queue]] || (queue === Queue.smem && count > 0)) continue;
      this.completed[queue] = Math.max(this.completed[queue], this.issued[queue] - count);
    }
    if (instruction.op.format === 'VINTERP') {
      instruction.imm = need[Counter.exp];
      need[Counter.exp] = noWait.exp;
    }
    const counts = { vm: need[Counter.vm], lgkm: need[Counter.lgkm], exp: need[Counter.exp] };
    if (counts.vm === noWait.vm && counts.lgkm === noWait.lgkm && counts.exp === noWait.exp) return;
    out.push(withImmediate(op.s_waitcnt, waitcnt(counts)));
    unlimited.forEach((count, counter) => (need[counter] = count));
  }
}
