/** One access through a deref, as the intrinsics that `lower-io` makes of it. */
import { CompileError, isNumeric, memberType, numericType, type BitSize, type Type } from '@tepui/core';
import { flatLength } from '@tepui/core/unstable';
import { constantUint, fullMask, intrinsics, is } from '@tepui/nir';
import type { Builder, DerefInstr, Intrinsic, IntrinsicInstr, IntrinsicOp, Value, Variable } from '@tepui/nir';
import { buildIntrinsic } from '@tepui/nir/unstable';
import { fromStored, storedBitSize, toStored } from '../../shared/deref-access.js';
import { Offset } from '../../shared/offset.js';

/** The modes that `lowerIo` can lower. */
export type IoMode = 'input' | 'output' | 'uniform' | 'shared';

/** A run of 32-bit (or narrower) components within one location. */
interface Piece {
  /** Locations past the first. */
  readonly slot: number;
  readonly component: number;
  readonly first: number;
  readonly count: number;
}

export class IoAccess {
  private readonly offset: Offset;
  private readonly isInterface: boolean;
  private vertex: Value | undefined = undefined;
  /** The index into a vector that is accessed whole. */
  private lane: Value | undefined = undefined;
  private type: Type;
  private range = 0;
  /** The offset of each location that a store or a load reaches, which its pieces share. */
  private slotOffsets: (Value | undefined)[] = [];

  constructor(
    private readonly b: Builder,
    private readonly instr: IntrinsicInstr,
    private readonly variable: Variable,
    private readonly sizeOf: (type: Type) => number,
    private readonly base: number,
    /** Whether each component is accessed by itself. */
    private readonly isSplit: boolean,
  ) {
    this.offset = new Offset(b);
    this.type = variable.type;
    this.isInterface = variable.mode === 'input' || variable.mode === 'output';
  }

  lower(path: readonly DerefInstr[], interpolatedInputs: boolean): Value | null {
    const { b, instr, variable } = this;
    this.follow(path);
    if (is(instr, intrinsics.store_deref)) return this.store(instr);
    if (is(instr, intrinsics.deref_atomic)) {
      if (variable.mode !== 'shared')
        throw CompileError.of('invalid', `an atomic on ${variable.mode} storage`, instr.location);
      const sources = [this.offset.total(), ...instr.sources().slice(1)];
      return b.intrinsic(
        intrinsics.shared_atomic,
        sources,
        { base: this.base, atomic: instr.data.atomic },
        1,
        instr.bitSize,
      );
    }
    const whole = fromStored(b, this.load(this.barycentric(interpolatedInputs)), instr);
    return this.lane ? b.extract(whole, this.lane) : whole;
  }

  private follow(path: readonly DerefInstr[]): void {
    const { variable, offset, sizeOf } = this;
    const steps = path.slice(variable.perVertex ? 2 : 1);
    if (variable.perVertex) [this.vertex, this.type] = [path[1].src(1), memberType(this.type)];
    const blockStride = (depth: number, element: Type) => {
      let member = element;
      for (let i = depth + 1; i < variable.blockDimensions; i++) member = memberType(member);
      return (variable.blockStride * flatLength(element)) / flatLength(member);
    };
    this.range = variable.blockStride ? blockStride(-1, this.type) : sizeOf(this.type);

    for (let depth = 0; depth < steps.length; depth++) {
      const step = steps[depth];
      const { type } = this;
      if (type.kind === 'vector' && variable.mode !== 'shared') {
        this.lane = step.src(1);
        return;
      }
      this.type = step.data.type;
      if (type.kind === 'struct') {
        for (const field of type.fields.slice(0, step.data.field)) offset.constant += sizeOf(field.type);
      } else {
        const inBlockArray = variable.blockStride > 0 && depth < variable.blockDimensions;
        offset.add(step.src(1), inBlockArray ? blockStride(depth, this.type) : sizeOf(this.type));
      }
    }
  }

  private get rows(): number {
    return isNumeric(this.type) ? this.type.rows : 1;
  }

  /** Inputs and outputs of 64 bits are accessed as pairs of words, and never across locations. */
  private pieces(words: number): Piece[] {
    const { component } = this.variable;
    if (this.isSplit) {
      const pieces: Piece[] = [];
      for (let first = 0, at = component; first < words; first++, at++) {
        pieces.push({ slot: at >> 2, component: at & 3, first, count: 1 });
      }
      return pieces;
    }
    if (words <= 4) return [{ slot: 0, component, first: 0, count: words }];
    return [
      { slot: 0, component, first: 0, count: 4 },
      { slot: 1, component: 0, first: 4, count: words - 4 },
    ];
  }

  private barycentric(always: boolean): Value | undefined {
    const { b, instr, variable, type } = this;
    const interpolates =
      isNumeric(type) &&
      type.class === 'float' &&
      type.bitSize < 64 &&
      variable.interpolation !== 'flat' &&
      !variable.perPrimitive;
    if (b.fn.shader.stage !== 'fragment' || variable.mode !== 'input' || !interpolates || this.vertex) return undefined;
    const interpolation = variable.interpolation === 'noperspective' ? 'noperspective' : 'smooth';
    switch (instr.op) {
      case intrinsics.interp_deref_at_sample:
        return b.intrinsic(intrinsics.load_barycentric_at_sample, [instr.src(1)], { interpolation });
      case intrinsics.interp_deref_at_offset:
        return b.intrinsic(intrinsics.load_barycentric_at_offset, [instr.src(1)], { interpolation });
      case intrinsics.interp_deref_at_centroid:
        return b.intrinsic(intrinsics.load_barycentric, [], { interpolation, sampling: 'centroid' });
      default:
        return always
          ? b.intrinsic(intrinsics.load_barycentric, [], { interpolation, sampling: variable.sampling })
          : undefined;
    }
  }

