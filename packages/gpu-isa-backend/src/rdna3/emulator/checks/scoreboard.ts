/**
 * Proves that code waits for what it uses. The emulator does each access at once, but counts it as in flight until a
 * wait shows that it must have finished.
 */
import { ExportTarget, has, printRegister, Property, resultWidth, type Instruction } from '../../isa/index.js';
import { stop } from '../error.js';
import type { Footprint } from './footprint.js';

/** Accesses in one queue finish in order, but for scalar loads. Queues that share a counter overtake each other. */
export const Queue = {
  none: 0,
  load: 1,
  store: 2,
  lds: 3,
  scalar: 4,
  parameter: 5,
  colour: 6,
  position: 7,
  primitive: 8,
} as const;

const counterNames = ['', 'vmcnt', 'vscnt', 'lgkmcnt', 'lgkmcnt', 'expcnt', 'expcnt', 'expcnt', 'expcnt'];

export function queueOf(instruction: Instruction): number {
  const { op, exportTarget: target } = instruction;
  switch (op.unit) {
    case 'vmem':
      if (resultWidth(instruction) > 0) return Queue.load;
      return has(op, Property.store | Property.atomic) ? Queue.store : Queue.none;
    case 'ds':
      return Queue.lds;
    case 'smem':
      return Queue.scalar;
    case 'salu':
      return has(op, Property.load) ? Queue.scalar : Queue.none;
    case 'ldsdir':
      return Queue.parameter;
    case 'export':
      if (target === ExportTarget.prim) return Queue.primitive;
      return target >= ExportTarget.pos0 && target < ExportTarget.prim ? Queue.position : Queue.colour;
    default:
      return Queue.none;
  }
}

/** An instruction as the scoreboard sees it. */
export interface Access extends Footprint {
  readonly queue: number;
  /** Sampled and unsampled loads are counted in order, but may write their registers out of order. */
  readonly sampled: boolean;
  readonly isAtomic: boolean;
}

/** For each register, the queue of the last access that involves it, and its number in that queue. */
class Claims {
  readonly queues = new Uint8Array(512);
  readonly tickets = new Int32Array(512);

  claim(codes: readonly number[], queue: number, ticket: number): void {
    for (const code of codes) {
      this.queues[code] = queue;
      this.tickets[code] = ticket;
    }
  }
}

export class Scoreboard {
  readonly issued = new Int32Array(counterNames.length);
  private readonly finished = new Int32Array(counterNames.length);
  private readonly results = new Claims();
  private readonly exported = new Claims();
  private readonly sampled = new Uint8Array(512);
  /** The ticket of the last atomic that returns a value, and so counts as a load. */
  private lastAtomic = 0;

  reset(): void {
    this.finished.set(this.issued);
  }

  inFlight(queue: number, ticket: number): boolean {
    return ticket > this.finished[queue];
  }

  /** Whether a store or an atomic may not have reached memory yet. */
  isWriting(): boolean {
    return this.inFlight(Queue.store, this.issued[Queue.store]) || this.inFlight(Queue.load, this.lastAtomic);
  }

  /** Likewise for any access by lanes to device memory. */
  isAccessing(): boolean {
    return this.isWriting() || this.inFlight(Queue.load, this.issued[Queue.load]);
  }

  /** Checks an instruction's registers, and then records what it starts. */
  issue(access: Access): void {
    const { results, exported, finished } = this;
    const { reads, writes, queue } = access;
    for (let index = 0; index < reads.length; index++) {
      const code = reads[index];
      if (results.tickets[code] > finished[results.queues[code]]) this.refuse('reads', code, results);
    }
    for (let index = 0; index < writes.length; index++) {
      const code = writes[index];
      if (results.tickets[code] > finished[results.queues[code]] && !this.landsInOrder(access, code)) {
        this.refuse('overwrites', code, results);
      }
      if (exported.tickets[code] > finished[exported.queues[code]]) this.refuse('overwrites', code, exported);
    }
    if (queue === Queue.none) return;
    const ticket = ++this.issued[queue];
    if (queue >= Queue.colour) exported.claim(reads, queue, ticket);
    else results.claim(writes, queue, ticket);
    if (queue === Queue.load && access.isAtomic) this.lastAtomic = ticket;
    if (queue === Queue.load) for (const code of writes) this.sampled[code] = +access.sampled;
  }

  waitVm(count: number): void {
    this.retire(Queue.load, count);
  }

  waitVs(count: number): void {
    this.retire(Queue.store, count);
  }

  waitLgkm(count: number): void {
    this.retire(Queue.lds, count);
    if (count === 0) this.retire(Queue.scalar, 0);
  }

  waitExp(count: number): void {
    for (let queue: number = Queue.parameter; queue <= Queue.primitive; queue++) this.retire(queue, count);
  }

  private retire(queue: number, count: number): void {
    this.finished[queue] = Math.max(this.finished[queue], this.issued[queue] - count);
  }

  private landsInOrder({ queue, sampled }: Access, code: number): boolean {
    if (queue !== this.results.queues[code] || queue === Queue.scalar) return false;
    return queue !== Queue.load || this.sampled[code] === +sampled;
  }

  private refuse(verb: string, code: number, claims: Claims): never {
    const queue = claims.queues[code];
    const count = queue === Queue.scalar ? 0 : this.issued[queue] - claims.tickets[code];
    const user = claims === this.exported ? 'an export may still read it' : 'its load may still be in flight';
    stop(`it ${verb} ${printRegister(code)} while ${user}: wait for ${counterNames[queue]}(${count})`);
  }
}
