import { Access } from '@tepui/core';
import type { Expression } from './expression.js';
import { rewriter } from './visit.js';

/** Whether the source says, by `nonuniformEXT` on any part of it, that `expression` differs between invocations. */
export function isNonUniform(expression: Expression): boolean {
  let found = false;
  rewriter((node) => {
    if (node.kind === 'unary' && node.operator === 'nonuniform') found = true;
    if (node.kind === 'variable' && node.variable.access & Access.nonUniform) found = true;
    return undefined;
  })(expression);
  return found;
}
