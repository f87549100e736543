import { expect, test } from 'vitest';
import { compile } from './index.js';

const module = (modes) => `OpCapability Shader
  OpExtension "SPV_AMD_shader_early_and_late_fragment_tests"
  OpMemoryModel Logical GLSL450
  OpEntryPoint Fragment %main "main"
  ${['OriginUpperLeft', ...modes].map((mode) => `OpExecutionMode %main ${mode}`).join('\n')}
  %void = OpTypeVoid
  %function = OpTypeFunction %void
  %main = OpFunction %void None %function
  %start = OpLabel
  OpReturn
  OpFunctionEnd`;

test.each([
  [[], true],
  [['DepthReplacing', 'DepthLess'], undefined],
])("AMD's early and late tests with %j are early ones: %s", (others, isEarly) => {
  const sources = [{ name: 'a.spvasm', text: module(['EarlyAndLateFragmentTestsAMD', ...others]) }];
  expect(compile({ sources, separable: true }).reflection.stages[0].earlyFragmentTests).toBe(isEarly);
  const { shaders } = compile({ sources, separable: true, target: 'spirv' });
  expect(shaders[0].assembly()).toContain('EarlyAndLateFragmentTestsAMD');
});
