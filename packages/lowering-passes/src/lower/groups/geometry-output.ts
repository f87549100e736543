/**
 * A geometry shader's vertices, for hardware in which a lane exports at most one vertex and one primitive.
 *
 * Each invocation has as many records in shared memory as it may emit vertices. After a barrier, lane N takes record N.
 * It exports that vertex, and the primitive that the vertex completes, or else a gap. Records that were not filled are
 * exported too, but no primitive names them, so nothing needs to be moved together.
 */
import { numericType } from '@tepui/core';
import { Builder, intrinsics, isOneOf, rewriteIntrinsics, type Shader, type Value, type Variable } from '@tepui/nir';
import { outputWords } from '../../shared/captured-outputs.js';
import { Capture, captureLimit, reservationBytes } from './capture.js';
import { groupIntrinsics as group } from './intrinsics.js';
import { copyOutputs, keyOf, storeOutputWord, type OutputCopy } from './output-copies.js';
import { accessesOf, placesOf, RecordLayout, slotBytes } from './record-layout.js';
import { groupBarrier, onlyWhere, reserveShared, SharedRecord, sharedStride } from './shared-memory.js';
import { emitCapacity, outputPrimitiveSize } from './stages.js';

/** An invocation's own record. For each stream: its vertices, and how many primitives the earlier invocations made. */
const tally = { vertices: (stream: number) => 4 * stream, earlier: (stream: number) => 4 * (captureLimit + stream) };
const tallyBytes = 8 * captureLimit;

/** A vertex's record ends with a word for each stream: how long its strip is so far, and above that its primitive's number. */
const stripBits = 16;

const layoutOf = (shader: Shader) => new RecordLayout(accessesOf(shader, [intrinsics.store_output]).flatMap(placesOf));
const strideOf = (layout: RecordLayout): number => sharedStride(layout.bytes + slotBytes);

/** The most shared memory that the output of a group with so many invocations takes. */
export function geometryOutputBytes(shader: Shader): (invocations: number) => number {
  const each = tallyBytes + emitCapacity(shader.info) * strideOf(layoutOf(shader));
  return (invocations) => reservationBytes + invocations * each;
}

/** A stream that is rasterized or captured, with an invocation's counts so far. */
interface Stream {
  readonly id: number;
  readonly outputs: readonly OutputCopy[];
  readonly vertices: Variable;
  readonly strip: Variable;
  readonly primitives: Variable;
}

export class GeometryOutput {
  private readonly layout: RecordLayout;
  private readonly capacity: number;
  private readonly size: number;
  private readonly capture: Capture;
  private readonly tallies: number;
  private readonly records: number;
  /** The first is the one that is rasterized. */
  private readonly streams: readonly Stream[];

  constructor(private readonly shader: Shader) {
    const { info, entry, variables } = shader;
    this.layout = layoutOf(shader);
    this.capacity = emitCapacity(info);
    this.size = outputPrimitiveSize(shader) ?? 1;
    this.capture = new Capture(shader, (b) => b.int(this.size));
    const invocations = (info.groupPrimitives ?? 1) * (info.groupInvocations ?? 1);
    this.tallies = reserveShared(shader, invocations * tallyBytes);
    this.records = reserveShared(shader, invocations * this.capacity * strideOf(this.layout));

    const elsewhere = variables.filter(({ mode, stream }) => mode === 'output' && stream > 0).flatMap(outputWords);
    const streamOf = new Map(elsewhere.map((word) => [keyOf(word), word.stream]));
    const copies = [...copyOutputs(shader).values()];
    const b = new Builder(entry);
    this.streams = [...new Set([0, ...this.capture.streams])].map((id) => {
      const [vertices, strip, primitives] = ['vertices', 'strip', 'primitives'].map((name) =>
        b.local(`${name} ${id}`, numericType('uint')),
      );
      const outputs = copies.filter((copy) => (streamOf.get(keyOf(copy)) ?? 0) === id);
      return { id, outputs, vertices, strip, primitives };
    });
  }

  lower(): void {
    const { shader, streams } = this;
    rewriteIntrinsics(shader, (b, instr) => {
      if (!isOneOf(instr, [intrinsics.emit_vertex, intrinsics.end_primitive])) return undefined;
      const stream = streams.find(({ id }) => id === instr.data.stream);
      if (stream && instr.op === intrinsics.emit_vertex) this.emit(b, stream);
      else if (stream) b.storeVar(stream.strip, b.int(0));
      return null;
    });

    const invocation = onlyWhere(shader, group.hasPrimitive);
    const b = new Builder(shader.entry).atEnd(invocation.prev);
    const records = b.intrinsic(group.vertexCount);
    b.intrinsic(group.allocateExports, [records, records]);
    for (const { vertices, strip, primitives } of streams) {
      for (const counter of [vertices, strip, primitives]) b.storeVar(counter, b.int(0));
    }
    this.storeTally(b.atEnd(invocation.thenList.last));
    groupBarrier(b.atEnd(shader.entry.body.last));
    b.intrinsic(group.keepLanes, [b.ult(b.intrinsic(group.groupLane), records)]);
    this.exportRecord(b);
  }

