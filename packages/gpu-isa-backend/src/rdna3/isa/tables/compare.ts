/** Vector comparisons. Each has a `v_cmpx` twin, 128 further on, which writes EXEC. */
import { Property } from '../opcode.js';
import { family, rows } from './define.js';

const integer = { lt: 1, eq: 2, le: 3, gt: 4, ne: 5, ge: 6 };
// prettier-ignore
const float = { lt: 1, eq: 2, le: 3, gt: 4, lg: 5, ge: 6, o: 7, u: 8, nge: 9, nlg: 10, ngt: 11, nle: 12, neq: 13, nlt: 14 };

function comparisons<Stem extends string, Suffix extends string>(
  stems: Record<Stem, number>,
  suffix: Suffix,
  sources: string,
  base: number,
) {
  const signature = `mask = ${sources}`;
  return [
    ...rows('VOPC', signature, 0, family('v_cmp_', stems, suffix, base)),
    ...rows('VOPC', signature, Property.writesExec, family('v_cmpx_', stems, suffix, base + 128)),
  ];
}

export const compareOpcodes = [
  ...comparisons(float, '_f16', 'f16 f16', 0),
  ...comparisons(float, '_f32', 'f32 f32', 16),
  ...comparisons(float, '_f64', 'f64 f64', 32),
  ...comparisons(integer, '_i16', 'b16 b16', 48),
  ...comparisons(integer, '_u16', 'b16 b16', 56),
  ...comparisons(integer, '_i32', 'b32 b32', 64),
  ...comparisons(integer, '_u32', 'b32 b32', 72),
  ...comparisons(integer, '_i64', 'i64 i64', 80),
  ...comparisons(integer, '_u64', 'b64 b64', 88),
  ...comparisons({ class: 125 }, '_f16', 'f16 b16', 0),
  ...comparisons({ class: 126 }, '_f32', 'f32 b32', 0),
  ...comparisons({ class: 127 }, '_f64', 'f64 b32', 0),
];
