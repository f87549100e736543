/** Loads that can go through the scalar cache: descriptors, push constants, constant data, and buffers that nothing writes. */
import { Access } from '@tepui/core';
import {
  integerRange,
  namedSource,
  type Intrinsic,
  type IntrinsicInstr,
  type Value,
  type WithIndices,
} from '@tepui/nir';
import type { Operand } from '../../machine/index.js';
import { combinedSamplerOffset, defaultAddressHigh, descriptorBytes } from '../abi.js';
import { buildBufferDescriptor } from '../descriptor-builders.js';
import { op } from '../isa/index.js';
import type { ownIntrinsics } from '../lower/intrinsics.js';
import { nothing, SGPR, Tag } from '../ssa/program.js';
import { pseudo } from '../ssa/pseudo.js';
import { scalarLoadOpcode } from '../ssa/scalar-loads.js';
import { addressTerms, bufferAddress, globalAddress, load } from './memory.js';
import { wordCount, type Selection, type Selectors } from './selection.js';

type BufferLoad = Intrinsic<'load_ubo' | 'load_ssbo' | 'load_global'>;

const maxScalarOffset = (1 << 20) - 256;
const widestLoad = 16;

/** Loads words from a buffer descriptor or a pointer, in pieces that `resizeLoads` will merge. */
export function scalarLoad(
  s: Selection,
  base: readonly Operand[],
  variable: Operand,
  offset: number,
  count: number,
  isDescriptor = false,
): number[] {
  const { b } = s;
  const result = b.values(SGPR, count);
  const constant = offset < maxScalarOffset ? offset : 0;
  const register = constant === offset ? variable : b.add(variable, offset);
  const inRegister =
    register === b.zero ? nothing : b.bitsOf(register) === undefined ? register : b.copy(register, SGPR);
  for (let i = 0, width: number; i < count; i += width) {
    width = Math.min(widestLoad, 1 << (31 - Math.clz32(count - i)));
    const words = width === count ? result : result.slice(i, i + width);
    b.emit(scalarLoadOpcode(base.length, width), [words], [base, inRegister], {
      offset: constant + 4 * i,
      isDescriptor,
    });
  }
  return result;
}

export const loadDescriptorWords = (
  s: Selection,
  pointer: readonly Operand[],
  variable: Operand,
  offset: number,
  count: number,
): number[] => scalarLoad(s, pointer, variable, offset, count, true);

/**
 * Splits an offset into a register and a constant. A scalar load adds the two without wrapping round, so the register
 * must not be negative. That is certain if the whole sum is known to be small. Otherwise the sum is computed, and
 * later loads at larger constants from the same variable start from it.
 */
function scalarOffset(s: Selection, value: Value): [Operand, number] {
  const [variable, added] = s.splitOffset(value);
  if (variable === s.b.zero) return [variable, added];
  if (integerRange(value).max < 2 ** 31) return [s.b.toScalar(variable), added];
  const known = s.scalarOffsets.get(variable);
  if (known && known.added <= added && !s.isRobust) return [known.sum, added - known.added];
  const sum = s.b.toScalar(s.word(value));
  s.scalarOffsets.set(variable, { added, sum });
  return [sum, 0];
}

/** A scalar load drops the low two bits of its address. */
const isWithinWords = ({ bitSize, data }: WithIndices<'align'>): boolean => data.align >= Math.min(bitSize / 8, 4);

function isScalarLoad(s: Selection, instr: WithIndices<'align'>): boolean {
  const offset = namedSource(instr, 'offset');
  return isWithinWords(instr) && (s.b.isScalar(s.word(offset)) || !s.divergence.isDivergent(offset));
}

type ReadWords = (variable: Operand, offset: number, count: number) => Operand[];

/** The result of a load whose offset is uniform. A byte or a half is shifted out of the word that it lies in. */
function scalarValue(s: Selection, instr: WithIndices<'align'>, base: number, read: ReadWords): Operand[] {
  const { b } = s;
  const { bitSize, components } = instr;
  const offset = namedSource(instr, 'offset');
  if (bitSize >= 32) {
    const [variable, added] = scalarOffset(s, offset);
    return read(variable, base + added, wordCount(instr));
  }
  const start = b.toScalar(s.word(offset));
  return Array.from({ length: components }, (_, i) => {
    const address = b.add(start, base + (i * bitSize) / 8);
    const known = b.bitsOf(address) ?? -1;
    if (known >= 0) return s.fields.unsigned(read(b.zero, known & ~3, 1)[0], 8 * (known & 3), 32);
    const [word] = read(address, 0, 1);
    const isLowest = i === 0 && instr.data.align >= 4;
    return isLowest ? word : b.alu(op.s_lshr_b32, word, b.alu(op.s_lshl_b32, address, b.constant(3)));
  });
}

/** A scalar load checks bounds by whole words, so a buffer that ends within one must be taken to include it. */
function withWholeWords({ b, options, roundedSizes }: Selection, descriptor: readonly Operand[]): readonly Operand[] {
  if (options.robustBufferAccess2) return descriptor;
  const size = descriptor[2];
  let rounded = roundedSizes.get(size);
  if (!rounded?.scope.open) {
    // The very largest sizes wrap round to 0.
    const value = b.alu(op.s_max_u32, size, b.alu(op.s_and_b32, b.add(size, 3), b.constant(-4)));
    roundedSizes.set(size, (rounded = { value, scope: b.scope }));
  }
  return descriptor.with(2, rounded.value);
}

