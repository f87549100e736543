/**
 * Expressions, evaluated from left to right. Scalars, vectors and matrices are SSA values; arrays and structures
 * live in variables, and are evaluated into one.
 */
import { CompileError, memberCount, numericType, scalarCount } from '@tepui/core';
import { isOpaque, isSpecSized } from '@tepui/core/unstable';
import { asDeref, intrinsics, type DerefInstr, type Value } from '@tepui/nir';
import { buildArrayLength, buildElementLoop } from '@tepui/nir/unstable';
import { binaryChain, type Assign, type Binary, type Conditional, type Expression } from '../ir/index.js';
import type { Construct, Increment, Length, Variable } from '../ir/index.js';
import { callBuiltin, callFunction } from './calls.js';
import type { FunctionContext } from './context.js';
import {
  applyMatrixOperator,
  callCooperative,
  evaluateCooperative,
  isCooperativeOperation,
  matrixOperand,
} from './cooperative.js';
import { evaluateIntrinsic } from './intrinsics.js';
import { applyBinary, applyConstruct, applyConvert, applyIndex, applyUnary } from './operators.js';
import { copy, isInMemory, load, placeOf, store, storeConstant, whole, type Place } from './places.js';
import { canSpeculate } from './speculation.js';
import { constantColumns, isAggregate, noValue, numeric, type Columns } from './values.js';
import { callVerbatim } from './verbatim.js';

/** A constant aggregate of more scalars is copied from a table, and not stored part by part. */
const inlineConstantLimit = 64;
/** A comparison of aggregates becomes instructions for each element. */
const mostScalarsCompared = 4096;
const mostScalarsComparedInAll = 65_536;

export function evaluateOne(cx: FunctionContext, node: Expression): Value {
  return evaluate(cx, node)[0];
}

/** Evaluates an expression of any type for its side effects alone. */
export function evaluateEffects(cx: FunctionContext, node: Expression): void {
  if (node.kind === 'constant' || node.kind === 'variable') return;
  if (node.kind === 'sequence') for (const operand of node.operands) evaluateEffects(cx, operand);
  else if (node.kind === 'assign' && isAggregate(node.type)) assignAggregate(cx, node);
  else if (isAggregate(node.type) || isOpaque(node.type)) placeOf(cx, node);
  else evaluate(cx, node);
}

/** Evaluates a scalar, vector, matrix, buffer reference or `void`. */
export function evaluate(cx: FunctionContext, node: Expression): Columns {
  const { b } = cx;
  switch (node.kind) {
    case 'constant':
      return constantColumns(b, node.type, node.value);
    case 'variable':
      return cx.heldValue(node.variable) ?? load(cx, placeOf(cx, node));
    case 'member':
    case 'dereference':
      return load(cx, placeOf(cx, node));
    case 'index':
      if (isInMemory(node)) return load(cx, placeOf(cx, node));
      return applyIndex(b, evaluate(cx, node.base), evaluateOne(cx, node.index));
    case 'swizzle':
      return [b.swizzle(evaluateOne(cx, node.base), node.components)];
    case 'length':
      return [arrayLength(cx, node)];
    case 'convert':
      return applyConvert(b, node.operand.type, node.type, evaluate(cx, node.operand));
    case 'unary': {
      const operand = evaluate(cx, node.operand);
      cx.beginOperation(node);
      return cx.endOperation(applyUnary(b, node.operator, node.type, operand));
    }
    case 'binary':
      return node.left.kind === 'binary' ? evaluateChain(cx, node) : evaluateBinary(cx, node, undefined);
    case 'conditional':
      return evaluateConditional(cx, node);
    case 'assign':
      return evaluateAssign(cx, node);
    case 'increment':
      return evaluateIncrement(cx, node);
    case 'sequence': {
      for (const operand of node.operands.slice(0, -1)) evaluateEffects(cx, operand);
      return evaluate(cx, node.operands[node.operands.length - 1]);
    }
    case 'construct':
      return evaluateConstruct(cx, node);
    case 'call':
    case 'subroutine-call': {
      const result = node.type.kind === 'void' ? undefined : cx.temporary('result', node.type);
      callFunction(cx, node, result);
      return result ? load(cx, whole(result)) : noValue;
    }
    case 'builtin-call':
      if (node.signature.family !== 'cooperative') return callBuiltin(cx, node);
      callCooperative(cx, node);
      return noValue;
    case 'intrinsic':
      return evaluateIntrinsic(cx, node);
  }
}

