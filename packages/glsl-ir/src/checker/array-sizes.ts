/** Array types from the sizes in brackets, which in Vulkan may depend on specialization constants. */
import { arrayType, isNumeric, type SpecExpression, type Type } from '@tepui/core';
import type { BinaryOperator, Expression, Variable } from '../ir/index.js';
import { features } from '../language/features.js';
import type { Token } from '../source/token.js';
import { constant, constantInteger, defaultValue, isConstant } from './constants.js';
import type { Context } from './context.js';
import { rankOf } from './types.js';

export interface Dimension {
  readonly bracket: Token;
  readonly size: Expression | undefined;
}

const longestArray = 2 ** 31 - 1;

/** `dimensions` are as written, the outermost first. */
export function arrayOf(c: Context, element: Type, dimensions: readonly Dimension[]): Type {
  if (dimensions.length === 0) return element;
  const { bracket } = dimensions[0];
  if (element.kind === 'void') c.fail(bracket, "there are no arrays of 'void'");
  if (dimensions.length > 1 || element.kind === 'array') c.require(features.arraysOfArrays, bracket);
  if (dimensions.length + rankOf(element) > c.nestingLimit) c.refuseNesting(bracket);
  return dimensions.reduceRight((inner, { size }) => (size ? sizedArray(c, inner, size) : arrayType(inner, 0)), element);
}

function sizedArray(c: Context, element: Type, size: Expression): Type {
  const value = defaultValue(c, size);
  const length = constantInteger(c, value ? constant(size.type, value, size.location) : size, 'an array size');
  if (length <= 0) c.fail(size.location, `an array size must be greater than zero, not ${length}`);
  if (length > longestArray) c.fail(size.location, `an array size cannot exceed ${longestArray}`);
  if (isConstant(size)) return arrayType(element, length);
  const specLength = specExpression(c, size);
  if (!specLength) c.reporter.stop('unsupported', size.location, 'an array size cannot be specialized by this operation');
  return arrayType(element, length, 0, specLength);
}

/** NIR opcodes for signed and unsigned operands, and whether they take their operands in reverse. */
// prettier-ignore
const opcodes: Readonly<Record<BinaryOperator, readonly [signed: string, unsigned: string, reversed?: true]>> = {
  '+': ['iadd', 'iadd'], '-': ['isub', 'isub'], '*': ['imul', 'imul'], '/': ['idiv', 'udiv'], '%': ['imod', 'umod'],
  '<<': ['ishl', 'ishl'], '>>': ['ishr', 'ushr'], '&': ['iand', 'iand'], '|': ['ior', 'ior'], '^': ['ixor', 'ixor'],
  '&&': ['iand', 'iand'], '||': ['ior', 'ior'], '^^': ['ixor', 'ixor'], '==': ['ieq', 'ieq'], '!=': ['ine', 'ine'],
  '<': ['ilt', 'ult'], '>=': ['ige', 'uge'], '>': ['ilt', 'ult', true], '<=': ['ige', 'uge', true],
};

/** One component of an integer or boolean expression over specialization constants. */
function specExpression(c: Context, node: Expression, component = 0): SpecExpression | undefined {
  const { type } = node;
  if (!isNumeric(type) || type.class === 'float') return undefined;
  const { bitSize } = type;
  const of = (part: Expression): SpecExpression | undefined =>
    specExpression(c, part, part.type.kind === 'scalar' ? 0 : component);
  const apply = (op: string, ...parts: (SpecExpression | undefined)[]): SpecExpression | undefined =>
    parts.every((part) => part !== undefined) ? { kind: 'op', bitSize, op, operands: parts } : undefined;
  const cast = (part: Expression): SpecExpression | undefined => {
    const inner = of(part);
    if (inner?.bitSize !== 1 || bitSize === 1) return inner?.bitSize === bitSize ? inner : undefined;
    return bitSize === 32 ? apply('bcsel', inner, literal(1), literal(0)) : undefined;
  };
  switch (node.kind) {
    case 'constant':
      return { kind: 'literal', bitSize, value: node.value[component] };
    case 'variable':
      return variableExpression(c, node.variable, component);
    case 'length':
      return node.operand.type.kind === 'array' ? node.operand.type.specLength : undefined;
    case 'swizzle':
      return specExpression(c, node.base, node.components[component]);
    case 'index':
      return isConstant(node.index) ? specExpression(c, node.base, Number(node.index.value[0])) : undefined;
    case 'convert':
      return cast(node.operand);
    case 'construct':
      if (node.operands.length === 1) return cast(node.operands[0]);
      return node.operands.length === type.rows ? cast(node.operands[component]) : undefined;
    case 'unary':
      return apply(node.operator === '-' ? 'ineg' : 'inot', of(node.operand));
    case 'conditional':
      return apply('bcsel', of(node.condition), of(node.whenTrue), of(node.whenFalse));
    case 'binary': {
      const [signed, unsigned, reversed] = opcodes[node.operator];
      const { left, right } = node;
      if (!isNumeric(left.type) || (type.rows === 1 && left.type.rows > 1)) return undefined;
      const op = left.type.class === 'int' ? signed : unsigned;
      return reversed ? apply(op, of(right), of(left)) : apply(op, of(left), of(right));
    }
    default:
      return undefined;
  }
}

function literal(value: number): SpecExpression {
  return { kind: 'literal', bitSize: 32, value };
}

function variableExpression(c: Context, variable: Variable, component: number): SpecExpression | undefined {
  const { type, value, definition, layout } = variable;
  if (definition && type.kind !== 'scalar') return specExpression(c, definition, component);
  if (!c.specExpressions.has(variable) && value && isNumeric(type)) {
    const own = { kind: 'constant', bitSize: type.bitSize, value: value[0], id: layout.constantId ?? 0 } as const;
    c.specExpressions.set(variable, definition ? specExpression(c, definition) : own);
  }
  return c.specExpressions.get(variable);
}
