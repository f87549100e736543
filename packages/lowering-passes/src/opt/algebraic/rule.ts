/** An algebraic rule, once it is parsed. `docs/algebraic-rules.md` describes the language. */
import type { AluOp } from '@tepui/nir';
import type { Predicate } from './predicates.js';

export interface Term {
  readonly kind: 'op' | 'variable' | 'integer' | 'float';
  readonly op: AluOp | null;
  readonly operands: readonly Term[];
  /**
   * A literal's value, or a variable's number. For a commutative opcode it is a one-bit mask: the matcher counts
   * through the rule's `orders`, and swaps this term's operands where the count has that bit.
   */
  readonly value: number;
  /** The size that it must have (an operation's own size), or 0 for any. */
  bitSize: number;
  /** It is, or folds to, a constant. */
  readonly isConstant: boolean;
  readonly usedOnce: boolean;
  /** Where it starts in the rule's text. */
  readonly at: number;
}

/** A predicate, with the numbers of the variables that it takes. `other` is -1 if it takes one. */
export interface Condition {
  readonly predicate: Predicate;
  readonly variable: number;
  readonly other: number;
}

/** What a rule may change in a float result. */
export type Licence = 'zero' | 'nan' | 'inf' | 'rounding' | 'fast';

export interface Rule {
  readonly text: string;
  readonly pattern: Term;
  readonly replacement: Term;
  readonly conditions: readonly Condition[];
  /** The names of its variables, by their numbers. */
  readonly variables: readonly string[];
  readonly licences: readonly Licence[];
  /** The rule applies only if no matched instruction has any of these `FloatControls`. */
  readonly forbiddenBy: number;
  readonly needsFastMath: boolean;
  readonly mayRound: boolean;
  /** How many ways there are to order the pattern's commutative operands. */
  readonly orders: number;
}

/** Some rules, with the words that they use beyond the built-in ones. */
export interface RuleList {
  /** For error messages. */
  readonly name?: string;
  readonly opcodes?: readonly AluOp[];
  readonly predicates?: Readonly<Record<string, Predicate>>;
  readonly rules: readonly string[];
}

/** Reports a fault at a place in a rule's text. */
export type Fail = (at: number, message: string, hint?: string) => never;
