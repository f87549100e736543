import { layOut, memberCount, memberOffset, memberStride, memberType, type Bits, type Type } from '@tepui/core';
import { isSpecSized } from '@tepui/core/unstable';
import { asDeref, Builder, constantUint, definePass, derefPath, eachFunction, features } from '@tepui/nir';
import { forEachInstr, intrinsics, is } from '@tepui/nir';
import type { Intrinsic, IntrinsicInstr, NirFunction, ShaderInfo, Value, Variable } from '@tepui/nir';
import { fromStored, storedBitSize } from '../../shared/deref-access.js';

const defaults = {
  /** A read that `lower-indirect-derefs` can do with no more selects than this is left to it. */
  maxSelects: 16,
  /** Whether the target has constant data. If not, only the tables that fit in a constant or two are lowered. */
  inMemory: true,
};
type Options = typeof defaults;

/** An array that is larger than all initializers together may be is mostly unwritten, and no table. */
const mostBytes = 1 << 19;
/** A table that is copied from another is found in the next round. */
const mostRounds = 4;

const mayHaveTables = ({ locals, census }: NirFunction): boolean => locals.length > 0 && census.has('array');

/**
 * A table is a local array to which only constants are stored, and never two different ones to one place. Wherever
 * those stores stand, a read then finds either that constant or nothing defined. The tables go to `info.constantData`,
 * and each read becomes a `load_constant`, with its indices clamped. A table of a few small integers becomes a constant
 * instead, from which a read shifts its entry out. Run it after unrolling, which makes many indices constant, and follow
 * it with `remove-dead-variables`.
 */
export const lowerConstantTables = definePass({
  name: 'lower-constant-tables',
  summary: 'Reads local arrays of constants from constant data, with one load.',
  defaults,
  looksFor: [({ functions }) => functions.some(mayHaveTables)],
  rejects: [features.calls, features.copies, features.initializers],
  introduces: [features.vectorAlu, features.vecs],
  run(shader, options) {
    const data = new ConstantData(shader.info);
    return eachFunction(shader, (fn) => {
      const { version } = fn;
      for (let round = 0; round < mostRounds && mayHaveTables(fn); round++) if (!lowerTables(fn, data, options)) break;
      return fn.version !== version;
    });
  },
});

/** Returns whether it has replaced a read by a constant. */
function lowerTables(fn: NirFunction, data: ConstantData, options: Options): boolean {
  const b = new Builder(fn);
  let folded = false;
  for (const table of findTables(fn)) {
    for (const load of table.loads) {
      const place = placeOf(table.type, load);
      const value = read(b.before(load), table, place, load, data, options);
      if (value) load.replaceWith(fromStored(b, value, load));
      folded ||= value !== undefined && place.indices.length === 0;
    }
  }
  return folded;
}

class Table {
  readonly type: Type;
  readonly size: number;
  /** By their offsets. */
  readonly scalars = new Map<number, { readonly bits: Bits; readonly bytes: number }>();
  readonly loads: IntrinsicInstr[] = [];

  constructor(variable: Variable) {
    ({ type: this.type, size: this.size } = layOut(variable.type, 'scalar'));
  }

  /** Returns whether it is still a table. */
  note(store: Intrinsic<'store_deref'>): boolean {
    const value = store.src(1);
    const { offset, indices, isInside } = placeOf(this.type, store);
    if (value.kind !== 'const' || indices.length > 0 || !isInside || this.size > mostBytes) return false;
    const bytes = storedBitSize(value) / 8;
    return value.data.every((bits, i) => {
      if (!((store.data.writeMask >> i) & 1)) return true;
      const earlier = this.scalars.get(offset + i * bytes);
      this.scalars.set(offset + i * bytes, { bits, bytes });
      return !earlier || earlier.bits === bits;
    });
  }

  words(): number[] {
    const words = new Array<number>(Math.ceil(this.size / 4)).fill(0);
    for (const [offset, { bits, bytes }] of this.scalars) {
      const at = offset >> 2;
      if (bytes < 8) words[at] = (words[at] | (Number(bits) << (8 * (offset & 3)))) >>> 0;
      else [words[at], words[at + 1]] = [Number(BigInt(bits) & 0xffffffffn), Number(BigInt(bits) >> 32n)];
    }
    return words;
  }
}

function findTables(fn: NirFunction): Table[] {
  const tables = new Map<Variable, Table | null>();
  forEachInstr(fn, (instr) => {
    if (instr.kind !== 'intrinsic') return;
    for (let i = 0; i < instr.srcCount; i++) {
      const source = instr.src(i);
      const variable = source.kind === 'deref' && source.data.mode === 'local' ? source.data.variable : null;
      if (!variable || tables.get(variable) === null) continue;
      const isPlain = instr.op === intrinsics.load_deref || instr.op === intrinsics.store_deref;
      const table = isPlain && !isSpecSized(variable.type) ? (tables.get(variable) ?? new Table(variable)) : null;
      if (instr.op === intrinsics.load_deref) table?.loads.push(instr);
      tables.set(variable, is(instr, intrinsics.store_deref) && !table?.note(instr) ? null : table);
    }
  });
  return [...tables.values()].filter((table): table is Table => table !== null && table.scalars.size > 0);
}