  private load(barycentric: Value | undefined): Value {
    const { b, vertex, rows } = this;
    const bitSize = storedBitSize(this.instr);
    const op = barycentric ? intrinsics.load_interpolated_input : loadOps[this.variable.mode as IoMode][vertex ? 1 : 0];
    const leading = barycentric ?? vertex;
    const emit = (piece: Piece, size: BitSize) =>
      this.emit(op, leading ? [leading, this.offsetOf(piece)] : [this.offsetOf(piece)], piece, size);
    if (bitSize < 64 || !this.isInterface) return b.vec(this.pieces(rows).map((piece) => emit(piece, bitSize)));
    const words = this.pieces(rows * 2).flatMap((piece) => b.channels(emit(piece, 32)));
    return b.vec(Array.from({ length: rows }, (_, i) => b.pack_64_2x32_split(words[2 * i], words[2 * i + 1])));
  }

  private store(instr: Intrinsic<'store_deref'>): null {
    const { b, lane, rows } = this;
    const value = toStored(b, instr.src(1));
    const known = lane && constantUint(lane);
    if (!lane) this.storeMasked(value, instr.data.writeMask);
    else if (known !== undefined) this.storeMasked(b.splat(value, rows), known < rows ? 1 << known : 0);
    // Not a read and a write of the whole vector: another invocation may be writing its other components.
    else
      for (let i = 0; i < rows; i++)
        b.ifThen(b.ieq(lane, b.int(i)), () => this.storeMasked(b.splat(value, rows), 1 << i));
    return null;
  }

  private storeMasked(value: Value, mask: number): void {
    const { b, vertex, variable } = this;
    const output = vertex ? intrinsics.store_per_vertex_output : intrinsics.store_output;
    if (variable.mode !== 'output' && variable.mode !== 'shared') {
      throw CompileError.of(
        'invalid',
        `a store to the read-only ${variable.mode} '${variable.name}'`,
        this.instr.location,
      );
    }
    const op: IntrinsicOp = variable.mode === 'shared' ? intrinsics.store_shared : output;
    // The cached offsets may have been built in another branch, where they would not dominate this store.
    this.slotOffsets = [];
    const isWide = value.bitSize === 64 && this.isInterface;
    const halves = (wide: Value) => [b.unpack_64_2x32_split_x(wide), b.unpack_64_2x32_split_y(wide)];
    const words = isWide ? b.channels(value).flatMap(halves) : this.isSplit ? b.channels(value) : undefined;
    const wordMask = isWide && words ? words.reduce((bits, _, i) => bits | (((mask >> (i >> 1)) & 1) << i), 0) : mask;
    for (const piece of this.pieces(words?.length ?? value.components)) {
      const { first, count } = piece;
      const writeMask = (wordMask >> first) & fullMask(count);
      if (writeMask === 0) continue;
      const part = !words ? value : count === 1 ? words[first] : b.vec(words.slice(first, first + count));
      const offset = this.offsetOf(piece);
      this.emit(op, vertex ? [part, vertex, offset] : [part, offset], piece, 32, writeMask);
    }
  }

  private offsetOf({ slot }: Piece): Value {
    return (this.slotOffsets[slot] ??= this.offset.total(slot && this.sizeOf(numericType('uint', 4))));
  }

  private emit(op: IntrinsicOp, sources: Value[], { component, count }: Piece, size: BitSize, writeMask = 0): Value {
    const { b, variable, base, range } = this;
    const { location = -1, builtin = 'none', index, patch, perPrimitive } = variable;
    const type = isNumeric(this.type) && this.type.bitSize > 1 && this.type.bitSize < 64 ? this.type.class : 'uint';
    // A shader has dozens of these two, and a literal is several times as quick as picking out an opcode's indices.
    if (op === intrinsics.load_interpolated_input) {
      const indices = { base, range, component, location, builtin, type } as const;
      return buildIntrinsic(b, intrinsics.load_interpolated_input, sources, indices, count, size);
    }
    if (op === intrinsics.store_output) {
      const indices = { writeMask, base, range, component, location, builtin, type, index, patch } as const;
      return buildIntrinsic(b, intrinsics.store_output, sources, indices, 0, size);
    }
    const indices = { writeMask, base, range, component, location, builtin, type, index, patch, perPrimitive } as const;
    return b.intrinsic(op, sources, indices, count, size);
  }
}

/** By mode: the load, and the one with a vertex index. */
const loadOps: Record<IoMode, readonly IntrinsicOp[]> = {
  input: [intrinsics.load_input, intrinsics.load_per_vertex_input],
  output: [intrinsics.load_output, intrinsics.load_per_vertex_output],
  uniform: [intrinsics.load_uniform],
  shared: [intrinsics.load_shared],
};
