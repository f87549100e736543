import { expect, test } from 'vitest';
import { constant32, NONE } from '../isa/index.js';
import { build } from '../isa/test-support/build.js';
import { rotateLoops } from './branches.js';
import { printCode } from './code.js';

const leaveAt = (counter, target) => [
  build('s_cmp_eq_u32', [NONE, counter, constant32(4)]),
  build('s_cbranch_scc1', [], { target }),
];
const step = (counter, target) => [
  build('s_add_u32', [counter, counter, constant32(1)]),
  build('s_branch', [], { target }),
];

test('the tests of nested loops move to their ends', () => {
  const code = [leaveAt(0, 4), leaveAt(1, 3), step(1, 1), step(0, 0), [build('s_endpgm', [])]];
  expect(printCode(rotateLoops(code))).toBe(`  s_branch .L5
  s_branch .L3
.L2:
  s_add_u32 s1, s1, 1
.L3:
  s_cmp_eq_u32 s1, 4
  s_cbranch_scc0 .L2
  s_add_u32 s0, s0, 1
.L5:
  s_cmp_eq_u32 s0, 4
  s_cbranch_scc0 .L3
  s_endpgm
`);
});
