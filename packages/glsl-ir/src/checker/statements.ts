/** The rules on jumps and on `switch`. */
import type { Bits, SourceLocation } from '@tepui/core';
import { sameType } from '@tepui/core/unstable';
import type { Expression, Jump, Statement, Switch } from '../ir/index.js';
import { features } from '../language/features.js';
import { noteAt } from '../source/reporter.js';
import type { Token } from '../source/token.js';
import { constant, constantInteger, isConstant } from './constants.js';
import type { Context, FunctionState } from './context.js';
import { convertTo } from './conversions.js';
import { intType, isIntegerScalar, quoted } from './types.js';

export function jump(c: Context, state: FunctionState, at: Token, kind: Jump['kind']): Statement {
  if (kind === 'break' && state.loops + state.switches === 0) {
    c.error(at, "'break' must be inside a loop or a 'switch'");
  }
  if (kind === 'continue' && state.loops === 0) c.error(at, "'continue' must be inside a loop");
  if ((kind === 'discard' || kind === 'demote') && c.language.stage !== 'fragment') {
    c.error(at, `'${at.text}' is only available in fragment shaders`);
  }
  return { kind, location: at };
}

export function returned(c: Context, state: FunctionState, at: Token, result: Expression | undefined): Statement {
  const { name, returnType } = state.definition;
  state.hasReturned = true;
  if (returnType.kind === 'void') {
    if (result) c.fail(at, `'${name}' returns 'void', so 'return' takes no value`);
    return { kind: 'return', location: at, value: undefined };
  }
  if (!result) c.fail(at, `'${name}' must return ${quoted(returnType)}`);
  const value = convertTo(c, result, returnType, result.location, `to return it from '${name}'`);
  if (!sameType(result.type, returnType)) c.require(features.returnConversion, result.location);
  return { kind: 'return', location: at, value };
}

/** Gathers the cases of one `switch`. */
export class SwitchBuilder {
  readonly node: Switch;
  private readonly seen = new Map<Bits | undefined, SourceLocation>();
  /** A label has been read, and no statement since. */
  private afterLabel = false;

  constructor(
    private readonly c: Context,
    location: Token,
    /** Absent if it was faulty. */
    private readonly given: Expression | undefined,
  ) {
    const selector = given ?? constant(intType, [0], location);
    const { type } = selector;
    if (!isIntegerScalar(type)) c.error(selector.location, `'switch' needs an integer, not ${quoted(type)}`);
    this.node = { kind: 'switch', location, selector, cases: [] };
  }

  /** `value` is absent for `default`. */
  addLabel(at: Token, value: Expression | undefined): void {
    const { cases } = this.node;
    if (!this.afterLabel) cases.push({ labels: [], isDefault: false, body: [] });
    this.afterLabel = true;
    const bits = value && this.labelBits(value);
    const earlier = this.seen.get(bits);
    if (earlier) this.c.error(at, `duplicate '${at.text}' label`, noteAt(earlier, 'the first is here'));
    this.seen.set(bits, at);
    if (bits === undefined) cases[cases.length - 1].isDefault = true;
    else cases[cases.length - 1].labels.push(bits);
  }

  /** The list that the statement at `at` belongs in. */
  bodyFor(at: Token): Statement[] {
    this.afterLabel = false;
    return this.node.cases.at(-1)?.body ?? this.c.fail(at, "a statement in a 'switch' must come after a label");
  }

  finish(closing: Token): void {
    if (this.afterLabel) this.c.error(closing, "the last label of a 'switch' needs a statement");
  }

  private labelBits(value: Expression): Bits | undefined {
    const { c } = this;
    const { type } = this.given ?? value;
    constantInteger(c, value, 'a case label');
    // A label of the other signedness has the same bits once either side is converted.
    const sameWidth = isIntegerScalar(type) && isIntegerScalar(value.type) && type.bitSize === value.type.bitSize;
    if (sameWidth && type !== value.type) c.require(features.intToUint, value.location);
    const label =
      sameWidth || !isIntegerScalar(type) ? value : convertTo(c, value, type, value.location, 'for a label');
    return isConstant(label) ? label.value[0] : undefined;
  }
}
