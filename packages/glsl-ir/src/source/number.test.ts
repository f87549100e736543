import { expect, it } from 'vitest';
import { plainDecimal } from './number.js';

it.each(['0', '7', '999999999', '1.', '.5', '00.25', '0.1', '0.0000003', '16777217.', '3.1415927'])(
  'reads %s to the very number that JavaScript does',
  (text) => {
    expect(plainDecimal(text)).toBe(Number(text));
  },
);

it.each(['010', '0x1', '1u', '1.0f', '1e3', '2147483648'])('leaves %s to the full reading', (text) => {
  expect(plainDecimal(text)).toBeUndefined();
});
