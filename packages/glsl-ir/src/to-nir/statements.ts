/**
 * Statements. NIR has no `switch` and no continue construct, so both are spelled out here.
 *
 * A loop's step is emitted again before each `continue`. A `switch` is cut into runs of cases that fall through to each
 * other, and the runs become a chain of `else if`:
 *
 *     case 1: a; case 2: b; break; default: c;    becomes    if (x == 1 || x == 2) { if (x == 1) a; b; } else c;
 *
 * Only a `break` from inside a case's own `if` needs a loop, which runs once, around the chain.
 */
import { numericType } from '@tepui/core';
import { FloatControls, intrinsics } from '@tepui/nir';
import type { Builder, If as NirIf, Value, Variable as NirVariable } from '@tepui/nir';
import type { Expression, If, Loop, Return, Statement, Switch, SwitchCase } from '../ir/index.js';
import type { FunctionContext } from './context.js';
import { evaluateEffects, evaluateInto, evaluateOne, initialize } from './expressions.js';

/** A longer chain of `else if` is cut into pieces of this length, so that NIR does not nest as deeply as it is long. */
const chainLimit = 16;
/** Nested chains add up their depths. Past this depth, each arm becomes a piece of its own, which adds little more. */
const mostOpenArms = 128;

/** Whether `body` holds a jump of this kind that leaves it. */
function hasJump(body: readonly Statement[], kind: 'break' | 'continue'): boolean {
  return body.some((statement) => {
    if (statement.kind === 'switch') return kind === 'continue' && statement.cases.some((c) => hasJump(c.body, kind));
    if (statement.kind !== 'if') return statement.kind === kind;
    return hasJump(statement.otherwise, kind) || statement.branches.some((branch) => hasJump(branch.body, kind));
  });
}

/** Lists of cases in which each may fall through to the next. The `break` that ends a list is left out. */
function fallThroughRuns(cases: readonly SwitchCase[]): SwitchCase[][] {
  const runs: SwitchCase[][] = [[]];
  for (const entry of cases) {
    const { body } = entry;
    const end = body.findIndex(({ kind }) => kind === 'break' || kind === 'continue' || kind === 'return');
    runs[runs.length - 1].push(end >= 0 && body[end].kind === 'break' ? { ...entry, body: body.slice(0, end) } : entry);
    if (end >= 0) runs.push([]);
  }
  return runs.filter((run) => run.length > 0);
}

interface Arm {
  readonly test: () => Value;
  readonly emit: () => boolean;
  readonly flatten: NirIf['flatten'];
}

/** Each method that emits code returns whether control can reach its end. */
export class StatementTranslator {
  private readonly b: Builder;
  /** Emits a `continue` at this point. */
  private emitContinue: (() => void) | undefined = undefined;
  private openArms = 0;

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
        if (statement.initializer) initialize(cx, statement.variable, this.root(statement.initializer));
        return true;
      case 'if':
        return this.chain(this.armsOf(statement), () => this.body(statement.otherwise));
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

  private armsOf({ branches }: If): Arm[] {
    return branches.map(({ condition, body, flatten }) => ({
      test: () => this.test(condition),
      emit: () => this.body(body),
      flatten,
    }));
  }

  /** Emits a chain of `else if`. It is a plain loop, to use little stack: nested statements recurse through here. */
  private chain(arms: readonly Arm[], otherwise: () => boolean): boolean {
    const { b } = this;
    const limit = this.openArms < mostOpenArms ? chainLimit : 1;
    if (arms.length > limit) return this.longChain(arms, limit, otherwise);
    let reachesEnd = false;
    let outermost: NirIf | undefined;
    for (let i = 0; i < arms.length; i++) {
      const node = b.beginIf(arms[i].test());
      node.flatten = arms[i].flatten;
      outermost ??= node;
      this.openArms++;
      if (arms[i].emit()) reachesEnd = true;
      b.beginElse(node);
    }
    if (otherwise()) reachesEnd = true;
    this.openArms -= arms.length;
    if (outermost) b.end(outermost);
    return reachesEnd;
  }

  private longChain(arms: readonly Arm[], limit: number, otherwise: () => boolean): boolean {
    const { b } = this;
    const undecided = this.flag('undecided', true);
    const passOn = () => {
      b.storeVar(undecided, b.bool(true));
      return true;
    };
    for (let first = 0; first < arms.length; first += limit) {
      b.ifThen(b.loadVar(undecided), () => {
        b.storeVar(undecided, b.bool(false));
        this.chain(arms.slice(first, first + limit), passOn);
      });
    }
    b.ifThen(b.loadVar(undecided), otherwise);
    return true;
  }

  private loop({ testFirst, condition, step, body, unroll, counts }: Loop): boolean {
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
    node.unroll = unroll;
    node.counts = counts;
    if (testFirst) test();
    if (this.body(body)) endIteration();
    b.end(node);
    this.emitContinue = emitContinue;
    return true;
  }

  /** Runs of cases exclude each other, so they make a chain of `else if`, with the default's run as its `else`. */
  private switch({ selector, cases, flatten }: Switch): boolean {
    const value = this.test(selector);
    const runs = fallThroughRuns(cases);
    const defaultRun = runs.find((run) => run.some(({ isDefault }) => isDefault));
    const arms = runs
      .filter((run) => run !== defaultRun)
      .map((run) => ({ test: () => this.matchesAny(value, run), emit: () => this.run(value, run), flatten }));
    const otherwise = () => this.run(value, defaultRun ?? []);
    const anyHas = (kind: 'break' | 'continue') => runs.some((run) => run.some(({ body }) => hasJump(body, kind)));
    if (!anyHas('break')) return this.chain(arms, otherwise);
    this.breakable(() => this.chain(arms, otherwise), anyHas('continue'));
    return true;
  }

  private matchesAny(value: Value, cases: readonly SwitchCase[]): Value {
    const { b } = this;
    let any: Value | undefined;
    for (const label of cases.flatMap(({ labels }) => labels)) {
      const matches = b.ieq(value, b.constant([label], value.bitSize));
      any = any ? b.ior(any, matches) : matches;
    }
    return any ?? b.bool(false);
  }

  /** Emits cases that fall through to each other. One of them is known to match, so the last needs no test. */
  private run(value: Value, cases: readonly SwitchCase[]): boolean {
    const { b } = this;
    let started = b.bool(false);
    cases.slice(0, -1).forEach((entry, i) => {
      started = entry.isDefault
        ? b.inot(this.matchesAny(value, cases.slice(i + 1)))
        : b.ior(started, this.matchesAny(value, [entry]));
      b.ifThen(started, () => this.body(entry.body));
    });
    return this.body(cases.at(-1)?.body ?? []);
  }

  /** A loop that runs once, for a `break` to leave. A `continue` leaves it too, and is repeated outside. */
  private breakable(emitBody: () => boolean, continues: boolean): void {
    const { b, emitContinue } = this;
    const continuing = continues ? this.flag('continuing', false) : undefined;
    const continueHere = () => {
      if (continuing) b.storeVar(continuing, b.bool(true));
      b.jump('break');
    };
    this.emitContinue = continueHere;
    const node = b.beginLoop();
    if (emitBody()) b.jump('break');
    b.end(node);
    this.emitContinue = emitContinue;
    if (continuing) b.ifThen(b.loadVar(continuing), () => emitContinue?.());
  }
}
