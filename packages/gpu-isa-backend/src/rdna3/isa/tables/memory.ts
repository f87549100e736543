/** LDS, buffer, flat and export instructions. */
import { Property, type Atomic, type Element, type Format } from '../opcode.js';
import { family, rows, type Entry } from './define.js';

const { load, store, atomic, twoOffsets, stride64, readsDst, formatted, globalShare, readsM0 } = Property;

// prettier-ignore
export const elements = {
  b8: { bytes: 1, type: 'bits' }, b16: { bytes: 2, type: 'bits' }, b32: { bytes: 4, type: 'bits' },
  b64: { bytes: 8, type: 'bits' }, b96: { bytes: 12, type: 'bits' }, b128: { bytes: 16, type: 'bits' },
  u8: { bytes: 1, type: 'unsigned' }, u16: { bytes: 2, type: 'unsigned' },
  u32: { bytes: 4, type: 'unsigned' }, u64: { bytes: 8, type: 'unsigned' },
  i8: { bytes: 1, type: 'signed' }, i16: { bytes: 2, type: 'signed' },
  i32: { bytes: 4, type: 'signed' }, i64: { bytes: 8, type: 'signed' },
  f32: { bytes: 4, type: 'float' }, f64: { bytes: 8, type: 'float' },
} as const satisfies Record<string, Element>;
type ElementName = keyof typeof elements;

/** An opcode for each kind of element, which ends its name. */
const moving = <Prefix extends string, Name extends ElementName>(prefix: Prefix, codes: Record<Name, number>) =>
  family(prefix, codes, '', 0, (name) => ({ element: elements[name] }));

const onHalf = (code: number, element: Element, half: Element['half']): Entry => [
  code,
  { element: { ...element, half } },
];

/** An opcode for each operation on one kind of element. */
function updating<Prefix extends string, Operation extends Atomic, Infix extends string, Name extends ElementName>(
  prefix: Prefix,
  codes: Record<Operation, number>,
  infix: Infix,
  name: Name,
  base = 0,
) {
  return family(prefix, codes, `${infix}_${name}` as const, base, (atomic) => ({ atomic, element: elements[name] }));
}

const swapping = (code: number, atomic: Atomic, element: Element): Entry => [code, { atomic, element }];

function ldsAtomics<Infix extends string, Bits extends '32' | '64'>(infix: Infix, bits: Bits, base: number) {
  return {
    ...updating('ds_', { add: 0, sub: 1, rsub: 2, inc: 3, dec: 4, min: 7, max: 8 }, infix, `u${bits}` as const, base),
    ...updating('ds_', { min: 5, max: 6 }, infix, `i${bits}` as const, base),
    ...updating('ds_', { and: 9, or: 10, xor: 11 }, infix, `b${bits}` as const, base),
    ...updating('ds_', { min: 18, max: 19 }, infix, `f${bits}` as const, base),
  };
}

const { b8, b16, b32, b64, u16 } = elements;

// prettier-ignore
const ldsOpcodes = [
  ...rows('DS', 'b32 = b32', load, moving('ds_load_', { b32: 54, i8: 57, u8: 58, i16: 59, u16: 60 })),
  ...rows('DS', 'b32 = b32', load | readsDst, {
    ds_load_u16_d16: onHalf(166, u16, 'low'), ds_load_u16_d16_hi: onHalf(167, u16, 'high'),
  }),
  ...rows('DS', 'b64 = b32', load, moving('ds_load_', { b64: 118 })),
  ...rows('DS', 'b96 = b32', load, moving('ds_load_', { b96: 254 })),
  ...rows('DS', 'b128 = b32', load, moving('ds_load_', { b128: 255 })),
  ...rows('DS', 'b64 = b32', load | twoOffsets, moving('ds_load_2addr_', { b32: 55 })),
  ...rows('DS', 'b128 = b32', load | twoOffsets, moving('ds_load_2addr_', { b64: 119 })),
  ...rows('DS', 'b64 = b32', load | twoOffsets | stride64, moving('ds_load_2addr_stride64_', { b32: 56 })),
  ...rows('DS', 'b128 = b32', load | twoOffsets | stride64, moving('ds_load_2addr_stride64_', { b64: 120 })),

  ...rows('DS', '= b32 b32', store, {
    ...moving('ds_store_', { b32: 13, b8: 30, b16: 31 }),
    ds_store_b8_d16_hi: onHalf(160, b8, 'high'), ds_store_b16_d16_hi: onHalf(161, b16, 'high'),
  }),
  ...rows('DS', '= b32 b64', store, moving('ds_store_', { b64: 77 })),
  ...rows('DS', '= b32 b96', store, moving('ds_store_', { b96: 222 })),
  ...rows('DS', '= b32 b128', store, moving('ds_store_', { b128: 223 })),
  ...rows('DS', '= b32 b32 b32', store | twoOffsets, moving('ds_store_2addr_', { b32: 14 })),
  ...rows('DS', '= b32 b64 b64', store | twoOffsets, moving('ds_store_2addr_', { b64: 78 })),
  ...rows('DS', '= b32 b32 b32', store | twoOffsets | stride64, moving('ds_store_2addr_stride64_', { b32: 15 })),
  ...rows('DS', '= b32 b64 b64', store | twoOffsets | stride64, moving('ds_store_2addr_stride64_', { b64: 79 })),

  ...rows('DS', '= b32 b32', atomic, { ...ldsAtomics('', '32', 0), ...updating('ds_', { add: 21 }, '', 'f32') }),
  ...rows('DS', 'b32 = b32 b32', atomic, {
    ...ldsAtomics('_rtn', '32', 32), ...updating('ds_', { add: 121 }, '_rtn', 'f32'),
    ds_storexchg_rtn_b32: swapping(45, 'swap', b32),
  }),
  ...rows('DS', '= b32 b64', atomic, ldsAtomics('', '64', 64)),
  ...rows('DS', 'b64 = b32 b64', atomic, { ...ldsAtomics('_rtn', '64', 96), ds_storexchg_rtn_b64: swapping(109, 'swap', b64) }),
  // The new value comes first, then the one to compare with.
  ...rows('DS', '= b32 b32 b32', atomic, { ds_cmpstore_b32: swapping(16, 'cmpswap', b32) }),
  ...rows('DS', 'b32 = b32 b32 b32', atomic, { ds_cmpstore_rtn_b32: swapping(48, 'cmpswap', b32) }),
  ...rows('DS', '= b32 b64 b64', atomic, { ds_cmpstore_b64: swapping(80, 'cmpswap', b64) }),
  ...rows('DS', 'b64 = b32 b64 b64', atomic, { ds_cmpstore_rtn_b64: swapping(112, 'cmpswap', b64) }),

  ...rows('DS', 'b32 = b32', 0, { ds_swizzle_b32: 53 }),
  ...rows('DS', 'b32 = b32 b32', 0, { ds_permute_b32: 178, ds_bpermute_b32: 179 }),

  ...rows('DS', 'b32 = b32', globalShare | readsM0, { ds_ordered_count: 63 }),
  ...rows('DS', 'b64 = - b32', globalShare, { ds_add_gs_reg_rtn: 122, ds_sub_gs_reg_rtn: 123 }),
];

