import { CompileError } from '@tepui/core';
import { definePass, features, intrinsics, type Shader } from '@tepui/nir';
import { needs } from '../../needs.js';
import { capturedWords } from '../../shared/captured-outputs.js';
import { captureLimit, reservationBytes } from './capture.js';
import { geometryOutputBytes } from './geometry-output.js';
import { inputRecord } from './lower-merged-inputs.js';
import { PatchLayout } from './patch-layout.js';
import { sharedStride } from './shared-memory.js';
import { earlyStages, emitCapacity, inputPrimitiveSize, type EarlyStages } from './stages.js';
import { vertexRecord } from './vertex-output.js';

/** For `sizeGroups`. */
export interface GroupOptions {
  /** How many vertices the draw's patches have. With 0, as many as the control shader's own, or else 3. */
  readonly patchVertices: number;
  /** The most vertices, and the most primitives or invocations, that a group should be given. */
  readonly inputs: number;
  /** The most lanes in a group, and so the most vertices that it can export. */
  readonly lanes: number;
  /** The most shared memory of a group. It gets no more than half, if it can do with that, so that two fit. */
  readonly sharedBytes: number;
  /** The size of the memory in which a group of the control shader leaves its patches. */
  readonly patchDataBytes: number;
}

const defaults: GroupOptions = { patchVertices: 0, inputs: 128, lanes: 256, sharedBytes: 65536, patchDataBytes: 32768 };

/** The most vertices of a patch, and invocations of a geometry shader. Either fit in one subgroup. */
const mostInvocations = 32;

const needsGroup = ({ stage, info, entry }: Shader): boolean =>
  stage === 'vertex'
    ? info.xfbStrides !== undefined || entry.census.has(intrinsics.load_primitive_id)
    : stage === 'tess-control' || stage === 'tess-eval' || stage === 'geometry';

/**
 * The first of the passes for hardware that runs these stages in groups: see `groupIntrinsics`. It changes only each
 * shader's `info`, where the others and the target find the sizes.
 */
export const sizeGroups = definePass({
  name: 'size-groups',
  summary: 'Decides how many vertices, primitives and patches the stages before the rasterizer take at once.',
  defaults,
  looksFor: [needsGroup],
  rejects: [features.calls, features.derefs.input, features.derefs.output],
  removes: [needs.unsizedGroups],
  runOnProgram(shaders, options) {
    if (shaders.some(({ info }) => info.groupLanes ?? info.patchVertices)) return false;
    const stages = earlyStages(shaders);
    const { control, evaluation, geometry, last } = stages;
    const hasPatches = (control ?? evaluation) !== undefined;
    if (hasPatches) sizePatches(stages, options);
    if (last) checkCapture(last);
    if (geometry) sizeGeometry(geometry, stages.vertexMaker, options);
    else if (last) sizeVertices(last, options);
    return hasPatches || last?.info.groupLanes !== undefined;
  },
});

function check({ stage, info: { file } }: Shader, amount: number, limit: number, what: string): void {
  if (amount <= limit) return;
  const location = file === undefined ? undefined : { file, line: 0, column: 0 };
  throw CompileError.of('limit', `the ${stage} shader needs ${amount} ${what}, and the limit is ${limit}`, location);
}

function checkCapture(shader: Shader): void {
  for (const { buffer, stream, offset, bytes } of capturedWords(shader)) {
    check(shader, buffer + 1, captureLimit, 'transform feedback buffers');
    check(shader, stream + 1, captureLimit, 'vertex streams');
    const stride = shader.info.xfbStrides?.at(buffer) ?? 0;
    check(shader, offset + bytes, stride, `bytes for each vertex in transform feedback buffer ${buffer}`);
  }
}

/** How many items of a size fit in a space. At least one must. */
const fitting = (space: number, size: number): number => Math.max(Math.floor(space / Math.max(size, 1)), 1);

/** A group of patches is one subgroup, so that a barrier between a patch's invocations costs nothing. */
function sizePatches({ vertex, control, evaluation, patchWriter }: EarlyStages, options: GroupOptions): void {
  const declared = control && (control.info.outputVertices ?? evaluation?.info.outputVertices ?? 1);
  const inputs = options.patchVertices || (declared ?? 3);
  const outputs = Math.max(declared ?? inputs, 1);
  if (evaluation) evaluation.info.patchVertices = outputs;
  if (!patchWriter) return;

  const lanes = Math.max(inputs, outputs);
  const input = control ? inputs * sharedStride(inputRecord(vertex, control).bytes) : 0;
  const shared = input + PatchLayout.forControl(outputs, patchWriter).bytes;
  const passed = PatchLayout.forEvaluation(outputs, patchWriter, evaluation).bytes;
  check(patchWriter, lanes, mostInvocations, 'vertices in a patch');
  check(patchWriter, shared, options.sharedBytes, 'bytes of shared memory');
  check(patchWriter, passed, options.patchDataBytes, 'bytes for each patch');
  const patches = Math.min(
    fitting(patchWriter.info.subgroupSize ?? mostInvocations, lanes),
    fitting(options.sharedBytes / 2, shared),
    fitting(options.patchDataBytes, passed),
  );
  Object.assign(patchWriter.info, { patchVertices: inputs, groupPrimitives: patches, groupLanes: patches * lanes });
}

/** If the invocations on one primitive emit more than a group can hold, each gets a group of its own. */
function sizeGeometry(shader: Shader, producer: Shader | undefined, options: GroupOptions): void {
  const { info } = shader;
  const [size, capacity, declared] = [inputPrimitiveSize(info), emitCapacity(info), Math.max(info.invocations ?? 1, 1)];
  const input = size * sharedStride(inputRecord(producer, shader).bytes);
  const output = geometryOutputBytes(shader);
  check(shader, declared, mostInvocations, 'invocations');
  check(shader, capacity, options.lanes, 'output vertices');
  check(shader, input + output(1), options.sharedBytes, 'bytes of shared memory');

  const together = declared * capacity <= options.lanes && input + output(declared) <= options.sharedBytes;
  const invocations = together ? declared : 1;
  const most = Math.min(
    fitting(capturedWords(shader).length > 0 ? mostInvocations : options.inputs, invocations),
    fitting(options.lanes, invocations * capacity),
    fitting(options.sharedBytes / 2, input + output(invocations)),
  );
  const primitives = together ? most : 1;
  info.groupPrimitives = primitives;
  info.groupInvocations = invocations;
  info.groupVertices = Math.min(primitives * size, options.inputs);
  info.groupLanes = Math.max(info.groupVertices, primitives * invocations * capacity);
}

function sizeVertices(shader: Shader, options: GroupOptions): void {
  const stride = sharedStride(vertexRecord(shader).bytes);
  if (stride === 0) return;
  check(shader, reservationBytes + 3 * stride, options.sharedBytes / 2, 'bytes of shared memory');
  const count = Math.min(options.inputs, fitting(options.sharedBytes / 2 - reservationBytes, stride));
  Object.assign(shader.info, { groupVertices: count, groupPrimitives: count, groupLanes: count });
}
