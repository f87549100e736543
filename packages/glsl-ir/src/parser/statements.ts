import { didYouMean } from '@tepui/core/unstable';
import { called } from '../checker/calls.js';
import { constant, constantInteger, isConstant } from '../checker/constants.js';
import type { FunctionState } from '../checker/context.js';
import type { Context } from '../checker/context.js';
import { reference } from '../checker/names.js';
import { checkCondition } from '../checker/operators.js';
import { jump, returned, SwitchBuilder } from '../checker/statements.js';
import { boolType } from '../checker/types.js';
import { declareVariable } from '../checker/variables.js';
import type { Expression, If, Loop, Statement } from '../ir/index.js';
import { features } from '../language/features.js';
import { hintAttributes, type Hints } from '../language/hints.js';
import type { Token } from '../source/token.js';
import { atDeclaration, parseDeclaration, parseDeclarationOrRecover } from './declarations.js';
import { parseExpression, parseInitializer } from './expressions.js';
import type { Parser } from './parser.js';
import { parseQualifiers, parseType } from './types.js';

/** Statements in braces, in the scope that is open. */
export function parseBraces(p: Parser, state: FunctionState, body: Statement[]): void {
  const opening = p.expect('{');
  while (!p.at('}') && !p.at('end')) parseStatement(p, state, body);
  if (!p.accept('}')) {
    p.c.reporter.stop('invalid', p.token, "expected '}', but found the end of the source", {
      message: "to match this '{'",
      location: opening,
    });
  }
}

/** Adds a statement to `body`. One with an error is skipped. */
function parseStatement(p: Parser, state: FunctionState, body: Statement[]): void {
  if (atDeclaration(p)) {
    parseDeclarationOrRecover(p, body);
    return;
  }
  const start = p.checkpoint();
  try {
    const hints = p.at('[') ? parseAttributes(p) : undefined;
    switch (p.kind) {
      case '{':
        parseSubstatement(p, state, body, true);
        return;
      case 'if':
        parseIf(p, state, body, hints);
        return;
      case 'for':
      case 'while':
      case 'do':
        parseLoop(p, state, body, hints);
        return;
      case 'switch':
        parseSwitch(p, state, body, hints);
        return;
      default:
        parseSimpleStatement(p, state, body);
    }
  } catch (error) {
    p.recover(error, start);
  }
}

/** A statement one level down. The body of a `for` or `while` has no scope of its own. */
function parseSubstatement(p: Parser, state: FunctionState, body: Statement[], scoped: boolean): void {
  p.descend();
  if (scoped) p.c.scopes.open();
  if (p.at('{')) parseBraces(p, state, body);
  else parseStatement(p, state, body);
  if (scoped) p.c.scopes.close();
  p.ascend();
}

/** `[[unroll]]` and its kin are hints. Any other attribute might mean more. */
function parseAttributes(p: Parser): Hints | undefined {
  if (p.peek().kind !== '[') return undefined;
  let hints: Hints = {};
  p.c.require(features.attributes, p.advance());
  do {
    p.advance();
    const name = p.token;
    if (name.kind !== 'identifier') p.refuse('an attribute');
    const asked = hintAttributes.get(name.text);
    if (!asked) {
      p.c.reporter.ignore(
        name,
        `the attribute '${name.text}' is unknown, and has no effect`,
        didYouMean(name.text, hintAttributes.keys()),
      );
    }
    p.advance();
    const argument = p.accept('(') ? parseExpression(p) : undefined;
    if (argument) p.expect(')');
    const counts =
      asked && Object.keys(asked).length === 0 ? { [name.text]: loopCount(p.c, name, argument) } : asked?.counts;
    hints = { ...hints, ...asked, counts: counts ? { ...hints.counts, ...counts } : hints.counts };
  } while (p.at(','));
  p.expect(']');
  p.expect(']');
  return hints;
}

function loopCount(c: Context, name: Token, argument: Expression | undefined): number {
  const subject = `the argument of '${name.text}'`;
  const count = constantInteger(c, argument ?? c.fail(name, `'${name.text}' needs an argument`), subject);
  // glslc lets all but these two be zero.
  const least = name.text === 'dependency_length' || name.text === 'iteration_multiple' ? 1 : 0;
  return count >= least && count < 2 ** 32 ? count : c.fail(name, `${subject} cannot be ${count}`);
}

function parseSimpleStatement(p: Parser, state: FunctionState, body: Statement[]): void {
  const { c, token: location, kind } = p;
  if (kind === 'case' || kind === 'default') c.fail(location, `'${kind}' must stand directly inside a 'switch'`);
  if (kind === 'return') {
    p.advance();
    body.push(returned(c, state, location, p.at(';') ? undefined : parseExpression(p)));
  } else if (kind === 'break' || kind === 'continue' || kind === 'discard' || kind === 'demote') {
    body.push(jump(c, state, p.advance(), kind));
  } else if (kind === 'ignoreIntersectionEXT' || kind === 'terminateRayEXT') {
    body.push({ kind: 'evaluate', location, expression: called(c, p.advance(), []) });
  } else if (kind === 'terminateInvocation') {
    body.push(jump(c, state, p.advance(), 'discard'));
  } else if (kind !== ';') {
    body.push({ kind: 'evaluate', location, expression: parseExpression(p) });
  }
  p.expectSemicolon();
}

