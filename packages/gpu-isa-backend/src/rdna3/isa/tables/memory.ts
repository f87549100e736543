/** LDS, buffer, flat, image and export instructions. */
import { Property, type Format } from '../opcode.js';
import { family, rows } from './define.js';

const { load, store, atomic, twoOffsets, readsDst } = Property;
const { sampler, gather, derivatives, texelOffset, bias, compare, gradients, lod, lodClamp } = Property;

const ldsUnsigned = { add: 0, sub: 1, rsub: 2, inc: 3, dec: 4, min: 7, max: 8 };
const ldsSigned = { min: 5, max: 6 };
const ldsBitwise = { and: 9, or: 10, xor: 11 };
const ldsFloat = { min: 18, max: 19 };

function ldsAtomics<Infix extends string, Bits extends '32' | '64'>(infix: Infix, bits: Bits, base: number) {
  return {
    ...family('ds_', ldsUnsigned, `${infix}_u${bits}` as const, base),
    ...family('ds_', ldsSigned, `${infix}_i${bits}` as const, base),
    ...family('ds_', ldsBitwise, `${infix}_b${bits}` as const, base),
    ...family('ds_', ldsFloat, `${infix}_f${bits}` as const, base),
  };
}

// prettier-ignore
const ldsOpcodes = [
  ...rows('DS', 'b32 = b32', load, { ds_load_b32: 54, ds_load_i8: 57, ds_load_u8: 58, ds_load_i16: 59, ds_load_u16: 60 }),
  ...rows('DS', 'b32 = b32', load | readsDst, { ds_load_u16_d16: 166, ds_load_u16_d16_hi: 167 }),
  ...rows('DS', 'b64 = b32', load, { ds_load_b64: 118 }),
  ...rows('DS', 'b96 = b32', load, { ds_load_b96: 254 }),
  ...rows('DS', 'b128 = b32', load, { ds_load_b128: 255 }),
  ...rows('DS', 'b64 = b32', load | twoOffsets, { ds_load_2addr_b32: 55, ds_load_2addr_stride64_b32: 56 }),
  ...rows('DS', 'b128 = b32', load | twoOffsets, { ds_load_2addr_b64: 119, ds_load_2addr_stride64_b64: 120 }),
  ...rows('DS', '= b32 b32', store, {
    ds_store_b32: 13, ds_store_b8: 30, ds_store_b16: 31, ds_store_b8_d16_hi: 160, ds_store_b16_d16_hi: 161,
  }),
  ...rows('DS', '= b32 b64', store, { ds_store_b64: 77 }),
  ...rows('DS', '= b32 b96', store, { ds_store_b96: 222 }),
  ...rows('DS', '= b32 b128', store, { ds_store_b128: 223 }),
  ...rows('DS', '= b32 b32 b32', store | twoOffsets, { ds_store_2addr_b32: 14, ds_store_2addr_stride64_b32: 15 }),
  ...rows('DS', '= b32 b64 b64', store | twoOffsets, { ds_store_2addr_b64: 78, ds_store_2addr_stride64_b64: 79 }),
  ...rows('DS', '= b32 b32', atomic, { ...ldsAtomics('', '32', 0), ds_add_f32: 21 }),
  ...rows('DS', 'b32 = b32 b32', atomic, { ...ldsAtomics('_rtn', '32', 32), ds_storexchg_rtn_b32: 45, ds_add_rtn_f32: 121 }),
  ...rows('DS', '= b32 b64', atomic, ldsAtomics('', '64', 64)),
  ...rows('DS', 'b64 = b32 b64', atomic, { ...ldsAtomics('_rtn', '64', 96), ds_storexchg_rtn_b64: 109 }),
  // The new value comes first, then the one to compare with.
  ...rows('DS', '= b32 b32 b32', atomic, { ds_cmpstore_b32: 16 }),
  ...rows('DS', 'b32 = b32 b32 b32', atomic, { ds_cmpstore_rtn_b32: 48 }),
  ...rows('DS', '= b32 b64 b64', atomic, { ds_cmpstore_b64: 80 }),
  ...rows('DS', 'b64 = b32 b64 b64', atomic, { ds_cmpstore_rtn_b64: 112 }),
  ...rows('DS', 'b32 = b32', 0, { ds_swizzle_b32: 53 }),
  ...rows('DS', 'b32 = b32 b32', 0, { ds_permute_b32: 178, ds_bpermute_b32: 179 }),
];

/** The loads and stores that buffer and flat instructions share. `rest` is the sources after the data. */
// prettier-ignore
function untyped<Prefix extends string>(format: Format, prefix: Prefix, address: string, rest: string) {
  const loads = <Stem extends string>(type: string, stems: Record<Stem, number>, properties = 0) =>
    rows(format, `${type} = ${address} - ${rest}`, load | properties, family(prefix, stems, ''));
  const stores = <Stem extends string>(type: string, stems: Record<Stem, number>) =>
    rows(format, `= ${address} ${type} ${rest}`, store, family(prefix, stems, ''));
  return [
    ...loads('b32', { load_u8: 16, load_i8: 17, load_u16: 18, load_i16: 19, load_b32: 20 }),
    ...loads('b64', { load_b64: 21 }),
    ...loads('b96', { load_b96: 22 }),
    ...loads('b128', { load_b128: 23 }),
    ...loads('b32', { load_d16_b16: 32, load_d16_hi_b16: 35 }, readsDst),
    ...stores('b32', { store_b8: 24, store_b16: 25, store_b32: 26, store_d16_hi_b8: 36, store_d16_hi_b16: 37 }),
    ...stores('b64', { store_b64: 27 }),
    ...stores('b96', { store_b96: 28 }),
    ...stores('b128', { store_b128: 29 }),
  ];
}

