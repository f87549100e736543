/** Loads, stores and atomics on buffers, shared memory, scratch memory and device addresses. */
import { Access } from '@tepui/core';
import {
  accessOf,
  hasIndex,
  is,
  namedSource,
  uses,
  type IntrinsicInstr,
  type Value,
  type WithIndices,
} from '@tepui/nir';
import { coherenceOf } from '@tepui/nir/unstable';
import { ABSENT, Effect, type Operand } from '../../machine/index.js';
import {
  accessesBySize,
  findAtomic,
  Flag,
  op,
  type Atomic,
  type Element,
  type Format,
  type Opcode,
} from '../isa/index.js';
import { offsetAddress } from '../lower/intrinsics.js';
import { memoryAccess, type Instr, type LaneAccess, type MemoryAccess, type MemoryFormat } from '../ssa/instr.js';
import { VGPR } from '../ssa/program.js';
import type { Operands } from './builder.js';
import { wordCount, type Selection, type Selectors } from './selection.js';

/** The instructions of one address space. */
export interface Space {
  readonly format: MemoryFormat;
  /** By how many bytes they move. */
  readonly loads: readonly Opcode<MemoryFormat>[];
  readonly stores: readonly Opcode<MemoryFormat>[];
  readonly maxOffset: number;
}

/** An address: the operands that stand around the data, and a constant to add. */
export interface Address {
  readonly space: Space;
  readonly vector: Operands;
  readonly scalars: readonly Operands[];
  readonly offset: number;
  readonly flags: number;
}

function addressSpace(format: MemoryFormat, maxOffset: number): Space {
  return { format, loads: accessesBySize(format, 'load'), stores: accessesBySize(format, 'store'), maxOffset };
}

const buffer = addressSpace('MUBUF', 4095);
const global = addressSpace('GLOBAL', 4095);
const scratch = addressSpace('SCRATCH', 4095);
const shared = addressSpace('DS', 65535);

/** No access spans more: sixteen 64-bit components. */
const maxAccessBytes = 128;

function opcodeFor(bySize: Space['loads'], bytes: number): Opcode<MemoryFormat> {
  const opcode = bySize.at(bytes);
  if (!opcode) throw new Error(`no instruction moves ${bytes} bytes`);
  return opcode;
}

/** Moves as much of a constant into the register as the instruction has no room for. */
function fitOffset(s: Selection, space: Space, variable: Operand, total: number): [Operand, number] {
  if (total < 0) return [s.b.add(variable, total), 0];
  if (total + maxAccessBytes <= space.maxOffset) return [variable, total];
  const small = total % ((space.maxOffset + 1) / 2);
  return [s.b.add(variable, total - small), small];
}

export function bufferAddress(s: Selection, instr: IntrinsicInstr): Address {
  const { b } = s;
  const [variable, offset] = fitOffset(s, buffer, ...s.splitOffset(namedSource(instr, 'offset')));
  const descriptor = s.words(namedSource(instr, 'buffer'));
  if (variable === b.zero) return { space: buffer, vector: ABSENT, scalars: [descriptor, b.zero], offset, flags: 0 };
  // The scalar offset is not checked against the size, and does not wrap round. So a constant can be added only to one
  // that is not negative, as an access at that very offset shows.
  if (b.isScalar(variable) && b.bitsOf(variable) === undefined && !s.isRobust) {
    const isProven = s.accessedOffsets.get(variable)?.open === true;
    if (!isProven && offset === 0) s.accessedOffsets.set(variable, b.scope);
    if (isProven || offset === 0)
      return { space: buffer, vector: ABSENT, scalars: [descriptor, variable], offset, flags: 0 };
  }
  return { space: buffer, vector: variable, scalars: [descriptor, b.zero], offset, flags: Flag.offen };
}

function sharedAddress(s: Selection, instr: WithIndices<'base'>): Address {
  const [variable, added] = s.splitOffset(namedSource(instr, 'offset'));
  const [vector, offset] = fitOffset(s, shared, variable, instr.data.base + added);
  return { space: shared, vector, scalars: [], offset, flags: 0 };
}

