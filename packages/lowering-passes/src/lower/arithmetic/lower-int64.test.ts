import { Pipeline } from '@tepui/core';
import { alu, definePass, nirIr, opcodeFeature } from '@tepui/nir';
import { describe, expect, it } from 'vitest';
import { divisionOpcodes, movesBits } from './features.js';
import { lowerInt64 } from './lower-int64.js';
import { beforeAndAfter, expectSameResults, floats } from './test-support/run-opcode.js';

const takesIntegers = (op) => op.sizingSource >= 0 && op.sources[op.sizingSource].type !== 'float';
const opcodes = Object.values(alu).filter((op) => takesIntegers(op) && !movesBits(op) && !divisionOpcodes.includes(op));

describe('lower-int64', () => {
  it.each(opcodes.map((op) => [op.name, op]))('keeps %s', (_, op) => expectSameResults(lowerInt64(), op, 64));

  it.each([8, 16, 32])('extends %i-bit integers', (bitSize) => {
    for (const op of [alu.i2i64, alu.u2u64, alu.b2i64]) expectSameResults(lowerInt64(), op, bitSize);
  });

  it.each([16, 32, 64])('truncates %i-bit floats', (bitSize) => {
    const range = [-2, bitSize === 16 ? 14 : 62];
    expectSameResults(lowerInt64(), alu.f2i64, bitSize, () => floats(bitSize, range));
    expectSameResults(lowerInt64(), alu.f2u64, bitSize, () => floats(bitSize, range, [1]));
  });

  it('rounds to a float once, so that a low bit breaks a tie', () => {
    const tie = (1n << 63n) + (1n << 39n);
    const [, after] = beforeAndAfter(lowerInt64(), [[64, 1]], [[[tie]], [[tie + 1n]]], (b, x) => b.u2f32(x));
    expect(after).toEqual([[0x5f000000], [0x5f000001]]);
  });
});

const selects = opcodeFeature(alu.bcsel);
const ends = { frontEnd: { name: 'test', ir: nirIr, mayProduce: () => false } };
const pass = (name, claims) => definePass({ name, summary: 'Only makes claims.', ...claims, run: () => false })();
const [removing, rejecting] = [pass('removing', { removes: [selects] }), pass('rejecting', { rejects: [selects] })];

it('must come before a pass that removes selects, since it makes them', () => {
  expect(() => new Pipeline([lowerInt64(), removing, rejecting], ends)).not.toThrow();
  expect(() => new Pipeline([removing, lowerInt64(), rejecting], ends)).toThrow(/bcsel/);
});