/** The data of a compare-and-swap is the new value, then the one to compare with. */
// prettier-ignore
function atomics<Prefix extends string>(format: Format, prefix: Prefix, address: string, rest: string) {
  const group = <Stem extends string>(result: string, data: string, stems: Record<Stem, number>) =>
    rows(format, `${result} = ${address} ${data} ${rest}`, atomic, family(prefix, stems, ''));
  return [
    ...group('b32', 'b32', {
      swap_b32: 51, add_u32: 53, sub_u32: 54, min_i32: 56, min_u32: 57, max_i32: 58, max_u32: 59, and_b32: 60,
      or_b32: 61, xor_b32: 62, inc_u32: 63, dec_u32: 64, min_f32: 81, max_f32: 82, add_f32: 86,
    }),
    ...group('b32', 'b64', { cmpswap_b32: 52 }),
    ...group('b64', 'b64', {
      swap_b64: 65, add_u64: 67, sub_u64: 68, min_i64: 69, min_u64: 70, max_i64: 71, max_u64: 72, and_b64: 73,
      or_b64: 74, xor_b64: 75, inc_u64: 76, dec_u64: 77,
    }),
    ...group('b64', 'b128', { cmpswap_b64: 66 }),
  ];
}

function typed<Prefix extends string>(format: Format, prefix: Prefix) {
  const pair = <Channels extends string>(channels: Channels, type: string) => {
    const code = channels.length - 1;
    return [
      ...rows(format, `${type} = b32 - b128 b32`, load, family(prefix, { load_format_: code }, channels)),
      ...rows(format, `= b32 ${type} b128 b32`, store, family(prefix, { store_format_: code + 4 }, channels)),
    ];
  };
  return [...pair('x', 'b32'), ...pair('xy', 'b64'), ...pair('xyz', 'b96'), ...pair('xyzw', 'b128')];
}

/** What each part of a sampling instruction's name puts in its address. */
const addressParts: Partial<Record<string, number>> = {
  o: texelOffset,
  b: bias,
  c: compare,
  d: gradients,
  l: lod,
  cl: lodClamp,
  gather4: gather,
};

function sampling<Name extends string>(codes: Record<Name, number>) {
  return rows('MIMG', 'b32 = - - b256 b128', 0, codes).map((row) => {
    const parts = row.name.split('_');
    const explicit = parts.some((part) => part === 'd' || part === 'l' || part === 'lz');
    const base = load | sampler | (explicit ? 0 : derivatives);
    return Object.assign(row, { properties: parts.reduce((sum, part) => sum | (addressParts[part] ?? 0), base) });
  });
}

// prettier-ignore
const imageOpcodes = [
  ...rows('MIMG', 'b32 = - - b256', load, { image_load: 0 }),
  ...rows('MIMG', 'b32 = - - b256', load | lod, { image_load_mip: 1, image_get_resinfo: 23 }),
  ...rows('MIMG', '= - b32 b256', store, { image_store: 6 }),
  ...rows('MIMG', '= - b32 b256', store | lod, { image_store_mip: 7 }),
  ...rows('MIMG', 'b32 = - b32 b256', atomic, family('image_atomic_', {
    swap: 10, cmpswap: 11, add: 12, sub: 13, smin: 14, umin: 15, smax: 16, umax: 17, and: 18, or: 19, xor: 20,
    inc: 21, dec: 22,
  }, '')),
  ...sampling(family('image_', {
    sample: 27, sample_d: 28, sample_l: 29, sample_b: 30, sample_lz: 31,
    sample_c: 32, sample_c_d: 33, sample_c_l: 34, sample_c_b: 35, sample_c_lz: 36,
    sample_o: 37, sample_d_o: 38, sample_l_o: 39, sample_b_o: 40, sample_lz_o: 41,
    sample_c_o: 42, sample_c_d_o: 43, sample_c_l_o: 44, sample_c_b_o: 45, sample_c_lz_o: 46,
    sample_cl: 64, sample_d_cl: 65, sample_b_cl: 66, sample_c_cl: 67, sample_c_d_cl: 68, sample_c_b_cl: 69,
    sample_cl_o: 70, sample_d_cl_o: 71, sample_b_cl_o: 72, sample_c_cl_o: 73, sample_c_d_cl_o: 74, sample_c_b_cl_o: 75,
    gather4: 47, gather4_l: 48, gather4_b: 49, gather4_lz: 50, gather4_c: 51, gather4_c_lz: 52, gather4_o: 53,
    gather4_lz_o: 54, gather4_c_lz_o: 55, gather4_c_l: 99, get_lod: 56,
  }, '')),
];

export const memoryOpcodes = [
  ...ldsOpcodes,
  ...untyped('MUBUF', 'buffer_', 'b32', 'b128 b32'),
  ...atomics('MUBUF', 'buffer_atomic_', 'b32', 'b128 b32'),
  ...typed('MUBUF', 'buffer_'),
  ...rows('MUBUF', '=', 0, { buffer_gl0_inv: 43, buffer_gl1_inv: 44 }),
  ...typed('MTBUF', 'tbuffer_'),
  ...untyped('FLAT', 'flat_', 'b64', ''),
  ...atomics('FLAT', 'flat_atomic_', 'b64', ''),
  ...untyped('GLOBAL', 'global_', 'b64', 'b64'),
  ...atomics('GLOBAL', 'global_atomic_', 'b64', 'b64'),
  ...untyped('SCRATCH', 'scratch_', 'b32', 'b32'),
  ...imageOpcodes,
  ...rows('EXP', '= b32 b32 b32 b32', 0, { exp: 0 }),
];
