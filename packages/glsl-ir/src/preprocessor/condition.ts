import { parseInteger } from '../source/number.js';
import { precedences } from '../source/precedence.js';
import type { Reporter } from '../source/reporter.js';
import type { Token } from '../source/token.js';

const truth = (value: boolean): bigint => (value ? 1n : 0n);

const operations: Readonly<Partial<Record<string, (a: bigint, b: bigint) => bigint>>> = {
  '||': (a, b) => truth(a !== 0n || b !== 0n),
  '&&': (a, b) => truth(a !== 0n && b !== 0n),
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '&': (a, b) => a & b,
  '==': (a, b) => truth(a === b),
  '!=': (a, b) => truth(a !== b),
  '<': (a, b) => truth(a < b),
  '>': (a, b) => truth(a > b),
  '<=': (a, b) => truth(a <= b),
  '>=': (a, b) => truth(a >= b),
  '<<': (a, b) => a << (b & 63n),
  '>>': (a, b) => a >> (b & 63n),
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => (b === 0n ? 0n : a / b),
  '%': (a, b) => (b === 0n ? 0n : a % b),
};

const unaryOperations: Readonly<Partial<Record<string, (a: bigint) => bigint>>> = {
  '+': (a) => a,
  '-': (a) => -a,
  '~': (a) => ~a,
  '!': (a) => truth(a === 0n),
};

interface ConditionRules {
  readonly reporter: Reporter;
  readonly nesting: number;
  /** GLSL ES refuses a name that is no macro; desktop GLSL takes it as 0. */
  readonly es: boolean;
}

/** Evaluates the integer expressions of `#if` and `#line`, in 64 bits, after macros have been expanded. */
export class ConditionReader {
  private position = 0;
  private depth = 0;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly end: Token,
    private readonly rules: ConditionRules,
  ) {}

  get token(): Token {
    return this.tokens.at(this.position) ?? this.end;
  }

  advance(): Token {
    const { token } = this;
    this.position++;
    return token;
  }

  expectEnd(): void {
    if (this.token !== this.end) this.rules.reporter.fail(this.token, `unexpected '${this.token.text}' in a directive`);
  }

  /** `live` is false on the side of `&&` or `||` that does not count. */
  expression(live = true, loosest = 1): bigint {
    let left = this.operand(live);
    for (;;) {
      const operator = this.token;
      const operation = operations[operator.kind];
      const precedence = precedences.get(operator.kind) ?? 0;
      if (!operation || precedence < loosest) return left;
      this.advance();
      const decided = operator.kind === (left === 0n ? '&&' : '||');
      this.descend(operator);
      const right = this.expression(live && !decided, precedence + 1);
      this.depth--;
      if (live && right === 0n && (operator.kind === '/' || operator.kind === '%')) {
        this.rules.reporter.fail(operator, 'division by zero in a directive');
      }
      left = BigInt.asIntN(64, operation(left, right));
    }
  }

  private descend(at: Token): void {
    const { reporter, nesting } = this.rules;
    if (++this.depth > nesting) reporter.stop('limit', at, `this nests deeper than the limit of ${nesting}`);
  }

  private operand(live: boolean): bigint {
    const { reporter, es } = this.rules;
    const token = this.advance();
    if (token.kind === 'identifier') {
      if (es && live) reporter.fail(token, `'${token.text}' is not a macro, which GLSL ES does not take as 0`);
      return 0n;
    }
    // Each `defined` has become one of these.
    if (token.text === '0' || token.text === '1') return truth(token.text === '1');
    if (token.kind === 'number') {
      const integer = parseInteger(token.text) ?? reporter.fail(token, `'${token.text}' is not an integer`);
      return BigInt.asIntN(64, integer.value);
    }
    const unary = unaryOperations[token.kind];
    if (!unary && token.kind !== '(') reporter.fail(token, 'expected an integer expression');
    this.descend(token);
    const value = unary ? unary(this.operand(live)) : this.expression(live);
    this.depth--;
    if (!unary && this.token.kind !== ')') reporter.fail(this.token, "expected ')'");
    if (!unary) this.advance();
    return value;
  }
}
