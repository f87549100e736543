/** Variable pointers, from SPIR-V to results. */
import { compile } from '@tepui/compiler';
import { describe, expect, it } from 'vitest';
import { dispatchOn, spirvRoutes } from './test-support/every-route.js';

/**
 * Four invocations, whose index is `%i`. `%a` and `%b` are buffers of `{ uint head; Cell cells[2][3]; uint tail[]; }`, where a
 * cell is `{ uvec2 pairs[2]; }`, and `%twin` is `%a` as plain words. `%s` and `%t` are shared. `%result` is stored.
 */
const moduleOf = (body, functions = '') => `; Version: 1.4
  OpCapability Shader OpCapability VariablePointers OpMemoryModel Logical GLSL450
  OpEntryPoint GLCompute %main "main" %index %out %a %b %twin %s %t %kept OpExecutionMode %main LocalSize 4 1 1
  OpDecorate %index BuiltIn LocalInvocationIndex
  ${Object.entries({ out: 0, a: 1, b: 2, twin: 1 })
    .map(([name, binding]) => `OpDecorate %${name} DescriptorSet 0 OpDecorate %${name} Binding ${binding}`)
    .join(' ')}
  OpDecorate %words ArrayStride 4 OpDecorate %pairs ArrayStride 8 OpDecorate %row ArrayStride 16 OpDecorate %cells ArrayStride 48
  OpDecorate %pWord ArrayStride 4 OpDecorate %pShared ArrayStride 4 OpMemberDecorate %Cell 0 Offset 0
  OpDecorate %Words Block OpMemberDecorate %Words 0 Offset 0 OpDecorate %Data Block
  OpMemberDecorate %Data 0 Offset 0 OpMemberDecorate %Data 1 Offset 8 OpMemberDecorate %Data 2 Offset 104
  %void = OpTypeVoid %bool = OpTypeBool %uint = OpTypeInt 32 0 %uvec2 = OpTypeVector %uint 2
  ${[0, 1, 2, 3, 4, 28].map((n) => `%c${n} = OpConstant %uint ${n}`).join(' ')}
  %words = OpTypeRuntimeArray %uint %pairs = OpTypeArray %uvec2 %c2 %Cell = OpTypeStruct %pairs
  %row = OpTypeArray %Cell %c3 %cells = OpTypeArray %row %c2 %four = OpTypeArray %uint %c4
  %Words = OpTypeStruct %words %Data = OpTypeStruct %uint %cells %words
  %pWords = OpTypePointer StorageBuffer %Words %pData = OpTypePointer StorageBuffer %Data
  %pWord = OpTypePointer StorageBuffer %uint %pFour = OpTypePointer Workgroup %four %pShared = OpTypePointer Workgroup %uint
  %pIndex = OpTypePointer Input %uint %ppWord = OpTypePointer Function %pWord %ppKept = OpTypePointer Private %pData
  %null = OpConstantNull %pWord %index = OpVariable %pIndex Input
  %out = OpVariable %pWords StorageBuffer %twin = OpVariable %pWords StorageBuffer
  %a = OpVariable %pData StorageBuffer %b = OpVariable %pData StorageBuffer
  %s = OpVariable %pFour Workgroup %t = OpVariable %pFour Workgroup %kept = OpVariable %ppKept Private %b
  %Main = OpTypeFunction %void %Pick = OpTypeFunction %pWord %bool %pWord %pData
  ${functions}
  %main = OpFunction %void None %Main %entry = OpLabel %local = OpVariable %ppWord Function
    %i = OpLoad %uint %index %low = OpBitwiseAnd %uint %i %c1 %odd = OpIEqual %bool %low %c1
    %aHead = OpAccessChain %pWord %a %c0 %aTail = OpAccessChain %pWord %a %c2 %i %bTail = OpAccessChain %pWord %b %c2 %i
    ${body}
    %slot = OpAccessChain %pWord %out %c0 %i OpStore %slot %result OpReturn OpFunctionEnd`;

const either = '%p = OpSelect %pWord %odd %aTail %bTail';
const read = '%result = OpLoad %uint %p';
const isTrue = '%result = OpSelect %uint %holds %c1 %c0';

