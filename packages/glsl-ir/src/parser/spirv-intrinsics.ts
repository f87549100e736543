/** The qualifiers, types and declarations of `GL_EXT_spirv_intrinsics`. */
import { isNumeric, type SpecExpression, type SpirvAnnotation, type SpirvId, type Type } from '@tepui/core';
import { abstractType } from '@tepui/core/unstable';
import type { VerbatimInfo } from '@tepui/nir';
import { declareVerbatim } from '@tepui/nir/unstable';
import { constantInteger } from '../checker/constants.js';
import type { Qualifiers } from '../checker/qualifiers.js';
import { addDecoration, literalOf } from '../checker/verbatim.js';
import { toSpecExpression } from '../constant/spec-expression.js';
import type { Expression } from '../ir/index.js';
import { stringValue } from '../source/string.js';
import type { Token } from '../source/token.js';
import { parseAssignment, parseTypeKeyword } from './expressions.js';
import type { Parser } from './parser.js';

function parseString(p: Parser): string {
  return p.at('string') ? stringValue(p.advance().text) : p.refuse('a string');
}

function parseNumber(p: Parser, subject: string): number {
  const node = parseAssignment(p);
  const value = constantInteger(p.c, node, subject);
  return value >= 0 && value < 2 ** 32 ? value : p.c.fail(node.location, `${subject} cannot be ${value}`);
}

function parseBracketed<T>(p: Parser, parseItem: () => T): T[] {
  const items: T[] = [];
  p.expect('[');
  do items.push(parseItem());
  while (p.accept(','));
  p.expect(']');
  return items;
}

interface Head {
  extensions?: string[];
  capabilities?: number[];
  set?: string;
  id?: number;
}

/** Reads the `(`, and the `name = value` items that follow it. `more` says whether a comma came after the last. */
function parseHead(p: Parser, names: readonly (keyof Head)[]): { head: Head; more: boolean } {
  const head: Head = {};
  p.expect('(');
  while (p.token.kind === 'identifier' && p.peek().kind === '=') {
    const token = p.advance();
    const name = names.find((known) => known === token.text);
    if (!name) p.c.fail(token, `expected one of ${names.join(', ')}, but found '${token.text}'`);
    if (name in head) p.c.error(token, `duplicate '${name}'`);
    p.advance();
    if (name === 'extensions') head.extensions = parseBracketed(p, () => parseString(p));
    else if (name === 'capabilities') head.capabilities = parseBracketed(p, () => parseNumber(p, 'a capability'));
    else if (name === 'set') head.set = parseString(p);
    else head.id = parseNumber(p, "'id'");
    if (!p.accept(',')) return { head, more: false };
  }
  return { head, more: true };
}

const needsOf = ({ extensions, capabilities }: Head): VerbatimInfo => ({ extensions, capabilities, intrinsics: true });

/** Reads up to the number of a mode, a decoration or a storage class, and has the shader declare what that needs. */
function parseNumbered(p: Parser, subject: string): number {
  const { head, more } = parseHead(p, ['extensions', 'capabilities']);
  if (!more) p.refuse("','");
  declareVerbatim(p.c.unit.layout, needsOf(head));
  return parseNumber(p, subject);
}

function constantId(p: Parser, node: Expression): Extract<SpirvId, { value: unknown }> {
  const { type, location } = node;
  const value = type.kind === 'scalar' ? toSpecExpression(node) : undefined;
  if (!value || !isNumeric(type)) p.c.fail(location, 'this must be a scalar constant expression');
  return { type: type.class, value };
}

function parseId(p: Parser): SpirvId {
  const node = parseAssignment(p);
  const isGlobal = node.kind === 'variable' && !['spec-constant', 'local', 'parameter'].includes(node.variable.storage);
  return isGlobal ? { variable: node.variable.name } : constantId(p, node);
}

/** A mode or a decoration. The end of its keyword says what its operands are. */
function parseAnnotation(p: Parser, { text }: Token): SpirvAnnotation {
  const name = parseNumbered(p, `the first operand of '${text}'`);
  const rest = <T>(parseItem: () => T): T[] => {
    const items: T[] = [];
    while (p.accept(',')) items.push(parseItem());
    p.expect(')');
    return items;
  };
  if (text.endsWith('_id')) return { name, ids: rest(() => parseId(p)) };
  if (text.endsWith('_string')) return { name, strings: rest(() => parseString(p)) };
  return { name, literals: rest(() => literalOf(p.c, parseAssignment(p), `an operand of '${text}'`)) };
}

export function parseExecutionMode(p: Parser): void {
  const keyword = p.advance();
  if (!p.c.atGlobalScope) p.c.error(keyword, `'${keyword.text}' is not allowed inside a function`);
  declareVerbatim(p.c.unit.layout, { modes: [parseAnnotation(p, keyword)] });
  p.expectSemicolon();
}

function parseOpcode(p: Parser, keyword: Token): { head: Head; id: number; more: boolean } {
  const { head, more } = parseHead(p, ['extensions', 'capabilities', 'set', 'id']);
  const id = head.id ?? p.c.fail(keyword, `'${keyword.text}' needs an 'id'`);
  if (!head.set && id > 0xffff) p.c.fail(keyword, `an opcode has 16 bits, so it cannot be ${id}`);
  return { head, id, more };
}

/** What follows a qualifier's keyword, if anything does. */
export function parseSpirvQualifier(p: Parser, q: Qualifiers, keyword: Token): void {
  if (keyword.text.startsWith('spirv_decorate')) {
    addDecoration(q, keyword, parseAnnotation(p, keyword));
  } else if (keyword.text === 'spirv_storage_class') {
    q.spirv = { ...q.spirv, storageClass: parseNumbered(p, 'a storage class') };
    p.expect(')');
  } else if (keyword.text === 'spirv_instruction') {
    const { head, id } = parseOpcode(p, keyword);
    q.instruction = { instructionSet: head.set, opcode: String(id), needs: needsOf(head) };
    p.expect(')');
  }
}

export function parseSpirvType(p: Parser): Type {
  const { c } = p;
  const keyword = p.advance();
  const { head, id, more } = parseOpcode(p, keyword);
  if (head.set) c.reporter.stop('unsupported', keyword, 'a type of an extended instruction set is not supported');
  const parameters: SpecExpression[] = [];
  const words = [String(id)];
  for (let goesOn = more; goesOn; goesOn = p.accept(',')) {
    if (p.at('type') && p.peek().kind !== '(') {
      const { token } = p;
      const type = parseTypeKeyword(p);
      if (!isNumeric(type)) c.reporter.stop('unsupported', token, `'${token.text}' is not supported in 'spirv_type'`);
      else words.push(type.name);
    } else if (p.token.text === 'spirv_id') {
      p.advance();
      const { type, value } = constantId(p, parseAssignment(p));
      parameters.push(value);
      words.push(`%${type}`);
    } else {
      words.push(String(literalOf(c, parseAssignment(p), "an operand of 'spirv_type'")));
    }
  }
  p.expect(')');
  const type = { ...abstractType('spirv-type', parameters), declaration: words.join(' ') };
  c.typeNeeds.set(type, needsOf(head));
  return type;
}
