import { expect, test } from 'vitest';
import { Flag, LITERAL, NONE, NULL, vgpr as v } from '../../isa/index.js';
import { build } from '../../isa/test-support/build.js';
import { runWave, wait } from '../test-support/run.js';

const byOffset = { src3: NULL, flags: Flag.offen };

test('a raw buffer is checked word by word', () => {
  const buffer = Int32Array.of(1, 2, 3);
  const { vgprs } = runWave([build('buffer_load_b64', [v(2), v(0), NONE, 0], byOffset)], {
    vgprs: [(lane) => 4 * lane],
    buffer,
  });
  expect([2, 3].map((register) => [...vgprs[register].ints.subarray(0, 4)])).toEqual([
    [1, 2, 3, 0],
    [2, 3, 0, 0],
  ]);
  runWave([build('buffer_store_b32', [NONE, v(0), v(0), 0], byOffset)], { vgprs: [(lane) => 4 + 4 * lane], buffer });
  expect([...buffer]).toEqual([1, 4, 8]);
});

test('a swizzled buffer interleaves its elements', () => {
  const buffer = new Int32Array(512);
  const code = [
    // Elements of 16 bytes and a stride of 32; 32 indices together.
    build('s_or_b32', [1, 1, LITERAL], { literal: (3 << 30) | (32 << 16) }),
    build('s_or_b32', [3, 3, LITERAL], { literal: 2 << 21 }),
    build('buffer_store_b32', [NONE, v(0), v(0), 0], { src3: NULL, flags: Flag.idxen, offset: 20 }),
  ];
  runWave(code, { vgprs: [(lane) => lane], buffer });
  expect(buffer.indexOf(7)).toBe((512 + 7 * 16 + 4) / 4);
});

// prettier-ignore
test.each([
  ['buffer_atomic_min_i32', [5, 0, -1], -2],
  ['buffer_atomic_max_u32', [5, 5, -1], -1],
  ['buffer_atomic_sub_u32', [5, 5, 6], 8],
  ['buffer_atomic_swap_b32', [5, 0, -1], -2],
])('%s applies its lanes in order', (name, returned, final) => {
  const buffer = Int32Array.of(5);
  const atomic = build(name, [v(0), NONE, v(0), 0], { src3: NULL, flags: Flag.glc });
  const { vgprs } = runWave([atomic, wait({ vm: 0 })], { vgprs: [(lane) => -lane], exec: 7, buffer });
  expect([[...vgprs[0].ints.subarray(0, 3)], buffer[0]]).toEqual([returned, final]);
});
