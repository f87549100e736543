/** The items of `layout(...)`: their names and values, and where each may stand. */
import type { SourceLocation } from '@tepui/core';
import { didYouMean } from '@tepui/core/unstable';
import type { Expression } from '../ir/index.js';
import { features } from '../language/features.js';
import { layoutNames, type LayoutName, type LayoutPlace } from '../language/layout-names.js';
import type { Token } from '../source/token.js';
import { constantInteger } from './constants.js';
import type { Context } from './context.js';
import type { Qualifiers } from './qualifiers.js';
import { applyVendorLayout } from './vendor-qualifiers.js';

export interface LayoutItem {
  /** In lower case. */
  readonly name: string;
  readonly token: Token;
  readonly value: number | undefined;
  readonly row: LayoutName | undefined;
}

/** The layout qualifiers that may be repeated even in the versions that forbid repeating the others. */
const alwaysRepeatable = ['shared', 'packed', 'std140', 'std430', 'row_major', 'column_major', 'binding', 'offset'];

/** Says why a name cannot stand in `layout(...)`, if it cannot. */
function objection(c: Context, name: string, row: LayoutName, hasValue: boolean): string | undefined {
  if (!c.has(row.gate)) return c.refusal(`the layout qualifier '${name}'`, row.gate);
  if (row.takesValue === hasValue) return undefined;
  return `the layout qualifier '${name}' ${row.takesValue ? 'needs a' : 'takes no'} value`;
}

function refuseItem(c: Context, token: Token, problem: string, hint?: string): void {
  c.error(token, problem, hint);
  c.doubtfulNames.add('layout');
}

export function addLayoutItem(c: Context, q: Qualifiers, token: Token, argument: Expression | undefined): void {
  const name = c.language.es || layoutNames().has(token.text) ? token.text : token.text.toLowerCase();
  const row = layoutNames().get(name);
  if (!row) {
    refuseItem(c, token, `unknown layout qualifier '${token.text}'`, didYouMean(name, layoutNames().keys()));
    return;
  }
  let problem = objection(c, name, row, argument !== undefined);
  const value = argument && !problem ? constantInteger(c, argument, `the value of '${name}'`) : undefined;
  if (value !== undefined && value < 0) problem = `'${name}' cannot be negative`;
  if (problem) {
    refuseItem(c, token, problem);
    return;
  }
  if (q.item(name) && !alwaysRepeatable.includes(name)) c.require(features.repeatedLayoutNames, token);
  const item = { name, token, value, row };
  q.layout.push(item);
  if (row.isVerbatim) applyVendorLayout(c, q, item);
}

const storageNouns = { in: 'input', out: 'output', uniform: 'uniform', buffer: 'buffer', shared: 'shared' } as const;

function describePlace(place: LayoutPlace): string {
  if (place === 'const' || place === 'function') return place === 'const' ? 'a constant' : 'a function';
  if (place === 'alone') return "'layout(...);'";
  const [storage, form] = place.split('-') as [keyof typeof storageNouns, string?];
  const noun = `${storage === 'in' || storage === 'out' ? 'an' : 'a'} ${storageNouns[storage]}`;
  if (form === 'default') return `'layout(...) ${storage};'`;
  return form === 'member' ? `a member of ${noun} block` : `${noun} ${form ?? 'variable'}`;
}

export function checkLayoutPlace(c: Context, q: Qualifiers, place: LayoutPlace): void {
  for (const { row, token } of q.layout) if (!row?.places.includes(place)) refuseLayout(c, token, describePlace(place));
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
