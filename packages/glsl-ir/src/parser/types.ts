/** Qualifiers, type specifiers, and the members of structures and blocks. */
import type { Type } from '@tepui/core';
import { arrayOf } from '../checker/array-sizes.js';
import { addLayoutItem } from '../checker/layout-qualifiers.js';
import { refuseType, typeNamed } from '../checker/names.js';
import { addQualifier, Qualifiers } from '../checker/qualifiers.js';
import { declareStruct } from '../checker/structs.js';
import { tensorType } from '../checker/tensors.js';
import type { Declarator } from '../checker/variables.js';
import { applyVendorKeyword } from '../checker/vendor-qualifiers.js';
import type { Expression } from '../ir/index.js';
import { features } from '../language/features.js';
import { parseArrayType, parseAssignment, parseDimensions, parseTypeKeyword, parseUnary } from './expressions.js';
import type { Parser } from './parser.js';
import { parseSpirvQualifier, parseSpirvType } from './spirv-intrinsics.js';

/** Most declarations inside a function or a block have none, and share this. */
const noQualifiers = new Qualifiers();

export function parseQualifiers(p: Parser): Qualifiers {
  if (!p.at('qualifier')) return noQualifiers;
  const q = new Qualifiers();
  while (p.at('qualifier')) {
    const word = p.advance();
    addQualifier(p.c, q, word);
    if (word.text === 'layout') parseLayout(p, q);
    else if (word.text.startsWith('spirv_')) parseSpirvQualifier(p, q, word);
    else applyVendorKeyword(p.c, q, word);
    if (word.text === 'subroutine' && p.accept('(')) {
      do q.subroutineTypes.push(p.expectName('a subroutine type'));
      while (p.accept(','));
      p.expect(')');
    }
  }
  return q;
}

function parseLayout(p: Parser, q: Qualifiers): void {
  p.expect('(');
  do {
    // Keywords such as `shared` name layouts too.
    if (p.token.kind !== 'identifier') p.refuse('a layout qualifier');
    const name = p.advance();
    addLayoutItem(p.c, q, name, p.accept('=') ? parseLayoutValue(p) : undefined);
  } while (p.accept(','));
  p.expect(')');
}

function parseLayoutValue(p: Parser): Expression {
  const { position, token, c } = p;
  const value = parseAssignment(p);
  const isLiteral = token.kind === 'number' && p.position === position + 1;
  if (!isLiteral && c.language.api !== 'vulkan') c.require(features.layoutExpressions, token);
  return value;
}

/** A type's name or a structure's definition, with any brackets after it. */
export function parseType(p: Parser): Type {
  if (p.at('struct')) return parseArrayType(p, parseStruct(p));
  if (p.at('spirv_type')) return parseArrayType(p, parseSpirvType(p));
  if (p.at('tensorARM')) return parseArrayType(p, parseTensorType(p));
  if (!p.at('identifier')) return parseArrayType(p, parseTypeKeyword(p));
  const type = typeNamed(p.c, p.token.text) ?? refuseType(p.c, p.token);
  p.advance();
  return parseArrayType(p, type);
}

function parseTensorType(p: Parser): Type {
  const keyword = p.advance();
  p.expect('<');
  const element = parseTypeKeyword(p);
  p.expect(',');
  const rank = parseUnary(p);
  p.expect('>');
  return tensorType(p.c, keyword, element, rank);
}

function parseStruct(p: Parser): Type {
  const keyword = p.advance();
  const name = p.at('{') ? undefined : p.expectName('the name of a structure');
  // Only GLSL 1.10 lets one structure be defined inside another.
  const members = parseMembers(p, p.c.language.version === 110);
  return declareStruct(p.c, keyword, name, members);
}

export function parseMembers(p: Parser, mayDefineStructs: boolean): Declarator[] {
  const members: Declarator[] = [];
  p.descend();
  p.expect('{');
  while (!p.accept('}')) {
    const qualifiers = parseQualifiers(p);
    if (p.at('struct') && !mayDefineStructs) {
      p.c.error(p.token, 'a structure cannot be defined inside a structure or a block');
    }
    const element = parseType(p);
    do {
      const name = p.expectName('the name of a member');
      members.push({ qualifiers, name, type: arrayOf(p.c, element, parseDimensions(p)) });
    } while (p.accept(','));
    p.expectSemicolon();
  }
  p.ascend();
  return members;
}
