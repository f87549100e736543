/** Loads, stores and atomics on bytes. Out of bounds, a load gives zero and a store does nothing. */
import { isNumeric, memberCount, memberOffset, memberType, type Bits, type BitSize, type Type } from '@tepui/core';
import { evaluateChannel } from '../ops/alu-op.js';
import { alu } from '../ops/alu.js';
import type { AtomicOp, CounterOp } from '../ops/indices.js';
import { encodeInt } from '../ops/scalars.js';
import { allUniform, type Column } from './column.js';
import type { Step } from './host.js';
import type { Machine } from './machine.js';

/** Some memory, as each lane sees it. */
export interface Region {
  /** Whether each lane has its own. */
  readonly isPrivate: boolean;
  /** What decides which bytes a lane gets. */
  readonly selectors: readonly Column[];
  view(lane: number): DataView;
}

export interface Address {
  readonly region: Region;
  readonly offset: Column;
  readonly base: number;
}

/** A scalar in memory. A boolean takes four bytes. */
export interface Leaf {
  readonly offset: number;
  readonly bitSize: BitSize;
}

/** The offset that an index outside its array gives. No memory reaches it, even with a `base` added. */
export const outOfBounds = 0x80000000;

const nothing = new DataView(new ArrayBuffer(0));

/** Memory that the host owns, and may exchange between runs. */
export function hostRegion(selectors: readonly Column[], bytesOf: (lane: number) => Uint8Array | undefined): Region {
  let bytes: Uint8Array | undefined;
  let view: DataView = nothing;
  return {
    isPrivate: false,
    selectors,
    view(lane) {
      const current = bytesOf(lane);
      if (current !== bytes) {
        view = current ? new DataView(current.buffer, current.byteOffset, current.length) : nothing;
      }
      bytes = current;
      return view;
    },
  };
}

/** Memory of the interpreter's own. With `initial`, it goes back to that before each run. */
export function ownRegion(machine: Machine, size: number, isPrivate: boolean, initial?: Uint8Array): Region {
  const copies = isPrivate ? machine.capacity : 1;
  const bytes = new Uint8Array(size * copies);
  const views = Array.from({ length: copies }, (_, lane) => new DataView(bytes.buffer, lane * size, size));
  if (initial) {
    machine.resets.push(() => {
      bytes.fill(0);
      if (initial.length > 0) for (let lane = 0; lane < copies; lane++) bytes.set(initial, lane * size);
    });
  }
  return { isPrivate, selectors: [], view: (lane) => views[isPrivate ? lane : 0] };
}

/** The scalars of a type with an explicit layout, column by column. */
export function leavesOf(type: Type, offset = 0, leaves: Leaf[] = []): Leaf[] {
  if (type.kind === 'scalar' || type.kind === 'pointer') {
    leaves.push({ offset, bitSize: isNumeric(type) ? type.bitSize : 64 });
  }
  for (let i = 0; i < memberCount(type); i++) leavesOf(memberType(type, i), offset + memberOffset(type, i), leaves);
  return leaves;
}

export function packedLeaves(columns: readonly Column[]): Leaf[] {
  return columns.map(({ bitSize }, i) => ({ offset: (i * bitSize) / 8, bitSize }));
}

function fits(view: DataView, offset: number, bitSize: BitSize): boolean {
  return offset + (bitSize === 1 ? 4 : bitSize / 8) <= view.byteLength;
}

export function readBits(view: DataView, offset: number, bitSize: BitSize): Bits {
  if (!fits(view, offset, bitSize)) return encodeInt(0, bitSize);
  if (bitSize === 32) return view.getUint32(offset, true);
  if (bitSize === 1) return view.getUint32(offset, true) === 0 ? 0 : 1;
  if (bitSize === 64) return view.getBigUint64(offset, true);
  return bitSize === 16 ? view.getUint16(offset, true) : view.getUint8(offset);
}

export function writeBits(view: DataView, offset: number, bitSize: BitSize, bits: Bits): void {
  if (!fits(view, offset, bitSize)) return;
  if (typeof bits === 'bigint') view.setBigUint64(offset, bits, true);
  else if (bitSize === 16) view.setUint16(offset, bits, true);
  else if (bitSize === 8) view.setUint8(offset, bits);
  else view.setUint32(offset, bits, true);
}