/** Evaluates an expression of any type into `destination`, which the expression cannot refer to. */
export function evaluateInto(cx: FunctionContext, destination: DerefInstr, node: Expression): void {
  const { b } = cx;
  if (!isAggregate(node.type)) store(cx, whole(destination), evaluate(cx, node));
  else if (node.kind === 'call' || node.kind === 'subroutine-call') callFunction(cx, node, destination);
  else if (node.kind === 'builtin-call' && node.signature.spirv) {
    b.copy(destination, asDeref(callVerbatim(cx, node, node.signature.spirv) ?? destination));
  } else if (node.kind === 'assign') copy(b, whole(destination), assignAggregate(cx, node));
  else if (isCooperativeOperation(node)) evaluateCooperative(cx, destination, node);
  else if (node.kind === 'construct') {
    node.operands.forEach((operand, i) => evaluateInto(cx, b.derefMember(destination, i), operand));
  } else if (node.kind === 'conditional') {
    b.ifThen(
      evaluateOne(cx, node.condition),
      () => evaluateInto(cx, destination, node.whenTrue),
      () => evaluateInto(cx, destination, node.whenFalse),
    );
  } else copyValue(cx, whole(destination), node);
}

/** Gives a variable the value of its initialiser. */
export function initialize(cx: FunctionContext, variable: Variable, initializer: Expression): void {
  if (isAggregate(variable.type)) evaluateInto(cx, cx.deref(variable), initializer);
  else setLocal(cx, variable, evaluate(cx, initializer));
}

function setLocal(cx: FunctionContext, variable: Variable, value: Columns): void {
  if (!cx.hold(variable, value)) store(cx, whole(cx.deref(variable)), value);
}

function copyValue(cx: FunctionContext, destination: Place, node: Expression): void {
  if (node.kind !== 'constant' || (scalarCount(node.type) > inlineConstantLimit && !isSpecSized(node.type)))
    copy(cx.b, destination, placeOf(cx, node));
  else storeConstant(cx, destination, node.type, node.value);
}

function assignAggregate(cx: FunctionContext, node: Assign): Place {
  const target = placeOf(cx, node.target);
  if (node.operator) applyMatrixOperator(cx, target.deref, node.operator, target.deref, matrixOperand(cx, node.value));
  else copyValue(cx, target, node.value);
  return target;
}

function evaluateConstruct(cx: FunctionContext, { type, operands }: Construct): Columns {
  const values = operands.map((operand) => evaluate(cx, operand));
  const types = operands.map((operand) => operand.type);
  return applyConstruct(cx.b, type, types, values);
}

function evaluateAssign(cx: FunctionContext, node: Assign): Columns {
  const { operator, target, value } = node;
  if (target.kind === 'variable' && target.variable.storage === 'local') {
    const operand = evaluate(cx, value);
    const result = operator ? applyCompound(cx, node, operator, evaluate(cx, target), operand) : operand;
    setLocal(cx, target.variable, result);
    return result;
  }
  const place = placeOf(cx, target);
  const operand = evaluate(cx, value);
  const result = operator ? applyCompound(cx, node, operator, load(cx, place), operand) : operand;
  store(cx, place, result);
  return result;
}

function applyCompound(cx: FunctionContext, node: Assign, operator: Binary['operator'], left: Columns, right: Columns) {
  cx.beginOperation(node);
  return cx.endOperation(applyBinary(cx.b, operator, node.target.type, left, right));
}

function evaluateIncrement(cx: FunctionContext, { operator, postfix, target }: Increment): Columns {
  const { b } = cx;
  const type = numeric(target.type);
  const place = placeOf(cx, target);
  const before = load(cx, place);
  const one = type.class === 'float' ? b.float(1, type.bitSize) : b.int(1, type.bitSize);
  const after = applyBinary(b, operator, type, before, [one]);
  store(cx, place, after);
  return postfix ? before : after;
}

function evaluateChain(cx: FunctionContext, last: Binary): Columns {
  let value: Columns | undefined;
  for (const node of binaryChain(last)) value = evaluateBinary(cx, node, value);
  return value ?? noValue;
}

