/** The instructions of task, mesh and ray stages, and of ray queries. */
import { memberType, numericType } from '@tepui/core';
import {
  accessOf,
  alu,
  asDeref,
  chaseChannel,
  intrinsics,
  swizzleChannel,
  type DerefInstr,
  type Intrinsic,
  type IntrinsicInstr,
  type IntrinsicOp,
  type Value,
} from '@tepui/nir';
import { rayQueryName, rayQueryProperties, rayQueryType } from '@tepui/nir/unstable';
import type { Op } from '@tepui/spirv';
import { stageStorageClasses } from '@tepui/spirv/unstable';
import type { Emitter } from '../function/emitter.js';
import { markNonUniform, placeOf, pointerTo } from '../function/pointers.js';
import type { Node } from '../module/node.js';
import type { Intrinsics } from './intrinsic.js';

const floatSources = ['origin', 'direction', 't', 'tMin', 'tMax', 'time'];

const pointer = (e: Emitter, deref: Value): Node => pointerTo(e, placeOf(e, asDeref(deref)));

/** An address that came as two words goes back to being that, so that the module needs no 64-bit integers. */
function addressOperand(e: Emitter, address: Value): Node {
  const { value, channel } = chaseChannel(address, 0);
  if (value.kind === 'const') {
    const bits = BigInt(value.data[channel]);
    return e.types.constant(numericType('uint', 2), [Number(bits & 0xffffffffn), Number(bits >> 32n)]);
  }
  if (value.kind !== 'alu' || value.op !== alu.pack_64_2x32_split) return e.value(address, 'uint');
  return e.gather([0, 1].map((i) => e.component(value.src(i), swizzleChannel(value.swizzle(i), channel), 'uint')));
}

function structureOperand(e: Emitter, structure: DerefInstr, access: number): Node {
  const type = e.types.data(structure.data.type, false);
  if (structure.op === 'cast')
    return e.append('ConvertUToAccelerationStructureKHR', type, [addressOperand(e, structure.src(0))]);
  const place = placeOf(e, structure, access);
  const loaded = e.append('Load', type, [pointerTo(e, place)]);
  return place.nonUniform ? markNonUniform(e, loaded) : loaded;
}

/** The sources, which come in the order of SPIR-V's operands. */
function operandsOf(e: Emitter, instr: IntrinsicInstr): Node[] {
  return instr.sources().map((source, i) => {
    if (instr.op.sources[i] === 'structure') return structureOperand(e, asDeref(source), accessOf(instr));
    if (source.kind === 'deref') return pointer(e, source);
    return e.value(source, floatSources.includes(instr.op.sources[i]) ? 'float' : 'uint');
  });
}

/** The intrinsics that end an invocation, and so a block. */
export const stageEndings: ReadonlyMap<IntrinsicOp, Op> = new Map<IntrinsicOp, Op>([
  [intrinsics.emit_mesh_tasks, 'EmitMeshTasksEXT'],
  [intrinsics.ignore_intersection, 'IgnoreIntersectionKHR'],
  [intrinsics.terminate_ray, 'TerminateRayKHR'],
]);

export function endingOf(e: Emitter, instr: IntrinsicInstr): [Op, Node[]] {
  const payloads = e.context.shader.variables
    .filter(({ mode }) => mode === 'task-payload')
    .map((payload) => e.storage.own(payload, stageStorageClasses['task-payload']));
  return [stageEndings.get(instr.op) ?? 'Unreachable', [...operandsOf(e, instr), ...payloads]];
}

/** The operands of an instruction that starts a ray, some of whose flags need capabilities. */
function rayOperands(e: Emitter, instr: IntrinsicInstr): Node[] {
  const { primitiveCulling, opacityMicromaps } = e.context.shader.info;
  if (primitiveCulling) e.module.require('RayTraversalPrimitiveCullingKHR');
  if (opacityMicromaps) e.module.require('RayTracingOpacityMicromapEXT');
  return operandsOf(e, instr);
}

function traceRay(e: Emitter, instr: IntrinsicInstr): Node {
  const operands = rayOperands(e, instr);
  if (instr.srcCount === instr.op.requiredSources) return e.effect('TraceRayKHR', operands);
  e.module.require('RayTracingMotionBlurNV');
  const [payload, time] = operands.splice(-2);
  return e.effect('TraceRayMotionNV', [...operands, time, payload]);
}

const propertyCapabilities = {
  'position-fetch': 'RayQueryPositionFetchKHR',
  clusters: 'RayTracingClusterAccelerationStructureNV',
  spheres: 'RayTracingSpheresGeometryNV',
  'swept-spheres': 'RayTracingLinearSweptSpheresGeometryNV',
} as const;

function loadProperty(e: Emitter, instr: Intrinsic<'ray_query_load'>): Node {
  const { property, committed, column } = instr.data;
  const row = rayQueryProperties[property];
  const type = rayQueryType(row);
  e.module.require(row.extension && propertyCapabilities[row.extension]);
  const operands = [pointer(e, instr.src(0)), ...(row.single ? [] : [e.types.uint(Number(committed))])];
  const whole = e.append(rayQueryName(row, 'spirv') as Op, e.types.data(type, false), operands);
  if (type.kind !== 'matrix' && type.kind !== 'array') return whole;
  return e.append('CompositeExtract', e.types.data(memberType(type), false), [whole, column]);
}

export const rayIntrinsics: Intrinsics = {
  trace_ray: traceRay,
  ray_query_initialize: (e, instr) => e.effect('RayQueryInitializeKHR', rayOperands(e, instr)),
  ray_query_proceed: (e, instr) =>
    e.effect('RayQueryProceedKHR', operandsOf(e, instr), e.types.numeric(numericType('bool'))),
  ray_query_terminate: (e, instr) => e.effect('RayQueryTerminateKHR', operandsOf(e, instr)),
  ray_query_confirm: (e, instr) => e.effect('RayQueryConfirmIntersectionKHR', operandsOf(e, instr)),
  ray_query_generate: (e, instr) => e.effect('RayQueryGenerateIntersectionKHR', operandsOf(e, instr)),
  ray_query_load: loadProperty,
  set_mesh_outputs: (e, instr) => e.effect('SetMeshOutputsEXT', operandsOf(e, instr)),
  execute_callable: (e, instr) => e.effect('ExecuteCallableKHR', operandsOf(e, instr)),
  report_intersection: (e, instr) =>
    e.effect('ReportIntersectionKHR', operandsOf(e, instr), e.types.numeric(numericType('bool'))),
};
