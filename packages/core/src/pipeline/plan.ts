/** A pipeline's steps in the form in which they run, with all that is the same for every program worked out once. */
import type { ClaimIndex } from './feature-state.js';
import { flatten, type Pass, type Step } from './pass.js';

export interface PlannedPass {
  readonly body: undefined;
  readonly pass: Pass;
  /** An index for side tables, which is the same wherever one pass stands. */
  readonly number: number;
  /** In the `ClaimIndex`. */
  readonly place: number;
}

export interface PlannedRepeat {
  readonly body: readonly Planned[];
}

export type Planned = PlannedPass | PlannedRepeat;

/** The steps that work on one level of IR. */
export class Plan {
  /** The passes of lower levels, whose claims hold from the start. */
  readonly earlier: Pass[] = [];
  readonly steps: Planned[] = [];
  private readonly numbers = new Map<Pass, number>();

  constructor(
    steps: readonly Step[],
    level: number,
    private readonly claims: ClaimIndex,
  ) {
    for (const step of steps) {
      const passes = flatten([step]);
      const own = passes.at(0)?.ir.level ?? Infinity;
      if (own === level) this.steps.push(this.plan(step));
      else if (own < level) this.earlier.push(...passes);
    }
  }

  get passCount(): number {
    return this.numbers.size;
  }

  private plan(step: Step): Planned {
    if ('repeat' in step) return { body: step.repeat.map((inner) => this.plan(inner)) };
    const number = this.numbers.get(step) ?? this.numbers.size;
    this.numbers.set(step, number);
    return { body: undefined, pass: step, number, place: this.claims.placeOf(step) };
  }
}

export function passesOf(step: Planned): Pass[] {
  return step.body ? step.body.flatMap(passesOf) : [step.pass];
}
