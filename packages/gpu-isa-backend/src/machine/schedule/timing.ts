/** What a target tells the scheduler of its instructions. */
import type { MachineInstr } from '../ir.js';

/** How one kind of instruction uses the hardware's time. All times are in cycles. */
export interface Timing {
  /** Until its results can be used, or a store has landed. A load's own `latency` comes before this. */
  readonly latency: number;
  /** Until the next instruction can issue. It may be a half, for one that usually issues as one of a pair. */
  readonly issue: number;
  /** Until the next instruction that has an interval can issue. */
  readonly interval: number;
  /** A bit for each of up to four memories that it may touch. Accesses that share none may change places. */
  readonly memories: number;
  /** It is a load that may overtake others of its kind, so that to wait for one is to wait for all. */
  readonly isUnordered: boolean;
  /** The memories for whose earlier accesses it waits. */
  readonly awaits: number;
  /** It issues only when nothing else can. */
  readonly isLate: boolean;
  /** It is a barrier that only changes what lanes do, such as which are active. */
  readonly changesLanes: boolean;
  /** It has nothing to do with lanes, and may cross such a barrier. */
  readonly ignoresLanes: boolean;
}

/** The timing of a target's instructions. */
export interface TimingModel<Instr> {
  timingOf(instr: Instr): Timing;
  /** Whether a later phase can save work if these two stay side by side. */
  belongTogether(first: Instr, second: Instr): boolean;
}

export const memoryCount = 4;

/** One cycle for an instruction that may touch any memory. */
export const plainTiming: Timing = {
  latency: 1,
  issue: 1,
  interval: 0,
  memories: (1 << memoryCount) - 1,
  isUnordered: false,
  awaits: 0,
  isLate: false,
  changesLanes: false,
  ignoresLanes: false,
};

export const plainModel: TimingModel<MachineInstr<unknown>> = {
  timingOf: () => plainTiming,
  belongTogether: () => false,
};

/** The scheduler's clock ticks twice in a cycle. */
export const ticks = (cycles: number): number => (2 * cycles) | 0;
