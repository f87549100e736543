/** What the parts of the made-up world share during one run of a program. */
import { CompileError, type Bits, type BitSize } from '@tepui/core';
import type { Step } from '../../interpreter/index.js';
import { encodeFloat, encodeInt } from '../../ops/scalars.js';
import { anyInteger, hash, pick, type ScalarType, type Seed } from './seeds.js';

/** Something that can be seen after a run: a scalar, or in words a fact such as that a lane was discarded. */
export interface Result {
  readonly value: Bits | string;
  /** Absent for a fact, and for memory that no variable describes. */
  readonly type?: ScalarType;
  /** What holds if the program leaves it alone. Without this, anything may. */
  readonly initial?: Bits | string;
}

/** One of the other ways in which a program may rightly be run: see `latitude.ts`. */
export interface Variant {
  readonly id: number;
  /** How far inexact operations are off, relatively. A variant with no error changes what is undefined. */
  readonly error: number;
}

/** Bits for something undefined. Variant 0 always gives all ones, which as a float is a NaN, and variant 1 zero. */
export function arbitraryBits({ id }: Variant, bitSize: BitSize, key: number): Bits {
  if (id < 2) return encodeInt(id - 1, bitSize);
  const [a, b] = [hash(id, key, 0), hash(id, key, 1)];
  const small = encodeInt(Math.floor(a * 5), bitSize);
  if (bitSize < 16) return small;
  const wide = encodeInt(anyInteger(a, 1, { class: 'uint', bitSize }), bitSize);
  return pick([small, wide, encodeFloat(8 * a - 4, bitSize), encodeFloat((a - 0.5) * Infinity, bitSize)], b);
}

/** A number in [-1, 1], and never near 0, by which a variant scales one error. */
export function deviation({ id }: Variant, key: number): number {
  const random = hash(id, key);
  return random < 0.5 ? random - 1 : random;
}

export class Run {
  /** By a name that says where each is. */
  readonly results = new Map<string, Result>();
  /** Whether an index left its array. The whole run is undefined then. */
  hasStrayed = false;
  /** What it has cost, in steps of the interpreter. */
  steps = 0;
  private undefinedReads = 0;

  constructor(
    readonly seed: Seed,
    readonly variant: Variant | undefined,
    private readonly maxSteps: number,
  ) {}

  /** Counts work that the interpreter takes for a single step. */
  spend(steps: number): void {
    this.steps += steps;
    if (this.steps > this.maxSteps) throw CompileError.of('limit', 'the shader ran past its step limit');
  }

  undefinedBits(bitSize: BitSize, isStray = false): Bits {
    const { variant } = this;
    this.hasStrayed ||= isStray;
    return variant?.error === 0 ? arbitraryBits(variant, bitSize, this.undefinedReads++) : encodeInt(0, bitSize);
  }
}

export function eachLane(action: (lane: number) => void): Step {
  return ({ list, count }) => {
    for (let i = 0; i < count; i++) action(list[i]);
  };
}
