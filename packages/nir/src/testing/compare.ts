/**
 * Tells whether the results of two runs differ by more than the program permits.
 *
 * What is permitted is found by running variants of the original program: see `latitude.ts`. If other roundings move a
 * result by 1e-6, a pass may move it by `margin` times that. If other choices for undefined values move it at all, the
 * result is itself undefined, and a pass may give anything.
 */
import type { Bits } from '@tepui/core';
import { decodeFloat, decodeScalar } from '../ops/scalars.js';
import type { Result, Run } from './world/run.js';
import type { ScalarType } from './world/seeds.js';

/** A pass may move a result this many times as far as any variant has moved it. */
export const margin = 16;

type Value = Result['value'] | undefined;

/** What a pass has changed. */
export interface Difference {
  readonly place: string;
  readonly before: string;
  readonly after: string;
}

export interface Strictness {
  /** How far a float may move in any case, relative to its size or to 1, whichever is more. */
  readonly tolerance: number;
  readonly keepsSignedZeros: boolean;
  readonly keepsNanOut: boolean;
}

const isNormal = (x: number) => Math.abs(x) >= 2 ** -126 && Math.abs(x) < Infinity;

/** One result that the runs disagree on, and how it has moved in the variants so far. */
class Suspect {
  private furthestMove = 0;
  private isFree = false;
  private mayBeNan = false;
  private readonly type: ScalarType | undefined;
  private readonly initial: Value;

  constructor(
    readonly place: string,
    private readonly expected: Value,
    private readonly found: Value,
    { type, initial }: Result,
    private readonly strictness: Strictness,
  ) {
    this.type = type;
    this.initial = initial;
  }

  learnFrom(variant: Run, writesElsewhere: boolean): void {
    const value = variant.results.get(this.place)?.value ?? this.initial;
    // The variant's stores went elsewhere, so an address is undefined, and a pass may make it hit this untouched place.
    if (writesElsewhere && this.expected === this.initial) this.isFree = this.mayBeNan = true;
    if (this.isSame(value)) return;
    const move = Math.abs(this.number(value) - this.number(this.expected));
    this.mayBeNan ||= Number.isNaN(this.number(value));
    if (variant.variant?.error && move < Infinity) this.furthestMove = Math.max(this.furthestMove, move);
    else this.isFree = true;
  }

  isPermitted(): boolean {
    const { found, furthestMove, strictness } = this;
    if (this.isSame(found) || this.isClose()) return true;
    const [before, after] = [this.number(this.expected), this.number(found)];
    const isNewNan = this.type?.class === 'float' && found !== undefined && Number.isNaN(after);
    if (isNewNan && strictness.keepsNanOut) return this.mayBeNan;
    // If the latitude exceeds the result itself, as near a pole or a branch's edge, a few runs give no bound at all.
    const latitude = margin * furthestMove;
    return this.isFree || (latitude > 0 && (latitude >= Math.abs(before) || Math.abs(after - before) <= latitude));
  }

  describe(): Difference {
    return { place: this.place, before: this.spell(this.expected), after: this.spell(this.found) };
  }

  private isSame(value: Value): boolean {
    if (value === this.expected) return true;
    if (this.type?.class !== 'float' || value === undefined || this.expected === undefined) return false;
    const [a, b] = [this.number(value), this.number(this.expected)];
    return Object.is(a, b) || (a === b && !this.strictness.keepsSignedZeros);
  }

  /** Memory that no variable describes is taken to hold a float if it looks like one. */
  private isClose(): boolean {
    const { type, expected, found } = this;
    if (typeof expected === 'string' || typeof found === 'string' || expected === undefined || found === undefined)
      return false;
    if (type && type.class !== 'float') return false;
    const [a, b] = [expected, found].map((bits) => decodeFloat(bits, type?.bitSize ?? 32));
    const isFloat = type ? Number.isFinite(a) : isNormal(a) && isNormal(b);
    const { tolerance } = this.strictness;
    return isFloat && tolerance > 0 && Math.abs(a - b) <= tolerance * Math.max(Math.abs(a), 1);
  }

  private decode(bits: Bits): number | bigint {
    const { class: numberClass = 'int', bitSize = 32 } = this.type ?? {};
    return decodeScalar(bits, numberClass, bitSize);
  }

  private number(value: Value): number {
    return value === undefined || typeof value === 'string' ? NaN : Number(this.decode(value));
  }

  private spell(value: Value): string {
    if (value === undefined || typeof value === 'string') return value ?? 'nothing';
    const number = this.decode(value);
    if (Object.is(number, -0)) return '-0';
    const isShort = this.type?.class === 'float' && this.type.bitSize < 64;
    return String(isShort ? Number(Number(number).toPrecision(9)) : number);
  }
}

/** The first difference that no variant of `before` explains. Variants are run only as they are needed. */
export function firstDifference(
  before: Run,
  after: Run,
  variants: Iterable<Run>,
  strictness: Strictness,
): Difference | undefined {
  let suspects: Suspect[] = [];
  const examine = (place: string, result: Result) => {
    const [expected, found] = [before, after].map(({ results }) => results.get(place)?.value ?? result.initial);
    // Where the program left an output undefined, anything will do.
    if (expected === found || expected === undefined) return;
    const suspect = new Suspect(place, expected, found, result, strictness);
    if (!suspect.isPermitted()) suspects.push(suspect);
  };
  for (const [place, result] of after.results) if (!before.results.has(place)) examine(place, result);
  for (const [place, result] of before.results) examine(place, result);
  if (suspects.length === 0) return undefined;

  for (const variant of variants) {
    const isNew = ([place, { initial, type }]: [string, Result]) =>
      type && initial !== undefined && !before.results.has(place);
    const writesElsewhere = variant.variant?.error === 0 && [...variant.results].some(isNew);
    for (const suspect of suspects) suspect.learnFrom(variant, writesElsewhere);
    suspects = suspects.filter((suspect) => !suspect.isPermitted());
    if (suspects.length === 0) return undefined;
  }
  return suspects[0].describe();
}
