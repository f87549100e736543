import type { Random } from '../../random.js';
import type { Expressions, Forms } from '../expressions.js';
import type { Context, Statement, Statements } from '../statements.js';
import type { Traits } from '../traits.js';

/** A shader in the making, as a feature sees it. */
export interface Site {
  readonly random: Random;
  readonly traits: Traits;
  readonly expressions: Expressions;
  readonly statements: Statements;
  readonly stage: 'comp' | 'vert' | 'frag';
}

/** What a feature adds to a shader. `main` gets one of each kind of statement, and others turn up by chance. */
export interface Feature {
  readonly extensions?: readonly string[];
  /** Declarations and functions. They are read last, so statements may add to them. */
  readonly globals?: readonly Statement[];
  /** Code for the two ends of `main`. */
  readonly start?: string;
  readonly end?: string;
  readonly forms?: Forms;
  readonly statement?: () => Statement;
  /** A statement with ordinary ones inside it. */
  readonly compound?: (context: Context) => Statement;
  /** Statements that stand once each, directly in `main`, where every invocation comes. */
  readonly steps?: readonly (() => Statement)[];
}

/** Makes the value of an integer expression part of the program's result. */
export const hashed = (value: string): string => `hash = hash * 31 + ${value};`;

/** Replaces each `$x` by what `makers.x` makes. A capital `$X` has the same text wherever the form repeats it. */
export function fill(form: string, makers: Readonly<Record<string, () => string>>): string {
  const repeated: Record<string, string | undefined> = {};
  return form.replace(/\$(\w)/g, (_, letter: string) =>
    letter in makers ? makers[letter]() : (repeated[letter] ??= makers[letter.toLowerCase()]()),
  );
}
