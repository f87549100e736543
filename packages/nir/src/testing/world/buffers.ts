/** Seeded contents for every buffer, by the types that the program declared there before any pass. */
import { Access, memberCount, memberOffset, memberType, scalarCount, withoutArrays } from '@tepui/core';
import type { Api, Bits, PointerType, Type } from '@tepui/core';
import { counterBytes, flatLength } from '@tepui/core/unstable';
import type { Host } from '../../interpreter/index.js';
import { readBits, writeBits } from '../../interpreter/memory.js';
import type { Shader } from '../../ir/shader.js';
import type { Variable } from '../../ir/variable.js';
import type { Run } from './run.js';
import { keyOf, nameKey, seededBits, type ScalarType, type Seed } from './seeds.js';

const untypedBytes = 1024;
const maxUnsizedLength = 256;
const maxUnsizedBytes = 16_384;
const unsizedDescriptors = 8;
/** A device address has its target's type above this many bits, and below them one of four allocations. */
const [typeShift, allocationShift] = [32n, 24n];

const word: ScalarType = { class: 'uint', bitSize: 32 };
const address: ScalarType = { class: 'uint', bitSize: 64 };

/** The scalars of some memory, by their offsets. */
type Cells = Map<number, ScalarType | PointerType>;

interface Layout {
  readonly name: string;
  readonly cells: Cells;
  descriptors: number;
  mayAlias: boolean;
  /** What each descriptor's buffer starts with, under each seed. */
  readonly contents: Map<number, Uint8Array>;
}

/** Where two variables overlap, the first says what is there. */
function addCells(type: Type, offset: number, cells: Cells): Cells {
  if ((type.kind === 'scalar' || type.kind === 'pointer') && !cells.has(offset)) cells.set(offset, type);
  const isUnsized = type.kind === 'array' && type.length === 0;
  const count = isUnsized ? Math.min(maxUnsizedLength, Math.ceil(maxUnsizedBytes / type.stride)) : memberCount(type);
  for (let i = 0; i < count; i++) addCells(memberType(type, i), offset + memberOffset(type, i), cells);
  return cells;
}

const scalarIn = (cell: ScalarType | PointerType): ScalarType => ('class' in cell ? cell : address);
const bytesOf = ({ bitSize }: ScalarType): number => (bitSize === 1 ? 4 : bitSize / 8);
const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer);
const newLayout = (name: string): Layout => ({
  name,
  cells: new Map(),
  descriptors: 0,
  mayAlias: false,
  contents: new Map(),
});

function mayAlias({ mode, access, type }: Variable, api: Api): boolean {
  const block = withoutArrays(type);
  const promises = (block.kind === 'struct' ? block.fields : []).reduce(
    (all, field) => all | (field.access ?? 0),
    access,
  );
  return mode === 'ssbo' && !(promises & (Access.restrict | (api === 'vulkan' ? Access.readonly : 0)));
}

export class Buffers {
  private readonly bindings = new Map<number, Layout>();
  private readonly pushConstants = newLayout('the push constants');
  private readonly pointerTargets = new Map<number, Layout>();

  constructor(shaders: readonly Shader[]) {
    for (const { variables, info } of shaders) for (const variable of variables) this.declare(variable, info.api);
  }

  /** The bindings that are one buffer under a seed that aliases. */
  aliasing(): Layout[] {
    return [...this.bindings.values()].filter((layout) => layout.mayAlias);
  }

  /** A loose uniform's scalars. Linking places them in a buffer, where lowered code must find the same values. */
  looseUniform({ name, type, offset }: Variable, seed: Seed): Bits[] {
    const scalars = (part: Type): ScalarType[] =>
      part.kind === 'scalar'
        ? [part]
        : Array.from({ length: memberCount(part) }, (_, i) => scalars(memberType(part, i))).flat();
    if (offset === undefined)
      return scalars(type).map((scalar, i) => seededBits(seed, scalar, keyOf(nameKey(name), i)));
    const view = viewOf(this.initial(this.layoutAt(0, 0), 0, seed));
    return Array.from(addCells(type, offset, new Map()), ([at, cell]) => readBits(view, at, scalarIn(cell).bitSize));
  }

