import { CompileError } from '@tepui/core';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { assemble, disassemble, readModule, writeModule } from './index.js';
import { formatNumber, parseNumber } from './numbers.js';

const text = `; Version: 1.3
  OpCapability Shader
  %glsl = OpExtInstImport "GLSL.std.450"
  OpEntryPoint GLCompute %main "ma\\"in é" ; a comment
  OpName %main "main"
  OpDecorate %2 BuiltIn WorkgroupSize
  %long = OpTypeInt 64 1
  %half = OpTypeFloat 16
  %2 = OpConstant %long -2
  %third = OpConstant %half 0.3333
  %sum = OpSpecConstantOp %long IAdd %2 %2
  %x = OpLoad %half %third Aligned|Volatile 4
  %y = OpExtInst %half %glsl FAbs %x
  OpSwitch %2 %main 4294967296 %x
`;
const bytes = writeModule(assemble(text));
const operandsOf = (op) => readModule(bytes).instructions.find((instruction) => instruction.op === op).operands;

describe('the assembler', () => {
  it('encodes literals by their type', () => {
    expect(operandsOf('Constant')).toEqual([0xfffffffe, 0xffffffff]);
    expect(operandsOf('Switch').slice(2, 4)).toEqual([0, 1]);
    expect(operandsOf('Load').slice(1)).toEqual([3, 4]);
    expect(operandsOf('SpecConstantOp')).toEqual([128, 2, 2]);
  });

  it('reads back what the disassembler prints', () => {
    expect(writeModule(assemble(disassemble(readModule(bytes), { rawIds: true })))).toEqual(bytes);
    expect(disassemble(readModule(bytes))).toContain('OpEntryPoint GLCompute %main "ma\\"in é"');
  });

  it('keeps values that the grammar lacks', () => {
    expect(disassemble(assemble('OpSource !999 1'))).toContain('OpSource !999 !1');
  });

  it.each([
    ['OpCapability Shadr', /1:14: error: unknown Capability 'Shadr'[^]*did you mean 'Shader'/],
    ['\n%a = OpTypeInt 32', /2:6: error: OpTypeInt has too few operands/],
    ['OpTypeVoid', /needs a result id/],
    ['OpName %a "open', /string has no end/],
    ['%t = OpTypeInt 8 0 %c = OpConstant %t 256', /8-bit uint, but found '256'/],
  ])('refuses %s', (source, message) => {
    expect(() => assemble(source)).toThrow(message);
  });
});

describe('floating-point literals', () => {
  it.each([
    ['1.5', 32, [0x3fc00000]],
    ['-0', 32, [0x80000000]],
    ['0x1p+128', 32, [0x7f800000]],
    ['0x1.8p+128', 32, [0x7fc00000]],
    ['1e-45', 32, [1]],
    ['65504', 16, [0x7bff]],
    ['65520', 16, undefined],
    ['0.1', 64, [0x9999999a, 0x3fb99999]],
  ])('%s at %d bits', (literal, width, words) => {
    expect(parseNumber(literal, { kind: 'float', width })).toEqual(words);
  });

  it('survive printing', () => {
    const word = fc.integer({ min: 0, max: 0xffffffff });
    const property = fc.property(fc.constantFrom(16, 32, 64), word, word, (width, low, high) => {
      const words = width === 64 ? [low, high] : [low % 2 ** width];
      const format = { kind: 'float', width };
      expect(parseNumber(formatNumber(words, format), format)).toEqual(words);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe('the reader', () => {
  it('takes either byte order', () => {
    const swapped = bytes.map((_, i) => bytes[i ^ 3]);
    expect(readModule(swapped)).toEqual(readModule(bytes));
  });

  it('names the place of a truncation', () => {
    expect(() => readModule(bytes.slice(0, 36), 'a.spv')).toThrow(/a.spv: word 7: .*truncated: OpExtInstImport/);
  });

  it('gives damaged modules a diagnostic or a disassembly', () => {
    const property = fc.property(fc.nat(bytes.length - 1), fc.nat(255), (index, byte) => {
      try {
        disassemble(readModule(bytes.with(index, byte)));
      } catch (error) {
        expect(error).toBeInstanceOf(CompileError);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});
