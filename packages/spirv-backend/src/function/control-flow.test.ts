import { describe, expect, it } from 'vitest';
import { declared, emitText, expectCode, opcodesOf } from '../test-support/emit-text.js';

describe('an if', () => {
  it('has no block for an empty arm, whose value the phi takes from the header', () => {
    expectCode(
      `%c:1 = flt %a, %b
       if %c {
         then:
         %sum:32 = fadd %a, %b
       } else {
         otherwise:
       }
       %r:32 = phi then: %sum, otherwise: %a
       store_deref %out, %r`,
      `%0 = OpFOrdLessThan %bool %a %b
       OpSelectionMerge %3 None
       OpBranchConditional %0 %1 %3
       %1 = OpLabel
       %2 = OpFAdd %float %a %b
       OpBranch %3
       %3 = OpLabel
       %4 = OpPhi %float %a %entry %2 %1
       OpStore %out %4`,
    );
  });

  it('has a block for one of two empty arms, since a phi cannot tell two edges from one block apart', () => {
    const body = `
      %c:1 = flt %a, %b
      if %c {
        then:
      } else {
        otherwise:
      }
      %r:32 = phi then: %a, otherwise: %b
      store_deref %out, %r`;
    expect(opcodesOf(body)).toBe('FOrdLessThan SelectionMerge BranchConditional Label Branch Label Phi Store');
  });

  it('lends what it computes to nothing after it', () => {
    const twice = (name) => `%${name}:32 = fadd %a, %b\nstore_deref %out, %${name}`;
    const sums = (body) => opcodesOf(`%c:1 = flt %a, %b\n${body}`).match(/FAdd/g).length;
    expect(sums(`if %c {\n${twice('inside')}\n}\n${twice('after')}`)).toBe(2);
    expect(sums(`${twice('before')}\nif %c {\n${twice('inside')}\n}`)).toBe(1);
  });

  it('whose arms both leave is followed by nothing', () => {
    const { code } = emitText('%c:1 = flt %a, %b\nif %c {\nterminate\n} else {\nreturn\n}\nstore_deref %out, %a');
    expect(code.slice(3)).toEqual([
      '%1 = OpLabel',
      'OpKill',
      '%2 = OpLabel',
      'OpReturn',
      '%3 = OpLabel',
      'OpUnreachable',
    ]);
  });
});

describe('a loop', () => {
  it('tests for its end in its header, and goes back through a continue block', () => {
    expectCode(
      `before:
       %zero:32 = const 0
       loop {
         %count:32 = phi before: %zero, again: %next
         %done:1 = ige %count, %i
         if %done {
           break
         }
         again:
         %next:32 = iadd %count, %j
       }
       store_deref %word, %count`,
      `OpBranch %0
       %0 = OpLabel
       %1 = OpPhi %int %int_0 %entry %4 %5
       %2 = OpSLessThan %bool %1 %i
       OpLoopMerge %6 %5 None
       OpBranchConditional %2 %3 %6
       %3 = OpLabel
       %4 = OpIAdd %int %1 %j
       OpBranch %5
       %5 = OpLabel
       OpBranch %0
       %6 = OpLabel
       OpStore %word %1`,
    );
  });

  it('starts a new block for an if, since its header can head nothing else', () => {
    const body = '%c:1 = flt %a, %b\nloop {\nif %c {\nstore_deref %out, %a\n}\nbreak\n}';
    expect(opcodesOf(body)).toMatch(/Label LoopMerge Branch Label SelectionMerge BranchConditional/);
  });
});

it.each([
  ['terminate_if', 'Kill', []],
  ['demote_if', 'DemoteToHelperInvocation Branch', ['"SPV_EXT_demote_to_helper_invocation"']],
])('puts %s in a selection of its own', (intrinsic, arm, extensions) => {
  const body = `%c:1 = flt %a, %b\n${intrinsic} %c`;
  expect(opcodesOf(body)).toBe(`FOrdLessThan SelectionMerge BranchConditional Label ${arm} Label`);
  expect(declared('OpExtension', emitText(body))).toEqual(extensions);
});
