/** Calls. Arguments are evaluated from left to right, copied in, and copied out again in that order. */
import { numericType, type Type } from '@tepui/core';
import { containsType, isOpaque, isVerbatimType } from '@tepui/core/unstable';
import { createVariable, FloatControls, hasIndex, type DerefInstr, type Value, type VariableMode } from '@tepui/nir';
import { matrixTimesVector } from '@tepui/nir/math';
import type { BuiltinCall, Call, Expression, ShaderFunction, SubroutineCall } from '../ir/index.js';
import { invocationMeanings } from './builtins/invocation.js';
import { numericMeanings } from './builtins/numeric.js';
import { callOrdered } from './builtins/ordering.js';
import { callRayFunction } from './builtins/rays.js';
import { callOnResource } from './builtins/resources.js';
import type { FunctionContext } from './context.js';
import { evaluate, evaluateEffects, evaluateInto, evaluateOne } from './expressions.js';
import { applyConvert } from './operators.js';
import { copy, load, pick, placeOf, scalarDeref, store, whole, type Place } from './places.js';
import { isAggregate, noValue, type Columns } from './values.js';
import { callVerbatim } from './verbatim.js';

/** Where an `out` argument goes, with its own type and that of its parameter. */
interface Output {
  readonly place: Place;
  readonly type: Type;
  readonly parameterType: Type;
}

function writeBack(cx: FunctionContext, { place, type, parameterType }: Output, value: Columns): void {
  store(cx, place, applyConvert(cx.b, parameterType, type, value));
}

export function callFunction(cx: FunctionContext, call: Call | SubroutineCall, result: DerefInstr | undefined): void {
  const selector = call.kind === 'call' ? undefined : evaluateOne(cx, call.selector);
  const callees = call.kind === 'call' ? [call.callee] : call.candidates;
  if (callees.length === 0) {
    for (const operand of call.operands) evaluateEffects(cx, operand);
    return;
  }

  const outputs: [Output, DerefInstr][] = [];
  const references: DerefInstr[] = [];
  for (let i = 0; i < call.operands.length; i++) {
    const { name, type, direction, layout } = callees[0].parameters[i];
    if (layout.passing ?? isVerbatimType(type)) {
      const place = placeOf(cx, call.operands[i]);
      references.push(type.kind === 'scalar' ? scalarDeref(cx.b, place) : place.deref);
      continue;
    }
    const isReference = containsType(type, isOpaque);
    references.push(isReference ? placeOf(cx, call.operands[i]).deref : cx.temporary(name || 'argument', type));
    if (direction !== 'in') outputs.push([copyIn(cx, call.operands[i], references[i], direction), references[i]]);
    else if (!isReference) evaluateInto(cx, references[i], call.operands[i]);
  }
  if (result) references.push(result);
  invokeOneOf(cx, callees, selector, references);
  copyOut(cx, outputs);
}

function copyIn(cx: FunctionContext, operand: Expression, argument: DerefInstr, direction: 'out' | 'inout'): Output {
  const { b } = cx;
  const { type } = argument.data;
  const place = placeOf(cx, operand);
  if (direction === 'inout' && isAggregate(type)) copy(b, whole(argument), place);
  else if (direction === 'inout') store(cx, whole(argument), applyConvert(b, operand.type, type, load(cx, place)));
  return { place, type: operand.type, parameterType: type };
}

function invokeOneOf(
  cx: FunctionContext,
  callees: readonly ShaderFunction[],
  selector: Value | undefined,
  references: DerefInstr[],
): void {
  const { b } = cx;
  const invoke = (callee: ShaderFunction) => {
    const translated = cx.shader.functions.get(callee);
    if (!translated) throw new Error(`${callee.name} is called, but is not in the shader`);
    b.call(translated, references);
  };
  for (const callee of callees) {
    if (selector) b.ifThen(b.ieq(selector, b.int(callee.subroutineIndex ?? 0)), () => invoke(callee));
    else invoke(callee);
  }
}

