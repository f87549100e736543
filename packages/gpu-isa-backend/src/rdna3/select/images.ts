/** Image loads, stores, atomics and queries, and the parts of them that sampling shares. */
import { coordinateCount, type ImageDim, type NumberClass } from '@tepui/core';
import { namedSource, type ImageInstr, type Instr as NirInstr, type Intrinsic, type Value } from '@tepui/nir';
import { ABSENT, Effect, type Operand } from '../../machine/index.js';
import { Dim, Flag, op, type Opcode } from '../isa/index.js';
import { memoryAccess, type ImageAccess, type Instr, type LaneAccess } from '../ssa/instr.js';
import { VGPR } from '../ssa/program.js';
import type { Operands } from './builder.js';
import { resize } from './conversions.js';
import { atomic, atomicData, atomicOpcode, indexedBuffer, isResultUsed, markLoad } from './memory.js';
import { wordCount, type Selection, type Selectors } from './selection.js';

export interface ImageShape {
  readonly dim: ImageDim;
  readonly arrayed: boolean;
  readonly multisampled: boolean;
}

function hardwareDim({ dim, arrayed, multisampled }: ImageShape): number {
  if (dim === 'cube' || dim === '3d') return Dim[dim];
  if (dim === '1d') return arrayed ? Dim['1d_array'] : Dim['1d'];
  if (multisampled) return arrayed ? Dim['2d_msaa_array'] : Dim['2d_msaa'];
  return arrayed ? Dim['2d_array'] : Dim['2d'];
}

export interface ImageOperands {
  readonly shape: ImageShape;
  readonly image: readonly Operand[];
  readonly addresses: readonly Operand[];
  readonly sampler?: readonly Operand[];
  readonly data?: readonly Operand[];
}

/** Up to four addresses can be in any registers. The rest are one tuple. */
const looseAddresses = 4;

export function emitImage(
  s: Selection,
  opcode: Opcode<'MIMG'>,
  result: readonly number[],
  dmask: number,
  operands: ImageOperands,
): Instr<ImageAccess> {
  const { addresses, data = ABSENT, sampler = ABSENT } = operands;
  const rest = addresses.slice(looseAddresses);
  const uses: Operands[] = [ABSENT, data, operands.image.slice(0, 8), sampler, ...addresses.slice(0, looseAddresses)];
  if (rest.length > 0) uses.push(rest);
  const flags = operands.sampler === undefined && opcode !== op.image_get_resinfo ? Flag.unorm : 0;
  const access = { flags, withoutHelpers: false, dim: hardwareDim(operands.shape), dmask };
  return s.b.emit(opcode, result.length > 0 ? [result] : [], uses, access);
}

/** Makes the load just emitted also return a residency code. Where a texel is missing, its results keep their zeros. */
export function makeSparse({ b }: Selection, load: Instr<LaneAccess>): void {
  b.block.instrs.pop();
  const zeros = load.defs.map(() => b.copy(b.zero, VGPR));
  load.useWidths = [...(load.useWidths ?? load.uses.map(() => 1)), zeros.length];
  load.tied = load.uses.length;
  load.uses.push(...zeros);
  load.data.flags |= Flag.tfe;
  b.block.instrs.push(load);
}

const formatLoads = [
  op.buffer_load_format_x,
  op.buffer_load_format_xy,
  op.buffer_load_format_xyz,
  op.buffer_load_format_xyzw,
];

export function loadFormatted(
  s: Selection,
  result: readonly number[],
  channels: number,
  descriptor: readonly Operand[],
  index: Operand,
): Instr<LaneAccess> {
  const uses = [index, ABSENT, descriptor.slice(0, 4), s.b.zero];
  return s.b.emit(formatLoads[channels - 1], [result], uses, memoryAccess(0, Flag.idxen));
}

/** Narrows 32-bit texels to the size of the value that takes them. */
export function narrowTexels(
  s: Selection,
  words: readonly Operand[],
  instr: NirInstr,
  isFloat: boolean,
): readonly Operand[] {
  if (instr.bitSize === 64) throw s.unsupported('a 64-bit value from anything but a storage image', instr);
  return isFloat && instr.bitSize === 16
    ? words.map((word, i) => (i < 4 ? resize(s.b, [word], 32, 16)[0] : word))
    : words;
}

/** A value's components, widened to 32 bits. */
export function widened(s: Selection, value: Value, type: NumberClass): readonly Operand[] {
  const words = s.words(value);
  if (value.bitSize >= 32) return words;
  return words.map((word) =>
    type === 'float' ? resize(s.b, [word], 16, 32)[0] : s.b.field(word, 0, value.bitSize, type === 'int'),
  );
}

/**
 * The width and height of a view's first level, from its descriptor: the texture unit would take a round trip. Each is
 * stored less one. The top bit of the type is the 1 to add, so a null descriptor gives zeros.
 */
function baseSize({ b }: Selection, image: readonly Operand[]): Operand[] {
  const one = b.field(image[3], 31, 1);
  const level = b.field(image[3], 12, 4);
  const width = b.alu(op.s_lshl2_add_u32, b.field(image[2], 0, 12), b.field(image[1], 30, 2));
  return [width, b.field(image[2], 14, 14)].map((stored) =>
    b.alu(op.s_max_u32, one, b.alu(op.s_lshr_b32, b.alu(op.s_add_u32, stored, one), level)),
  );
}

