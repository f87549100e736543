/** Coherent, volatile and atomic accesses, from SPIR-V to SPIR-V. */
import { describe, expect, it } from 'vitest';
import { compile } from './index.js';

function rewritten(body) {
  const text = `; Version: 1.5
    OpCapability Shader
    OpCapability Int64
    OpCapability VulkanMemoryModel
    OpCapability PhysicalStorageBufferAddresses
    OpMemoryModel PhysicalStorageBuffer64 Vulkan
    OpEntryPoint GLCompute %main "main" %mail %image
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %Mail Block
    OpMemberDecorate %Mail 0 Offset 0
    OpDecorate %mail DescriptorSet 0
    OpDecorate %mail Binding 0
    OpDecorate %image DescriptorSet 0
    OpDecorate %image Binding 1
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %float = OpTypeFloat 32
    %vec4 = OpTypeVector %float 4
    %uint = OpTypeInt 32 0
    %ulong = OpTypeInt 64 0
    %zero = OpConstant %uint 0
    %queue = OpConstant %uint 5
    %acquire = OpConstant %uint 2
    %address = OpConstant %ulong 4096
    %Mail = OpTypeStruct %float
    %Image = OpTypeImage %float 1D 0 0 0 2 R32f
    %toMail = OpTypePointer StorageBuffer %Mail
    %toFloat = OpTypePointer StorageBuffer %float
    %toDevice = OpTypePointer PhysicalStorageBuffer %float
    %toImage = OpTypePointer UniformConstant %Image
    %toTexel = OpTypePointer Image %float
    %mail = OpVariable %toMail StorageBuffer
    %image = OpVariable %toImage UniformConstant
    %main = OpFunction %void None %fn
    %entry = OpLabel
    %p = OpAccessChain %toFloat %mail %zero
    %device = OpConvertUToPtr %toDevice %address
    %handle = OpLoad %Image %image
    ${body}
    OpReturn
    OpFunctionEnd`;
  const sources = [{ name: 'test.spvasm', text }];
  return compile({
    sources,
    target: 'spirv',
    targetOptions: { env: 'vulkan1.0' },
    validate: true,
  }).shaders[0].assembly();
}

const stored = 'OpStore %p %x';
const texel = (operands) => `%t = OpImageRead %vec4 %handle %zero ${operands}
  %x = OpCompositeExtract %float %t 0
  ${stored}`;

describe('an access of the Vulkan memory model, for a version that has only GLSL450', () => {
  it.each([
    [`%x = OpLoad %float %p MakePointerVisible|NonPrivatePointer %queue\n${stored}`, /MemberDecorate \S+ 0 Coherent/],
    [`%x = OpLoad %float %p NonPrivatePointer\n${stored}`, /MemberDecorate \S+ 0 Coherent/],
    ['%x = OpLoad %float %p Volatile', /OpLoad .* Volatile/],
    [`%x = OpLoad %float %device Aligned|NonPrivatePointer 4\n${stored}`, /MemberDecorate \S+ 0 Coherent/],
    ['OpCopyMemory %p %device None Volatile|Aligned 4', /OpLoad .* Volatile/],
    [texel('MakeTexelVisible|NonPrivateTexel %queue'), /OpDecorate \S+ Coherent/],
    ['%t = OpImageRead %vec4 %handle %zero VolatileTexel', /OpDecorate \S+ Volatile[^]*OpImageRead/],
    ['%x = OpAtomicLoad %float %p %queue %zero\nOpAtomicStore %p %queue %zero %x', /OpAtomicLoad[^]*OpAtomicStore/],
    ['%x = OpAtomicLoad %float %p %queue %acquire', /OpAtomicLoad[^]*OpMemoryBarrier/],
    ['%t = OpImageTexelPointer %toTexel %image %zero %zero\n%x = OpAtomicLoad %float %t %queue %zero', /OpAtomicLoad/],
  ])('keeps its meaning: %s', (body, expected) => {
    expect(rewritten(body)).toMatch(expected);
  });

  it('stays plain if it is private', () => {
    expect(rewritten(texel(''))).not.toMatch(/Coherent|Volatile/);
  });
});

describe('floats in SPIR-V output', () => {
  const assemblyOf = (expression, fastMath = false) => {
    const text = `#version 450
      layout(location = 0) in mat3 m; layout(location = 3) in vec3 v; layout(location = 0) out vec3 o;
      void main() { o = ${expression}; }`;
    return compile({ sources: [{ name: 'test.frag', text }], target: 'spirv', fastMath }).shaders[0].assembly();
  };

  it('use the forms of min, max and clamp that remove NaN', () => {
    expect(assemblyOf('min(v, m[0]) + max(v, m[1]) + clamp(v, 0.0, 2.0)').match(/[FN](Min|Max|Clamp)/g)).toEqual([
      'NMin',
      'NMax',
      'NClamp',
    ]);
  });

  it('have a matrix product only where the source left the order of a sum open', () => {
    const spelt = 'm[0] * v.x + m[1] * v.y + m[2] * v.z';
    expect(assemblyOf('m * v')).toContain('OpMatrixTimesVector');
    expect(assemblyOf(spelt)).not.toContain('OpMatrixTimesVector');
    expect(assemblyOf(spelt, true)).toContain('OpMatrixTimesVector');
  });
});

describe('a readonly buffer', () => {
  const isNonWritable = (api, declaration, written = 'layout(binding = 1) buffer Out { int y; };') => {
    const text = `#version 450
      layout(binding = 0) ${declaration}; ${written}
      layout(location = 0) out int color;
      void main() { y = x; color = x + y; }`;
    const sources = [{ name: 'test.frag', text }];
    return compile({ sources, api, target: 'spirv', separable: true }).shaders[0].assembly().includes('NonWritable');
  };

  it.each(['readonly buffer In { int x; }', 'buffer In { readonly int x; }'])(
    'of OpenGL is not NonWritable beside a written one: %s',
    (declaration) => {
      expect(isNonWritable('opengl', declaration)).toBe(false);
      expect(isNonWritable('opengl', declaration, 'int y;')).toBe(true);
      expect(isNonWritable('opengl', `restrict ${declaration}`)).toBe(true);
      expect(isNonWritable('vulkan', declaration)).toBe(true);
    },
  );
});
