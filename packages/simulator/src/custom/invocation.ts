/**
 * One invocation of a shader, as a team's own emulator sees it.
 *
 * Invocations run one at a time, yet derivatives and barriers need them to meet. So the emulator is a generator, which
 * yields its place in the code where it must wait. Those that wait at the earliest place go on first. That lets the
 * ones that took a longer way catch up, as on hardware that runs in lockstep.
 */
import type { Builtin } from '@tepui/nir';
import { UnsupportedByDevice } from '../device.js';

/** An input or an output: a location, or the name that NIR gives a built-in or a system value. */
export type Slot = number | Builtin;

/** How a fragment's input follows from the vertices. */
export type InputInterpolation = 'smooth' | 'noperspective' | 'flat';

/** How some values change from one pixel to the next. */
export interface Derivatives {
  readonly ddx: readonly number[];
  readonly ddy: readonly number[];
}

/** What a shader can ask of the fixed-function hardware. All values are the bits of 32-bit words. */
export interface Invocation {
  /** Its number in its quad or its workgroup, and 0 for a vertex. No two with one number are under way at once. */
  readonly lane: number;
  /** The memory of its workgroup, all zeros at first. Other stages have none. */
  readonly shared: Uint8Array;
  /** Whether it runs only for its neighbours' derivatives: it is not covered, or was discarded. */
  readonly isHelper: boolean;
  /** One component of an input. A boolean is 0 or 1, and the components of `clip_distance` are its elements. */
  read(slot: Slot, component: number, interpolation?: InputInterpolation): number;
  write(slot: Slot, component: number, word: number): void;
  /** Drops the fragment. It may return at once, or run on as a helper. */
  discard(): void;
  /** For `yield*`: waits at `place` for the rest of the quad. Outside fragment shaders the answer is zero. */
  derivatives(place: number, values: ArrayLike<number>): Generator<number, Derivatives, undefined>;
}

/** Runs one invocation. If it must ever wait for others it is a generator, which yields its place in the code. */
export type InvocationRunner =
  ((invocation: Invocation) => Iterator<number, unknown, undefined>) | ((invocation: Invocation) => void);

/** What the stages have in common. */
export abstract class BasicInvocation implements Invocation {
  readonly shared: Uint8Array = new Uint8Array(0);

  constructor(
    private readonly stage: string,
    readonly lane: number,
  ) {}

  get isHelper(): boolean {
    return false;
  }

  abstract read(slot: Slot, component: number, interpolation?: InputInterpolation): number;

  write(slot: Slot, component: number, word: number): void;
  write(slot: Slot): void {
    this.lacks('output', slot);
  }

  discard(): void {
    throw new TypeError(`a ${this.stage} shader cannot discard`);
  }

  *derivatives(place: number, values: ArrayLike<number>): Generator<number, Derivatives, undefined> {
    yield place;
    const zeros = new Array<number>(values.length).fill(0);
    return { ddx: zeros, ddy: zeros };
  }

  protected lacks(what: 'input' | 'output', slot: Slot): never {
    throw new UnsupportedByDevice(`this device's ${this.stage} stage has no ${what} '${slot}'`);
  }
}

/** Runs a quad, a workgroup or a lone vertex to its end. */
export function runTogether(run: InvocationRunner, invocations: readonly Invocation[]): void {
  const threads = invocations.map((invocation) => run(invocation) ?? undefined);
  const places = threads.map((thread) => (thread ? -Infinity : Infinity));
  for (let earliest = -Infinity; earliest < Infinity;) {
    let next = Infinity;
    for (let i = 0; i < threads.length; i++) {
      const step = places[i] === earliest ? threads[i]?.next() : undefined;
      if (step) places[i] = step.done ? Infinity : placeOf(step.value);
      next = Math.min(next, places[i]);
    }
    earliest = next;
  }
}

function placeOf(yielded: number): number {
  if (Number.isFinite(yielded)) return yielded;
  throw new TypeError(`an invocation must yield its place in the code, as a number, and not ${yielded}`);
}