/** Nothing checks a scratch address, and past the variables lie the spilled registers. So the offset is clamped. */
function scratchAddress(s: Selection, instr: WithIndices<'base' | 'align'>, value: Value): Address {
  const { b } = s;
  const last = Math.max(0, (s.shader.info.scratchSize ?? 0) - (value.components * value.bitSize) / 8);
  // A constant index may be out of range too.
  const base = instr.data.base >>> 0 <= last ? instr.data.base : 0;
  const room = last - base;
  const word = b.add(s.word(namedSource(instr, 'offset')), instr.data.base - base);
  const known = b.bitsOf(word);
  const [variable, offset] =
    known === undefined
      ? fitOffset(
          s,
          scratch,
          b.alu(op.v_min_u32, b.constant(Math.max((last & -instr.data.align) - base, 0)), word),
          base,
        )
      : fitOffset(s, scratch, b.zero, base + Math.min(known >>> 0, room));
  return { space: scratch, vector: variable === b.zero ? ABSENT : variable, scalars: [ABSENT], offset, flags: 0 };
}

function add64({ b }: Selection, address: readonly Operand[], offset: Operand): readonly Operand[] {
  if (offset === b.zero) return address;
  const [low] = b.wide(op.v_add_co_u32, address[0], offset);
  return [low, b.wide(op.v_add_co_ci_u32, b.zero, address[1], b.last.defs[1])[0]];
}

/** A base in SGPRs can have a 32-bit offset added. */
export function globalAddress(s: Selection, base: readonly Operand[], variable: Operand, offset: number): Address {
  return base.every((word) => s.b.isScalar(word))
    ? { space: global, vector: variable, scalars: [s.b.scalarTuple(base)], offset, flags: 0 }
    : { space: global, vector: add64(s, base, variable), scalars: [ABSENT], offset, flags: 0 };
}

/** The three terms of an access's device address. */
export function addressTerms(s: Selection, instr: IntrinsicInstr): [readonly Operand[], Operand, number] {
  const address = namedSource(instr, 'address');
  return is(address, offsetAddress)
    ? [s.words(address.src(0)), s.word(address.src(1)), address.data.base]
    : [s.words(address), s.b.zero, 0];
}

const deviceAddress = (s: Selection, instr: IntrinsicInstr): Address => globalAddress(s, ...addressTerms(s, instr));

export function access(
  s: Selection,
  opcode: Opcode<MemoryFormat>,
  address: Address,
  at: number,
  result: Operands[],
  data: Operands[],
): Instr<MemoryAccess> {
  const middle = address.space === shared || data.length > 0 ? data : [ABSENT];
  const uses = [address.vector, ...middle, ...address.scalars];
  return s.b.emit(opcode, result, uses, memoryAccess(address.offset + at, address.flags));
}

const isCoherent = (instr: IntrinsicInstr): boolean =>
  hasIndex(instr, 'access') && (instr.data.access & (Access.coherent | Access.volatile)) !== 0;

/**
 * Sets what a load must stay in order with. A coherent one keeps its place as a store does. It misses the near caches,
 * unless it counts on barriers, which empty them.
 */
export function markLoad(load: Instr<LaneAccess>, instr: IntrinsicInstr): void {
  const effect = isCoherent(instr) ? 'writes' : instr.op.effect(instr);
  load.effects = effect === 'pure' ? 0 : effect === 'reads' ? Effect.reads : Effect.writes;
  if (load.op.unit === 'vmem' && coherenceOf(accessOf(instr)) !== 'none') load.data.flags |= Flag.glc;
}

/** How many words one instruction moves. Wide accesses of shared memory must be aligned. */
function chunkWords({ space }: Address, left: number, align: number): number {
  if (space !== shared || align >= 16) return Math.min(left, 4);
  return Math.min(left, align >= 8 ? 2 : 1);
}

const alignmentAt = (align: number, bytes: number): number => (bytes === 0 ? align : Math.min(align, bytes & -bytes));

export function load(s: Selection, instr: WithIndices<'align'>, address: Address): Operand[] {
  const { bitSize } = instr;
  const result = s.b.values(VGPR, wordCount(instr));
  const size = Math.min(bitSize, 32) / 8;
  for (let i = 0, count: number; i < result.length; i += count) {
    count = size < 4 ? 1 : chunkWords(address, result.length - i, alignmentAt(instr.data.align, 4 * i));
    const opcode = opcodeFor(address.space.loads, size * count);
    markLoad(access(s, opcode, address, size * i, [result.slice(i, i + count)], []), instr);
    s.fields.noteWidth(result[i], bitSize);
  }
  return result;
}

