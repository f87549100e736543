/** Where the intrinsics and the memory of task, mesh and ray stages may be used, and what ray queries take. */
import { typeName, type AbstractName, type Stage } from '@tepui/core';
import type { IntrinsicInstr } from '../ir/instr.js';
import { is } from '../ir/narrow.js';
import { stageMemory } from '../ir/stage-memory.js';
import type { Variable, VariableMode } from '../ir/variable.js';
import type { IntrinsicOp } from '../ops/intrinsic-op.js';
import { intrinsics } from '../ops/intrinsics.js';
import { rayQueryPartType, rayQueryProperties } from '../ops/ray-query-properties.js';
import { shapeText, type Complaint } from './complaint.js';

/** The stages of each intrinsic, and the modes that its payload may have. */
const rules = new Map<IntrinsicOp, readonly [stages: readonly Stage[], payloads?: readonly VariableMode[]]>([
  [intrinsics.emit_mesh_tasks, [['task']]],
  [intrinsics.set_mesh_outputs, [['mesh']]],
  [
    intrinsics.trace_ray,
    [
      ['ray-generation', 'closest-hit', 'miss'],
      ['ray-payload', 'ray-payload-in'],
    ],
  ],
  [
    intrinsics.execute_callable,
    [
      ['ray-generation', 'closest-hit', 'miss', 'callable'],
      ['callable-data', 'callable-data-in'],
    ],
  ],
  [intrinsics.report_intersection, [['intersection']]],
  [intrinsics.ignore_intersection, [['any-hit']]],
  [intrinsics.terminate_ray, [['any-hit']]],
]);

export function checkRayIntrinsic(instr: IntrinsicInstr): Complaint {
  return (
    checkHandle(instr, 'query', 'ray-query') ??
    checkHandle(instr, 'structure', 'acceleration-structure') ??
    checkProperty(instr) ??
    checkPlace(instr)
  );
}

function checkHandle(instr: IntrinsicInstr, name: string, wanted: AbstractName): Complaint {
  const index = instr.op.sources.indexOf(name);
  const source = index < 0 ? undefined : instr.src(index);
  if (source?.kind !== 'deref') return undefined;
  const { type } = source.data;
  return type.kind === 'abstract' && type.name === wanted
    ? undefined
    : `the ${name} of ${instr.op.name} cannot be a ${typeName(type)}`;
}

function checkProperty(instr: IntrinsicInstr): Complaint {
  if (!is(instr, intrinsics.ray_query_load)) return undefined;
  const { property, column } = instr.data;
  const row = rayQueryProperties[property];
  const { rows, bitSize } = rayQueryPartType(row);
  if (column >= (row.columns ?? row.elements ?? 1)) return `the property ${property} has no column ${column}`;
  return instr.components === rows && instr.bitSize === bitSize
    ? undefined
    : `the property ${property} cannot give a ${shapeText(instr)} result`;
}

function checkPlace(instr: IntrinsicInstr): Complaint {
  const { op } = instr;
  const rule = rules.get(op);
  if (!rule) return undefined;
  const [stages, payloads] = rule;
  const { stage } = instr.block.fn.shader;
  if (!stages.includes(stage)) return `the ${stage} stage has no ${op.name}`;
  if (!payloads) return undefined;
  const payload = instr.src(op.sources.indexOf('payload'));
  const fits = payload.kind === 'deref' && payload.op === 'var' && [...payloads, 'param'].includes(payload.data.mode);
  return fits ? undefined : `the payload of ${op.name} must be a whole variable of mode ${payloads.join(' or ')}`;
}

export function checkStageMemory({ name, mode }: Variable, stage: Stage): Complaint {
  const isMisplaced = stageMemory(mode)?.stages.includes(stage) === false;
  return isMisplaced ? `the ${stage} stage has no variables of mode ${mode}, as '${name}' is` : undefined;
}
