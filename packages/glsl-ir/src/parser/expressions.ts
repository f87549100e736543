import { memberCount, memberType, type Type } from '@tepui/core';
import { indexed, lengthOf, member, selected } from '../checker/access.js';
import { arrayOf, type Dimension } from '../checker/array-sizes.js';
import { called, subroutineCalled } from '../checker/calls.js';
import { constant } from '../checker/constants.js';
import { aggregate, constructed } from '../checker/constructors.js';
import { cooperativeCall, isCooperativeFunction } from '../checker/cooperative-calls.js';
import { parameterizedType } from '../checker/cooperative-types.js';
import { numberLiteral } from '../checker/literals.js';
import { blockMember, meaningOf, reference, typeNamed } from '../checker/names.js';
import { nullValue } from '../checker/null-initializers.js';
import { assignment, binary, conditional, increment, sequence, unary } from '../checker/operators.js';
import { boolType, quoted, uintType } from '../checker/types.js';
import type { Expression, InterfaceBlock, Variable } from '../ir/index.js';
import { features } from '../language/features.js';
import { precedences } from '../source/precedence.js';
import type { Token } from '../source/token.js';
import { parseDebugPrintf } from './debug-printf.js';
import type { Parser } from './parser.js';

const assignmentOperators = new Set(['=', '+=', '-=', '*=', '/=', '%=', '<<=', '>>=', '&=', '|=', '^=']);

export function parseExpression(p: Parser): Expression {
  const first = parseAssignment(p);
  if (!p.at(',')) return first;
  const comma = p.token;
  const operands = [first];
  while (p.accept(',')) operands.push(parseAssignment(p));
  return sequence(p.c, comma, operands);
}

/** Most operands are followed by one of these, which spares the look-up of an operator. */
const atEndOfExpression = ({ kind }: Parser) => kind === ')' || kind === ',' || kind === ';';

/** An expression with no comma outside parentheses. */
export function parseAssignment(p: Parser, isAssigned = false): Expression {
  let left = parseUnary(p);
  if (atEndOfExpression(p)) return left;
  left = parseBinary(p, left);
  if (atEndOfExpression(p) || (!p.at('?') && !assignmentOperators.has(p.kind))) return left;
  const operator = p.advance();
  const nests = isAssigned || operator.kind === '?';
  if (nests) p.descend();
  if (operator.kind === '?') {
    const whenTrue = parseExpression(p);
    p.expect(':');
    left = conditional(p.c, operator, left, whenTrue, parseAssignment(p));
  } else {
    left = assignment(p.c, operator, left, parseAssignment(p, true));
  }
  if (nests) p.ascend();
  return left;
}

interface WaitingOperator {
  readonly left: Expression;
  readonly operator: Token;
  readonly precedence: number;
  readonly below: WaitingOperator | undefined;
}

/** Operators wait on a stack of their own, so that only brackets make this recurse. */
function parseBinary(p: Parser, first: Expression): Expression {
  let top: WaitingOperator | undefined;
  for (let operand = first; ; operand = parseUnary(p)) {
    const precedence = atEndOfExpression(p) ? 0 : (precedences.get(p.kind) ?? 0);
    for (; top && top.precedence >= precedence; top = top.below) operand = binary(p.c, top.operator, top.left, operand);
    if (precedence === 0) return operand;
    top = { left: operand, operator: p.advance(), precedence, below: top };
  }
}

export function parseUnary(p: Parser): Expression {
  const { c, token } = p;
  switch (p.kind) {
    case 'identifier':
      return parsePostfix(p, parseName(p));
    case 'number':
      return parsePostfix(p, numberLiteral(c, p.advance()));
    case 'type':
    case 'unsigned':
      return parsePostfix(p, parseConstructor(p, token, parseTypeKeyword(p)));
    case '(': {
      p.descend();
      p.advance();
      const inner = parseExpression(p);
      p.expect(')');
      p.ascend();
      return parsePostfix(p, inner);
    }
    case 'true':
    case 'false':
      return parsePostfix(p, constant(boolType, [token.text === 'true' ? 1 : 0], p.advance()));
    case '+':
    case '-':
    case '!':
    case '~':
    case '++':
    case '--': {
      p.descend();
      p.advance();
      const operand = parseUnary(p);
      p.ascend();
      return token.text.length === 2 ? increment(c, token, operand, false) : unary(c, token, operand);
    }
    default:
      if (p.at('qualifier') && token.text.startsWith('spirv_decorate')) {
        c.reporter.stop('unsupported', token, `'${token.text}' on an expression is not supported`);
      }
      return p.at('qualifier') && token.text === 'nonuniformEXT' ? parseNonuniform(p) : p.refuse('an expression');
  }
}