function store(s: Selection, instr: WithIndices<'align' | 'writeMask'>, address: Address): undefined {
  const value = namedSource(instr, 'value');
  const words = s.words(value);
  const size = Math.min(value.bitSize, 32) / 8;
  const isWritten = (i: number): boolean =>
    i < words.length && ((instr.data.writeMask >> (value.bitSize === 64 ? i >> 1 : i)) & 1) !== 0;
  for (let i = 0, count: number; i < words.length; i += count) {
    count = 1;
    if (!isWritten(i)) continue;
    while (size === 4 && isWritten(i + count)) count++;
    count = chunkWords(address, count, alignmentAt(instr.data.align, 4 * i));
    const opcode = opcodeFor(address.space.stores, size * count);
    const stored = access(s, opcode, address, size * i, [], [words.slice(i, i + count)]);
    stored.effects = Effect.writes;
    if (address.space !== scratch) s.withoutHelpers(stored);
  }
  return undefined;
}

type AnyAtomic = WithIndices<'atomic'>['data']['atomic'];

// prettier-ignore
const atomics: Partial<Record<AnyAtomic, readonly [Atomic, Element['type']]>> = {
  iadd: ['add', 'unsigned'], imin: ['min', 'signed'], umin: ['min', 'unsigned'], imax: ['max', 'signed'],
  umax: ['max', 'unsigned'], iand: ['and', 'bits'], ior: ['or', 'bits'], ixor: ['xor', 'bits'],
  xchg: ['swap', 'bits'], cmpxchg: ['cmpswap', 'bits'],
  fadd: ['add', 'float'], fmin: ['min', 'float'], fmax: ['max', 'float'],
};

export function atomicOpcode<Own extends Format>(
  format: Own,
  atomic: AnyAtomic,
  bytes: number,
  needsResult: boolean,
): Opcode<Own> | undefined {
  const wanted = atomics[atomic];
  return wanted && findAtomic(format, wanted[0], { bytes, type: wanted[1] }, needsResult);
}

export const isResultUsed = (s: Selection, instr: IntrinsicInstr): boolean => uses(s.shader.entry).count(instr) > 0;

/** The new value, then for a compare-and-swap the one to compare with. */
export function atomicData(s: Selection, instr: WithIndices<'atomic'>): (readonly Operand[])[] {
  const names = instr.data.atomic === 'cmpxchg' ? ['data', 'compare'] : ['data'];
  return names.map((name) => s.words(namedSource(instr, name)));
}

export function atomic(s: Selection, instr: WithIndices<'atomic'>, address: Address): Operand[] {
  const inShared = address.space === shared;
  const isUsed = isResultUsed(s, instr);
  const opcode = atomicOpcode(address.space.format, instr.data.atomic, instr.bitSize / 8, isUsed);
  if (!opcode) throw s.unsupported(`the atomic '${instr.data.atomic}' at ${instr.bitSize} bits`, instr);

  const returns = inShared ? opcode.dst !== undefined : isUsed;
  const data = atomicData(s, instr);
  const result = s.b.values(VGPR, wordCount(instr));
  const update = access(s, opcode, address, 0, returns ? [result] : [], inShared ? data : [data.flat()]);
  update.effects = Effect.writes;
  if (returns && !inShared) update.data.flags |= Flag.glc;
  if (returns && address.space === buffer) update.tied = typeof address.vector === 'number' ? 1 : address.vector.length;
  s.withoutHelpers(update);
  return result;
}

export const indexedBuffer = (index: Operand, descriptor: Operands, offset: Operand): Address => ({
  space: buffer,
  vector: index,
  scalars: [descriptor, offset],
  offset: 0,
  flags: Flag.idxen,
});

export const memorySelectors: Selectors = {
  store_ssbo: (s, instr) => store(s, instr, bufferAddress(s, instr)),
  ssbo_atomic: (s, instr) => atomic(s, instr, bufferAddress(s, instr)),
  get_ssbo_size: (s, instr) => [s.words(instr.src(0))[2]],
  load_shared: (s, instr) => load(s, instr, sharedAddress(s, instr)),
  store_shared: (s, instr) => store(s, instr, sharedAddress(s, instr)),
  shared_atomic: (s, instr) => atomic(s, instr, sharedAddress(s, instr)),
  load_scratch: (s, instr) => load(s, instr, scratchAddress(s, instr, instr)),
  store_scratch: (s, instr) => store(s, instr, scratchAddress(s, instr, instr.src(0))),
  offsetAddress: (s, instr) =>
    add64(s, add64(s, s.words(instr.src(0)), s.word(instr.src(1))), s.b.constant(instr.data.base)),
  store_global: (s, instr) => store(s, instr, deviceAddress(s, instr)),
  global_atomic: (s, instr) => atomic(s, instr, deviceAddress(s, instr)),
};
