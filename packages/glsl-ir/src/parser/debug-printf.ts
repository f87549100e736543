/** `debugPrintfEXT`, whose format is no expression and whose arguments are any number. */
import { voidType } from '@tepui/core/unstable';
import type { BuiltinParameter, BuiltinSignature } from '../builtins/functions/index.js';
import { quoted } from '../checker/types.js';
import type { Expression } from '../ir/index.js';
import { stringValue } from '../source/string.js';
import type { Token } from '../source/token.js';
import { parseAssignment } from './expressions.js';
import type { Parser } from './parser.js';

/** Each call gets a signature of its own. */
export function parseDebugPrintf(p: Parser, location: Token): Expression {
  p.descend();
  p.expect('(');
  const format = p.at('string') ? stringValue(p.advance().text) : p.refuse('a format string');
  const operands: Expression[] = [];
  while (p.accept(',')) operands.push(parseAssignment(p));
  p.expect(')');
  p.ascend();
  const parameters = operands.map(({ type, location: at }): BuiltinParameter => {
    if (type.kind === 'scalar' || type.kind === 'vector' || type.kind === 'pointer') return { type, direction: 'in' };
    return p.c.reporter.stop(type.kind === 'void' ? 'invalid' : 'unsupported', at, `no format prints ${quoted(type)}`);
  });
  const signature: BuiltinSignature = {
    name: location.text,
    family: 'invocation',
    returnType: voidType,
    parameters,
    gates: [],
    pure: false,
    format,
  };
  return { kind: 'builtin-call', type: voidType, location, signature, operands };
}