function parseNonuniform(p: Parser): Expression {
  const location = p.advance();
  const operands = parseArguments(p);
  if (operands.length !== 1) p.c.fail(location, "'nonuniformEXT' takes one argument");
  const [operand] = operands;
  return parsePostfix(p, { kind: 'unary', type: operand.type, location, operator: 'nonuniform', operand });
}

function parsePostfix(p: Parser, primary: Expression): Expression {
  let node = primary;
  for (let levels = 0; ; levels++) {
    if (p.kind === '.') node = parseSelection(p, node);
    else if (p.kind === '[') node = indexed(p.c, p.token, node, parseIndex(p));
    else if (p.kind === '++' || p.kind === '--') node = increment(p.c, p.advance(), node, true);
    else {
      p.ascend(levels);
      return node;
    }
    p.descend();
  }
}

function parseIndex(p: Parser): Expression {
  p.descend();
  p.advance();
  const index = parseExpression(p);
  p.expect(']');
  p.ascend();
  return index;
}

function parseSelection(p: Parser, base: Expression): Expression {
  p.advance();
  const name = p.expectName('the name of a field');
  if (!p.at('(')) return selected(p.c, name, base);
  if (name.text !== 'length') p.c.fail(name, `unknown method '${name.text}'`, "the only method is 'length()'");
  if (parseArguments(p).length > 0) p.c.fail(name, "'length()' takes no arguments");
  return lengthOf(p.c, name, base);
}

function parseArguments(p: Parser): Expression[] {
  return parseList(p, parseAssignment);
}

function parseList<Item>(p: Parser, parseItem: (p: Parser) => Item): Item[] {
  const operands: Item[] = [];
  p.descend();
  p.expect('(');
  if (p.token.text === 'void' && p.peek().kind === ')') p.advance();
  if (!p.at(')')) {
    do operands.push(parseItem(p));
    while (p.accept(','));
  }
  p.expect(')');
  p.ascend();
  return operands;
}

/** Only the functions of cooperative matrices take the name of a function. */
function parseCooperativeCall(p: Parser, name: Token): Expression {
  const { c } = p;
  const namesFunction = ({ text }: Token) =>
    c.unit.functions.has(text) && !c.scopes.find(text) && p.peek().kind !== '(';
  const given = parseList(p, () => (namesFunction(p.token) ? p.advance() : parseAssignment(p)));
  return cooperativeCall(c, name, given) ?? called(c, name, given as Expression[]);
}

function parseName(p: Parser): Expression {
  const { c } = p;
  const name = p.advance();
  if (p.at('(') || p.at('[')) {
    const type = typeNamed(c, name.text);
    if (type) return parseConstructor(p, name, type);
  }
  if (p.at('(')) {
    if (name.text === 'debugPrintfEXT' && c.language.extensions.has('EXT_debug_printf'))
      return parseDebugPrintf(p, name);
    if (isCooperativeFunction(c, name.text)) return parseCooperativeCall(p, name);
    const meaning = c.scopes.find(name.text)?.meaning;
    if (meaning?.kind !== 'variable' || !meaning.variable.subroutineType) return called(c, name, parseArguments(p));
  }
  const meaning = meaningOf(c, name);
  switch (meaning.kind) {
    case 'variable': {
      const { variable } = meaning;
      return variable.subroutineType ? parseSubroutineUse(p, name, variable) : reference(variable, name);
    }
    case 'member':
      return member(name, reference(meaning.variable, name), meaning.field);
    case 'instance':
      return parseBlockAccess(p, name, meaning.block);
    default:
      return c.fail(name, `'${name.text}' is a type, not a value`);
  }
}