describe.each(spirvRoutes)('on $name', (route) => {
  /** Word N of `%a` starts as N, and of `%b` as 100 + N. Their tails start at word 26. */
  function run(body, functions) {
    const [out, a, b] = [0, 0, 100].map((first) => Uint32Array.from({ length: first ? 34 : 32 }, (_, i) => first + i));
    dispatchOn(route, moduleOf(body, functions), [out, a, b]);
    return { out: [...out.slice(0, 4)], a: [...a.slice(26, 30)], b: [...b.slice(26, 30)] };
  }

  it.each([
    ['a selection', `${either} ${read}`, [126, 27, 128, 29]],
    [
      'a step from a selection',
      `${either} %q = OpPtrAccessChain %pWord %p %c2 %result = OpLoad %uint %q`,
      [128, 29, 130, 31],
    ],
    [
      'a variable',
      `${either} OpStore %local %p %q = OpLoad %pWord %local %result = OpLoad %uint %q`,
      [126, 27, 128, 29],
    ],
    ['an initializer', `%d = OpLoad %pData %kept %p = OpAccessChain %pWord %d %c0 ${read}`, [100, 100, 100, 100]],
    [
      'the length of a chosen buffer',
      '%d = OpSelect %pData %odd %a %b %result = OpArrayLength %uint %d 2',
      [8, 6, 8, 6],
    ],
    [
      'nested arrays',
      `%high = OpShiftRightLogical %uint %i %c1 %deep = OpAccessChain %pWord %b %c1 %high %c2 %c0 %high %c1
      %p = OpSelect %pWord %odd %deep %aHead ${read}`,
      [0, 111, 0, 125],
    ],
    [
      'a phi that may be null',
      `OpSelectionMerge %merge None OpBranchConditional %odd %then %merge %then = OpLabel OpBranch %merge
      %merge = OpLabel %p = OpPhi %pWord %aTail %then %null %entry %holds = OpPtrEqual %bool %p %null ${isTrue}`,
      [1, 0, 1, 0],
    ],
    [
      'a loop that walks to an end',
      `%first = OpAccessChain %pWord %a %c2 %c0 OpBranch %head %head = OpLabel
      %p = OpPhi %pWord %first %entry %next %step %result = OpPhi %uint %c0 %entry %sum %step
      %more = OpPtrNotEqual %bool %p %aTail OpLoopMerge %done %step None OpBranchConditional %more %step %done
      %step = OpLabel %word = OpLoad %uint %p %sum = OpIAdd %uint %result %word %next = OpPtrAccessChain %pWord %p %c1
      OpBranch %head %done = OpLabel`,
      [0, 26, 53, 81],
    ],
    [
      'a difference',
      '%p = OpAccessChain %pWord %a %c2 %c1 %result = OpPtrDiff %uint %aTail %p',
      [2 ** 32 - 1, 0, 1, 2],
    ],
    [
      'two variables at one binding',
      `%p = OpAccessChain %pWord %twin %c0 %c28 %holds = OpPtrEqual %bool %p %aTail ${isTrue}`,
      [0, 0, 1, 0],
    ],
    [
      'shared memory',
      `%mine = OpAccessChain %pShared %s %i %other = OpAccessChain %pShared %t %i OpStore %mine %c3 OpStore %other %c4
      %p = OpSelect %pShared %odd %mine %other OpStore %p %i %result = OpLoad %uint %mine`,
      [3, 1, 3, 3],
    ],
  ])('reads through %s', (_, body, expected) => {
    expect(run(body).out).toEqual(expected);
  });

  it('passes and returns pointers', () => {
    const pick = `%pick = OpFunction %pWord None %Pick %which = OpFunctionParameter %bool %x = OpFunctionParameter %pWord
      %data = OpFunctionParameter %pData %start = OpLabel %y = OpAccessChain %pWord %data %c0
      %chosen = OpSelect %pWord %which %x %y OpReturnValue %chosen OpFunctionEnd`;
    expect(run(`%p = OpFunctionCall %pWord %pick %odd %aTail %b ${read}`, pick).out).toEqual([100, 27, 100, 29]);
  });

  it('sees a store through a pointer in a later load by name', () => {
    const body = `%before = OpLoad %uint %aTail ${either} OpStore %p %c4 %after = OpLoad %uint %aTail
      %result = OpISub %uint %before %after`;
    expect(run(body)).toEqual({ out: [0, 23, 0, 25], a: [26, 4, 28, 4], b: [4, 127, 4, 129] });
  });

  it('copies between two pointers, and makes atomics', () => {
    const body = `${either} %q = OpSelect %pWord %odd %bTail %aTail OpCopyMemory %q %p
      %result = OpAtomicIAdd %uint %p %c1 %c0 %c2`;
    expect(run(body)).toEqual({ out: [126, 27, 128, 29], a: [126, 29, 128, 31], b: [128, 27, 130, 29] });
  });
});

it('a pointer with one home needs no branch, and the output no capability', () => {
  const text = moduleOf(`%q = OpAccessChain %pWord %a %c2 %c0 %p = OpSelect %pWord %odd %aTail %q ${read}`);
  const [shader] = compile({ sources: [{ name: 'a.spvasm', text }], target: 'spirv' }).shaders;
  expect(shader.assembly()).not.toMatch(/OpBranch|VariablePointers/);
});