export function querySize(
  s: Selection,
  shape: ImageShape,
  image: readonly Operand[],
  lod: Operand,
): readonly Operand[] {
  const { b } = s;
  if (shape.dim === 'buffer') return [image[2]];
  if (lod === b.zero && shape.dim !== '3d' && !shape.arrayed && !shape.multisampled) return baseSize(s, image);
  const size = b.values(VGPR, 3);
  emitImage(s, op.image_get_resinfo, size, 7, { shape, image, addresses: [lod] });
  if (shape.dim !== 'cube' || !shape.arrayed) return size;
  // The hardware counts faces. This divides them by six.
  return [size[0], size[1], b.field(b.alu(op.v_mul_hi_u32, b.constant(0xaaaaaaab), size[2]), 2, 30)];
}

/**
 * A multisample image keeps the logarithm of its sample count where another has its last level. The top bit
 * of its type is the 1 to shift, which a null descriptor lacks.
 */
export function querySamples({ b }: Selection, image: readonly Operand[]): readonly Operand[] {
  return [b.alu(op.s_lshl_b32, b.field(image[3], 31, 1), b.field(image[3], 16, 4))];
}

interface Texel extends ImageOperands {
  readonly hasLod: boolean;
}

function texelOf(s: Selection, instr: ImageInstr): Texel {
  const { dim, arrayed, multisampled } = instr.data;
  const count = coordinateCount(dim) + (arrayed && dim !== 'cube' ? 1 : 0);
  const addresses = widened(s, instr.src(1), 'int').slice(0, count);
  if (multisampled) addresses.push(s.word(instr.src(2)));
  const lod = instr.op.sources[3] === 'lod' && !multisampled ? s.word(instr.src(3)) : s.b.zero;
  if (lod !== s.b.zero) addresses.push(lod);
  // As storage, a cube is an array of faces.
  const shape = dim === 'cube' ? { dim: '2d' as const, arrayed: true, multisampled } : instr.data;
  return { shape, image: s.words(instr.src(0)), addresses, hasLod: lod !== s.b.zero };
}

/** A 64-bit format has one channel, which the hardware takes for two of 32 bits. A residency code may follow those. */
function wideTexel({ b }: Selection, [low, high, code = b.zero]: readonly Operand[], components: number): Operand[] {
  const others = [b.zero, b.zero, b.constant(1), code].flatMap((word) => [word, b.zero]);
  return [low, high, ...others].slice(0, 2 * components);
}

function loadTexel(s: Selection, instr: ImageInstr, sparse: boolean): readonly Operand[] {
  const texel = texelOf(s, instr);
  const isWide = instr.bitSize === 64;
  const channels = isWide ? 2 : instr.components - Number(sparse);
  const result = s.b.values(VGPR, channels + Number(sparse));
  const load =
    instr.data.dim === 'buffer'
      ? loadFormatted(s, result, channels, texel.image, texel.addresses[0])
      : emitImage(s, texel.hasLod ? op.image_load_mip : op.image_load, result, (1 << channels) - 1, texel);
  markLoad(load, instr);
  if (sparse) makeSparse(s, load);
  return isWide ? wideTexel(s, result, instr.components) : narrowTexels(s, result, instr, instr.data.type === 'float');
}

function storeTexel(s: Selection, instr: Intrinsic<'image_store'>): undefined {
  const { b } = s;
  const texel = texelOf(s, instr);
  const value = namedSource(instr, 'value');
  const words = widened(s, value, instr.data.type);
  const data = [0, 1, 2, 3].map((i) => words.at(i) ?? b.zero);
  let store: Instr<LaneAccess>;
  if (instr.data.dim === 'buffer') {
    store = b.emit(
      op.buffer_store_format_xyzw,
      [],
      [texel.addresses[0], data, texel.image, b.zero],
      memoryAccess(0, Flag.idxen),
    );
  } else store = emitImage(s, texel.hasLod ? op.image_store_mip : op.image_store, [], 15, { ...texel, data });
  store.effects = Effect.writes;
  s.withoutHelpers(store);
  return undefined;
}

function updateTexel(s: Selection, instr: Intrinsic<'image_atomic'>): readonly Operand[] {
  const texel = texelOf(s, instr);
  if (instr.data.dim === 'buffer') return atomic(s, instr, indexedBuffer(texel.addresses[0], texel.image, s.b.zero));
  // Its row is for one channel, and `dmask` says how many there are.
  const opcode = atomicOpcode('MIMG', instr.data.atomic, 4, true);
  if (!opcode) throw s.unsupported(`the image atomic '${instr.data.atomic}'`, instr);
  const data = atomicData(s, instr).flat();
  const result = isResultUsed(s, instr) ? s.b.values(VGPR, wordCount(instr)) : [];
  const update = emitImage(s, opcode, result, (1 << data.length) - 1, { ...texel, data });
  update.effects = Effect.writes;
  if (result.length > 0) {
    update.tied = 1;
    update.data.flags |= Flag.glc;
  }
  s.withoutHelpers(update);
  return result;
}

export const imageSelectors: Selectors = {
  image_load: (s, instr) => loadTexel(s, instr, false),
  image_sparse_load: (s, instr) => loadTexel(s, instr, true),
  image_store: storeTexel,
  image_atomic: updateTexel,
  image_size: (s, instr) => querySize(s, instr.data, s.words(instr.src(0)), s.word(instr.src(1))),
  image_samples: (s, instr) => querySamples(s, s.words(instr.src(0))),
  is_sparse_texels_resident: (s, instr) => [s.b.alu(op.v_cmp_eq_u32, s.b.zero, s.word(instr.src(0)))],
};
