import { keywords } from './keywords.js';
import { layoutNames } from './layout-names.js';

/** Every keyword that qualifies a declaration, and every name in `layout(...)`, for the audit of what each does. */
export function qualifierNames(): { keywords: string[]; layouts: string[] } {
  const qualifiers = [...keywords()].filter(([, { kind }]) => kind === 'qualifier');
  return { keywords: qualifiers.map(([name]) => name), layouts: [...layoutNames().keys()] };
}
