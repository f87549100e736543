import { Builder, constantUint, definePass, features, intrinsics, is, rewriteIntrinsics } from '@tepui/nir';
import type { Shader, Value } from '@tepui/nir';
import { needs } from '../../needs.js';
import { groupIntrinsics as group } from './intrinsics.js';
import { accessesOf, placesOf, RecordLayout } from './record-layout.js';
import { chooseAmong, groupBarrier, onlyWhere, reserveShared, SharedRecord, sharedStride } from './shared-memory.js';
import { earlyStages, inputPrimitiveSize } from './stages.js';

/** What a control or geometry shader reads of each vertex. */
export function inputRecord(producer: Shader | undefined, consumer: Shader): RecordLayout {
  const read = accessesOf(consumer, [intrinsics.load_per_vertex_input]).flatMap(placesOf);
  return RecordLayout.of(read, accessesOf(producer, [intrinsics.store_output]));
}

/**
 * For hardware that runs a control or geometry shader in the same group as the stage before it, which then ends with a
 * barrier. It runs after `lower-patch-io` and `lower-group-output`. Both shaders get the size of the memory that they share.
 */
export const lowerMergedInputs = definePass({
  name: 'lower-merged-inputs',
  summary: 'Passes vertices to a control or geometry shader through shared memory.',
  looksFor: [({ stage }) => stage === 'tess-control' || stage === 'geometry'],
  rejects: [features.calls, features.returns, features.derefs.input, features.derefs.output],
  removes: [needs.mergedInputs],
  introduces: [features.vecs],
  runOnProgram(shaders) {
    const { vertex, control, vertexMaker, geometry } = earlyStages(shaders);
    return [merge(vertex, control), merge(vertexMaker, geometry)].includes(true);
  },
});

function merge(producer: Shader | undefined, consumer: Shader | undefined): boolean {
  if (!consumer?.info.groupLanes || producer?.info.sharedSize !== undefined) return false;
  const { info } = consumer;
  const layout = inputRecord(producer, consumer);
  const stride = sharedStride(layout.bytes);
  const vertices = info.groupVertices ?? (info.groupPrimitives ?? 1) * (info.patchVertices ?? 1);
  const base = reserveShared(consumer, vertices * stride);
  const changed = rewriteIntrinsics(consumer, (b, load) => {
    if (!is(load, intrinsics.load_per_vertex_input)) return undefined;
    const at = layout.offsetOf(b, load);
    return at && SharedRecord.at(b, base, stride, laneOfVertex(b, consumer, load.src(0))).load(load, at);
  });
  if (!producer) return changed;

  rewriteIntrinsics(producer, (b, store) => {
    if (!is(store, intrinsics.store_output)) return undefined;
    const at = layout.offsetOf(b, store);
    if (at) SharedRecord.at(b, base, stride, b.intrinsic(group.groupLane)).store(store, at);
    return null;
  });
  onlyWhere(producer, group.hasVertex);
  if (layout.bytes > 0) groupBarrier(new Builder(producer.entry));
  Object.assign(producer.info, { sharedSize: info.sharedSize, groupLanes: info.groupLanes });
  return true;
}

/** The vertices of a patch are in neighbouring lanes. Those of other primitives may be anywhere in the group. */
function laneOfVertex(b: Builder, { stage, info }: Shader, index: Value): Value {
  if (stage === 'tess-control')
    return b.iadd(b.mulConstant(b.intrinsic(group.groupPatch), info.patchVertices ?? 1), index);
  const corner = (id: number) => b.intrinsic(group.corner, [], { id });
  const [size, known] = [inputPrimitiveSize(info), constantUint(index)];
  if (known !== undefined) return corner(Math.min(known, size - 1));
  return chooseAmong(
    b,
    index,
    Array.from({ length: size }, (_, id) => corner(id)),
  );
}