function copyOut(cx: FunctionContext, outputs: readonly [Output, DerefInstr][]): void {
  const { b } = cx;
  for (const [output, argument] of outputs) {
    if (isAggregate(output.type)) copy(b, output.place, whole(argument));
    else writeBack(cx, output, load(cx, whole(argument)));
  }
}

export function callBuiltin(cx: FunctionContext, call: BuiltinCall, release?: () => void): Columns {
  const { signature, operands } = call;
  const { name, family, parameters } = signature;
  if (signature.spirv && parameters.at(-1)?.demand !== 'ordering') {
    const result = callVerbatim(cx, call, signature.spirv, release);
    return result?.kind === 'deref' ? load(cx, whole(result)) : result ? [result] : noValue;
  }
  if (name === 'ftransform') return fixedFunctionTransform(cx);
  const ofRays = family === 'invocation' ? callRayFunction(cx, call) : undefined;
  if (ofRays) return ofRays;
  if (parameters.at(0)?.demand === 'interpolant') return interpolate(cx, call);
  if (parameters.at(-1)?.demand === 'ordering') return callOrdered(cx.b, call, (...plain) => callBuiltin(cx, ...plain));

  const inputs: Columns[] = [];
  const outputs: Output[] = [];
  let access = 0;
  const onResource = family === 'texture' || family === 'image';
  const sampled = onResource ? callOnResource(cx, call, release) : undefined;
  for (let i = 0; i < parameters.length; i++) {
    const { type, direction, demand } = parameters[i];
    if (direction === 'out')
      outputs.push({ place: placeOf(cx, operands[i]), type: operands[i].type, parameterType: type });
    else if (demand === 'memory' || type.kind === 'counter') {
      const place = placeOf(cx, operands[i]);
      access = place.access;
      inputs.push([scalarDeref(cx.b, place)]);
    } else if (!onResource) inputs.push(evaluate(cx, operands[i]));
  }
  if (!onResource) release?.();
  cx.beginOperation(call);
  if (sampled?.[0]?.kind === 'tex') sampled[0].controls |= cx.b.controls & FloatControls.mediump;
  const results = cx.endOperation(sampled ?? meaningOf(call)(cx.b, inputs, signature));
  if (access) {
    const [atomic] = results;
    if (hasIndex(atomic, 'access')) atomic.data = { ...atomic.data, access: atomic.data.access | access };
  }
  if (outputs.length === 0) return results;
  const resultCount = results.length - outputs.length;
  outputs.forEach((output, i) => writeBack(cx, output, [results[resultCount + i]]));
  return results.slice(0, resultCount);
}

function meaningOf({ signature: { name, family } }: BuiltinCall) {
  const meaning = (family === 'numeric' ? numericMeanings : invocationMeanings)[name];
  if (!meaning) throw new Error(`the built-in function ${name} has no meaning`);
  return meaning;
}

/** Interpolates the whole vector, and then picks the components. */
function interpolate(cx: FunctionContext, call: BuiltinCall): Columns {
  const place = placeOf(cx, call.operands[0]);
  const inputs = [[place.deref], ...call.operands.slice(1).map((operand) => evaluate(cx, operand))];
  const [vector] = meaningOf(call)(cx.b, inputs, { ...call.signature, returnType: place.deref.data.type });
  return [pick(cx.b, vector, place)];
}

/** `ftransform()` reads two built-in variables that the source need not name. */
function fixedFunctionTransform(cx: FunctionContext): Columns {
  const { b } = cx;
  const read = (name: string, type: Type, mode: VariableMode) => {
    const { shader } = b.fn;
    const variable =
      shader.variables.find((v) => v.name === name) ?? shader.addVariable(createVariable(name, type, mode));
    return load(cx, whole(b.derefVar(variable)));
  };
  const matrix = read('gl_ModelViewProjectionMatrix', numericType('float', 4, 4), 'uniform');
  return [matrixTimesVector(b, matrix, read('gl_Vertex', numericType('float', 4), 'input')[0])];
}