function loadFromBuffer(s: Selection, instr: BufferLoad, isConstant: boolean): Operand[] {
  const needsExactBounds = instr.bitSize < 32 && s.isRobust && !s.options.robustBufferAccess2;
  if (!isConstant || needsExactBounds || !isScalarLoad(s, instr)) return load(s, instr, bufferAddress(s, instr));
  const given = s.words(instr.src(0));
  const descriptor = instr.bitSize < 32 ? withWholeWords(s, given) : given;
  return scalarValue(s, instr, 0, (variable, offset, count) => scalarLoad(s, descriptor, variable, offset, count));
}

/** The scalar cache does not see what vector instructions store. */
function staysUnchanged(s: Selection, instr: BufferLoad): boolean {
  if (instr.data.access & (Access.coherent | Access.volatile)) return false;
  return !(s.survey.writesMemory || s.survey.acquiresMemory) || instr.op.effect(instr) === 'pure';
}

function loadGlobal(s: Selection, instr: BufferLoad): Operand[] {
  const [base, variable, offset] = addressTerms(s, instr);
  const isScalar =
    instr.bitSize >= 32 && isWithinWords(instr) && [...base, variable].every((word) => s.b.isScalar(word));
  return isScalar && staysUnchanged(s, instr)
    ? scalarLoad(s, s.b.scalarTuple(base), variable, offset, wordCount(instr))
    : load(s, instr, globalAddress(s, base, variable, offset));
}

function loadPushConstant(s: Selection, instr: Intrinsic<'load_push_constant'>): Operand[] {
  const { b, args } = s;
  const { base } = instr.data;
  const pointer = (): Operand[] => args.pointer(args.get('push-constants'));
  if (!isScalarLoad(s, instr)) return load(s, instr, globalAddress(s, pointer(), b.add(s.word(instr.src(0)), base), 0));
  return scalarValue(s, instr, base, (variable, offset, count) => {
    const inline = variable === b.zero ? args.inlinePushConstants(offset / 4, count) : undefined;
    return inline ?? scalarLoad(s, pointer(), variable, offset, count);
  });
}

/** Adds the shader's constant data to the program's when it is first read. */
function constantDataOf(s: Selection): NonNullable<Selection['constantData']> {
  const { b } = s;
  if (s.constantData?.scope.open) return s.constantData;
  const start = s.constantData?.start ?? 4 * b.program.constantData.length;
  if (!s.constantData) b.program.constantData = b.program.constantData.concat(s.shader.info.constantData ?? []);
  const pointer = b.values(SGPR, 2);
  b.emit(pseudo.constantData, [pointer], [], undefined);
  return (s.constantData = { start, pointer, scope: b.scope });
}

/** An instruction has room for offsets below this, and for the bytes of any load from there. */
const globalOffsetRoom = 2048;

function loadConstant(s: Selection, instr: Intrinsic<'load_constant'>): Operand[] {
  const { start, pointer } = constantDataOf(s);
  const base = start + instr.data.base;
  if (isScalarLoad(s, instr))
    return scalarValue(s, instr, base, (variable, offset, count) => scalarLoad(s, pointer, variable, offset, count));
  const near = base % globalOffsetRoom;
  return load(s, instr, globalAddress(s, pointer, s.b.add(s.word(instr.src(0)), base - near), near));
}

function inlineDescriptor({ b, options }: Selection, address: Operand, bytes: number): Operand[] {
  const high = (options.addressHigh ?? defaultAddressHigh) & 0xffff;
  const [, ...constants] = buildBufferDescriptor({ address: high * 2 ** 32, bytes });
  return [b.toScalar(address), ...constants.map((word) => b.copy(b.constant(word), SGPR))];
}

/** A combined sampler's words are its image's and then its sampler's. Whichever part goes unused is removed. */
function loadDescriptor(s: Selection, instr: IntrinsicInstr<typeof ownIntrinsics.loadDescriptor>): Operand[] {
  const { resource: kind, inlineBytes } = instr.data;
  if (inlineBytes > 0)
    return inlineDescriptor(
      s,
      s.b.either(op.s_add_u32, op.v_add_nc_u32, s.word(instr.src(0)), s.word(instr.src(1))),
      inlineBytes,
    );
  const pointer = s.args.pointer(s.word(instr.src(0)));
  const [variable, offset] = scalarOffset(s, instr.src(1));
  const part = (at: number, bytes: number): number[] => {
    const words = loadDescriptorWords(s, pointer, variable, offset + at, bytes / 4);
    if (instr.data.mayBeAbsent) for (const word of words) s.b.program.tags[word] |= Tag.guarded;
    return words;
  };
  if (kind !== 'combined-sampler') return part(0, descriptorBytes[kind]);
  return [...part(0, descriptorBytes.texture), ...part(combinedSamplerOffset, descriptorBytes.sampler)];
}

export const constantSelectors: Selectors = {
  load_ubo: (s, instr) => loadFromBuffer(s, instr, true),
  load_ssbo: (s, instr) => loadFromBuffer(s, instr, staysUnchanged(s, instr)),
  load_global: loadGlobal,
  load_push_constant: loadPushConstant,
  load_constant: loadConstant,
  loadDescriptor,
  loadArgument: (s, { data }) => [s.args.get(data.name, data.id)],
};
