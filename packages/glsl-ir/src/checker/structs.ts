import { structType, withoutArrays, type StructType } from '@tepui/core';
import { isOpaque } from '@tepui/core/unstable';
import { noteAt } from '../source/reporter.js';
import type { Token } from '../source/token.js';
import { isRelaxed } from '../to-nir/precision.js';
import type { Context } from './context.js';
import { checkName, declareName } from './names.js';
import { allowOnly, precisionOf } from './qualifiers.js';
import { isUnsized, quoted, rankOf } from './types.js';
import { isStorageImage } from './uniforms.js';
import type { Declarator } from './variables.js';
import { verbatimField } from './verbatim.js';

/** Fields are counted at all depths, since nested structures that each hold the last twice grow exponentially. */
const mostFields = 65536;

/** Checks what the members of structures and of blocks have in common. */
export function checkMembers(c: Context, members: readonly Declarator[], at: Token): { depth: number; fields: number } {
  if (members.length === 0) c.fail(at, 'a structure or block needs at least one member');
  const seen = new Map<string, Token>();
  const size = { depth: 0, fields: 0 };
  for (const { name, type } of members) {
    const earlier = seen.get(name.text);
    if (earlier) c.error(name, `duplicate member '${name.text}'`, noteAt(earlier, 'it was declared here'));
    seen.set(name.text, name);
    if (type.kind === 'void') c.fail(name, `'${name.text}' cannot have the type 'void'`);
    const element = withoutArrays(type);
    const inner = element.kind === 'struct' ? c.structSizes.get(element) : undefined;
    size.depth = Math.max(size.depth, 1 + rankOf(type) + (inner?.depth ?? 0));
    size.fields += 1 + (inner?.fields ?? 0);
  }
  if (size.depth > c.nestingLimit) c.refuseNesting(at);
  if (size.fields > mostFields) c.reporter.stop('limit', at, `this holds more than the limit of ${mostFields} members`);
  return size;
}

export function declareStruct(
  c: Context,
  at: Token,
  name: Token | undefined,
  members: readonly Declarator[],
): StructType {
  const size = checkMembers(c, members, at);
  const fields = members.map(({ qualifiers: q, name: field, type }) => {
    const isImage = isStorageImage(withoutArrays(type));
    allowOnly(c, q, isImage ? ['precision', 'memory'] : ['precision', 'decoration'], 'a member of a structure');
    checkName(c, field);
    const mediump = isRelaxed(precisionOf(c, q, type, field)) || undefined;
    const element = withoutArrays(type);
    if (element.kind === 'abstract' && isOpaque(element)) c.fail(field, `a structure cannot hold a ${quoted(element)}`);

    if (isUnsized(type)) c.fail(field, 'an array in a structure needs a size');
    const plain = { name: field.text, type, access: q.access || undefined, mediump };
    return q.spirv ? { ...plain, ...verbatimField(c, q, field) } : plain;
  });
  const type = structType(name?.text ?? 'anonymous', fields);
  c.structSizes.set(type, size);
  if (name) declareName(c, name, { kind: 'type', type });
  return type;
}
