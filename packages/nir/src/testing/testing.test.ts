import { describe, expect, it } from 'vitest';
import { alu, defineAluOp, definePass, intrinsics, rewriteAlu, rewriteIntrinsics } from '../index.js';
import { checkPass } from './index.js';

const computing = (lines) => `nir 1
  shader fragment vulkan
  var input @a: float
  var output @out: float
  function @main() {
    %in = deref_var @a
    %out = deref_var @out
    %a:32 = load_deref %in
    ${lines}
    store_deref %out, %result
  }`;

const input = computing('%result:32 = fsqrt %a');
const replacingSqrt = (build) =>
  definePass({
    name: 'test',
    summary: '',
    run: (shader) => rewriteAlu(shader, (b, instr) => (instr.op === alu.fsqrt ? build(b, instr.src(0)) : undefined)),
  })();
const steps = replacingSqrt((b, x) => b.frcp(b.frsq(x)));

describe('checkPass', () => {
  it('accepts the expected text under other names', () => {
    const expected = computing('%inverse:32 = frsq %a\n%result:32 = frcp %inverse');
    expect(checkPass({ steps, input, expected, tolerance: 1e-6 })).toContain('%4:32 = frcp %3');
  });

  it('names the first line that differs', () => {
    expect(() => checkPass({ steps, input, expected: input, tolerance: 1e-6 })).toThrow(
      "is '%3:32 = frsq %2', but should be '%3:32 = fsqrt %2'",
    );
  });

  it('notices another result, however small unless told otherwise', () => {
    expect(() => checkPass({ steps, input })).toThrow('behaves differently');
    expect(() => checkPass({ steps: replacingSqrt((b, x) => b.frsq(x)), input, tolerance: 1e-6 })).toThrow(
      "'out' (fragment output",
    );
  });

  it("reads a team's own opcodes: those that a pass brings in, and those that it is given", () => {
    const root = defineAluOp('my_root', 'f -> f', Math.sqrt);
    const expected = computing('%result:32 = my_root %a');
    expect(checkPass({ steps: replacingSqrt((b, x) => b.alu(root, x)), input, expected })).toContain('my_root');
    expect(checkPass({ steps: [], input: expected, expected, opcodes: [root] })).toContain('my_root');
  });

  it.each([
    ['a lowered output', 'store_output %result, %zero {location=1}'],
    [
      'a buffer at any binding',
      '%to:32 = resource_index %zero {set=1, binding=3, resource=storage-buffer}\nstore_ssbo %result, %to, %zero',
    ],
    ['a discard', '%isLess:1 = flt %result, %a\nterminate_if %isLess'],
  ])('runs lowered inputs, and compares %s', (_, use) => {
    const lowered = `nir 1
      shader fragment vulkan
      function @main() {
        %zero:32 = const 0
        %a:32 = load_input %zero {location=2}
        %result:32 = fsqrt %a
        ${use}
      }`;
    expect(checkPass({ steps, input: lowered, tolerance: 1e-6 })).toContain('frsq');
    expect(() => checkPass({ steps: replacingSqrt((_, x) => x), input: lowered })).toThrow('behaves differently');
  });

  it('does not pass a shader that it cannot judge', () => {
    const run = (shader) =>
      rewriteIntrinsics(shader, (_, instr) => (instr.op === intrinsics.store_deref ? null : undefined));
    const strays = computing(
      '%all = deref_var @all\n%two:32 = const 2\n%one = deref_array %all, %two\n%result:32 = load_deref %one',
    );
    const declared = strays.replace('var output', 'var input @all: [2]float\nvar output');
    expect(() => checkPass({ steps: definePass({ name: 'test', summary: '', run })(), input: declared })).toThrow(
      'out of bounds',
    );
  });

  it('notices invalid IR', () => {
    expect(() => checkPass({ steps: replacingSqrt((b, x) => b.f2f64(x)), input })).toThrow("after 'test'");
  });
});
