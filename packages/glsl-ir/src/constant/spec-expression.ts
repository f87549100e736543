import type { SpecExpression, Type } from '@tepui/core';
import { buildArrayLength, specExpressionOf } from '@tepui/nir/unstable';
import { binaryChain, type Expression, type Variable } from '../ir/index.js';
import { loadSpecConstant } from '../to-nir/spec-constants.js';
import { isAggregate, numeric, type Columns } from '../to-nir/values.js';
import { applyPure, scratchBuilder } from './index.js';

/**
 * A scalar expression over specialization constants in the form that an array's length takes, or `undefined` if it
 * holds anything else, such as an ordinary variable or an array.
 */
export function toSpecExpression(expression: Expression): SpecExpression | undefined {
  const b = scratchBuilder();
  const known = new Map<Expression | Variable, Columns>();
  const unknown = (): Columns => [b.undef(1, 32)];

  const variableValue = ({ storage, definition, layout, value, type }: Variable): Columns => {
    if (definition) return evaluate(definition);
    if (storage !== 'spec-constant' || layout.constantId === undefined || !value) return unknown();
    return [loadSpecConstant(b, layout.constantId, value[0], numeric(type).bitSize)];
  };
  const lengthOf = (type: Type) => (type.kind === 'array' && type.length > 0 ? [buildArrayLength(b, type)] : unknown());
  const evaluate = (node: Expression): Columns => {
    const key = node.kind === 'variable' ? node.variable : node;
    let value = known.get(key);
    if (value) return value;
    if (node.kind === 'binary' && !known.has(node.left)) binaryChain(node).slice(0, -1).forEach(evaluate);
    const indexesAggregate = node.kind === 'index' && isAggregate(node.base.type);
    if (isAggregate(node.type) || indexesAggregate) value = unknown();
    else if (node.kind === 'length') value = lengthOf(node.operand.type);
    else value = node.kind === 'variable' ? variableValue(node.variable) : (applyPure(b, node, evaluate) ?? unknown());
    known.set(key, value);
    return value;
  };
  return specExpressionOf(evaluate(expression)[0]);
}
