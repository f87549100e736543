/** The operators, conversions and constructors, on values that have been evaluated. */
import type { NumberClass, NumericType, Type } from '@tepui/core';
import { alu, type AluOp, type Builder, type Value } from '@tepui/nir';
import { bitcast, matrixTimesMatrix, vectorTimesMatrix } from '@tepui/nir/math';
import type { BinaryOperator, UnaryOperator } from '../ir/index.js';
import { numeric, toWord, type Columns } from './values.js';

const byClass =
  (float: AluOp, int: AluOp, uint = int) =>
  (type: NumberClass) =>
    type === 'float' ? float : type === 'int' ? int : uint;
const less = byClass(alu.flt, alu.ilt, alu.ult);
const atLeast = byClass(alu.fge, alu.ige, alu.uge);

const opcodes: Record<BinaryOperator, (type: NumberClass) => AluOp> = {
  '+': byClass(alu.fadd, alu.iadd),
  '-': byClass(alu.fsub, alu.isub),
  '*': byClass(alu.fmul, alu.imul),
  '/': byClass(alu.fdiv, alu.idiv, alu.udiv),
  '%': byClass(alu.fmod, alu.irem, alu.umod),
  '<<': byClass(alu.ishl, alu.ishl),
  '>>': byClass(alu.ishr, alu.ishr, alu.ushr),
  '&': byClass(alu.iand, alu.iand),
  '|': byClass(alu.ior, alu.ior),
  '^': byClass(alu.ixor, alu.ixor),
  '&&': byClass(alu.iand, alu.iand),
  '||': byClass(alu.ior, alu.ior),
  '^^': byClass(alu.ine, alu.ine),
  '<': less,
  '>': less,
  '<=': atLeast,
  '>=': atLeast,
  '==': byClass(alu.feq, alu.ieq),
  '!=': byClass(alu.fneu, alu.ine),
};

export function binaryOpcode(operator: BinaryOperator, type: NumberClass): AluOp {
  return opcodes[operator](type);
}

/** Applies the operator to each pair of components, comparisons included. */
export function componentwise(b: Builder, operator: BinaryOperator, type: NumberClass, x: Value, y: Value): Value {
  const op = binaryOpcode(operator, type);
  if (operator === '>' || operator === '<=') return b.alu(op, y, x);
  return b.alu(op, x, operator === '<<' || operator === '>>' ? toWord(b, y) : y);
}

/** `leftType` gives the base type. `&&` and `||` do not short-circuit here. */
export function applyBinary(
  b: Builder,
  operator: BinaryOperator,
  leftType: Type,
  left: Columns,
  right: Columns,
): Columns {
  const type = numeric(leftType).class;
  if (operator === '==') return [left.map((x, i) => b.allEqual(x, right[i], type)).reduce((x, y) => b.iand(x, y))];
  if (operator === '!=') return [left.map((x, i) => b.anyUnequal(x, right[i], type)).reduce((x, y) => b.ior(x, y))];
  if (left.length === 1 && right.length === 1) return [componentwise(b, operator, type, left[0], right[0])];
  if (operator === '*' && left[0].components > 1 && right[0].components > 1) {
    return left.length === 1 ? [vectorTimesMatrix(b, left[0], right)] : matrixTimesMatrix(b, left, right);
  }
  const widest = left.length > 1 ? left : right;
  return widest.map((_, i) => componentwise(b, operator, type, left.at(i) ?? left[0], right.at(i) ?? right[0]));
}

export function unaryOpcode(operator: Exclude<UnaryOperator, 'nonuniform'>, type: Type): AluOp {
  return operator !== '-' ? alu.inot : numeric(type).class === 'float' ? alu.fneg : alu.ineg;
}

export function applyUnary(b: Builder, operator: UnaryOperator, type: Type, operand: Columns): Columns {
  if (operator === 'nonuniform') return operand;
  const op = unaryOpcode(operator, type);
  return operand.map((column) => b.alu(op, column));
}

export function applyConvert(b: Builder, from: Type, to: Type, operand: Columns): Columns {
  const source = numeric(from);
  const target = numeric(to);
  if (source.base === target.base) return operand;
  return operand.map((column) => b.convert(column, source.class, target.class, target.bitSize));
}

/** A constructor of a scalar, vector, matrix or buffer reference. */
export function applyConstruct(
  b: Builder,
  resultType: Type,
  operandTypes: readonly Type[],
  operands: readonly Columns[],
): Columns {
  const type = numeric(resultType);
  if (resultType.kind === 'pointer' || operandTypes[0].kind === 'pointer') {
    return [bitcast(b, operands[0][0], type.bitSize)];
  }
  const converted = operands.map((operand, i) => applyConvert(b, operandTypes[i], type, operand));
  if (converted.length === 1) {
    const [only] = converted;
    if (type.columns > 1 && only.length > 1) return resizeMatrix(b, type, only, b.float(1, type.bitSize));
    if (only[0].components === 1) {
      return type.columns > 1 ? resizeMatrix(b, type, [], only[0]) : [b.splat(only[0], type.rows)];
    }
  }
  return fillColumns(b, type, converted);
}

/** `source` where it reaches, and elsewhere `diagonal` and zeros. */
function resizeMatrix(b: Builder, type: NumericType, source: Columns, diagonal: Value): Columns {
  const zero = b.zero(1, type.bitSize);
  const columns: Value[] = [];
  for (let column = 0; column < type.columns; column++) {
    const given = source.at(column);
    const parts = given ? [b.slice(given, 0, Math.min(given.components, type.rows))] : [];
    for (let row = given?.components ?? 0; row < type.rows; row++) parts.push(row === column ? diagonal : zero);
    columns.push(b.vec(parts));
  }
  return columns;
}

/** Takes components in order until the type is full. */
function fillColumns(b: Builder, type: NumericType, operands: readonly Columns[]): Columns {
  const columns: Value[] = [];
  let parts: Value[] = [];
  let missing = type.rows;
  for (const operand of operands) {
    for (const value of operand) {
      for (let first = 0; first < value.components && columns.length < type.columns;) {
        const count = Math.min(missing, value.components - first);
        parts.push(count === value.components ? value : b.slice(value, first, count));
        first += count;
        missing -= count;
        if (missing > 0) continue;
        columns.push(b.vec(parts));
        parts = [];
        missing = type.rows;
      }
    }
  }
  return columns;
}

/** A column of a matrix, or a component of a vector. */
export function applyIndex(b: Builder, base: Columns, index: Value): Columns {
  // The checker refuses only a constant expression that is out of bounds, and not a local that holds such a number.
  const known = index.kind === 'const' ? Number(index.data[0]) >>> 0 : Infinity;
  if (base.length === 1) return [known < base[0].components ? b.channel(base[0], known) : b.extract(base[0], index)];
  if (known < base.length) return [base[known]];
  return [base.reduce((chosen, column, i) => b.bcsel(b.ieq(index, b.int(i, index.bitSize)), column, chosen))];
}
