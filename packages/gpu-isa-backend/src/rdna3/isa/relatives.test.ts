import { expect, test } from 'vitest';
import { accessesBySize, allOpcodes, execComparison, findAtomic, findSampling, op } from './index.js';
import { oppositeComparison, oppositeScalarComparison, Property, withSourcesExchanged } from './index.js';

// prettier-ignore
test.each([
  [withSourcesExchanged, 'v_cmp_le_u32', 'v_cmp_ge_u32'],
  [withSourcesExchanged, 'v_cmp_nlt_f16', 'v_cmp_ngt_f16'],
  [withSourcesExchanged, 'v_cmp_class_f32', undefined],
  [withSourcesExchanged, 'v_sub_f32', 'v_subrev_f32'],
  [withSourcesExchanged, 'v_lshlrev_b32', undefined],
  [oppositeComparison, 'v_cmp_lt_i32', 'v_cmp_ge_i32'],
  [oppositeComparison, 'v_cmp_lt_f32', 'v_cmp_nlt_f32'],
  [oppositeComparison, 'v_cmp_o_f64', 'v_cmp_u_f64'],
  [oppositeScalarComparison, 's_cmp_lt_u32', 's_cmp_ge_u32'],
  [oppositeScalarComparison, 's_cmp_eq_u64', 's_cmp_lg_u64'],
  [oppositeScalarComparison, 's_and_b32', undefined],
  [execComparison, 'v_cmp_class_f32', 'v_cmpx_class_f32'],
])('a relative is found (%#)', (find, name, expected) => {
  expect(find(op[name])?.name).toBe(expected);
});

test('a row is found by what it does', () => {
  expect(accessesBySize('SCRATCH', 'load')[2]).toBe(op.scratch_load_u16);
  expect(accessesBySize('DS', 'store')[12]).toBe(op.ds_store_b96);
  expect(findAtomic('DS', 'max', { bytes: 8, type: 'signed' }, false)).toBe(op.ds_max_i64);
  expect(findAtomic('DS', 'swap', { bytes: 4, type: 'bits' }, false)).toBe(op.ds_storexchg_rtn_b32);
  expect(findAtomic('MIMG', 'add', { bytes: 4, type: 'float' }, true)).toBeUndefined();
  expect(findSampling(Property.compare | Property.texelOffset)).toBe(op.image_sample_c_lz_o);
});

// The compiler and the emulator both believe the rows. LLVM checks the mnemonics, so they are the outside witness.
test('the facts of each row agree with its mnemonic', () => {
  const where = (property) => allOpcodes.filter((row) => row.properties & property).map(({ name }) => name);
  const named = (pattern) => allOpcodes.map(({ name }) => name).filter((name) => pattern.test(name));
  expect(where(Property.signed)).toEqual(named(/^(v_.*|s_cmp.*|s_(mov|cmov|add|mul)k)_iu?\d+$/));
  expect(where(Property.reversed)).toEqual(named(/^v_.*(sub|shl|shr)rev_/));
  for (const { name, element, atomic } of allOpcodes.filter((row) => row.element && row.format !== 'MIMG')) {
    const [, letter, bits] = /_([biuf])(\d+)/.exec(name);
    const type = { b: 'bits', i: 'signed', u: 'unsigned', f: 'float' }[letter];
    const half = name.includes('d16') ? (name.includes('_hi') ? 'high' : 'low') : undefined;
    expect([name, element]).toEqual([name, { bytes: bits / 8, type, half }]);
    if (atomic) expect(name.replace('storexchg', 'swap').replace('cmpstore', 'cmpswap')).toContain(`_${atomic}_`);
  }
});