/** The loads and stores that buffer and flat instructions share. `rest` is the sources after the data. */
function untyped<Own extends Format, Prefix extends string>(
  format: Own,
  prefix: Prefix,
  address: string,
  rest: string,
) {
  const loads = <Name extends string>(type: string, entries: Record<Name, Entry>, properties = 0) =>
    rows(format, `${type} = ${address} - ${rest}`, load | properties, entries);
  const stores = <Name extends string>(type: string, entries: Record<Name, Entry>) =>
    rows(format, `= ${address} ${type} ${rest}`, store, entries);
  const halves = <Start extends string, Name extends ElementName>(
    start: Start,
    half: Element['half'],
    codes: Record<Name, number>,
  ) => family(start, codes, '', 0, (name) => ({ element: { ...elements[name], half } }));
  const [loading, storing] = [`${prefix}load_`, `${prefix}store_`] as const;
  return [
    ...loads('b32', moving(loading, { u8: 16, i8: 17, u16: 18, i16: 19, b32: 20 })),
    ...loads('b64', moving(loading, { b64: 21 })),
    ...loads('b96', moving(loading, { b96: 22 })),
    ...loads('b128', moving(loading, { b128: 23 })),
    ...loads('b32', halves(`${loading}d16_` as const, 'low', { b16: 32 }), readsDst),
    ...loads('b32', halves(`${loading}d16_hi_` as const, 'high', { b16: 35 }), readsDst),
    ...stores('b32', moving(storing, { b8: 24, b16: 25, b32: 26 })),
    ...stores('b32', halves(`${storing}d16_hi_` as const, 'high', { b8: 36, b16: 37 })),
    ...stores('b64', moving(storing, { b64: 27 })),
    ...stores('b96', moving(storing, { b96: 28 })),
    ...stores('b128', moving(storing, { b128: 29 })),
  ];
}

/** The data of a compare-and-swap is the new value, then the one to compare with. */
function atomics<Own extends Format, Prefix extends string>(
  format: Own,
  prefix: Prefix,
  address: string,
  rest: string,
) {
  const group = <Operation extends Atomic, Name extends ElementName>(
    name: Name,
    codes: Record<Operation, number>,
    values = 1,
  ) => {
    const bits = 8 * elements[name].bytes;
    return rows(format, `b${bits} = ${address} b${values * bits} ${rest}`, atomic, updating(prefix, codes, '', name));
  };
  return [
    ...group('b32', { swap: 51, and: 60, or: 61, xor: 62 }),
    ...group('b32', { cmpswap: 52 }, 2),
    ...group('u32', { add: 53, sub: 54, min: 57, max: 59, inc: 63, dec: 64 }),
    ...group('i32', { min: 56, max: 58 }),
    ...group('f32', { min: 81, max: 82, add: 86 }),
    ...group('b64', { swap: 65, and: 73, or: 74, xor: 75 }),
    ...group('b64', { cmpswap: 66 }, 2),
    ...group('u64', { add: 67, sub: 68, min: 70, max: 72, inc: 76, dec: 77 }),
    ...group('i64', { min: 69, max: 71 }),
  ];
}

function typed<Own extends Format, Prefix extends string>(format: Own, prefix: Prefix) {
  const pair = <Channels extends string>(channels: Channels, type: string, code: number) => [
    ...rows(format, `${type} = b32 - b128 b32`, load | formatted, family(prefix, { load_format_: code }, channels)),
    ...rows(format, `= b32 ${type} b128 b32`, store | formatted, family(prefix, { store_format_: code + 4 }, channels)),
  ];
  return [...pair('x', 'b32', 0), ...pair('xy', 'b64', 1), ...pair('xyz', 'b96', 2), ...pair('xyzw', 'b128', 3)];
}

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
  ...rows('EXP', '= b32 b32 b32 b32', 0, { exp: 0 }),
];
