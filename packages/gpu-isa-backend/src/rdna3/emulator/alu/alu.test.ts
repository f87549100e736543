import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  allOpcodes,
  constant32,
  dpp16,
  DppControl,
  Flag,
  has,
  LITERAL,
  Property,
  SCC,
  vgpr as v,
} from '../../isa/index.js';
import { build } from '../../isa/test-support/build.js';
import { sampleInstructions } from '../../isa/test-support/samples.js';
import { runWave } from '../test-support/run.js';
import { poison } from '../wave.js';
import { bitsOfHalf, bitsOfSingle as f, fma32, fma64, halfFromBits } from './floats.js';

const hex = (word) => (word >>> 0).toString(16);

function vectorResult(name, sources, fields = {}, mode = {}) {
  const operands = [v(8), ...sources.map((_, index) => v(index))];
  const wave = runWave([build(name, operands, fields)], { vgprs: sources.map((word) => () => word), mode });
  return hex(wave.vgprs[8].ints[5]);
}

// prettier-ignore
test.each([
  ['v_min_f32', [f(NaN), f(2)], {}, f(2)],
  ['v_max_f32', [f(-0), f(0)], {}, f(0)],
  ['v_med3_f32', [f(5), f(0), f(1)], {}, f(1)],
  ['v_mul_dx9_zero_f32', [f(Infinity), f(0)], {}, f(0)],
  ['v_fract_f32', [f(-1e-10)], {}, 0x3f7fffff],
  ['v_rndne_f32', [f(-0.5)], {}, f(-0)],
  ['v_rndne_f32', [f(2.5)], {}, f(2)],
  ['v_sin_f32', [f(0.5)], {}, f(0)],
  ['v_cos_f32', [f(1.5)], {}, f(-1)],
  ['v_cvt_i32_f32', [f(3e9)], {}, 0x7fffffff],
  ['v_cvt_u32_f32', [f(NaN)], {}, 0],
  ['v_cvt_pk_rtz_f16_f32', [f(1e9), f(1.0009)], {}, 0x3c007bff],
  ['v_cubeid_f32', [f(1), f(-3), f(2)], {}, f(3)],
  ['v_cubema_f32', [f(1), f(-3), f(2)], {}, f(-6)],
  ['v_add_f32', [f(-3), f(1)], { abs: 1, neg: 3 }, f(-4)],
  ['v_add_f32', [f(NaN), f(1)], { flags: Flag.clamp }, f(0)],
  ['v_sub_nc_u32', [1, 2], { flags: Flag.clamp }, 0],
  ['v_mul_hi_i32', [-3, 0x7fffffff], {}, -2],
  ['v_mul_hi_u32', [-1, -1], {}, -2],
  ['v_bfe_i32', [0xf0, 4, 4], {}, -1],
  ['v_bfe_u32', [-1, 4, 32], {}, 0],
  ['v_cls_i32', [-1], {}, -1],
  ['v_perm_b32', [0x11223344, 0x8899aabb, 0x0d090407], {}, 0xffff4411],
  ['v_mbcnt_lo_u32_b32', [-1, 100], {}, 105],
  ['v_add_nc_u16', [0xffff, 2], {}, 0xdead0001],
  ['v_fma_f16', [0x40000000, 0x4200, 0x3c00], { opsel: 9 }, 0x4700beef],
  ['v_pk_add_f16', [0x40003c00, 0x3c004200], { opselHi: 3, abs: 2 }, 0x3c004400],
  ['v_fma_mix_f32', [0x40000000, f(3), f(1)], { opsel: 1, opselHi: 1 }, f(7)],
])('%s (%#)', (name, sources, fields, expected) => {
  expect(vectorResult(name, sources, fields)).toBe(hex(expected));
});

test('each rounding mode has its own result, for its own sizes', () => {
  const sums = (a, b) => [0, 1, 2, 3, 4].map((roundMode) => vectorResult('v_add_f32', [f(a), f(b)], {}, { roundMode }));
  expect(sums(1, 2 ** -40)).toEqual(['3f800000', '3f800001', '3f800000', '3f800000', '3f800000']);
  expect(sums(-1, 2 ** -40)).toEqual(['bf800000', 'bf7fffff', 'bf800000', 'bf7fffff', 'bf800000']);
  expect(sums(3e38, 3e38)).toEqual(['7f800000', '7f800000', '7f7fffff', '7f7fffff', '7f800000']);
  expect(sums(1, -1)).toEqual(['0', '0', '80000000', '0', '0']);
});

