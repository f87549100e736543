/** Vector comparisons. Each has a `v_cmpx` twin, which writes EXEC. */
import { Property } from '../opcode.js';
import { family, rows } from './define.js';

const { signed, testsClass, writesExec } = Property;
export const execTwinOffset = 128;

// A comparison's number within its type is also its `Relation` bits.
const integer = { lt: 1, eq: 2, le: 3, gt: 4, ne: 5, ge: 6 };
// prettier-ignore
const float = { lt: 1, eq: 2, le: 3, gt: 4, lg: 5, ge: 6, o: 7, u: 8, nge: 9, nlg: 10, ngt: 11, nle: 12, neq: 13, nlt: 14 };

function comparisons<Stem extends string, Suffix extends string>(
  stems: Record<Stem, number>,
  suffix: Suffix,
  sources: string,
  base: number,
  properties = 0,
) {
  const signature = `mask = ${sources}`;
  const factsOf = (stem: Stem) => ({ relation: stems[stem] });
  return [
    ...rows('VOPC', signature, properties, family('v_cmp_', stems, suffix, base, factsOf)),
    ...rows(
      'VOPC',
      signature,
      properties | writesExec,
      family('v_cmpx_', stems, suffix, base + execTwinOffset, factsOf),
    ),
  ];
}

export const compareOpcodes = [
  ...comparisons(float, '_f16', 'f16 f16', 0),
  ...comparisons(float, '_f32', 'f32 f32', 16),
  ...comparisons(float, '_f64', 'f64 f64', 32),
  ...comparisons(integer, '_i16', 'b16 b16', 48, signed),
  ...comparisons(integer, '_u16', 'b16 b16', 56),
  ...comparisons(integer, '_i32', 'b32 b32', 64, signed),
  ...comparisons(integer, '_u32', 'b32 b32', 72),
  ...comparisons(integer, '_i64', 'i64 i64', 80, signed),
  ...comparisons(integer, '_u64', 'b64 b64', 88),
  ...comparisons({ class: 0 }, '_f16', 'f16 b16', 125, testsClass),
  ...comparisons({ class: 0 }, '_f32', 'f32 b32', 126, testsClass),
  ...comparisons({ class: 0 }, '_f64', 'f64 b32', 127, testsClass),
];
