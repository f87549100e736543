/** Structured control flow, laid out as a list of straight segments in the order of the source. */
import type { Column } from './column.js';
import type { Step } from './host.js';
import type { Lanes, Machine } from './machine.js';

/** Steps with one way in. A step takes the active lanes, and leaves in the set those that go on. */
export class Segment {
  /** Its position in the list. */
  index = -1;
  readonly steps: Step[] = [];
  /** Where lanes go afterwards: to `taken` if `condition` holds for them, and otherwise to `next`, or to the end. */
  condition: Column | null = null;
  taken: Segment | null = null;
  next: Segment | null = null;
  endsInBarrier = false;
  /** The lanes that are to run it. */
  waiting: Lanes | null = null;
}

export class Code {
  readonly segments: Segment[] = [];
  private current = new Segment();
  private isReachable = false;

  constructor() {
    this.begin(this.current);
  }

  /** Where the next step goes. */
  get steps(): Step[] {
    return this.current.steps;
  }

  /** Appends a segment. The one before it leads there, unless it has jumped. */
  begin(segment: Segment): void {
    this.jump(segment);
    segment.index = this.segments.push(segment) - 1;
    this.current = segment;
    this.isReachable = true;
  }

  jump(target: Segment): void {
    if (this.isReachable) this.current.next = target;
    this.isReachable = false;
  }

  /** Goes on here for the lanes in which `condition` holds, and sends the others to `otherwise`. */
  branch(condition: Column, otherwise: Segment): void {
    this.current.condition = condition;
    this.current.taken = new Segment();
    this.jump(otherwise);
    this.begin(this.current.taken);
  }

  barrier(): void {
    this.current.endsInBarrier = true;
    this.begin(new Segment());
  }
}

/** Gives phis their values on one edge. They all read before any writes, since one may be another's source. */
export function edgeStep(machine: Machine, targets: readonly Column[], sources: readonly Column[]): Step {
  const written = new Set(targets);
  const staged = sources.map((source) => (written.has(source) ? machine.columns(1, source.bitSize)[0] : source));
  return (lanes) => {
    for (let i = 0; i < sources.length; i++) if (staged[i] !== sources[i]) staged[i].copyAll(sources[i]);
    for (let i = 0; i < targets.length; i++) {
      if (lanes.count === machine.count) targets[i].copyAll(staged[i]);
      else targets[i].copyLanes(staged[i], lanes);
    }
  };
}