/** Reads a head in parentheses. After an error in it, the statement that it controls is still checked. */
function parseHead<T>(p: Parser, parseInside: () => T): T | undefined {
  if (!p.at('(')) p.refuse("'('");
  const start = p.checkpoint();
  try {
    p.advance();
    const result = parseInside();
    p.expect(')');
    return result;
  } catch (error) {
    p.recoverInParentheses(error, start);
    p.doubtNamesSince(start);
    return undefined;
  }
}

function parseCondition(p: Parser): Expression {
  return parseHead(p, () => checkCondition(p.c, parseExpression(p))) ?? constant(boolType, [0], p.token);
}

function parseIf(p: Parser, state: FunctionState, body: Statement[], hints?: Hints): void {
  const node: If = { kind: 'if', location: p.advance(), branches: [], otherwise: [] };
  body.push(node);
  do {
    const branch = {
      condition: parseCondition(p),
      body: [],
      flatten: node.branches.length === 0 ? hints?.flatten : undefined,
    };
    node.branches.push(branch);
    if (isConstant(branch.condition)) p.c.unit.awaitsLinking = true;
    parseBranch(p, state, branch.body);
    if (!p.accept('else')) return;
  } while (p.accept('if'));
  parseBranch(p, state, node.otherwise);
}

function parseBranch(p: Parser, state: FunctionState, body: Statement[]): void {
  state.branches++;
  parseSubstatement(p, state, body, true);
  state.branches--;
}

function parseLoop(p: Parser, state: FunctionState, body: Statement[], hints?: Hints): void {
  const { kind, c } = p;
  const loop: Loop = {
    kind: 'loop',
    location: p.advance(),
    testFirst: kind !== 'do',
    condition: undefined,
    step: undefined,
    unroll: hints?.unroll,
    counts: hints?.counts,
    body: [],
  };
  c.scopes.open();
  if (kind === 'for') parseHead(p, () => parseForHead(p, loop, body));
  if (kind === 'while') loop.condition = parseHead(p, () => parseLoopCondition(p, body));
  state.loops++;
  parseSubstatement(p, state, loop.body, false);
  state.loops--;
  c.scopes.close();
  body.push(loop);
  if (kind !== 'do') return;
  p.expect('while');
  loop.condition = parseCondition(p);
  p.expectSemicolon();
}

function parseForHead(p: Parser, loop: Loop, before: Statement[]): void {
  if (atDeclaration(p)) {
    parseDeclaration(p, before);
  } else {
    if (!p.at(';')) before.push({ kind: 'evaluate', location: p.token, expression: parseExpression(p) });
    p.expect(';');
  }
  if (!p.at(';')) loop.condition = parseLoopCondition(p, before);
  p.expect(';');
  if (!p.at(')')) loop.step = parseExpression(p);
}

/** A condition that declares a variable becomes a declaration before the loop, and an assignment in it. */
function parseLoopCondition(p: Parser, before: Statement[]): Expression {
  const { c } = p;
  if (!atDeclaration(p)) return checkCondition(c, parseExpression(p));
  const qualifiers = parseQualifiers(p);
  const type = parseType(p);
  const name = p.expectName('a name');
  p.expect('=');
  const declared: Statement[] = [];
  declareVariable(c, { qualifiers, name, type }, parseInitializer(p, type), declared);
  const declaration = declared.at(0);
  if (declaration?.kind !== 'declare' || !declaration.initializer) {
    p.c.fail(name, 'a condition cannot declare a constant');
  }
  const { variable, initializer: value } = declaration;
  before.push({ ...declaration, initializer: undefined });
  const target = reference(variable, name);
  return checkCondition(c, { kind: 'assign', type, location: name, operator: undefined, target, value });
}

function parseSwitch(p: Parser, state: FunctionState, body: Statement[], hints?: Hints): void {
  const { c } = p;
  const location = p.advance();
  const builder = new SwitchBuilder(
    c,
    location,
    parseHead(p, () => parseExpression(p)),
  );
  if (hints) builder.node.flatten = hints.flatten;
  body.push(builder.node);
  p.descend();
  p.expect('{');
  c.scopes.open();
  state.switches++;
  while (!p.at('}') && !p.at('end')) {
    if (p.at('case') || p.at('default')) {
      const label = p.advance();
      builder.addLabel(label, label.text === 'case' ? parseExpression(p) : undefined);
      p.expect(':');
    } else {
      parseStatement(p, state, builder.bodyFor(p.token));
    }
  }
  state.switches--;
  c.scopes.close();
  builder.finish(p.expect('}'));
  p.ascend();
}