test('the denormal mode flushes arithmetic but not selects, and enables omod', () => {
  const flush = { denormals32: 0 };
  expect([{}, flush].map((mode) => vectorResult('v_add_f32', [1, 1], {}, mode))).toEqual(['2', '0']);
  expect(vectorResult('v_cndmask_b32', [1, 1], { src2: 0 }, flush)).toBe('1');
  const doubled = (mode) => vectorResult('v_add_f32', [f(1), f(1)], { omod: 1 }, mode);
  expect([{}, flush].map(doubled)).toEqual([f(2), f(4)].map(hex));
});

// prettier-ignore
test.each([
  ['s_add_u32', -1, 2, 1, 1],
  ['s_add_i32', -1, 2, 1, 0],
  ['s_sub_u32', 1, 2, -1, 1],
  ['s_min_u32', -1, 2, 2, 0],
  ['s_bfe_i32', 0x600, 0x30008, -2, 1],
  ['s_and_not1_b32', 6, 7, 0, 0],
])('%s sets its result and SCC', (name, a, b, result, scc) => {
  const moves = [a, b].map((literal, index) => build('s_mov_b32', [8 + index, LITERAL], { literal }));
  const { scalars } = runWave([...moves, build(name, [10, 8, 9])]);
  expect([scalars[10], scalars[SCC]]).toEqual([result, scc]);
});

describe('lanes', () => {
  const firstSix = (instruction, exec = -1, register = 1) => [
    ...runWave([instruction], { vgprs: [(lane) => 10 + lane], exec }).vgprs[register].ints.subarray(0, 6),
  ];

  test('that are inactive are not written, and compare as false', () => {
    expect(firstSix(build('v_mov_b32', [v(1), v(0)]), 0b101)).toEqual([10, poison, 12, poison, poison, poison]);
    expect(runWave([build('v_cmp_eq_u32', [8, v(0), v(0)])], { exec: 0b101 }).scalars[8]).toBe(0b101);
  });

  test('that DPP cannot read are skipped, or read as zero', () => {
    const shift = (flags) => build('v_mov_b32', [v(1), v(0)], { flags, dpp: dpp16(DppControl.rowShr + 2) });
    expect(firstSix(shift(Flag.dpp16), ~2)).toEqual([poison, poison, 10, poison, 12, 13]);
    expect(firstSix(shift(Flag.dpp16 | Flag.boundControl), ~2)).toEqual([0, poison, 10, 0, 12, 13]);
  });

  test('of a pair are read before either half writes', () => {
    const dual = build('v_add_nc_u32', [v(1), constant32(1), v(0)]);
    expect(firstSix(build('v_mov_b32', [v(0), constant32(7)], { dual }))).toEqual([11, 12, 13, 14, 15, 16]);
  });
});

describe('floats', () => {
  test('every half survives a round trip', () => {
    const numbers = Array.from({ length: 0x10000 }, (_, bits) => bits).filter((bits) => (bits & 0x7fff) <= 0x7c00);
    expect(numbers.filter((bits) => bitsOfHalf(halfFromBits(bits)) !== bits)).toEqual([]);
    expect([65519, 65520, 2 ** -25, 1 + 3 * 2 ** -11].map((x) => bitsOfHalf(x))).toEqual([0x7bff, 0x7c00, 0, 0x3c02]);
  });

  test('a single multiply-add rounds once', () => {
    expect(fma32(1 + 2 ** -12, 1 + 2 ** -12, 2 ** -80)).toBe(1 + 2 ** -11 + 2 ** -23);
    expect(fma32(1 + 2 ** -12, 1 + 2 ** -12, -(2 ** -80))).toBe(1 + 2 ** -11);
  });

  test('a double multiply-add rounds once, at any scale', () => {
    const integer = fc.bigInt(-(2n ** 53n), 2n ** 53n).filter((value) => value !== 0n);
    const property = fc.property(integer, integer, integer, fc.bigInt(0n, 60n), (a, b, c, shift) => {
      const exact = Number(a * b + (c << shift));
      expect(fma64(Number(a), Number(b), Number(c << shift))).toBe(exact);
      expect(fma64(Number(a) * 2 ** 800, Number(b), Number(c << shift) * 2 ** 800)).toBe(exact * 2 ** 800);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

test('all but a few ALU instructions of the tables are modelled', () => {
  const byRow = new Map(
    sampleInstructions()
      .toReversed()
      .map((sample) => [sample.op, sample]),
  );
  const isAlu = (row) => (row.unit === 'valu' || row.unit === 'salu') && !has(row, Property.readsM0);
  const missing = allOpcodes.filter((row) => {
    try {
      return isAlu(row) && runWave([byRow.get(row)], { mode: { vgprs: 7 } }).status !== 'ended';
    } catch {
      return true;
    }
  });
  expect(missing.map(({ name }) => name)).toEqual(['s_getreg_b32', 's_setpc_b64', 'v_dot2acc_f32_f16']);
});
