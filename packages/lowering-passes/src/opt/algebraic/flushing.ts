/**
 * Where a shader flushes denormals, `x * 1.0` is not `x`, and a selection is not a minimum. So a rule that would hand on
 * an operand untouched needs that operand to be flushed already.
 */
import { alu, chaseChannel } from '@tepui/nir';
import type { Predicate } from './predicates.js';
import type { Rule, Term } from './rule.js';

const isFlushed: Predicate = (start, channel) => {
  const { value } = chaseChannel(start, channel);
  if (value.kind === 'alu' && value.op.result.type === 'float') return true;
  return !value.block.fn.shader.info.flushesDenormals?.includes(value.bitSize);
};

/** The variables whose very bits a term may give. */
function handedOn({ kind, op, operands, value }: Term): number[] {
  if (op === alu.bcsel) return operands.slice(1).flatMap(handedOn);
  return kind === 'variable' ? [value] : [];
}

const flushes = ({ op }: Term): boolean => op?.result.type === 'float';
const guarded = new WeakMap<Rule, Rule>();

/** The same rule, with the conditions under which it holds in such a shader. */
export function guardFlushing(rule: Rule): Rule {
  let result = guarded.get(rule);
  if (!result) {
    const { pattern, replacement, conditions } = rule;
    const variables = flushes(pattern) ? handedOn(replacement) : flushes(replacement) ? handedOn(pattern) : [];
    const added = variables.map((variable) => ({ predicate: isFlushed, variable, other: -1 }));
    guarded.set(rule, (result = { ...rule, conditions: [...conditions, ...added] }));
  }
  return result;
}
