/**
 * Decides which lanes run next. It is always those at the earliest segment, so lanes that have parted wait for each
 * other where their paths meet, and a batch stays in lockstep.
 *
 * That alone would let a loop that waits on memory starve the lanes that are to write it. So subgroups that have
 * looped for a whole turn are set aside until the others have had theirs, and a barrier holds those that get ahead.
 */
import { CompileError } from '@tepui/core';
import { discardedIterationLimit } from '../ir/discards.js';
import type { Segment } from './control-flow.js';
import { Lanes, type Machine } from './machine.js';

const iterationsPerTurn = 256;

type Parked = [Segment, Lanes][];

export class Scheduler {
  /** No lane waits at a segment before this one. */
  private position = 0;
  private iterations = 0;
  /** How many iterations in a row only terminated lanes have made. */
  private deadIterations = 0;
  /** The lanes that have yet to start, by falling rank. */
  private queue: Parked[] = [];
  private setAside: Parked = [];
  private atBarrier: Parked = [];
  private readonly spare: Lanes[] = [];

  constructor(
    private readonly machine: Machine,
    private readonly segments: readonly Segment[],
    private readonly rank: ((lane: number) => number) | undefined,
  ) {}

  /** Runs all the lanes of the batch, or only the `chosen`. */
  run(chosen?: Lanes): void {
    // A run that threw has left its lanes behind.
    for (const segment of this.segments) segment.waiting = null;
    this.iterations = this.deadIterations = 0;
    const all = this.emptySet();
    if (chosen) all.add(chosen);
    else while (all.count < this.machine.count) all.list[all.count] = all.count++;
    [this.queue, this.setAside, this.atBarrier] = [[], [], [[this.segments[0], all]]];
    for (let turn = this.nextTurn(); turn; turn = this.nextTurn()) {
      for (const [segment, lanes] of turn) this.send(segment, lanes);
      while (this.position < this.segments.length) this.runSegment(this.segments[this.position++]);
    }
  }

  private nextTurn(): Parked | undefined {
    if (this.queue.length > 0) return this.queue.pop();
    if (this.setAside.length > 0) return this.setAside.splice(0);
    this.queue = this.byRank(this.atBarrier.splice(0));
    return this.queue.pop();
  }

  private byRank(parked: Parked): Parked[] {
    const { rank } = this;
    if (!rank) return parked.length > 0 ? [parked] : [];
    const ranks = new Set(parked.flatMap(([, { list, count }]) => Array.from(list.subarray(0, count), rank)));
    return [...ranks]
      .sort((a, b) => b - a)
      .map((own) => parked.map(([segment, lanes]) => [segment, this.take(lanes, (lane) => rank(lane) === own)]));
  }

  private runSegment(segment: Segment): void {
    const { waiting: lanes, steps, condition, taken, next } = segment;
    if (!lanes) return;
    segment.waiting = null;
    this.machine.stepsLeft -= steps.length + 1;
    for (let i = 0; i < steps.length && lanes.count > 0; i++) steps[i](lanes);

    if (condition?.isUniform) {
      this.send(condition.uint(0) ? taken : next, lanes);
    } else if (condition) {
      const chosen = this.take(lanes, (lane) => condition.words[lane] !== 0);
      this.send(taken, chosen);
      this.send(next, lanes);
    } else if (next && next.index <= segment.index) {
      this.iterate(next, lanes);
    } else if (next && segment.endsInBarrier && (this.rank || this.setAside.length + this.atBarrier.length > 0)) {
      this.atBarrier.push([next, lanes]);
    } else {
      this.send(next, lanes);
    }
  }

  private iterate(header: Segment, lanes: Lanes): void {
    const { machine } = this;
    if (machine.stepsLeft < 0) throw CompileError.of('limit', 'the shader ran past its step limit: is a loop endless?');
    // A discarded lane runs on for the sake of derivatives, and may never leave a loop whose only exit was the discard.
    this.deadIterations = lanes.every(machine.terminated) ? this.deadIterations + 1 : 0;
    if (this.deadIterations > discardedIterationLimit) lanes.count = 0;

    const isTurnOver = ++this.iterations % iterationsPerTurn === 0;
    const looping = isTurnOver ? new Set(lanes.list.subarray(0, lanes.count).map(this.subgroupOf)) : undefined;
    this.send(header, lanes);
    if (looping) this.suspend((lane) => looping.has(this.subgroupOf(lane)));
  }

  /** The lanes of a quad stay together, even where subgroups are smaller. */
  private readonly subgroupOf = (lane: number): number =>
    Math.floor(lane / Math.max(this.machine.subgroupSize, this.machine.takesDerivatives ? 4 : 1));

  private suspend(isChosen: (lane: number) => boolean): void {
    for (const segment of this.segments) {
      const { waiting } = segment;
      if (!waiting) continue;
      this.setAside.push([segment, this.take(waiting, isChosen)]);
      segment.waiting = null;
      this.send(segment, waiting);
    }
  }

  /**
   * Makes the lanes wait at `target`, or finish if it is null. It recycles `lanes`, which the caller must not use
   * again.
   */
  private send(target: Segment | null, lanes: Lanes): void {
    if (!target || lanes.count === 0) {
      this.spare.push(lanes);
      return;
    }
    if (target.waiting) {
      target.waiting.add(lanes);
      this.spare.push(lanes);
    } else {
      target.waiting = lanes;
    }
    this.position = Math.min(this.position, target.index);
  }

  /** Moves some lanes to a new set. */
  private take(lanes: Lanes, isChosen: (lane: number) => boolean): Lanes {
    const chosen = this.emptySet();
    const { list, count } = lanes;
    lanes.count = 0;
    for (let i = 0; i < count; i++) {
      const part = isChosen(list[i]) ? chosen : lanes;
      part.list[part.count++] = list[i];
    }
    return chosen;
  }

  private emptySet(): Lanes {
    const lanes = this.spare.pop() ?? new Lanes(this.machine.capacity);
    lanes.count = 0;
    return lanes;
  }
}
