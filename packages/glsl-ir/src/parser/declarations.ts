import type { Type } from '@tepui/core';
import { arrayOf } from '../checker/array-sizes.js';
import { declareBlock, declareReference } from '../checker/blocks.js';
import { FunctionState } from '../checker/context.js';
import { declareFunction, makeParameter } from '../checker/functions.js';
import { declareFaulty, declareName, typeNamed } from '../checker/names.js';
import { setDefaultPrecision, type Qualifiers } from '../checker/qualifiers.js';
import { requalify } from '../checker/redeclarations.js';
import { declareDefaults } from '../checker/stage-layout.js';
import { quoted, uintType } from '../checker/types.js';
import { declareNothing, declareVariable, type Declarator } from '../checker/variables.js';
import { declareInstruction } from '../checker/verbatim.js';
import { checkStage, checkWholeUnit } from '../checker/whole-unit.js';
import type { Precision, Statement, Variable } from '../ir/index.js';
import { features } from '../language/features.js';
import type { Token } from '../source/token.js';
import { parseArrayType, parseDimensions, parseInitializer } from './expressions.js';
import { applyFunctionAttributes, parseFunctionAttributes } from './function-attributes.js';
import type { Parser } from './parser.js';
import { parseExecutionMode } from './spirv-intrinsics.js';
import { parseBraces } from './statements.js';
import { parseMembers, parseQualifiers, parseType } from './types.js';

export function parseUnit(p: Parser): void {
  const { c } = p;
  checkStage(c, p.token);
  while (!p.at('end')) {
    if (p.at(';')) c.tolerate(features.emptyDeclaration, p.advance());
    else parseDeclarationOrRecover(p, c.unit.initializers);
  }
  checkWholeUnit(c);
}

export function parseDeclarationOrRecover(p: Parser, body: Statement[]): void {
  const start = p.checkpoint();
  try {
    parseDeclaration(p, body);
  } catch (error) {
    p.recover(error, start);
    p.doubtNamesSince(start);
  }
}

/** Tells a declaration from an expression, which may start with a type too. */
export function atDeclaration(p: Parser): boolean {
  const { kind, token } = p;
  if (kind === 'qualifier') return token.text !== 'nonuniformEXT' || p.peek().kind !== '(';
  if (kind === 'identifier') {
    const next = p.peek().kind;
    if (next === 'identifier') return true;
    if ((next !== '[' && next !== ';') || !typeNamed(p.c, token.text)) return false;
  } else if (kind !== 'type' && kind !== 'unsigned') {
    return kind === 'struct' || kind === 'precision' || kind === 'spirv_type' || kind === 'tensorARM';
  }
  let distance = kind === 'unsigned' ? 2 : kind === 'type' && !p.keywordType ? afterTypeParameters(p) : 1;
  for (let open = 0; open > 0 || p.peek(distance).kind === '['; distance++) {
    const next = p.peek(distance).kind;
    if (next === 'end' || next === ';') return true;
    if (next === '[' || next === ']') open += next === '[' ? 1 : -1;
  }
  return p.peek(distance).kind !== '(';
}

/** How far on the token is that follows a type such as `coopmat<...>`. */
function afterTypeParameters(p: Parser): number {
  for (let distance = 1, open = 0; ; distance++) {
    const { kind } = p.peek(distance);
    if (kind === 'end' || kind === ';') return distance;
    if (kind === '>' && open === 0) return distance + 1;
    if (kind === '(' || kind === '[') open++;
    if (kind === ')' || kind === ']') open--;
  }
}

/** Adds to `body` the statements that initialise what is declared. */
export function parseDeclaration(p: Parser, body: Statement[]): void {
  const { c } = p;
  if (p.accept('precision')) {
    parseDefaultPrecision(p);
    return;
  }
  if (p.at('qualifier') && p.token.text.startsWith('spirv_execution_mode')) {
    parseExecutionMode(p);
    return;
  }
  const attributes = p.at('[') ? parseFunctionAttributes(p) : undefined;
  const qualifiers = parseQualifiers(p);
  if (qualifiers.words.length > 0 && parseUntyped(p, qualifiers)) return;
  const first = p.token;
  const isSubroutine = qualifiers.get('subroutine') && c.scopes.find(first.text)?.meaning.kind === 'subroutine-type';
  const subroutineType = isSubroutine ? p.advance().text : undefined;
  const element = subroutineType ? parseArrayType(p, uintType) : parseDeclaredType(p);
  if (p.accept(';')) {
    declareNothing(c, qualifiers, element, first);
    return;
  }
  let name = p.expectName('a name');
  if (p.at('(')) {
    if (first.text === 'struct' && c.language.es) c.error(first, 'a structure cannot be defined as a return type');
    if (attributes) applyFunctionAttributes(p, name, attributes);
    parseFunction(p, { qualifiers, name, type: element });
    return;
  }
  if (attributes) c.error(name, 'only a function or a statement takes attributes');
  for (;;) {
    try {
      const type = arrayOf(c, element, parseDimensions(p));
      const initializer = p.accept('=') ? parseInitializer(p, type) : undefined;
      declareVariable(c, { qualifiers, name, type, subroutineType }, initializer, body);
    } catch (error) {
      declareFaulty(c, name);
      throw error;
    }
    if (!p.accept(',')) {
      p.expectSemicolon();
      return;
    }
    name = p.expectName('a name');
  }
}

