/**
 * A rule applies only at the bit sizes where both of its sides make sense. If `average_up` exists for 32 bits alone,
 * then `ushr(iadd(a, b), 1) => average_up(a, b)` must not match a 16-bit sum. Sizes that must be equal are joined into
 * sets, as types are in type inference, and a set that holds a number gives that size to its terms.
 */
import type { Fail, Term } from './rule.js';

/** A number of bits, or whatever a variable's size, or an operation's own size, turns out to be. */
type Size = number | Term;

/** Sets `bitSize` on each term of the pattern for which only one will do. */
export function inferSizes(pattern: Term, replacement: Term, fail: Fail): void {
  if (!namesSize(pattern) && !namesSize(replacement)) return;
  const parents = new Map<Term, Size>();
  const find = (size: Size): Size =>
    typeof size === 'number' || !parents.has(size) ? size : find(parents.get(size) ?? 0);
  const join = (first: Size, second: Size, at: number): void => {
    const [a, b] = [find(first), find(second)];
    if (a === b) return;
    if (typeof a !== 'number') parents.set(a, b);
    else if (typeof b !== 'number') parents.set(b, a);
    else fail(at, `this has ${a} bits, where ${b} are needed`);
  };
  const visited: Term[] = [];
  const visit = (term: Term, needed: Size, at: number): void => {
    const { op } = term;
    if (term.bitSize) join(term, term.bitSize, at);
    join(op?.result.bitSize || term, needed, at);
    if (!op || op.sizingSource >= 0) visited.push(term);
    // All mentions of a variable are one term, so a fault is placed at the operation that uses it.
    term.operands.forEach((operand, i) =>
      visit(operand, op?.sources[i].bitSize || term, operand.kind === 'variable' ? term.at : operand.at),
    );
  };

  const result = pattern.op?.result.bitSize || pattern;
  visit(pattern, result, pattern.at);
  const matched = [...visited];
  const independent = new Set(matched.map(find));
  const replacementAt = replacement.kind === 'variable' ? pattern.at : replacement.at;
  visit(replacement, result, replacementAt);

  const open = [...independent].map(find).filter((size) => typeof size !== 'number');
  if (new Set(open).size < open.length) {
    fail(replacementAt, 'the replacement needs equal sizes that the pattern lets differ', 'fix them, as in a@32');
  }
  for (const term of matched) {
    const size = find(term);
    if (typeof size === 'number') term.bitSize = size;
  }
}

/** Whether anything in the term fixes a bit size. If nothing does, the rule holds at every size. */
function namesSize({ op, bitSize, operands }: Term): boolean {
  if (bitSize !== 0 || !op) return bitSize !== 0;
  return op.result.bitSize !== 0 || op.sources.some((source) => source.bitSize !== 0) || operands.some(namesSize);
}
