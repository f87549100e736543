/** When two instructions compute the same thing from the same sources. */
import type { Bits } from '@tepui/core';
import { componentsRead, phiBlock, swizzleChannel } from '@tepui/nir';
import type { AluInstr, IndexTypes, Instr } from '@tepui/nir';
import { anyOrder, anyRelaxation, trimSwizzle } from '@tepui/nir/unstable';

function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}

const hashBits = (bits: Bits): number => (typeof bits === 'bigint' ? Number(bits % 4294967291n) : bits) | 0;

function readSwizzle(instr: AluInstr, index: number): number {
  return trimSwizzle(instr.swizzle(index), componentsRead(instr, index));
}

/** Equal for equivalent instructions. Derefs of variables all hash alike, so callers tell those apart. */
export function hashInstr(instr: Instr): number {
  return instr.kind === 'alu' ? hashAlu(instr) : hashOther(instr);
}

/** A sum over the operands, so that the order of commutative ones does not count. */
function hashAlu(instr: AluInstr): number {
  const { op } = instr;
  let hash = (op.id << 10) + instr.components * 128 + instr.bitSize;
  for (let i = 0; i < instr.srcCount; i++) {
    const position = i < 2 && op.commutative ? 0 : i;
    const source = instr.src(i);
    const channel = swizzleChannel(instr.swizzle(i), 0);
    const operand = source.kind === 'const' ? hashBits(source.data[channel]) : (source.id << 4) | channel;
    hash = (hash + mix(position << 28, operand)) | 0;
  }
  return hash;
}

function hashOther(instr: Instr): number {
  let hash = instr.components * 128 + instr.bitSize;
  if (instr.kind === 'const') {
    for (let i = 0; i < instr.components; i++) hash = mix(hash, hashBits(instr.data[i]));
  } else if (instr.kind === 'intrinsic') {
    // Only the indices that most often tell two accesses apart. Which of them an opcode has does not matter here.
    const { base = 0, component = 0, binding = 0, location = 0 }: Partial<IndexTypes> = instr.data;
    hash = mix(mix(mix(mix(mix(hash, instr.op.id), base), component), binding), location);
  } else if (instr.kind === 'deref') {
    hash = mix(hash, instr.data.field);
  }
  for (let i = 0; i < instr.srcCount; i++) hash = mix(hash, instr.src(i).id);
  return hash;
}

/** Float controls and locations aside. */
export function areEquivalent(a: Instr, b: Instr): boolean {
  if (a.kind !== b.kind || a.op !== b.op || a.srcCount !== b.srcCount) return false;
  if (a.components !== b.components || a.bitSize !== b.bitSize) return false;
  if (a.kind === 'alu' && b.kind === 'alu') return sameOperands(a, b, false) || sameOperands(a, b, a.op.commutative);
  if (a.kind === 'const' && b.kind === 'const') return sameBits(a.data, b.data);
  for (let i = 0; i < a.srcCount; i++) {
    if (a.src(i) !== b.src(i)) return false;
    if (a.kind === 'phi' && b.kind === 'phi' && phiBlock(a, i) !== phiBlock(b, i)) return false;
  }
  if (a.kind === 'phi' || b.kind === 'phi') return a.block === b.block;
  if (a.kind === 'deref' && b.kind === 'deref') {
    const sameTarget = a.data.variable === b.data.variable && a.data.field === b.data.field;
    return sameTarget && (a.op !== 'cast' || a.data.type === b.data.type);
  }
  return a.kind === 'undef' || ('data' in a && 'data' in b && sameData(a.data, b.data));
}

function sameOperands(a: AluInstr, b: AluInstr, swapped?: boolean): boolean {
  for (let i = 0; i < a.srcCount; i++) {
    const j = swapped && i < 2 ? 1 - i : i;
    if (!sameOperand(a, i, b, j)) return false;
  }
  return true;
}

/** Constants go by the channels that are read, so that `vec2(0, 1).y` is `vec2(2, 1).y`. */
function sameOperand(a: AluInstr, i: number, b: AluInstr, j: number): boolean {
  const first = a.src(i);
  const second = b.src(j);
  if (first.kind !== 'const' || second.kind !== 'const') {
    return first === second && readSwizzle(a, i) === readSwizzle(b, j);
  }
  for (let channel = componentsRead(a, i) - 1; channel >= 0; channel--) {
    const bits = first.data[swizzleChannel(a.swizzle(i), channel)];
    if (bits !== second.data[swizzleChannel(b.swizzle(j), channel)]) return false;
  }
  return first.bitSize === second.bitSize;
}

function sameBits(a: readonly Bits[], b: readonly Bits[]): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

function sameData(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => item === b[i]);
  if (!isRecord(a) || !isRecord(b)) return false;
  for (const key in a) if (!sameData(a[key], b[key])) return false;
  return true;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

/** The float controls of one instruction that stands for two: the stricter of each. */
export function mergeControls(a: number, b: number): number {
  return ((a | b) & ~(anyRelaxation | anyOrder)) | (a & b);
}
