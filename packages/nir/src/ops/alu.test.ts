import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { alu, decodeFloat, encodeFloat } from '../index.js';
import { decodeScalar, encodeScalar } from './scalars.js';
import { evaluateChannel } from './alu-op.js';

function evaluate(name, bitSize, ...values) {
  const op = alu[name];
  const operands = op.sources.flatMap((source) => Array(source.components || 1).fill(source));
  const bits = values.map((value, i) => encodeScalar(value, operands[i].type, operands[i].bitSize || bitSize));
  return decodeScalar(evaluateChannel(op, bitSize, bits), op.result.type, op.result.bitSize || bitSize);
}

describe('edge cases', () => {
  // prettier-ignore
  it.each([
    ['fmin', 32, [NaN, 2], 2], ['fmin', 32, [0, -0], -0], ['fsat', 32, [NaN], 0], ['fneu', 32, [NaN, NaN], 1],
    ['fround_even', 32, [2.5], 2], ['fround_even', 32, [-3.5], -4], ['fround_even', 32, [-0.5], -0],
    ['fmod', 32, [-1, 3], 2], ['frem', 32, [-1, 3], -1], ['imod', 32, [-1, 3], 2], ['irem', 64, [-1, 3], -1n],
    ['idiv', 32, [-(2 ** 31), -1], -(2 ** 31)], ['udiv', 32, [7, 0], 0], ['udiv', 64, [7, 0], 0n],
    ['ishl', 16, [1, 17], 2], ['ishr', 8, [-128, 7], -1], ['ushr', 64, [-1, 127], 1n], ['inot', 1, [1], 0],
    ['f2i32', 32, [3e9], 2 ** 31 - 1], ['f2u32', 32, [-1], 0], ['f2i64', 64, [NaN], 0n], ['f2u8', 32, [300], 255],
    ['f2f16', 32, [65519], 65504], ['f2f16', 32, [65520], Infinity], ['f2f16_rtz', 32, [1e6], 65504],
    ['u2f32', 64, [2n ** 60n + 2n ** 36n + 1n], 2 ** 60 + 2 ** 37], ['i2i64', 8, [-3], -3n],
    ['ffma', 32, [1 + 2 ** -12, 1 + 2 ** -12, 2 ** -100], 1 + 2 ** -11 + 2 ** -23],
    ['ffma', 64, [1e308, 1e308, -Infinity], -Infinity],
    ['ffma', 64, [1 + 2 ** -30, 1 - 2 ** -30, -1], -(2 ** -60)], ['ffma', 64, [1e308, 2, -1e308], 1e308],
    ['frexp_sig', 64, [5e-324], 0.5], ['frexp_exp', 64, [5e-324], -1073], ['ldexp', 64, [5e-324, 2000], 2 ** 926],
    ['find_lsb', 32, [0], -1], ['ifind_msb', 32, [-1], -1], ['ufind_msb', 64, [2n ** 40n], 40], ['bit_count', 64, [-1], 64],
    ['ibitfield_extract', 32, [0xf0, 4, 4], -1], ['ubitfield_extract', 32, [-1, 0, 32], 2 ** 32 - 1],
    ['bitfield_insert', 32, [0xffff, 0, 4, 8], 0xf00f], ['pack_snorm_2x16', 32, [-2, 0.5], 0x40008001],
    ['unpack_snorm_4x8', 32, [0x80], -1], ['fdot3', 32, [2 ** 24, 1, 1, 1, 1, 1], 2 ** 24],
    ['ball_iequal2', 64, [1, 2n ** 60n, 1, 2n ** 60n + 1n], 0],
  ])('%s at %i bits of %o', (name, bitSize, operands, expected) => {
    expect(evaluate(name, bitSize, ...operands)).toBe(expected);
  });
});

it.each([
  ['imul_high', BigInt.asIntN],
  ['umul_high', BigInt.asUintN],
])('%s agrees with exact arithmetic', (name, wrap) => {
  const word = fc.bigInt(0n, 2n ** 32n - 1n).map((value) => wrap(32, value));
  const agrees = (a, b) => evaluate(name, 32, a, b) === Number((a * b) >> 32n);
  fc.assert(fc.property(word, word, agrees), { seed: 1, numRuns: 3000 });
});

it('reads and writes every half-precision number exactly', () => {
  const numbers = Array.from({ length: 0x10000 }, (_, bits) => bits).filter((bits) => (bits & 0x7fff) <= 0x7c00);
  expect(numbers.filter((bits) => encodeFloat(decodeFloat(bits, 16), 16) !== bits)).toEqual([]);
});
