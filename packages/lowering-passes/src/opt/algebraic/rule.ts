/**
 * A rule is one line: `pattern => replacement`, then after `|` what it may change in a float result.
 * The word `fast` there keeps the rule to shaders that have opted in to fast math.
 *
 * - `a` matches any value, `#a` a constant, `a:name` a value that passes a predicate, and `a@32` one of that size.
 *   `a:name[b]` gives the predicate the constant `b` too, and `a:name:other` asks for two predicates.
 * - `1` is an integer, `1.0` a float and `true` a boolean, in every channel.
 * - `op@32(…)` has that own size, and `op!(…)` no other user. Commutative opcodes match both ways round.
 */
import { aluOpNamed, FloatControls, type AluOp } from '@tepui/nir';
import { predicates, type Predicate } from './predicates.js';

export interface Term {
  readonly kind: 'op' | 'variable' | 'integer' | 'float';
  readonly op: AluOp | null;
  readonly operands: readonly Term[];
  /** A literal's value, a variable's number, or for a commutative opcode its bit in a choice of orders. */
  readonly value: number;
  readonly bitSize: number;
  /** It is, or folds to, a constant. */
  readonly isConstant: boolean;
  readonly usedOnce: boolean;
}

/** A predicate, with the numbers of the variables that it takes. `other` is -1 if it takes one. */
export interface Condition {
  readonly predicate: Predicate;
  readonly variable: number;
  readonly other: number;
}

export interface Rule {
  readonly text: string;
  readonly pattern: Term;
  readonly replacement: Term;
  readonly conditions: readonly Condition[];
  /** The rule applies only if no matched instruction has any of these `FloatControls`. */
  readonly forbiddenBy: number;
  readonly needsFastMath: boolean;
  /** How many ways there are to order the pattern's commutative operands. */
  readonly orders: number;
}

const { exact, preserveNan, preserveInfinity, preserveSignedZero } = FloatControls;
const changes: Readonly<Record<string, number>> = {
  fast: exact | preserveNan | preserveInfinity | preserveSignedZero,
  rounding: exact | preserveNan | preserveInfinity | preserveSignedZero,
  nan: exact | preserveNan,
  inf: exact | preserveInfinity,
  zero: exact | preserveSignedZero,
};

export function parseRule(text: string): Rule {
  const [rewrite, licence = ''] = text.split(' | ');
  const parser = new TermParser(rewrite);
  const pattern = parser.term();
  const orders = 1 << parser.commutations;
  const words = licence.split(' ');
  const forbiddenBy = words.reduce((bits, word) => (word ? bits | changes[word] : bits), 0);
  const [replacement, conditions] = [parser.term(), parser.conditions()];
  return { text, pattern, replacement, conditions, forbiddenBy, needsFastMath: words.includes('fast'), orders };
}

class TermParser {
  commutations = 0;
  private readonly tokens: string[];
  private readonly variables = new Map<string, Term>();
  private readonly asked: { name: string; predicate: string; other: string }[] = [];

  constructor(private readonly text: string) {
    this.tokens = (text.match(/[-\w.#@:![\]]+|[()]/g) ?? []).reverse();
  }

  term(): Term {
    const token = this.tokens.pop() ?? '';
    if (token === 'true' || token === 'false') return term('integer', { value: +(token === 'true'), bitSize: 1 });
    const [head, ...wanted] = token.split(':');
    const [, name = '', size = '0'] = /^#?([-\w.]+)(?:@(\d+))?/.exec(head) ?? [];
    const bitSize = Number(size);
    if (/^[-\d]/.test(name)) return term(name.includes('.') ? 'float' : 'integer', { value: Number(name), bitSize });
    if (this.tokens.at(-1) === '(') return this.operation(name, bitSize, token.endsWith('!'));
    for (const asked of wanted) {
      const [predicate, other = ''] = asked.split(/[[\]]/);
      this.asked.push({ name, predicate, other });
    }
    const traits = { bitSize, isConstant: token.startsWith('#') };
    const variable = this.variables.get(name) ?? term('variable', { ...traits, value: this.variables.size });
    this.variables.set(name, variable);
    return variable;
  }

  conditions(): Condition[] {
    const numberOf = (name: string) => (this.variables.get(name) ?? this.fail(name)).value;
    return this.asked.map(({ name, predicate, other }) => {
      if (!Object.hasOwn(predicates, predicate)) this.fail(predicate);
      if (other && !this.variables.get(other)?.isConstant) this.fail(other);
      return { predicate: predicates[predicate], variable: numberOf(name), other: other ? numberOf(other) : -1 };
    });
  }

  private operation(name: string, bitSize: number, usedOnce: boolean): Term {
    const op = aluOpNamed(name) ?? this.fail(name);
    this.tokens.pop();
    const operands = op.sources.map(() => this.term());
    if (this.tokens.pop() !== ')') this.fail(name);
    const value = op.commutative && operands[0] !== operands[1] ? 1 << this.commutations++ : 0;
    return term('op', {
      op,
      operands,
      value,
      bitSize,
      usedOnce,
      isConstant: operands.every(({ isConstant }) => isConstant),
    });
  }

  private fail(near: string): never {
    throw new SyntaxError(`a rule is wrong at '${near}': ${this.text}`);
  }
}

function term(kind: Term['kind'], traits: Partial<Term>): Term {
  const { op = null, operands = [], value = 0, bitSize = 0, isConstant = true, usedOnce = false } = traits;
  return { kind, op, operands, value, bitSize, isConstant, usedOnce };
}
