/**
 * Two threads share a QPU: while one waits for its textures, the other runs. So a thread asks for texels, switches,
 * and loads them when its turn comes again. The switch ends a block, since accumulators and flags do not survive it.
 *
 * The TMU's queues know nothing of threads. Each thread may therefore fill only half of them, and must load all that it
 * asked for between one switch and the next.
 */
import type { Value } from '@tepui/nir';
import type { Source } from '../operation.js';
import type { Emitter, Token } from './emitter.js';
import type { Lookup } from './tmu.js';

const requestPlaces = 4;
const resultPlaces = 2;

export class ThreadSwitches {
  private pending: { readonly value: Value; readonly lookup: Lookup; readonly request: Token }[] = [];
  /** Whether a switch may run more than once, or not at all. */
  private hasNestedSwitch = false;
  /** Whether the last switch has been made. */
  isFinished = false;

  constructor(
    private readonly b: Emitter,
    private readonly deliver: (value: Value, sources: Source[]) => void,
  ) {}

  /** The result is loaded once it is needed, so that the next lookup may share its switch. */
  ask(value: Value, lookup: Lookup): void {
    const places = this.pending.reduce((sum, other) => sum + other.lookup.places, lookup.places);
    if (places > requestPlaces || this.pending.length === resultPlaces) this.collect();
    this.pending.push({ value, lookup, request: lookup.request() });
  }

  awaits(value: Value): boolean {
    return this.pending.some((it) => it.value === value);
  }

  /** Switches and loads, if anything has been asked for. */
  collect(): void {
    if (this.pending.length === 0) return;
    this.hasNestedSwitch ||= this.b.depth > 0;
    this.b.switchThreads();
    for (const { value, lookup, request } of this.pending.splice(0)) this.deliver(value, lookup.load(request));
  }

  /** The last switch tells the hardware which thread gets the tile buffer first, so it must run exactly once. */
  finish(): void {
    this.collect();
    if (this.hasNestedSwitch && !this.isFinished) this.b.switchThreads();
    this.isFinished = true;
  }
}
