import { isNumeric, memberCount, memberType, numericType } from '@tepui/core';
import { binaryChain, defineGlslPass, mapRoots, rewriter } from '@tepui/glsl-ir/unstable';
import type { BinaryOperator, Expression, ExpressionOf, Mapper, Statement } from '@tepui/glsl-ir/unstable';
import { TreeBuilder } from './tree-builder.js';

/**
 * Splits operations on vectors into one for each channel, on GLSL IR, as Mesa's scalar back ends did before NIR. It
 * leaves matrices, geometric functions other than `dot`, and updates through a variable index, so `lower-alu-to-scalar`
 * must still follow.
 */
export const channelExpressions = defineGlslPass({
  name: 'channel-expressions',
  summary: 'Splits the operators and componentwise functions of GLSL IR into one for each channel.',
  run(shader) {
    let progress = false;
    for (const fn of shader.functions) {
      const declarations: Statement[] = [];
      mapRoots(
        fn.body,
        rewriter((node, rewrite) => split(new TreeBuilder(declarations, node.location), node, rewrite)),
      );
      fn.body = [...declarations, ...fn.body];
      progress ||= declarations.length > 0;
    }
    return progress;
  },
});

const comparisons = new Map<string, BinaryOperator>([
  ['lessThan', '<'],
  ['lessThanEqual', '<='],
  ['greaterThan', '>'],
  ['greaterThanEqual', '>='],
  ['equal', '=='],
  ['notEqual', '!='],
]);

const reductions = { dot: '+', any: '||', all: '&&' } as const;

/** They take and give vectors of one size, but each channel depends on all. */
const geometric = ['normalize', 'cross', 'faceforward', 'reflect', 'refract'];

const isVector = ({ type }: Expression) => type.kind === 'vector';
const isScalarOrVector = ({ type }: Expression) => type.kind === 'scalar' || type.kind === 'vector';

/**
 * Evaluates the operands once, in order, and applies `operation` to each channel of them. A scalar serves every
 * channel.
 */
function mapChannels(
  b: TreeBuilder,
  operands: readonly Expression[],
  operation: (...channels: Expression[]) => Expression,
): Expression[] {
  const kept = operands.map((operand) => b.keep(operand));
  const length = Math.max(...operands.map(({ type }) => memberCount(type)));
  return Array.from({ length }, (_, i) =>
    operation(
      ...kept.map((variable) => (variable.type.kind === 'vector' ? b.member(b.read(variable), i) : b.read(variable))),
    ),
  );
}

function combine(b: TreeBuilder, operator: BinaryOperator, channels: readonly Expression[]): Expression {
  return channels.reduce((left, right) => b.binary(operator, left, right));
}

function split(b: TreeBuilder, node: Expression, rewrite: Mapper): Expression | undefined {
  switch (node.kind) {
    case 'convert':
    case 'unary': {
      if (!isVector(node) || (node.kind === 'unary' && node.operator === 'nonuniform')) return undefined;
      const type = memberType(node.type);
      const channels = mapChannels(b, [rewrite(node.operand)], (operand) => ({ ...node, type, operand }));
      return b.finish(b.construct(node.type, channels));
    }
    case 'binary': {
      const chain = binaryChain(node);
      let value = rewrite(chain[0].left);
      for (const link of chain) value = splitBinary(b, { ...link, left: value, right: rewrite(link.right) });
      return b.finish(value);
    }
    case 'construct': {
      const { type, operands } = node;
      if (!isNumeric(type)) return undefined;
      // A constructor converts its operands too.
      const converted = (operand: Expression) =>
        operand.type.kind === 'vector' ? b.convert(numericType(type.base, operand.type.rows), operand) : operand;
      return { ...node, operands: operands.map((operand) => rewrite(converted(operand))) };
    }
    case 'assign':
      return splitUpdate(b, node, rewrite);
    case 'builtin-call': {
      const value = splitCall(b, node, rewrite);
      return value && b.finish(value);
    }
    default:
      return undefined;
  }
}

function splitBinary(b: TreeBuilder, node: ExpressionOf<'binary'>): Expression {
  const { operator } = node;
  const operands = [node.left, node.right];
  if (!operands.some(isVector) || !operands.every(isScalarOrVector)) return node;
  const type = isVector(node) ? memberType(node.type) : node.type;
  const channels = mapChannels(b, operands, (left, right) => ({ ...node, type, left, right }));
  return isVector(node) ? b.construct(node.type, channels) : combine(b, operator === '==' ? '&&' : '||', channels);
}

/** A copy of an l-value, if it can be named twice without evaluating anything twice: all its indices are constant. */
function copyOfFixed(target: Expression): Expression | undefined {
  if (target.kind === 'variable') return { ...target };
  const isStep =
    target.kind === 'member' ||
    target.kind === 'swizzle' ||
    (target.kind === 'index' && target.index.kind === 'constant');
  if (!isStep) return undefined;
  const base = copyOfFixed(target.base);
  return base && { ...target, base };
}

function splitUpdate(b: TreeBuilder, node: ExpressionOf<'assign'>, rewrite: Mapper): Expression | undefined {
  const { operator, type, location } = node;
  const left = operator && isVector(node) && isScalarOrVector(node.value) ? copyOfFixed(node.target) : undefined;
  if (!operator || !left) return undefined;
  const right = b.read(b.keep(rewrite(node.value)));
  const value = splitBinary(b, { kind: 'binary', type, location, operator, left, right });
  return b.finish({ ...node, operator: undefined, value });
}

function splitCall(b: TreeBuilder, call: ExpressionOf<'builtin-call'>, rewrite: Mapper): Expression | undefined {
  const { name, pure } = call.signature;
  if (!pure || !call.operands.some(isVector) || geometric.includes(name)) return undefined;
  const each = (operation: (...channels: Expression[]) => Expression) =>
    mapChannels(b, call.operands.map(rewrite), operation);
  if (name === 'dot' || name === 'any' || name === 'all') {
    const terms = each((x, y) => (name === 'dot' ? b.binary('*', x, y) : x));
    return combine(b, reductions[name], terms);
  }
  if (!isVector(call)) return undefined;

  const type = memberType(call.type);
  const { location } = call;
  const operator = comparisons.get(name);
  const channels = each((...operands) => {
    if (operator) return { kind: 'binary', type, location, operator, left: operands[0], right: operands[1] };
    if (name === 'not') return { kind: 'unary', type, location, operator: '!', operand: operands[0] };
    return b.builtin(name, ...operands);
  });
  return b.construct(call.type, channels);
}
