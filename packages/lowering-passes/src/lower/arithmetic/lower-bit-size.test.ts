import { alu } from '@tepui/nir';
import { describe, it } from 'vitest';
import { movesBits } from './features.js';
import { lowerBitSize } from './lower-bit-size.js';
import { expectSameResults, floats } from './test-support/run-opcode.js';

const takesIntegers = (op) => op.sizingSource >= 0 && op.sources[op.sizingSource].type !== 'float';
const opcodes = Object.values(alu).filter(
  (op) => takesIntegers(op) && !movesBits(op) && !/^(i2i|u2u)32$/.test(op.name),
);

describe('lower-bit-size', () => {
  it.each(opcodes.map((op) => [op.name, op]))('keeps %s', (_, op) => {
    for (const bitSize of [8, 16]) expectSameResults(lowerBitSize(), op, bitSize, undefined, 32);
  });

  it.each(['f2i8', 'f2i16', 'b2i8'])('keeps %s', (name) => {
    expectSameResults(lowerBitSize(), alu[name], 32, name === 'b2i8' ? undefined : () => floats(32, [-1, 6]));
  });

  it.each(['fadd', 'fmul', 'fdiv', 'ffloor', 'flt', 'f2i32', 'f2f64', 'b2f16'])('keeps %s on halves', (name) => {
    expectSameResults(lowerBitSize({ float16: true }), alu[name], 16);
  });
});
