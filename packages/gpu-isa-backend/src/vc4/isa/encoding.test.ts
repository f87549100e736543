import { expect, test } from 'vitest';
import { disassemble } from './disassemble.js';
import { decode, encode, nop } from './encoding.js';
import { smallImmediateBits, smallImmediateCode } from './tables.js';

const bytesOf = (word: bigint) => new Uint8Array(BigUint64Array.of(word).buffer);

test.each([
  [0x100009e7009e7000n, 'nop ; nop'],
  [0x300009e7009e7000n, 'nop ; nop ; thrend'],
  [0x500009e7009e7000n, 'nop ; nop ; sbdone'],
  [0xa00009e7009e7000n, 'nop ; nop ; ldtmu0'],
  [0x1002002715827d80n, 'mov ra0, unif ; nop'],
  [0x10020ba7159e7240n, 'mov tlb_color, r1 ; nop'],
  [0x100049e0203e303en, 'nop ; fmul r0, vary, ra15'],
  [0x114049e0809e7009n, 'nop ; mov r0.8a, r1'],
  [0xd00228270c9c11c0n, 'add.setf r0, r0, 1 ; nop'],
  [0xe0021c6700001a00n, 'ldi vw_setup, 0x1a00 ; nop'],
  [0xf03809e7ffffffe0n, 'brr.anyzc @0'],
])('%s is %s', (word, text) => {
  expect(disassemble(bytesOf(word))[0].replace(/ +/g, ' ')).toBe(text);
  expect(encode(decode(bytesOf(word)))).toEqual(bytesOf(word));
});

test('a value too wide for its field is refused', () => {
  expect(() => encode([{ ...nop, addOp: 32 }])).toThrow('32 does not fit in the field addOp');
});

test('small immediates are the small integers and powers of two', () => {
  const floatBits = (value: number) => new Int32Array(Float32Array.of(value).buffer)[0];
  expect([15, -16, -1].map(smallImmediateCode)).toEqual([15, 16, 31]);
  expect([1, 128, 1 / 256, 0.5].map(floatBits).map(smallImmediateCode)).toEqual([32, 39, 40, 47]);
  expect([16, -17, ...[-1, 3, 256].map(floatBits)].map(smallImmediateCode)).toEqual(Array(5).fill(undefined));
  for (let code = 0; code < 48; code++) expect(smallImmediateCode(smallImmediateBits(code))).toBe(code);
});