/** `instance[i].member` stands for `member[i]`, so its indices wait until the member is known. */
function parseBlockAccess(p: Parser, name: Token, block: InterfaceBlock): Expression {
  const { c } = p;
  const indices: (readonly [Token, Expression])[] = [];
  while (p.at('[') && indices.length < block.rank) indices.push([p.token, parseIndex(p)]);
  const access = (variable: Variable): Expression =>
    indices.reduce((base, [bracket, index]) => indexed(c, bracket, base, index), reference(variable, name));
  if (!p.at('.')) c.fail(name, `the block '${name.text}' can be used only through its members`);
  if (indices.length === block.rank) {
    p.advance();
    return access(blockMember(c, block, p.expectName('the name of a member')));
  }
  if (p.peek().text !== 'length') c.fail(name, `'${name.text}' is an array of blocks, and needs an index`);
  return parseSelection(p, access(block.members[0].clone()));
}

function parseSubroutineUse(p: Parser, name: Token, variable: Variable): Expression {
  const { c } = p;
  let selector = reference(variable, name);
  while (p.at('[')) selector = indexed(c, p.token, selector, parseIndex(p));
  if (p.at('.') && selector.type.kind === 'array') return parseSelection(p, selector);
  const prototype = c.subroutineTypes.get(variable.subroutineType);
  if (!p.at('(') || !prototype) p.c.fail(name, `the subroutine variable '${name.text}' can only be called`);
  return subroutineCalled(c, name, selector, prototype, parseArguments(p));
}

function parseConstructor(p: Parser, name: Token, element: Type): Expression {
  const type = parseArrayType(p, element);
  if (!p.at('(')) p.refuse(`'(' to construct ${quoted(type)}`);
  return constructed(p.c, name, type, parseArguments(p));
}

/** A type that a keyword names, or `unsigned int`. */
export function parseTypeKeyword(p: Parser): Type {
  if (p.at('type') && !p.keywordType) return parseParameterizedType(p);
  const unsigned = p.accept('unsigned');
  const type = p.at('type') && (!unsigned || p.token.text === 'int') ? p.keywordType : undefined;
  if (!type) p.refuse(unsigned ? "'int'" : 'a type');
  p.advance();
  return unsigned ? uintType : type;
}

/** Each parameter is a unary expression, so that `>` can only end the list. */
function parseParameterizedType(p: Parser): Type {
  const keyword = p.advance();
  p.descend();
  p.expect('<');
  const element = keyword.text === 'coopmat' ? parseTypeKeyword(p) : undefined;
  const parameters = element ? [] : [parseUnary(p)];
  while (p.accept(',')) parameters.push(parseUnary(p));
  p.expect('>');
  p.ascend();
  return parameterizedType(p.c, keyword, element, parameters);
}

const noDimensions: readonly Dimension[] = [];

export function parseDimensions(p: Parser): readonly Dimension[] {
  if (!p.at('[')) return noDimensions;
  const dimensions: Dimension[] = [];
  while (p.at('[')) {
    p.descend();
    const bracket = p.advance();
    dimensions.push({ bracket, size: p.at(']') ? undefined : parseAssignment(p) });
    p.expect(']');
    p.ascend();
  }
  return dimensions;
}

/** The brackets, if any, that follow the name of a type. */
export function parseArrayType(p: Parser, element: Type): Type {
  if (!p.at('[')) return element;
  p.c.require(features.arrayTypes, p.token);
  return arrayOf(p.c, element, parseDimensions(p));
}

/** An expression, or a list in braces whose meaning comes from `type`. */
export function parseInitializer(p: Parser, type: Type): Expression {
  if (!p.at('{')) return parseAssignment(p);
  const { c } = p;
  if (p.peek().kind === '}') {
    const opening = p.advance();
    p.advance();
    return nullValue(c, opening, type);
  }
  c.require(features.initializerLists, p.token);
  p.descend();
  const brace = p.advance();
  if (type.kind !== 'array' && memberCount(type) === 0) {
    c.fail(brace, `${quoted(type)} cannot be initialised by a list`);
  }
  const operands: Expression[] = [];
  do {
    const index = type.kind === 'struct' ? Math.min(operands.length, type.fields.length - 1) : 0;
    operands.push(parseInitializer(p, memberType(type, index)));
  } while (p.accept(',') && !p.at('}'));
  p.expect('}');
  p.ascend();
  return aggregate(c, brace, type, operands);
}