/** `evaluated` is the left side, if the chain has got that far. */
function evaluateBinary(cx: FunctionContext, node: Binary, evaluated: Columns | undefined): Columns {
  const { b } = cx;
  const { operator, right } = node;
  if (isAggregate(right.type)) return [compareAggregates(cx, node)];
  const left = evaluated ?? evaluate(cx, node.left);
  if ((operator !== '&&' && operator !== '||') || canSpeculate(right)) {
    const operand = evaluate(cx, right);
    cx.beginOperation(node);
    return cx.endOperation(applyBinary(b, operator, node.left.type, left, operand));
  }
  return [shortCircuit(cx, operator, left[0], right)];
}

function shortCircuit(cx: FunctionContext, operator: '&&' | '||', left: Value, right: Expression): Value {
  const { b } = cx;
  const evaluateRight = () => evaluateOne(cx, right);
  const decided = () => b.bool(operator === '||');
  return operator === '&&' ? b.ifValue(left, evaluateRight, decided) : b.ifValue(left, decided, evaluateRight);
}

function compareAggregates(cx: FunctionContext, { operator, left, right, location }: Binary): Value {
  const { b } = cx;
  const scalars = scalarCount(left.type);
  if (scalars > mostScalarsCompared)
    throw CompileError.of(
      'limit',
      `this compares ${scalars} scalars, but the limit is ${mostScalarsCompared}`,
      location,
    );
  if ((cx.shader.scalarsCompared += scalars) > mostScalarsComparedInAll) {
    const message = `the shader compares more than the limit of ${mostScalarsComparedInAll} scalars of arrays and structures`;
    throw CompileError.of('limit', message, location);
  }
  // Copy the left side first if evaluating the right side might write to it.
  const snapshot = canSpeculate(right) ? undefined : cx.temporary('value', left.type);
  if (snapshot) evaluateInto(cx, snapshot, left);
  const equal = allEqual(cx, snapshot ? whole(snapshot) : placeOf(cx, left), placeOf(cx, right));
  return operator === '==' ? equal : b.inot(equal);
}

function allEqual(cx: FunctionContext, left: Place, right: Place): Value {
  const { b } = cx;
  const { type } = left.deref.data;
  if (!isAggregate(type)) return applyBinary(b, '==', type, load(cx, left), load(cx, right))[0];
  if (type.kind === 'array' && type.specLength) {
    const equal = b.local('equal', numericType('bool'));
    b.storeVar(equal, b.bool(true));
    buildElementLoop(b, type, (index) => {
      const [x, y] = [left, right].map(({ deref, access }) => whole(b.derefArray(deref, index), access));
      b.storeVar(equal, b.iand(b.loadVar(equal), allEqual(cx, x, y)));
    });
    return b.loadVar(equal);
  }
  const member = ({ deref, access }: Place, i: number) => whole(b.derefMember(deref, i), access);
  const parts = Array.from({ length: memberCount(type) }, (_, i) => allEqual(cx, member(left, i), member(right, i)));
  return parts.reduce((all, next) => b.iand(all, next));
}

function evaluateConditional(cx: FunctionContext, { condition, whenTrue, whenFalse }: Conditional): Columns {
  const { b } = cx;
  const test = evaluateOne(cx, condition);
  if (canSpeculate(whenTrue) && canSpeculate(whenFalse)) {
    const [first, second] = [evaluate(cx, whenTrue), evaluate(cx, whenFalse)];
    return first.map((column, i) => b.bcsel(test, column, second[i]));
  }
  const branch = b.beginIf(test);
  const first = evaluate(cx, whenTrue);
  b.beginElse(branch);
  const second = evaluate(cx, whenFalse);
  b.end(branch);
  return whenTrue.type.kind === 'void' ? noValue : first.map((column, i) => b.ifPhi(branch, column, second[i]));
}

function arrayLength(cx: FunctionContext, { operand }: Length): Value {
  const { type } = operand;
  if (type.kind === 'array' && type.specLength) return buildArrayLength(cx.b, type);
  if (type.kind === 'abstract') return cx.b.intrinsic(intrinsics.cmat_length, [placeOf(cx, operand).deref]);
  if (memberCount(type) > 0) return cx.b.int(memberCount(type));
  const { deref, access } = placeOf(cx, operand);
  return cx.b.intrinsic(intrinsics.deref_array_length, [deref], { access });
}
