import type { SpecExpression } from '@tepui/core';
import { chaseChannel, intrinsics, swizzleChannel, type Value } from '@tepui/nir';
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
  const evaluate = (node: Expression): Columns => {
    const key = node.kind === 'variable' ? node.variable : node;
    let value = known.get(key);
    if (value) return value;
    if (node.kind === 'binary' && !known.has(node.left)) binaryChain(node).slice(0, -1).forEach(evaluate);
    const indexesAggregate = node.kind === 'index' && isAggregate(node.base.type);
    if (isAggregate(node.type) || indexesAggregate) value = unknown();
    else value = node.kind === 'variable' ? variableValue(node.variable) : (applyPure(b, node, evaluate) ?? unknown());
    known.set(key, value);
    return value;
  };
  return describe(evaluate(expression)[0], 0, new Map());
}

function describe(start: Value, startChannel: number, seen: Map<number, SpecExpression>): SpecExpression | undefined {
  const { value, channel } = chaseChannel(start, startChannel);
  const { bitSize } = value;
  if (value.kind === 'const') return { kind: 'literal', bitSize, value: value.data[channel] };
  if (value.kind === 'intrinsic' && value.op === intrinsics.load_spec_constant) {
    const fallback = value.src(0);
    return fallback.kind === 'const'
      ? { kind: 'constant', bitSize, value: fallback.data[0], id: value.data.id }
      : undefined;
  }
  if (value.kind !== 'alu' || value.op.sources.some((source) => source.components > 0)) return undefined;

  const key = value.id * 4 + channel;
  if (seen.has(key)) return seen.get(key);
  const operands: SpecExpression[] = [];
  for (let i = 0; i < value.srcCount; i++) {
    const operand = describe(value.src(i), swizzleChannel(value.swizzle(i), channel), seen);
    if (!operand) return undefined;
    operands.push(operand);
  }
  const described: SpecExpression = { kind: 'op', bitSize, op: value.op.name, operands };
  seen.set(key, described);
  return described;
}
