/**
 * Transform feedback, done by the shader. One lane reserves room in the buffers for all of its group's primitives, and
 * leaves the result in shared memory. After a barrier, each lane that has a primitive copies its vertices there.
 */
import { intrinsics, type Builder, type Shader, type Value } from '@tepui/nir';
import { capturedWords, type CapturedWord } from '../../shared/captured-outputs.js';
import { groupIntrinsics as group, type CaptureCounter } from './intrinsics.js';
import type { RecordLayout } from './record-layout.js';
import { chooseAmong, reserveShared, SharedRecord } from './shared-memory.js';

/** How many streams there are, and how many buffers. */
export const captureLimit = 4;

/** What a reservation leaves: the offset of the group's first vertex in each buffer, and how many primitives fit. */
const reservation = { start: (buffer: number) => 4 * buffer, fitting: (stream: number) => 4 * (captureLimit + stream) };
export const reservationBytes = 8 * captureLimit;

/** A lane's primitive. */
export interface CapturedPrimitive {
  readonly exists: Value;
  /** How many of the group's primitives of this stream come before it. */
  readonly rank: Value;
  /** The records of its vertices. Those beyond the size of a primitive are not read. */
  readonly vertices: readonly SharedRecord[];
}

const distinct = (numbers: readonly number[]): number[] => [...new Set(numbers)].sort((a, b) => a - b);

function count(b: Builder, counter: CaptureCounter, id: number, amount: Value): Value {
  return b.intrinsic(group.addCaptureCounter, [amount], { counter, id });
}

export class Capture {
  readonly words: readonly CapturedWord[];
  readonly streams: readonly number[];
  private readonly base: number;

  /** @param size Builds the number of vertices in a primitive. */
  constructor(
    private readonly shader: Shader,
    private readonly size: (b: Builder) => Value,
  ) {
    this.words = capturedWords(shader);
    this.streams = distinct(this.words.map(({ stream }) => stream));
    this.base = reserveShared(shader, this.words.length > 0 ? reservationBytes : 0);
  }

  /** `totals` has the number of the group's primitives for each of `streams`. Only whole primitives are captured. */
  reserve(b: Builder, totals: readonly Value[]): void {
    if (this.streams.length === 0) return;
    b.ifThen(b.ieq(b.intrinsic(group.groupLane), b.int(0)), () => {
      b.intrinsic(group.beginCapture);
      const fitting = this.streams.map((stream, i) => this.reserveStream(b, stream, totals[i]));
      b.intrinsic(group.endCapture);
      this.streams.forEach((stream, i) => {
        count(b, 'generated', stream, totals[i]);
        count(b, 'written', stream, fitting[i]);
      });
    });
  }

  write(b: Builder, stream: number, layout: RecordLayout, { exists, rank, vertices }: CapturedPrimitive): void {
    const reserved = new SharedRecord(b, this.base);
    const words = this.words.filter((word) => word.stream === stream).sort((x, y) => x.offset - y.offset);
    b.ifThen(b.iand(exists, b.ult(rank, reserved.loadWord(reservation.fitting(stream)))), () => {
      const size = this.size(b);
      for (const id of this.buffersOf(stream)) {
        const buffer = b.intrinsic(group.captureBuffer, [], { id });
        const stride = this.strideOf(id);
        const start = b.iadd(reserved.loadWord(reservation.start(id)), b.mulConstant(b.imul(rank, size), stride));
        const own = words.filter((word) => word.buffer === id);
        vertices.forEach((vertex, corner) => {
          const copy = () => copyVertex(b, own, layout, vertex, buffer, b.addConstant(start, corner * stride));
          if (corner === 0) copy();
          else b.ifThen(b.ult(b.int(corner), size), copy);
        });
      }
    });
  }

  /** Returns how many primitives fit in all of the stream's buffers. */
  private reserveStream(b: Builder, stream: number, total: Value): Value {
    const reserved = new SharedRecord(b, this.base);
    const size = this.size(b);
    let fitting = total;
    for (const id of this.buffersOf(stream)) {
      const start = count(b, 'bytes', id, b.int(0));
      const end = b.intrinsic(intrinsics.get_ssbo_size, [b.intrinsic(group.captureBuffer, [], { id })]);
      const vertices = b.udiv(b.isub(b.umax(end, start), start), b.int(this.strideOf(id)));
      const bySize = [1, 2, 3].map((divisor) => b.udiv(vertices, b.int(divisor)));
      fitting = b.umin(fitting, chooseAmong(b, b.addConstant(size, -1), bySize));
      reserved.storeWord(reservation.start(id), start);
    }
    for (const id of this.buffersOf(stream))
      count(b, 'bytes', id, b.mulConstant(b.imul(fitting, size), this.strideOf(id)));
    reserved.storeWord(reservation.fitting(stream), fitting);
    return fitting;
  }

  private buffersOf(stream: number): number[] {
    return distinct(this.words.filter((word) => word.stream === stream).map(({ buffer }) => buffer));
  }

  private strideOf(buffer: number): number {
    return this.shader.info.xfbStrides?.at(buffer) ?? 0;
  }
}

/** A word that the shader never writes has no place in the record, and is left as it is in the buffer. */
function copyVertex(
  b: Builder,
  words: readonly CapturedWord[],
  layout: RecordLayout,
  vertex: SharedRecord,
  buffer: Value,
  start: Value,
): void {
  for (const word of words) {
    const at = layout.offsetOfWord(word);
    if (at === undefined) continue;
    const value = b.convert(vertex.loadWord(at), 'uint', 'uint', bitSizes[word.bytes]);
    b.intrinsic(intrinsics.store_ssbo, [value, buffer, b.addConstant(start, word.offset)], { align: word.bytes });
  }
}

const bitSizes = { 1: 8, 2: 16, 4: 32 } as const;
