/** Catches a wave that reads, after a barrier, what another wave stored before it and did not wait for. */
import { hex, stop } from '../error.js';
import type { Scoreboard } from './scoreboard.js';

interface Store {
  readonly owner: Scoreboard;
  readonly ticket: number;
}

export class StoreOrder {
  /** By word address: the stores since the last barrier, and those that were in flight at it. */
  private readonly recent = new Map<number, Store>();
  private readonly late = new Map<number, Store>();

  constructor(
    private readonly queue: number,
    private readonly counter: string,
  ) {}

  reset(): void {
    this.recent.clear();
    this.late.clear();
  }

  stored(owner: Scoreboard, address: number): void {
    this.recent.set(Math.floor(address / 4), { owner, ticket: owner.issued[this.queue] });
  }

  passBarrier(): void {
    this.late.clear();
    for (const [word, store] of this.recent) {
      if (store.owner.inFlight(this.queue, store.ticket)) this.late.set(word, store);
    }
    this.recent.clear();
  }

  loaded(reader: Scoreboard, address: number): void {
    const store = this.late.size > 0 ? this.late.get(Math.floor(address / 4)) : undefined;
    if (!store || store.owner === reader) return;
    stop(`it reads ${hex(address)}, which another wave stored without waiting for ${this.counter} before the barrier`);
  }
}