function parseDeclaredType(p: Parser): Type {
  const name = p.peek();
  if (p.at('identifier') && name.kind === 'identifier' && !typeNamed(p.c, p.token.text) && p.peek(2).kind !== '(') {
    declareFaulty(p.c, name);
  }
  return parseType(p);
}

function parseDefaultPrecision(p: Parser): void {
  if (!/^(low|medium|high)p$/.test(p.token.text)) p.refuse("'lowp', 'mediump' or 'highp'");
  const precision = p.advance().text as Precision;
  const at = p.token;
  setDefaultPrecision(p.c, precision, parseType(p), at);
  p.expectSemicolon();
}

/** Reads a declaration in which no type follows the qualifiers, or gives false. */
function parseUntyped(p: Parser, q: Qualifiers): boolean {
  const { c } = p;
  const next = p.peek().kind;
  if (p.at(';')) {
    declareDefaults(c, q, p.token);
  } else if (!p.at('identifier')) {
    return false;
  } else if (next === '{') {
    parseBlock(p, q);
  } else if (next === ';' && q.item('buffer_reference')) {
    declareReference(c, p.advance());
  } else if ((next === ';' || next === ',') && !typeNamed(c, p.token.text)) {
    do requalify(c, q, p.expectName('the name of a variable'));
    while (p.accept(','));
  } else {
    return false;
  }
  p.expectSemicolon();
  return true;
}

function parseBlock(p: Parser, qualifiers: Qualifiers): void {
  const name = p.advance();
  if (qualifiers.item('buffer_reference')) declareReference(p.c, name);
  const members = parseMembers(p, false);
  const instance = p.at('identifier') ? p.advance() : undefined;
  declareBlock(p.c, { qualifiers, name, members, instance, dimensions: instance ? parseDimensions(p) : [] });
}

function parseFunction(p: Parser, head: Declarator): void {
  const { c } = p;
  const names: (Token | undefined)[] = [];
  const parameters: Variable[] = [];
  p.advance();
  if (p.token.text === 'void' && p.peek().kind === ')') p.advance();
  if (!p.at(')')) {
    do {
      const q = parseQualifiers(p);
      const first = p.token;
      if (p.at('struct') && c.language.es) c.error(first, 'a structure cannot be defined as a parameter');
      const element = parseType(p);
      const name = p.at(',') || p.at(')') ? undefined : p.expectName("the name of a parameter, ',' or ')'");
      const type: Type = arrayOf(c, element, parseDimensions(p));
      names.push(name);
      parameters.push(makeParameter(c, q, type, name, first));
    } while (p.accept(','));
  }
  p.expect(')');
  if (p.at('[')) applyFunctionAttributes(p, head.name, parseFunctionAttributes(p));
  if (head.qualifiers.instruction) {
    declareInstruction(c, head, head.qualifiers.instruction, parameters);
    p.expectSemicolon();
    return;
  }
  const definition = declareFunction(c, head, parameters, p.at('{'));
  if (!p.at('{')) {
    p.expectSemicolon();
    return;
  }

  const unnamed = parameters.find(({ name }) => name === '');
  if (unnamed && c.language.api === 'opengl') c.error(unnamed.location, 'a parameter of a definition needs a name');
  const state = new FunctionState(definition);
  const faults = () => c.reporter.errorCount + p.recoveries;
  const faultsBefore = faults();
  definition.defined = true;
  c.function = state;
  c.scopes.open();
  names.forEach((name, i) => name && declareName(c, name, { kind: 'variable', variable: parameters[i] }));
  parseBraces(p, state, definition.body);
  c.scopes.close();
  c.function = undefined;
  if (head.type.kind !== 'void' && !state.hasReturned && faults() === faultsBefore) {
    c.error(head.name, `'${definition.name}' must return ${quoted(head.type)}, but has no 'return'`);
  }
}
