import { expect, test } from 'vitest';
import { compact, expand } from './compaction.js';
import { decode, encode } from './encoding.js';
import { printInstruction } from './print.js';

// The words are those of Mesa 22.3.6, and the text is what `intel-gen4disasm` makes of them.
test.each([
  [[0x00600141, 0x22cf77bd, 0x006e02a4, 0x00650065], 'mul(8) g22<1>F g21<4,4,1>F g3<4,4,1>.yF { align16 1Q }'],
  [
    [0x0060015b, 0x171e0000, 0x000161c8, 0x04c72006],
    'mad(8) g23<1>F g22<4,4,1>F g3<4,4,1>.xF g19<4,4,1>F { align16 1Q }',
  ],
  [
    [0x04608110, 0x200114a4, 0x00600140, 0x006001c0],
    'cmp.ge.f0(8) null g10<4,4,1>.xD g14<4,4,1>.xD { align16 1Q switch }',
  ],
  [[0x00620128, 0x200f1c84, 0x006e0004, 0x00100010], '(+f0.x) break(8) 16 16 { align16 1Q }'],
  [[0x00000206, 0x2e340c21, 0x00000014, 0x0000ff00], 'or(1) g113.5<1>UD g0.5<0,1,0>UD 0x0000ff00UD { align1 WE_all }'],
  [[0x0060005a, 0x242077bd, 0x000000e0, 0x008d0040], 'pln(8) g33<1>F g7<0,1,0>F g2<8,8,1>F { align1 1Q }'],
])('%j is %s, and encodes to the same words', (words, text) => {
  const instr = decode(Int32Array.from(words));
  expect(printInstruction(instr)).toBe(text);
  expect([...encode(instr)]).toEqual(words);
});

test('an immediate is compacted only if it fits 13 bits', () => {
  const short = Int32Array.of(0x200c6c01, 0x00007200);
  const instr = decode(expand(short));
  expect(printInstruction(instr)).toBe('mov(8) g114<1>UD 0x00000000UD { align16 1Q }');
  const withBits = (at) => compact(encode({ ...instr, sources: [{ ...instr.sources[0], at }] }));
  expect(withBits(0)).toEqual(short);
  expect([4095, -4096, 4096].map((bits) => withBits(bits) !== undefined)).toEqual([true, true, false]);
});
