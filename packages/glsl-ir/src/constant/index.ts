/**
 * Constant expressions. NIR's builder folds constants as it builds, so an operator or a built-in function is evaluated
 * by translating it: the result at compile time is the one that the interpreter would get.
 */
import { isNumeric, memberCount, memberType, scalarCount, type Bits, type NumericType, type Type } from '@tepui/core';
import { Builder, Shader } from '@tepui/nir';
import { evaluateChannel } from '@tepui/nir/unstable';
import { isInteger, isIntegerScalar } from '../checker/types.js';
import type { Expression } from '../ir/index.js';
import { numericMeanings } from '../to-nir/builtins/numeric.js';
import { applyBinary, applyConstruct, applyConvert, applyIndex, applyUnary } from '../to-nir/operators.js';
import { binaryOpcode, unaryOpcode } from '../to-nir/operators.js';
import { constantColumns, isAggregate, numeric, type Columns } from '../to-nir/values.js';

export function scratchBuilder(): Builder {
  return new Builder(new Shader('compute', { api: 'opengl' }).entry);
}

/** A shader costs far more to make than a constant does to fold, so one serves for many. */
let folding: Builder | undefined;
const mostFoldedValues = 256;

function foldingBuilder(): Builder {
  if (!folding || folding.fn.valueCount > mostFoldedValues) folding = scratchBuilder();
  return folding;
}

/** One operation without side effects on scalars, vectors or matrices. `operand` evaluates its operands. */
export function applyPure(b: Builder, node: Expression, operand: (node: Expression) => Columns): Columns | undefined {
  switch (node.kind) {
    case 'constant':
      return constantColumns(b, node.type, node.value);
    case 'index':
      return applyIndex(b, operand(node.base), operand(node.index)[0]);
    case 'swizzle':
      return [b.swizzle(operand(node.base)[0], node.components)];
    case 'convert':
      return applyConvert(b, node.operand.type, node.type, operand(node.operand));
    case 'unary':
      return applyUnary(b, node.operator, node.type, operand(node.operand));
    case 'binary':
      return applyBinary(b, node.operator, node.left.type, operand(node.left), operand(node.right));
    case 'conditional':
      return [b.bcsel(operand(node.condition)[0], operand(node.whenTrue)[0], operand(node.whenFalse)[0])];
    case 'construct':
      return applyConstruct(
        b,
        node.type,
        node.operands.map(({ type }) => type),
        node.operands.map(operand),
      );
    case 'builtin-call':
      return node.signature.pure
        ? numericMeanings[node.signature.name]?.(b, node.operands.map(operand), node.signature)
        : undefined;
    default:
      return undefined;
  }
}

function bitsOf(node: Expression): readonly Bits[] {
  if (node.kind !== 'constant') throw new TypeError(`an operand of a constant expression is a ${node.kind}`);
  return node.value;
}

function memberBits(base: Expression, position: number): Bits[] {
  const { type } = base;
  const size = scalarCount(memberType(type, position));
  const before = type.kind === 'struct' ? type.fields.slice(0, position) : undefined;
  const first = before?.reduce((sum, field) => sum + scalarCount(field.type), 0) ?? position * size;
  return bitsOf(base).slice(first, first + size);
}

function allEqual(b: Builder, type: Type, left: readonly Bits[], right: readonly Bits[]): boolean {
  if (!isAggregate(type)) {
    const [equal] = applyBinary(b, '==', type, constantColumns(b, type, left), constantColumns(b, type, right));
    return equal.kind === 'const' && equal.data[0] === 1;
  }
  for (let i = 0, first = 0; i < memberCount(type); i++) {
    const end = first + scalarCount(memberType(type, i));
    if (!allEqual(b, memberType(type, i), left.slice(first, end), right.slice(first, end))) return false;
    first = end;
  }
  return true;
}

/** Whether converting a number of one type to the base type of another leaves its bits as they are. */
function keepsBits(from: Type, to: NumericType): boolean {
  if (isInteger(from) && isInteger(to)) return from.bitSize === to.bitSize;
  return isNumeric(from) && from.base === to.base;
}

/** Whether a constructor only strings its operands together, as most do. */
function isConcatenation(type: Type, operands: readonly Expression[]): boolean {
  if (!isNumeric(type)) return isAggregate(type);
  if (operands.length !== type.rows * type.columns) return false;
  return operands.every((operand) => operand.type.kind === 'scalar' && keepsBits(operand.type, type));
}

/** Whether a constructor only repeats one scalar through a vector. */
function isSplat(type: Type, operands: readonly Expression[]): boolean {
  const given = operands[0].type;
  return operands.length === 1 && type.kind === 'vector' && given.kind === 'scalar' && given.base === type.base;
}

/** The value of an operation whose operands are all constants: flat, column by column. */
export function evaluateConstant(node: Expression): Bits[] | undefined {
  // A constant matrix has no scalars that could be known. It is built from its definition, as a specialization constant is.
  if (node.type.kind === 'abstract') return [];
  if (node.kind === 'index' && node.base.type.kind === 'abstract') return undefined;
  if (node.kind === 'member') return memberBits(node.base, node.field);
  if (node.kind === 'index') return memberBits(node.base, Number(bitsOf(node.index)[0]));
  if (node.kind === 'convert' && keepsBits(node.operand.type, numeric(node.type))) return bitsOf(node.operand).slice();
  if (node.kind === 'construct' && isConcatenation(node.type, node.operands)) {
    const bits: Bits[] = [];
    for (const operand of node.operands) for (const scalar of bitsOf(operand)) bits.push(scalar);
    return bits;
  }

  if (node.kind === 'construct' && isSplat(node.type, node.operands)) {
    return Array<Bits>(memberCount(node.type)).fill(bitsOf(node.operands[0])[0]);
  }
  // A negative literal is a negation. Its opcode gives the result, with no need of a shader to build it in.
  if (node.kind === 'unary' && node.operator !== 'nonuniform' && node.type.kind === 'scalar') {
    return [evaluateChannel(unaryOpcode(node.operator, node.type), node.type.bitSize, bitsOf(node.operand), 0)];
  }
  // Nor does the integer arithmetic that sizes arrays need one.
  if (
    node.kind === 'binary' &&
    isIntegerScalar(node.type) &&
    node.right.type === node.type &&
    node.type.bitSize === 32
  ) {
    const operands = [bitsOf(node.left)[0], bitsOf(node.right)[0]];
    return [evaluateChannel(binaryOpcode(node.operator, node.type.class), 32, operands, 0)];
  }

  const b = foldingBuilder();
  if (node.kind === 'binary' && isAggregate(node.left.type)) {
    return [Number(allEqual(b, node.left.type, bitsOf(node.left), bitsOf(node.right)) === (node.operator === '=='))];
  }
  const columns = applyPure(b, node, (operand) => constantColumns(b, operand.type, bitsOf(operand)));
  if (!columns) return undefined;
  const bits: Bits[] = [];
  for (const column of columns) {
    if (column.kind !== 'const') return undefined;
    bits.push(...column.data);
  }
  return bits;
}
