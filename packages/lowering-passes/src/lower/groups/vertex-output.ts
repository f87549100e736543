/**
 * The end of a vertex or evaluation shader whose lanes must see each other's work: a primitive's lane to capture its
 * vertices, or a vertex's lane to learn the id of the primitive that it provokes. Each vertex has a record in shared memory.
 */
import { Builder, intrinsics, rewriteIntrinsics, type Shader, type Value } from '@tepui/nir';
import { capturedWords } from '../../shared/captured-outputs.js';
import { Capture } from './capture.js';
import { groupIntrinsics as group } from './intrinsics.js';
import { copyOutputs, keyOf, storeOutputWord } from './output-copies.js';
import { RecordLayout } from './record-layout.js';
import { chooseAmong, groupBarrier, onlyWhere, reserveShared, SharedRecord, sharedStride } from './shared-memory.js';
import { outputPrimitiveSize } from './stages.js';

const needsPrimitiveId = ({ stage, entry }: Shader): boolean =>
  stage === 'vertex' && entry.census.has(intrinsics.load_primitive_id);

/** It is empty if the shader can export its vertices with no help from other lanes. */
export function vertexRecord(shader: Shader): RecordLayout {
  const captured = capturedWords(shader).map(({ place }) => place);
  return new RecordLayout(needsPrimitiveId(shader) ? [...captured, 'primitive_id'] : captured);
}

export function lowerVertexOutput(shader: Shader): void {
  const { entry, info } = shader;
  const layout = vertexRecord(shader);
  const stride = sharedStride(layout.bytes);
  const known = outputPrimitiveSize(shader);
  const size = (b: Builder): Value => (known ? b.int(known) : b.intrinsic(group.primitiveSize));
  const capture = new Capture(shader, size);
  const records = reserveShared(shader, (info.groupVertices ?? 1) * stride);
  const recordOf = (b: Builder, lane: Value = b.intrinsic(group.groupLane)) =>
    SharedRecord.at(b, records, stride, lane);
  const corners = (b: Builder) => Array.from({ length: known ?? 3 }, (_, id) => b.intrinsic(group.corner, [], { id }));

  const idOffset = needsPrimitiveId(shader) ? layout.offsetOfWord({ place: 'primitive_id', component: 0 }) : undefined;
  if (idOffset !== undefined) {
    rewriteIntrinsics(shader, (b, { op }) =>
      op === intrinsics.load_primitive_id ? recordOf(b).loadWord(idOffset) : undefined,
    );
  }
  const copies = copyOutputs(shader);
  const vertex = onlyWhere(shader, group.hasVertex);

  const b = new Builder(entry).atEnd(vertex.prev);
  const primitives = b.intrinsic(group.primitiveCount);
  b.intrinsic(group.allocateExports, [b.intrinsic(group.vertexCount), primitives]);
  if (idOffset !== undefined) {
    b.ifThen(b.intrinsic(group.hasPrimitive), () => {
      const provoking = b.bcsel(b.intrinsic(group.provokesLast), b.addConstant(size(b), -1), b.int(0));
      recordOf(b, chooseAmong(b, provoking, corners(b))).storeWord(idOffset, b.systemValue('primitive_id'));
    });
    groupBarrier(b);
  }

  b.atEnd(vertex.thenList.last);
  const own = recordOf(b);
  for (const word of capture.words) {
    const copy = copies.get(keyOf(word));
    own.storeWord(layout.offsetOfWord(word) ?? 0, copy ? b.loadVar(copy.local) : b.int(0));
  }

  b.atEnd(entry.body.last);
  capture.reserve(
    b,
    capture.streams.map(() => primitives),
  );
  if (capture.streams.length > 0) groupBarrier(b);
  const exists = b.intrinsic(group.hasPrimitive);
  for (const stream of capture.streams) {
    const vertices = corners(b).map((lane) => recordOf(b, lane));
    capture.write(b, stream, layout, { exists, rank: b.intrinsic(group.groupLane), vertices });
  }
  b.ifThen(exists, () => {
    const [first, second = b.int(0), third = b.int(0)] = corners(b);
    b.intrinsic(group.exportPrimitive, [b.bool(true), first, second, third]);
  });
  b.intrinsic(group.keepLanes, [b.intrinsic(group.hasVertex)]);
  for (const copy of copies.values()) storeOutputWord(b, copy, b.loadVar(copy.local));
}
