import { alu, encodeFloat } from '@tepui/nir';
import { decodeScalar, evaluateChannel } from '@tepui/nir/unstable';
import { expect, it } from 'vitest';
import { lowerSmallFloats } from './lower-small-floats.js';
import { beforeAndAfter } from './test-support/run-opcode.js';

const run = (op, bitSize, inputs) =>
  beforeAndAfter(
    lowerSmallFloats(),
    [[bitSize, 1]],
    inputs.map((bits) => [bits]),
    (b, x) => b.alu(op, x),
  ).map((rows) => rows.map(([bits]) => decodeScalar(bits, op.result.type, op.result.bitSize)));

const codesOf = (type) => Array.from({ length: 256 }, (_, i) => (type === 'bfloat16' ? i * 257 : i));

// prettier-ignore
it.each([
  ['f2bfloat16', 1, 0x3f80], ['f2bfloat16', 1 + 2 ** -8, 0x3f80], ['f2bfloat16', 1 + 3 * 2 ** -8, 0x3f82], ['f2bfloat16', -Infinity, 0xff80],
  ['f2e5m2', 57344, 0x7b], ['f2e5m2', 61440, 0x7c], ['f2e5m2', 2 ** -16, 1], ['f2e5m2', 2 ** -17, 0], ['f2e5m2_sat', -Infinity, 0xfb],
  ['f2e4m3', 448, 0x7e], ['f2e4m3', 464, 0x7e], ['f2e4m3', 465, 0x7f], ['f2e4m3', -(2 ** -9), 0x81], ['f2e4m3_sat', 1e9, 0x7e], ['f2e4m3_sat', NaN, 0x7f],
])('%s of %d has the bits %i', (name, x, bits) => expect(evaluateChannel(alu[name], 32, [encodeFloat(x, 32)])).toBe(bits));

it.each(['bfloat16', 'e5m2', 'e4m3'])('keeps the widening of %s', (type) => {
  const op = alu[`widen_${type}`];
  const [before, after] = run(op, op.sources[0].bitSize, codesOf(type));
  expect(after).toEqual(before);
});

it.each(['f2bfloat16', 'f2e5m2', 'f2e5m2_sat', 'f2e4m3', 'f2e4m3_sat'])('keeps %s at and around each tie', (name) => {
  const { type, bitSize } = alu[name].result;
  const values = codesOf(type).flatMap((code) => {
    const [x, next] = [code, (code + 1) % 2 ** bitSize].map((bits) => decodeScalar(bits, type, bitSize));
    return [
      x,
      x * 1.1,
      ...[0, 2 ** -40, -(2 ** -40), 2 ** -20, -(2 ** -20)].map((nudge) => ((x + next) / 2) * (1 + nudge)),
    ];
  });
  for (const size of [16, 32, 64]) {
    const [before, after] = run(
      alu[name],
      size,
      [...values, Infinity, -1e300, 1e-300].map((x) => encodeFloat(x, size)),
    );
    expect(after).toEqual(before);
  }
});
