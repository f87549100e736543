/** The operators, constructors and built-in functions of cooperative matrices and tensors. */
import type { AbstractType } from '@tepui/core';
import { asDeref, intrinsics, type DerefInstr, type IndexTypes, type IntrinsicOp, type Value } from '@tepui/nir';
import { callbackName, cooperative } from '@tepui/nir/unstable';
import { settings } from '../checker/cooperative-calls.js';
import type { BinaryOperator, BuiltinCall, Expression, ExpressionOf } from '../ir/index.js';
import type { FunctionContext } from './context.js';
import { evaluateInto, evaluateOne } from './expressions.js';
import { binaryOpcode, unaryOpcode } from './operators.js';
import { placeOf } from './places.js';
import { canSpeculate } from './speculation.js';

type Operation = ExpressionOf<'unary' | 'convert' | 'binary' | 'construct' | 'builtin-call'>;

const operationKinds: readonly Expression['kind'][] = ['unary', 'convert', 'binary', 'construct', 'builtin-call'];

export function isCooperativeOperation(node: Expression): node is Operation & { type: AbstractType } {
  const isMarker = node.kind === 'unary' && node.operator === 'nonuniform';
  return (
    (cooperative.isMatrix(node.type) || cooperative.isTensor(node.type)) &&
    operationKinds.includes(node.kind) &&
    !isMarker
  );
}

function copied(cx: FunctionContext, node: Expression): DerefInstr {
  const copy = cx.temporary('value', node.type);
  evaluateInto(cx, copy, node);
  return copy;
}

/** A scalar as its value, and anything else as a deref. That is of a copy if what is evaluated `later` might change it. */
export function matrixOperand(cx: FunctionContext, node: Expression, later: readonly Expression[] = []): Value {
  if (node.type.kind === 'scalar') return evaluateOne(cx, node);
  return later.every(canSpeculate) ? placeOf(cx, node).deref : copied(cx, node);
}

function elementOf(matrix: Value) {
  const { type } = asDeref(matrix).data;
  if (!cooperative.isMatrix(type)) throw new TypeError('expected a cooperative matrix');
  return type.element;
}

/** The index `signed`, for matrices at their positions. */
const signsOf = (...matrices: (Value | undefined)[]): number =>
  matrices.reduce((bits, matrix, i) => (matrix && elementOf(matrix).class === 'int' ? bits | (1 << i) : bits), 0);

function convert({ b }: FunctionContext, to: Value, from: Value, saturate = false): void {
  b.intrinsic(intrinsics.cmat_convert, [to, from], { signed: signsOf(from, undefined, undefined, to), saturate });
}

export function applyMatrixOperator(
  { b }: FunctionContext,
  destination: DerefInstr,
  operator: BinaryOperator,
  x: Value,
  y: Value,
): void {
  if (x.kind !== 'deref') b.intrinsic(intrinsics.cmat_scale, [destination, y, x]);
  else if (y.kind !== 'deref') b.intrinsic(intrinsics.cmat_scale, [destination, x, y]);
  else
    b.intrinsic(intrinsics.cmat_alu, [destination, x, y], { opcode: binaryOpcode(operator, elementOf(x).class).name });
}

export function evaluateCooperative(cx: FunctionContext, destination: DerefInstr, node: Operation): void {
  const { b } = cx;
  if (node.kind === 'builtin-call') callCooperative(cx, node, destination);
  else if (node.kind === 'convert') evaluateInto(cx, destination, node.operand);
  else if (node.kind === 'binary') {
    applyMatrixOperator(
      cx,
      destination,
      node.operator,
      matrixOperand(cx, node.left, [node.right]),
      matrixOperand(cx, node.right),
    );
  } else if (node.kind === 'unary') {
    b.intrinsic(intrinsics.cmat_alu, [destination, matrixOperand(cx, node.operand)], {
      opcode: unaryOpcode('-', elementOf(destination)).name,
    });
  } else {
    const operand = matrixOperand(cx, node.operands[0]);
    if (operand.kind === 'deref') convert(cx, destination, operand);
    else b.intrinsic(intrinsics.cmat_fill, [destination, operand]);
  }
}

/** The functions whose operands are a matrix, an element of an array, and what addresses the rest. */
const transfers: Readonly<Partial<Record<string, IntrinsicOp>>> = {
  coopMatLoad: intrinsics.cmat_load,
  coopMatLoadNV: intrinsics.cmat_load,
  coopMatStore: intrinsics.cmat_store,
  coopMatStoreNV: intrinsics.cmat_store,
  coopMatLoadTensorNV: intrinsics.cmat_load_tensor,
  coopMatStoreTensorNV: intrinsics.cmat_store_tensor,
};

export function callCooperative(
  cx: FunctionContext,
  { signature, operands, callback }: BuiltinCall,
  result?: DerefInstr,
): void {
  const { b } = cx;
  const { name, parameters } = signature;
  const transfer = transfers[name];
  const translated = callback && cx.shader.functions.get(callback);
  const indices: { -readonly [Name in keyof IndexTypes]?: IndexTypes[Name] } = {
    callback: translated && callbackName(translated),
  };
  const values = operands.map((operand, i) => {
    if (name === 'coopMatPerElementNV' && i > 1) return copied(cx, operand);
    if (parameters[i].direction === 'in' && !(transfer && i === 1))
      return matrixOperand(cx, operand, operands.slice(i + 1));
    const place = placeOf(cx, operand);
    if (i === 1) indices.access = place.access;
    return place.deref;
  });
  const emit = (op: IntrinsicOp, sources: Value[], own?: typeof indices) =>
    b.intrinsic(op, sources, { ...indices, ...own });
  const constantAt = (i: number) => {
    const operand = operands.at(i);
    return operand?.kind === 'constant' ? Number(operand.value[0]) : 0;
  };

  const [x, y, ...rest] = values;
  if (transfer) emit(transfer, [y, x, ...rest.map((value) => (value.bitSize === 1 ? b.b2i32(value) : value))]);
  else if (name === 'coopMatReduceNV')
    emit(intrinsics.cmat_reduce, [x, y], { across: cooperative.reductionsByMask[constantAt(2)] });
  else if (name === 'coopMatPerElementNV') emit(intrinsics.cmat_per_element, values);
  else if (name === 'coopMatTransposeNV') emit(intrinsics.cmat_transpose, values);
  else if (!result) convert(cx, x, y, true);
  else if (settings[name]) emit(intrinsics.tensor_set, [result, ...values], { setting: settings[name] });
  else if (values.length === 0) emit(intrinsics.tensor_create, [result]);
  else
    emit(intrinsics.cmat_mul_add, [result, x, y, rest[0]], {
      signed: signsOf(x, y, rest[0], result),
      saturate: constantAt(3) !== 0,
    });
}