  /** Fresh memory for a run. `report` adds what has changed in it to the run's results. */
  open(run: Run): Required<Pick<Host, 'buffer' | 'pushConstants' | 'memoryAt'>> & { report: () => void } {
    const opened = new Map<Layout, Uint8Array[]>();
    const bytes = (layout: Layout, index: number) => {
      const copies = opened.get(layout) ?? [];
      opened.set(layout, copies);
      return (copies[index] ??= this.initial(layout, index, run.seed).slice());
    };
    const alias = run.seed.aliases ? this.aliasing().at(0) : undefined;
    return {
      buffer: (set, binding, index) => {
        const layout = this.layoutAt(set, binding);
        if (index >= (layout.descriptors || unsizedDescriptors)) return undefined;
        return alias && layout.mayAlias ? bytes(alias, 0) : bytes(layout, index);
      },
      pushConstants: () => bytes(this.pushConstants, 0),
      memoryAt: (at) => {
        const allocation = Number(BigInt.asUintN(Number(typeShift - allocationShift), at >> allocationShift));
        const start = Number(BigInt.asUintN(Number(allocationShift), at));
        return bytes(this.target(Number(at >> typeShift)), allocation).subarray(start);
      },
      report: () => opened.forEach((copies, layout) => copies.forEach((copy, i) => this.report(layout, i, copy, run))),
    };
  }

  private declare(variable: Variable, api: Api): void {
    const { mode, type, set = 0, binding = 0, offset } = variable;
    if (mode === 'push-constant') {
      addCells(type, 0, this.pushConstants.cells);
    } else if (mode === 'ubo' || mode === 'ssbo') {
      const layout = this.layoutAt(set, binding);
      layout.mayAlias = mayAlias(variable, api) && (layout.mayAlias || layout.cells.size === 0);
      layout.descriptors = Math.max(layout.descriptors, flatLength(type));
      addCells(withoutArrays(type), 0, layout.cells);
    } else if (withoutArrays(type).kind === 'counter') {
      const { cells } = this.layoutAt(set, binding);
      for (let i = 0; i < flatLength(type); i++) cells.set((offset ?? 0) + i * counterBytes, word);
    } else if (mode === 'uniform' && offset !== undefined && scalarCount(type) > 0) {
      addCells(type, offset, this.layoutAt(0, 0).cells);
    }
  }

  private layoutAt(set: number, binding: number): Layout {
    const key = set * 2 ** 32 + binding;
    const layout = this.bindings.get(key) ?? newLayout(`set ${set}, binding ${binding}`);
    this.bindings.set(key, layout);
    return layout;
  }

  private target(key: number): Layout {
    const layout = this.pointerTargets.get(key) ?? newLayout(`device memory 0x${key.toString(16)}`);
    this.pointerTargets.set(key, layout);
    return layout;
  }

  private pointerTo(type: PointerType, key: number): bigint {
    const typeKey = nameKey(type.name) >>> 8;
    const { cells } = this.target(typeKey);
    if (cells.size === 0) addCells(type.target(), 0, cells);
    return (BigInt(typeKey) << typeShift) | (BigInt(key & 3) << allocationShift);
  }

  private initial({ name, cells, contents }: Layout, index: number, seed: Seed): Uint8Array {
    const known = contents.get(index * 256 + seed.id);
    if (known) return known;
    let size = cells.size === 0 ? untypedBytes : 0;
    for (const [offset, cell] of cells) size = Math.max(size, offset + bytesOf(scalarIn(cell)));
    const bytes = new Uint8Array(Math.ceil(size / 16) * 16);
    const [view, own] = [viewOf(bytes), keyOf(nameKey(name), index)];
    // What no variable describes may be read as either.
    const filler: ScalarType = { class: seed.id % 2 ? 'float' : 'int', bitSize: 32 };
    for (let at = 0; at < bytes.length; at += 4) writeBits(view, at, 32, seededBits(seed, filler, keyOf(own, at)));
    for (const [at, cell] of cells) {
      const key = keyOf(own, at);
      writeBits(
        view,
        at,
        scalarIn(cell).bitSize,
        'class' in cell ? seededBits(seed, cell, key) : this.pointerTo(cell, key),
      );
    }
    contents.set(index * 256 + seed.id, bytes);
    return bytes;
  }

  private report(layout: Layout, index: number, bytes: Uint8Array, run: Run): void {
    const initial = this.initial(layout, index, run.seed);
    const [before, after] = [viewOf(initial), viewOf(bytes)];
    for (let at = 0; at < bytes.length; at++) {
      if (bytes[at] === initial[at]) continue;
      const [start, type] = cellAround(layout.cells, at);
      // A boolean is compared as the word that it is stored in.
      const bitSize = type && type.bitSize > 1 ? type.bitSize : 32;
      run.results.set(`${layout.name}[${index}] at byte ${start}`, {
        value: readBits(after, start, bitSize),
        type,
        initial: readBits(before, start, bitSize),
      });
      at = Math.max(at, start + bitSize / 8 - 1);
    }
  }
}

/** The scalar that holds a byte, or else its word. */
function cellAround(cells: Cells, at: number): [start: number, type?: ScalarType] {
  for (let start = at; start > at - 8; start--) {
    const cell = cells.get(start);
    if (cell && start + bytesOf(scalarIn(cell)) > at) return [start, scalarIn(cell)];
  }
  return [at & ~3];
}