/** Offsets wrap at 32 bits, so that a negative one and a `base` add up. */
function startOf({ offset, base }: Address, lane: number): number {
  return (offset.uint(lane) + base) >>> 0;
}

function readLeaf(machine: Machine, address: Address, view: DataView, lane: number, { offset, bitSize }: Leaf): Bits {
  const at = startOf(address, lane) + offset;
  const given = fits(view, at, bitSize) ? undefined : tellOutside(machine, address, lane, bitSize);
  return given ?? readBits(view, at, bitSize);
}

function writeLeaf(machine: Machine, address: Address, view: DataView, lane: number, leaf: Leaf, bits: Bits): void {
  const at = startOf(address, lane) + leaf.offset;
  if (fits(view, at, leaf.bitSize)) writeBits(view, at, leaf.bitSize, bits);
  else tellOutside(machine, address, lane, leaf.bitSize);
}

function tellOutside({ host }: Machine, { offset }: Address, lane: number, bitSize: BitSize): Bits | undefined {
  return host.undefinedBits?.(bitSize, offset.uint(lane) === outOfBounds);
}

export function loadStep(machine: Machine, address: Address, leaves: readonly Leaf[], result: readonly Column[]): Step {
  const { region } = address;
  const selectors = [address.offset, ...region.selectors];
  const load = (lane: number) => {
    const view = region.view(lane);
    for (let i = 0; i < leaves.length; i++) result[i].setBits(lane, readLeaf(machine, address, view, lane, leaves[i]));
  };
  return ({ list, count }) => {
    const isUniform = !region.isPrivate && count === machine.count && allUniform(selectors);
    for (const column of result) {
      if (isUniform) column.laneMask = 0;
      else column.vary();
    }
    for (let i = 0; i < (isUniform ? 1 : count); i++) load(list[i]);
  };
}

/** Runs `write` for each lane but helpers, which may change only their own memory. */
function writingStep({ helpers }: Machine, { region }: Address, write: (view: DataView, lane: number) => void): Step {
  return ({ list, count }) => {
    for (let i = 0; i < count; i++) if (region.isPrivate || !helpers[list[i]]) write(region.view(list[i]), list[i]);
  };
}

export function storeStep(
  machine: Machine,
  address: Address,
  leaves: readonly Leaf[],
  value: readonly Column[],
  writeMask: number,
): Step {
  return writingStep(machine, address, (view, lane) => {
    for (let i = 0; i < leaves.length; i++) {
      if ((writeMask >> i) & 1) writeLeaf(machine, address, view, lane, leaves[i], value[i].bits(lane));
    }
  });
}

export function copyStep(
  machine: Machine,
  to: Address,
  toLeaves: readonly Leaf[],
  from: Address,
  fromLeaves: readonly Leaf[],
): Step {
  return writingStep(machine, to, (view, lane) => {
    const source = from.region.view(lane);
    const values = fromLeaves.map((leaf) => readLeaf(machine, from, source, lane, leaf));
    toLeaves.forEach((leaf, i) => writeLeaf(machine, to, view, lane, leaf, values[i]));
  });
}

/** What memory holds after an atomic operation on `old`. */
export function applyAtomic(
  op: AtomicOp | CounterOp,
  bitSize: BitSize,
  old: Bits,
  data: Bits = 0,
  compare: Bits = 0,
): Bits {
  switch (op) {
    case 'read':
      return old;
    case 'xchg':
      return data;
    case 'cmpxchg':
      return old === compare ? data : old;
    case 'inc':
      return encodeInt(Number(old) + 1, bitSize);
    case 'pre-dec':
    case 'post-dec':
      return encodeInt(Number(old) - 1, bitSize);
    default:
      return evaluateChannel(alu[op], bitSize, [old, data]);
  }
}

export function atomicStep(
  machine: Machine,
  address: Address,
  op: AtomicOp | CounterOp,
  operands: readonly Column[],
  result: Column,
): Step {
  const { bitSize } = result;
  return writingStep(machine, address, (view, lane) => {
    const old = readLeaf(machine, address, view, lane, { offset: 0, bitSize });
    const updated = applyAtomic(op, bitSize, old, operands.at(0)?.bits(lane), operands.at(1)?.bits(lane));
    writeBits(view, startOf(address, lane), bitSize, updated);
    result.vary().setBits(lane, op === 'pre-dec' ? updated : old);
  });
}
