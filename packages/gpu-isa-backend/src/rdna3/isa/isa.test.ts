import { describe, expect, test } from 'vitest';
import {
  allOpcodes,
  constant16,
  constant32,
  constant64,
  decode,
  encode,
  Flag,
  illegalOperand,
  imageDescriptor,
  LITERAL,
  NONE,
  op,
  packFields,
  print,
  printInstruction,
  readField,
  VCC,
  vgpr as v,
  writeElf,
} from './index.js';
import { build } from './test-support/build.js';
import { sampleInstructions } from './test-support/samples.js';

describe('encoding', () => {
  const samples = sampleInstructions();

  test('the samples cover every row', () => {
    expect(new Set(samples.map((sample) => sample.op)).size).toBe(allOpcodes.length);
  });

  test('decoding gives back the same text and the same words', () => {
    const words = encode(samples.filter((sample) => sample.op !== op.s_code_end));
    const { instructions } = decode(words);
    for (const instruction of instructions) instruction.target = -1;
    expect(print(instructions)).toBe(print(samples.filter((sample) => sample.op !== op.s_code_end)));
    expect(encode(instructions).join()).toBe(words.join());
  });

  test.each([
    ['v_add_f32 v1, s2, v3', build('v_add_f32', [v(1), 2, v(3)]), [0x06020602]],
    ['v_add_f32_e64 v1, v3, s2', build('v_add_f32', [v(1), v(3), 2]), [0xd5030001, 0x00000503]],
    ['v_cmp_lt_f32 vcc_lo, v0, v1', build('v_cmp_lt_f32', [VCC, v(0), v(1)]), [0x7c220300]],
    ['s_mov_b32 s0, 0xfffffc00', build('s_mov_b32', [0, LITERAL], { literal: -1024 }), [0xbe8000ff, 0xfffffc00]],
  ])('%s', (text, instruction, words) => {
    expect(printInstruction(instruction)).toBe(text);
    expect([...encode([instruction])]).toEqual(words);
  });

  test('branches count words, and keep their targets', () => {
    const code = [
      build('s_cbranch_scc0', [], { target: 3 }),
      build('s_mov_b32', [0, LITERAL], { literal: 1000 }),
      build('s_branch', [], { target: 0 }),
    ];
    const { instructions } = decode(encode(code));
    expect(instructions.map(({ imm }) => imm)).toEqual([3, 0, -4]);
    expect(print(instructions)).toBe('.L0:\n  s_cbranch_scc0 .L3\n  s_mov_b32 s0, 0x3e8\n  s_branch .L0\n.L3:\n');
  });

  test('a value that overflows its field is refused', () => {
    const load = build('buffer_load_b32', [v(0), NONE, NONE, 4], { offset: 4096 });
    expect(() => encode([load])).toThrow(/cannot encode `buffer_load_b32 .*offset:4096`/);
    expect(() => encode([build('s_load_b32', [0, 3])])).toThrow(/cannot encode/);
  });

  test('unknown and truncated code is refused', () => {
    expect(() => decode(Uint32Array.of(0xbf800000, 0xbfff0000))).toThrow(/at byte 0x4: SOPP opcode 127 is unknown/);
    expect(() => decode(Uint32Array.of(0xbe8000ff))).toThrow(/ends inside it/);
  });
});

test('inline constants depend on the width', () => {
  expect([0, 64, 65, -16, -17, 0x3f800000].map(constant32)).toEqual([128, 192, LITERAL, 208, LITERAL, 242]);
  expect([constant16(0x3c00, true), constant16(0x3c00, false), constant16(0xffff, false)]).toEqual([242, LITERAL, 193]);
  expect([constant64(0, 0x3ff00000), constant64(-1, -1), constant64(-1, 0)]).toEqual([242, 193, LITERAL]);
});

test.each([
  [build('v_fma_f32', [v(0), 1, 2, 3]), /3 scalar values/],
  [build('v_lshlrev_b64', [v(0), 1, 2]), /bus carries 1/],
  [build('s_load_b128', [2, 0]), /multiple of 4/],
  [build('v_readfirstlane_b32', [v(0), v(1)]), /wrong register file/],
  [build('v_add_nc_u32', [v(0), v(1), v(2)], { neg: 1 }), /no sign modifier/],
  [build('v_mov_b32', [v(0), 1], { flags: Flag.dpp16 }), /DPP needs VGPR/],
  [build('v_mov_b32', [v(0), v(1)], { dual: build('v_mov_b32', [v(1), v(5)]) }), /one VGPR bank/],
  [build('v_mov_b32', [v(0), v(1)], { dual: build('v_mov_b32', [v(2), v(2)]) }), /one even and one odd/],
  [build('image_load', [v(0), NONE, NONE, 8], { dmask: 1, dim: 1, addresses: [v(0)] }), /2 address words/],
])('illegal operands are named (%#)', (instruction, message) => {
  expect(illegalOperand(instruction)).toMatch(message);
});

test('a descriptor field may straddle two words', () => {
  const words = packFields(imageDescriptor, { width: 0x2aab }, 8);
  expect([words[1], words[2]]).toEqual([0xc0000000, 0xaaa]);
  expect(readField(words, imageDescriptor.width)).toBe(0x2aab);
  expect(() => packFields(imageDescriptor, { width: 0x4000 }, 8)).toThrow(/width is 16384, but has 14 bits/);
});

test('each function of an ELF file starts on 256 bytes', () => {
  const file = writeElf([1, 2].map((word) => ({ name: `f${word}`, code: Uint32Array.of(word) })));
  const view = new DataView(file.buffer);
  const text = view.getUint32(128 + 24, true);
  expect(new TextDecoder().decode(file.subarray(1, 4))).toBe('ELF');
  expect([0, 4, 256].map((offset) => view.getUint32(text + offset, true))).toEqual([1, 0xbf9f0000, 2]);
});
