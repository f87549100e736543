/** The instructions of task, mesh and ray stages, and of ray queries. */
import { intrinsics, type IntrinsicInstr, type IntrinsicOp, type Value } from '@tepui/nir';
import { bitcast } from '@tepui/nir/math';
import { checkRayIntrinsic, eachRayQueryProperty, loadRayQuery, rayQueryName } from '@tepui/nir/unstable';
import { aggregate, pointerTo, type Datum, type Pointer } from '../function/data.js';
import type { Frame, Handler, Handlers } from '../function/frame.js';
import { deref, pointerOperand } from '../function/pointers.js';

/** Reads an operand. */
type Reader = (f: Frame, index: number) => Value;

const word: Reader = (f, index) => f.word(index);
const pointer: Reader = (f, index) => deref(f, pointerOperand(f, index));

const floats =
  (components: number): Reader =>
  (f, index) => {
    const value = f.value(index, 'float', components);
    return value.bitSize === 32 ? value : f.mismatch();
  };

const float = floats(1);
const vector = floats(3);

function handle(f: Frame, index: number): Pointer {
  const { datum } = f.operand(index);
  return datum.kind === 'handle' ? datum.image : f.source.invalid('an operand must be an acceleration structure');
}

const structure: Reader = (f, index) => deref(f, handle(f, index));

/** Reads the operand that is `distance` places on. */
const moved =
  (read: Reader, distance: number): Reader =>
  (f, index) =>
    read(f, index + distance);

function checked<I extends IntrinsicInstr>(f: Frame, instr: I): I {
  const complaint = checkRayIntrinsic(instr);
  return complaint ? f.source.invalid(complaint) : instr;
}

/** An instruction whose operands are the sources of `op`, in order. */
function direct(op: IntrinsicOp, ...readers: Reader[]): Handler {
  return (f) => {
    const sources = readers.map((read, index) => read(f, index));
    const access = readers.includes(structure) ? handle(f, readers.indexOf(structure)).access : 0;
    const instr = checked(f, f.b.intrinsic(op, sources, { access }));
    return op.result && instr;
  };
}

/** NIR's intrinsic passes on the shader's one payload, without naming it. */
const emitMeshTasks: Handler = (f, op) => {
  if (f.source.operands.length > 3) f.source.check(pointer(f, 3).op === 'var', 'the payload must be a whole variable');
  return direct(intrinsics.emit_mesh_tasks, word, word, word)(f, op);
};

function structureAt(f: Frame): Datum {
  const { resultType } = f;
  const given = f.value(0, 'integer');
  if (given.components * given.bitSize !== 64 || resultType.plain.kind !== 'abstract') f.mismatch();
  const at = pointerTo({ address: bitcast(f.b, given, 64), target: resultType.plain }, resultType);
  return { kind: 'handle', image: at, sampler: at };
}

function propertyHandler([property, row]: ReturnType<typeof eachRayQueryProperty>[number]): [string, Handler] {
  const handler: Handler = (f) => {
    const parts = loadRayQuery(f.b, pointer(f, 0), property, !row.single && f.constant(1) !== 0);
    for (const part of parts) if (part.kind === 'intrinsic') checked(f, part);
    return parts.length > 1 ? aggregate(parts) : parts[0];
  };
  return [rayQueryName(row, 'spirv'), handler];
}

const ray = [vector, float, vector, float];
const trace = [structure, word, word, word, word, word, ...ray];

export const rayInstructions: Handlers = {
  TraceRayKHR: direct(intrinsics.trace_ray, ...trace, pointer),
  TraceRayMotionNV: direct(intrinsics.trace_ray, ...trace, moved(pointer, 1), moved(float, -1)),
  ConvertUToAccelerationStructureKHR: structureAt,
  RayQueryInitializeKHR: direct(intrinsics.ray_query_initialize, pointer, structure, word, word, ...ray),
  RayQueryProceedKHR: direct(intrinsics.ray_query_proceed, pointer),
  RayQueryTerminateKHR: direct(intrinsics.ray_query_terminate, pointer),
  RayQueryConfirmIntersectionKHR: direct(intrinsics.ray_query_confirm, pointer),
  RayQueryGenerateIntersectionKHR: direct(intrinsics.ray_query_generate, pointer, float),
  ...Object.fromEntries(eachRayQueryProperty().map(propertyHandler)),
  EmitMeshTasksEXT: emitMeshTasks,
  SetMeshOutputsEXT: direct(intrinsics.set_mesh_outputs, word, word),
  ExecuteCallableKHR: direct(intrinsics.execute_callable, word, pointer),
  ReportIntersectionKHR: direct(intrinsics.report_intersection, float, word),
  IgnoreIntersectionKHR: direct(intrinsics.ignore_intersection),
  TerminateRayKHR: direct(intrinsics.terminate_ray),
};
