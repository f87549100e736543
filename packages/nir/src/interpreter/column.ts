import type { Bits, BitSize } from '@tepui/core';
import type { Lanes } from './machine.js';

/** One component of a value, across the lanes of a batch. While all lanes agree it holds just one copy. */
export class Column {
  /**
   * Lane `n` is at `n & laneMask`, zero-extended. `floats` and `ints` are views of the same bytes. A 64-bit value takes
   * a pair of words for each lane.
   */
  words: Uint32Array = new Uint32Array(2);
  floats: Float32Array = new Float32Array(this.words.buffer);
  ints: Int32Array = new Int32Array(this.words.buffer);
  /** 0 while uniform, and otherwise -1. @internal */
  laneMask = 0;
  private wide: BigUint64Array | null;

  /** @internal */
  constructor(
    readonly bitSize: BitSize,
    private readonly capacity: number,
  ) {
    this.wide = bitSize === 64 ? new BigUint64Array(this.words.buffer) : null;
  }

  get isUniform(): boolean {
    return this.laneMask === 0;
  }

  /** A lane's value, zero-extended. Not for 64-bit values. */
  uint(lane: number): number {
    return this.words[lane & this.laneMask];
  }

  /** `int` and `float` are for 32-bit values. */
  int(lane: number): number {
    return this.ints[lane & this.laneMask];
  }

  float(lane: number): number {
    return this.floats[lane & this.laneMask];
  }

  /** A lane's value, at any size. */
  bits(lane: number): Bits {
    return (this.wide ?? this.words)[lane & this.laneMask];
  }

  /** To write any lane but the first, call `vary` beforehand. */
  setBits(lane: number, bits: Bits): void {
    if (this.wide) this.wide[lane] = BigInt(bits);
    else this.words[lane] = Number(bits);
  }

  /** Gives every lane the same value. */
  fill(bits: Bits): this {
    this.laneMask = 0;
    this.setBits(0, bits);
    return this;
  }

  /** Gives each lane its own copy, so that lanes can be written one by one. */
  vary(): this {
    if (this.laneMask !== 0) return this;
    const bits = this.bits(0);
    this.overwrite();
    if (this.wide) this.wide.fill(BigInt(bits));
    else this.words.fill(Number(bits));
    return this;
  }

  /** As `vary`, for a caller that will write every lane. */
  overwrite(): this {
    this.laneMask = -1;
    const length = Math.max(this.wide ? this.capacity * 2 : this.capacity, 2);
    if (this.words.length === length) return this;
    this.words = new Uint32Array(length);
    this.floats = new Float32Array(this.words.buffer);
    this.ints = new Int32Array(this.words.buffer);
    this.wide &&= new BigUint64Array(this.words.buffer);
    return this;
  }

  /** @internal */
  copyAll(source: Column): void {
    if (source.isUniform) this.fill(source.bits(0));
    else this.overwrite().words.set(source.words);
  }

  /** @internal */
  copyLanes(source: Column, { list, count }: Lanes): void {
    if (this.isUniform && source.isUniform && this.bits(0) === source.bits(0)) return;
    const { words } = this.vary();
    if (this.wide) for (let i = 0; i < count; i++) this.setBits(list[i], source.bits(list[i]));
    else for (let i = 0; i < count; i++) words[list[i]] = source.uint(list[i]);
  }
}

export function allUniform(columns: readonly Column[]): boolean {
  for (const column of columns) if (column.laneMask !== 0) return false;
  return true;
}