interface Index {
  readonly index: Value;
  readonly stride: number;
  readonly length: number;
}

/** Where an access goes: a constant offset, plus each index that is not constant times its stride. */
interface Place {
  readonly offset: number;
  readonly indices: readonly Index[];
  /** Whether the constant indices are in bounds. Those that are not count as the last. */
  readonly isInside: boolean;
}

function placeOf(whole: Type, access: IntrinsicInstr): Place {
  const indices: Index[] = [];
  let [type, offset, isInside] = [whole, 0, true];
  for (const step of derefPath(asDeref(access.src(0))).slice(1)) {
    const length = memberCount(type);
    const position = step.op === 'struct' ? step.data.field : constantUint(step.src(1));
    if (position === undefined) indices.push({ index: step.src(1), stride: memberStride(type), length });
    else offset += memberOffset(type, Math.min(position, length - 1));
    isInside &&= (position ?? 0) < length;
    type = memberType(type, step.data.field);
  }
  return { offset, indices, isInside };
}

function read(b: Builder, table: Table, place: Place, load: Value, data: ConstantData, options: Options) {
  const { offset, indices } = place;
  const { components } = load;
  const bitSize = storedBitSize(load);
  const entry = (at: number, component: number): Bits =>
    table.scalars.get(at + (component * bitSize) / 8)?.bits ?? (bitSize === 64 ? 0n : 0);
  const perComponent = <T>(make: (component: number) => T): T[] =>
    Array.from({ length: components }, (_, i) => make(i));
  if (indices.length === 0)
    return b.constant(
      perComponent((i) => entry(offset, i)),
      bitSize,
    );

  const [{ stride, length }] = indices;
  if (indices.length === 1 && bitSize < 64 && length > fewEntries && length <= 64) {
    const columns = perComponent((i) => Array.from({ length }, (_, n) => Number(entry(offset + n * stride, i))));
    if (columns.every((column) => fieldWidth(column) * length <= 64)) {
      const fields = columns.map((column) => shiftedOut(b, column, clamped(b, indices[0])));
      return b.vec(fields.map((field) => b.convert(field, 'uint', 'uint', bitSize)));
    }
  }

  const selects = (indices.reduce((count, each) => count * each.length, 1) - 1) * components;
  if (!options.inMemory || selects <= options.maxSelects) return undefined;
  const terms = indices.map((each) => b.mulConstant(clamped(b, each), each.stride));
  const strideBits = indices.reduce((bits, each) => bits | each.stride, offset | tableAlignment);
  const where = { base: data.startOf(table) + offset, range: table.size - offset, align: strideBits & -strideBits };
  const sum = terms.reduce((total, term) => b.iadd(total, term));
  return b.intrinsic(intrinsics.load_constant, [sum], where, components, bitSize);
}

const clamped = (b: Builder, { index, length }: Index): Value =>
  b.umin(b.convert(index, 'int', 'int', 32), b.int(length - 1));

/** Selects do as well as a shift for so many. */
const fewEntries = 2;

/** The power of two of bits that holds each entry. */
function fieldWidth(entries: readonly number[]): number {
  const bits = 32 - Math.clz32(entries.reduce((all, entry) => all | entry, 1));
  return 2 ** Math.ceil(Math.log2(bits));
}

/** Packs the entries in one word or two, and takes one out. */
function shiftedOut(b: Builder, entries: readonly number[], index: Value): Value {
  const width = fieldWidth(entries);
  const perWord = 32 / width;
  const wordOf = (part: readonly number[]) => b.int(part.reduce((word, entry, i) => word | (entry << (i * width)), 0));
  let word = wordOf(entries.slice(0, perWord));
  if (entries.length > perWord) word = b.bcsel(b.ult(index, b.int(perWord)), word, wordOf(entries.slice(perWord)));
  return b.iand(b.ushr(word, b.mulConstant(index, width)), b.int(2 ** width - 1));
}

const tableAlignment = 16;

/** Adds tables to a shader's constant data, and equal ones only once. */
class ConstantData {
  private readonly starts = new Map<Table | string, number>();

  constructor(private readonly info: ShaderInfo) {}

  startOf(table: Table): number {
    let start = this.starts.get(table);
    if (start === undefined) this.starts.set(table, (start = this.add(table.words())));
    return start;
  }

  private add(words: number[]): number {
    const key = words.join();
    const known = this.starts.get(key);
    if (known !== undefined) return known;
    const earlier = this.info.constantData ?? [];
    while (words.length % (tableAlignment / 4) !== 0) words.push(0);
    this.info.constantData = earlier.concat(words);
    this.starts.set(key, 4 * earlier.length);
    return 4 * earlier.length;
  }
}