  private record(b: Builder, index: Value): SharedRecord {
    return SharedRecord.at(b, this.records, strideOf(this.layout), index);
  }

  /** A vertex beyond the declared maximum is dropped. */
  private emit(b: Builder, stream: Stream): void {
    const emitted = b.loadVar(stream.vertices);
    b.ifThen(b.ult(emitted, b.int(this.shader.info.outputVertices ?? 0)), () => {
      const record = this.record(b, b.iadd(b.mulConstant(b.intrinsic(group.groupLane), this.capacity), emitted));
      for (const copy of stream.outputs) record.storeWord(this.layout.offsetOfWord(copy) ?? 0, b.loadVar(copy.local));
      const [strip, primitives] = [b.addConstant(b.loadVar(stream.strip), 1), b.loadVar(stream.primitives)];
      const isCaptured = this.capture.streams.includes(stream.id);
      const mark = isCaptured ? b.ior(strip, b.ishl(primitives, b.int(stripBits))) : strip;
      record.storeWord(this.layout.bytes + 4 * stream.id, mark);
      b.storeVar(stream.vertices, b.addConstant(emitted, 1));
      b.storeVar(stream.strip, strip);
      b.storeVar(stream.primitives, b.iadd(primitives, b.b2i32(b.uge(strip, b.int(this.size)))));
    });
  }

  /** A group that captures has all of its invocations in one subgroup, so a scan puts their primitives in order. */
  private storeTally(b: Builder): void {
    const own = SharedRecord.at(b, this.tallies, tallyBytes, b.intrinsic(group.groupLane));
    for (const { id, vertices } of this.streams) own.storeWord(tally.vertices(id), b.loadVar(vertices));
    const captured = this.streams.filter(({ id }) => this.capture.streams.includes(id));
    const totals = captured.map(({ id, primitives }) => {
      const count = b.loadVar(primitives);
      own.storeWord(tally.earlier(id), b.intrinsic(intrinsics.exclusive_scan, [count]));
      return b.intrinsic(intrinsics.reduce, [count]);
    });
    this.capture.reserve(b, totals);
  }

  private exportRecord(b: Builder): void {
    const lane = b.intrinsic(group.groupLane);
    const invocation = b.udiv(lane, b.int(this.capacity));
    const emitted = b.isub(lane, b.mulConstant(invocation, this.capacity));
    const owner = SharedRecord.at(b, this.tallies, tallyBytes, invocation);
    const own = this.record(b, lane);
    const [{ outputs }] = this.streams;
    const words = outputs.map((copy) => own.loadWord(this.layout.offsetOfWord(copy) ?? 0));
    const [rasterized] = this.streams.map(({ id }) => {
      const mark = own.loadWord(this.layout.bytes + 4 * id);
      const strip = b.iand(mark, b.int(2 ** stripBits - 1));
      const exists = b.iand(b.ult(emitted, owner.loadWord(tally.vertices(id))), b.uge(strip, b.int(this.size)));
      const corners = this.corners(b, lane, strip);
      if (this.capture.streams.includes(id)) {
        const rank = b.iadd(owner.loadWord(tally.earlier(id)), b.ushr(mark, b.int(stripBits)));
        this.capture.write(b, id, this.layout, { exists, rank, vertices: corners.map((at) => this.record(b, at)) });
      }
      return { exists, corners };
    });
    const [first, second = b.int(0), third = b.int(0)] = rasterized.corners;
    b.intrinsic(group.exportPrimitive, [rasterized.exists, first, second, third]);
    outputs.forEach((copy, i) => storeOutputWord(b, copy, words[i]));
  }

  /** Every other triangle of a strip exchanges two vertices, to keep the winding: those that do not provoke. */
  private corners(b: Builder, lane: Value, strip: Value): Value[] {
    const inOrder = Array.from({ length: this.size }, (_, i) => b.addConstant(lane, i + 1 - this.size));
    if (this.size < 3 || this.capacity <= 3) return inOrder;
    const turned = b.iand(b.inot(strip), b.int(1));
    const early = b.bcsel(b.intrinsic(group.provokesLast), turned, b.int(0));
    const late = b.isub(turned, early);
    const [first, second, third] = inOrder;
    return [b.iadd(first, early), b.iadd(b.isub(second, early), late), b.isub(third, late)];
  }
}
