/** What the passes for groups build alike: accesses to records in shared memory, and the skipping of idle lanes. */
import { Builder, intrinsics, Memory, type If, type IntrinsicOp, type IoInstr } from '@tepui/nir';
import type { Shader, Value } from '@tepui/nir';
import { sinkFollowingInto } from '@tepui/nir/unstable';
import { alignmentOf, loadedValue, slotBytes, storedWords, type RecordOffset } from './record-layout.js';

/** An odd number of slots from one record to the next spreads the lanes' accesses over the banks of memory. */
export const sharedStride = (bytes: number): number => bytes && bytes | slotBytes;

/** Hands out shared memory, and returns where it starts. */
export function reserveShared({ info }: Shader, bytes: number): number {
  const start = info.sharedSize ?? 0;
  info.sharedSize = start + bytes;
  return start;
}

/** A record in shared memory, at `base` plus `offset`. Both are multiples of a slot's size. */
export class SharedRecord {
  constructor(
    private readonly b: Builder,
    private readonly base: number,
    private readonly offset: Value = b.int(0),
  ) {}

  /** Record `index` of an array. */
  static at(b: Builder, base: number, stride: number, index: Value): SharedRecord {
    return new SharedRecord(b, base, b.mulConstant(index, stride));
  }

  loadWord(at: number): Value {
    return this.b.intrinsic(intrinsics.load_shared, [this.offset], { base: this.base + at, align: alignmentOf(at) });
  }

  storeWord(at: number, word: Value): void {
    this.b.intrinsic(intrinsics.store_shared, [word, this.offset], { base: this.base + at, align: alignmentOf(at) });
  }

  /** Does what a load of an input or an output would. */
  load(access: IoInstr, at: RecordOffset): Value {
    const { b } = this;
    const indices = { base: this.base + at.constant, align: at.align };
    const words = b.intrinsic(intrinsics.load_shared, [this.plus(at)], indices, access.components);
    return loadedValue(b, access, b.channels(words));
  }

  store(access: IoInstr, at: RecordOffset): void {
    const { value, writeMask } = storedWords(this.b, access);
    const indices = { base: this.base + at.constant, align: at.align, writeMask };
    this.b.intrinsic(intrinsics.store_shared, [value, this.plus(at)], indices);
  }

  private plus({ variable }: RecordOffset): Value {
    return variable ? this.b.iadd(this.offset, variable) : this.offset;
  }
}

/** Lets each lane read what the others of its group have stored. */
export function groupBarrier(b: Builder): void {
  b.intrinsic(intrinsics.barrier, [], { execution: 'workgroup', scope: 'workgroup', memory: Memory.shared });
}

/** Moves all of a shader's code into a branch that only the lanes with work take. */
export function onlyWhere({ entry }: Shader, hasWork: IntrinsicOp<string, readonly []>): If {
  const b = new Builder(entry).atStart(entry.body.first);
  const node = b.beginIf(b.intrinsic(hasWork));
  sinkFollowingInto(node, node.thenList);
  entry.changed(true);
  return node;
}

/** One of a few values, by an index that need not be constant. */
export function chooseAmong(b: Builder, index: Value, values: readonly Value[]): Value {
  return values.reduce((earlier, value, i) => b.bcsel(b.ieq(index, b.int(i)), value, earlier));
}
