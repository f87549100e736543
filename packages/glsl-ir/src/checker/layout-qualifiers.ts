/** The items of `layout(...)`: their names and values, and where each may stand. */
import { didYouMean, type SourceLocation } from '@tepui/core';
import type { Expression } from '../ir/index.js';
import { features } from '../language/features.js';
import { layoutNames, type LayoutPlace } from '../language/layout-names.js';
import type { Token } from '../source/token.js';
import { constantInteger } from './constants.js';
import type { Context } from './context.js';
import type { Qualifiers } from './qualifiers.js';

export interface LayoutItem {
  /** In lower case. */
  readonly name: string;
  readonly token: Token;
  readonly value: number | undefined;
}

/** Those that could be repeated before any other could. */
const alwaysRepeatable = ['shared', 'packed', 'std140', 'std430', 'row_major', 'column_major', 'binding', 'offset'];

export function addLayoutItem(c: Context, q: Qualifiers, token: Token, argument: Expression | undefined): void {
  const name = c.language.es ? token.text : token.text.toLowerCase();
  const row = layoutNames().get(name);
  if (!row) {
    const hint = didYouMean(name, layoutNames().keys());
    c.error(token, `unknown layout qualifier '${token.text}'`, hint);
    return;
  }
  if (!c.has(row.gate)) {
    c.error(token, c.refusal(`the layout qualifier '${name}'`, row.gate));
    return;
  }
  if (row.takesValue !== (argument !== undefined)) {
    c.error(token, `the layout qualifier '${name}' ${row.takesValue ? 'needs a' : 'takes no'} value`);
    return;
  }
  const value = argument && constantInteger(c, argument, `the value of '${name}'`);
  if (value !== undefined && value < 0) {
    c.error(token, `'${name}' cannot be negative`);
    return;
  }
  if (q.item(name) && !alwaysRepeatable.includes(name)) c.require(features.repeatedLayoutNames, token);
  q.layout.push({ name, token, value });
}

const storageNouns = { in: 'input', out: 'output', uniform: 'uniform', buffer: 'buffer' } as const;

function describePlace(place: LayoutPlace): string {
  if (place === 'const' || place === 'function') return place === 'const' ? 'a constant' : 'a function';
  const [storage, form] = place.split('-') as [keyof typeof storageNouns, string?];
  const noun = `${storage === 'in' || storage === 'out' ? 'an' : 'a'} ${storageNouns[storage]}`;
  if (form === 'default') return `'layout(...) ${storage};'`;
  return form === 'member' ? `a member of ${noun} block` : `${noun} ${form ?? 'variable'}`;
}

export function checkLayoutPlace(c: Context, q: Qualifiers, place: LayoutPlace): void {
  for (const { name, token } of q.layout) {
    if (!layoutNames().get(name)?.places.includes(place)) refuseLayout(c, token, describePlace(place));
  }
}

export function refuseLayout(c: Context, token: Token, subject: string): void {
  c.error(token, `the layout qualifier '${token.text}' is not allowed on ${subject}`);
}

/** Reports a count or an end of a range that is past one of the driver's limits. */
export function checkLimit(
  c: Context,
  at: SourceLocation,
  subject: string,
  needed: number,
  limit: `gl_${string}`,
): void {
  const most = c.limits.get(limit);
  if (needed > most) c.error(at, `${subject} is past the limit ${limit}, which is ${most}`);
}
