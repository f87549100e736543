/** Statements. NIR has no `switch` and no continue construct, so both are spelled out here. */
import { numericType } from '@tepui/core';
import { FloatControls, intrinsics, type Builder, type Value, type Variable as NirVariable } from '@tepui/nir';
import type { Branch, Expression, If, Loop, Return, Statement, Switch } from '../ir/index.js';
import type { FunctionContext } from './context.js';
import { evaluateEffects, evaluateInto, evaluateOne } from './expressions.js';

/** A longer chain of `else if` is cut into pieces of this length, so that NIR does not nest as deeply as it is long. */
const chainLimit = 16;

/** Whether `body` holds a jump of this kind that leaves it. */
function hasJump(body: readonly Statement[], kind: 'break' | 'continue'): boolean {
  return body.some((statement) => {
    if (statement.kind === 'switch') return kind === 'continue' && statement.cases.some((c) => hasJump(c.body, kind));
    if (statement.kind !== 'if') return statement.kind === kind;
    return hasJump(statement.otherwise, kind) || statement.branches.some((branch) => hasJump(branch.body, kind));
  });
}

/** Each method that emits code returns whether control can reach its end. */
export class StatementTranslator {
  private readonly b: Builder;
  /** Emits a `continue` at this point. */
  private emitContinue: (() => void) | undefined;

  constructor(
    private readonly cx: FunctionContext,
    private readonly result: NirVariable | undefined,
  ) {
    this.b = cx.b;
  }

  body(statements: readonly Statement[]): boolean {
    for (const statement of statements) if (!this.statement(statement)) return false;
    return true;
  }

  private statement(statement: Statement): boolean {
    const { b, cx } = this;
    b.location = statement.location;
    switch (statement.kind) {
      case 'evaluate':
        evaluateEffects(cx, this.root(statement.expression));
        return true;
      case 'declare':
        if (statement.initializer) evaluateInto(cx, cx.deref(statement.variable), this.root(statement.initializer));
        return true;
      case 'if':
        return statement.branches.length > chainLimit ? this.longChain(statement) : this.shortChain(statement);
      case 'loop':
        return this.loop(statement);
      case 'switch':
        return this.switch(statement);
      case 'return':
        return this.return(statement);
      case 'break':
        b.jump('break');
        return false;
      case 'continue':
        this.emitContinue?.();
        return false;
      case 'discard':
      case 'demote':
        b.intrinsic(statement.kind === 'discard' ? intrinsics.terminate : intrinsics.demote);
        return true;
    }
  }

  /** Sets the float controls for an outermost expression. */
  private root(expression: Expression): Expression {
    this.b.controls = this.cx.shader.exact.has(expression) ? FloatControls.exact : 0;
    return expression;
  }

  private test(condition: Expression): Value {
    return evaluateOne(this.cx, this.root(condition));
  }

  private flag(name: string, value: boolean): NirVariable {
    const variable = this.b.local(name, numericType('bool'));
    this.b.storeVar(variable, this.b.bool(value));
    return variable;
  }

  private return({ value }: Return): boolean {
    const { b, result } = this;
    if (value && result) evaluateInto(this.cx, b.derefVar(result), this.root(value));
    else if (value) evaluateEffects(this.cx, value);
    if (b.block.list !== b.fn.body) b.jump('return');
    return false;
  }

  private chain(branches: readonly Branch[], otherwise: () => boolean): boolean {
    const { b } = this;
    let reachesEnd = false;
    const open = branches.map(({ condition, body }) => {
      const node = b.beginIf(this.test(condition));
      if (this.body(body)) reachesEnd = true;
      b.beginElse(node);
      return node;
    });
    if (otherwise()) reachesEnd = true;
    b.end(open[0]);
    return reachesEnd;
  }

  private shortChain({ branches, otherwise }: If): boolean {
    return this.chain(branches, () => this.body(otherwise));
  }

  private longChain({ branches, otherwise }: If): boolean {
    const { b } = this;
    const undecided = this.flag('undecided', true);
    const passOn = () => {
      b.storeVar(undecided, b.bool(true));
      return true;
    };
    for (let first = 0; first < branches.length; first += chainLimit) {
      b.ifThen(b.loadVar(undecided), () => {
        b.storeVar(undecided, b.bool(false));
        this.chain(branches.slice(first, first + chainLimit), passOn);
      });
    }
    b.ifThen(b.loadVar(undecided), () => this.body(otherwise));
    return true;
  }

  private loop({ testFirst, condition, step, body }: Loop): boolean {
    const { b, emitContinue } = this;
    const test = () => {
      if (!condition || (condition.kind === 'constant' && condition.value[0])) return;
      const node = b.beginIf(this.test(condition));
      b.beginElse(node);
      b.jump('break');
      b.end(node);
    };
    const endIteration = () => {
      if (step) evaluateEffects(this.cx, this.root(step));
      if (!testFirst) test();
    };
    const continueHere = () => {
      endIteration();
      b.jump('continue');
    };
    this.emitContinue = continueHere;
    const node = b.beginLoop();
    if (testFirst) test();
    if (this.body(body)) endIteration();
    b.end(node);
    this.emitContinue = emitContinue;
    return true;
  }

  /** One `if` a case, taken if the case matches or the one before fell through. */
  private switch({ selector, cases }: Switch): boolean {
    const { b } = this;
    const value = this.test(selector);
    const either = (tests: Value[]) => (tests.length > 0 ? tests.reduce((x, y) => b.ior(x, y)) : b.bool(false));
    const matches = cases.map(({ labels }) => labels.map((label) => b.ieq(value, b.constant([label], value.bitSize))));
    const defaultCase = cases.findIndex(({ isDefault }) => isDefault);
    if (defaultCase >= 0) matches[defaultCase] = [b.inot(either(matches.toSpliced(defaultCase, 1).flat()))];

    const ends = cases.map(({ body }) => body.findIndex(({ kind }) => kind === 'break'));
    const bodies = cases.map(({ body }, i) => (ends[i] < 0 ? body : body.slice(0, ends[i])));
    const emitCases = () => {
      let fallenThrough: Value[] = [];
      bodies.forEach((body, i) => {
        const taken = either([...fallenThrough, ...matches[i]]);
        const node = b.beginIf(taken);
        fallenThrough = this.body(body) && ends[i] < 0 ? [taken] : [];
        b.end(node);
      });
    };
    const anyHas = (kind: 'break' | 'continue') => bodies.some((body) => hasJump(body, kind));
    if (anyHas('break')) this.breakable(emitCases, anyHas('continue'));
    else emitCases();
    return true;
  }

  /** A loop that runs once, for a `break` to leave. A `continue` leaves it too, and is repeated outside. */
  private breakable(emitBody: () => void, continues: boolean): void {
    const { b, emitContinue } = this;
    const continuing = continues ? this.flag('continuing', false) : undefined;
    const continueHere = () => {
      if (continuing) b.storeVar(continuing, b.bool(true));
      b.jump('break');
    };
    this.emitContinue = continueHere;
    const node = b.beginLoop();
    emitBody();
    b.jump('break');
    b.end(node);
    this.emitContinue = emitContinue;
    if (continuing) b.ifThen(b.loadVar(continuing), () => emitContinue?.());
  }
}
