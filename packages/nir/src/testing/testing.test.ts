import { describe, expect, it } from 'vitest';
import { alu, definePass, rewriteAlu } from '../index.js';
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
      "the bits of 'out'",
    );
  });

  it('notices invalid IR', () => {
    expect(() => checkPass({ steps: replacingSqrt((b, x) => b.f2f64(x)), input })).toThrow("after 'test'");
  });
});
