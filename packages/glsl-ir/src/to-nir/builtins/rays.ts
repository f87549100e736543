/** The built-in functions of task, mesh and ray stages, and of ray queries. */
import { Access } from '@tepui/core';
import { isOpaque } from '@tepui/core/unstable';
import {
  constantUint,
  intrinsics,
  type Builder,
  type IntrinsicOp,
  type RayQueryProperty,
  type Value,
} from '@tepui/nir';
import { eachRayQueryProperty, loadRayQuery, rayQueryName } from '@tepui/nir/unstable';
import type { BuiltinCall } from '../../ir/expression.js';
import type { FunctionContext } from '../context.js';
import { evaluateOne } from '../expressions.js';
import { placeOf, store, whole } from '../places.js';
import { noValue, type Columns } from '../values.js';

/** `access` is that of the acceleration structure among the arguments. */
type RayMeaning = (b: Builder, operands: Value[], access: number) => Columns;

function direct(op: IntrinsicOp): RayMeaning {
  return (b, operands, access) => {
    const instr = b.intrinsic(op, operands, { access });
    return op.result ? [instr] : noValue;
  };
}

/** The last argument is the location of a variable of `mode`, or of the one that was passed in. */
function withPayload(op: IntrinsicOp, mode: 'ray-payload' | 'callable-data'): RayMeaning {
  return (b, operands, access) => {
    const location = constantUint(operands[operands.length - 1]);
    const payload = b.fn.shader.variables.find(
      (variable) => variable.mode.startsWith(mode) && variable.location === location,
    );
    if (!payload) throw new Error(`the checker let ${op.name} have no payload`);
    return direct(op)(
      b,
      operands.slice(0, -1).toSpliced(op.sources.indexOf('payload'), 0, b.derefVar(payload)),
      access,
    );
  };
}

function property(name: RayQueryProperty): RayMeaning {
  return (b, operands) => loadRayQuery(b, operands[0], name, operands.length > 1 && constantUint(operands[1]) !== 0);
}

const meanings = new Map<string, RayMeaning>([
  ['EmitMeshTasksEXT', direct(intrinsics.emit_mesh_tasks)],
  ['SetMeshOutputsEXT', direct(intrinsics.set_mesh_outputs)],
  ['traceRayEXT', withPayload(intrinsics.trace_ray, 'ray-payload')],
  ['traceRayMotionNV', withPayload(intrinsics.trace_ray, 'ray-payload')],
  ['executeCallableEXT', withPayload(intrinsics.execute_callable, 'callable-data')],
  ['reportIntersectionEXT', direct(intrinsics.report_intersection)],
  ['ignoreIntersectionEXT', direct(intrinsics.ignore_intersection)],
  ['terminateRayEXT', direct(intrinsics.terminate_ray)],
  ['rayQueryInitializeEXT', direct(intrinsics.ray_query_initialize)],
  ['rayQueryProceedEXT', direct(intrinsics.ray_query_proceed)],
  ['rayQueryTerminateEXT', direct(intrinsics.ray_query_terminate)],
  ['rayQueryConfirmIntersectionEXT', direct(intrinsics.ray_query_confirm)],
  ['rayQueryGenerateIntersectionEXT', direct(intrinsics.ray_query_generate)],
  ...eachRayQueryProperty().map(([name, row]) => [rayQueryName(row, 'glsl'), property(name)] as const),
]);

/** Nothing, if the function is not one of these. */
export function callRayFunction(cx: FunctionContext, { signature, operands }: BuiltinCall): Columns | undefined {
  const meaning = meanings.get(signature.name);
  if (!meaning) return undefined;
  const { b } = cx;
  const fillsArray = signature.parameters.at(-1)?.direction === 'out';
  let access = 0;
  const inputs = (fillsArray ? operands.slice(0, -1) : operands).map((operand) => {
    if (!isOpaque(operand.type)) return evaluateOne(cx, operand);
    const place = placeOf(cx, operand);
    access |= place.access & Access.nonUniform;
    return place.deref;
  });
  if (!fillsArray) return meaning(b, inputs, access);

  const array = placeOf(cx, operands[operands.length - 1]);
  meaning(b, inputs, access).forEach((element, i) =>
    store(cx, whole(b.derefMember(array.deref, i), array.access), [element]),
  );
  return noValue;
}
