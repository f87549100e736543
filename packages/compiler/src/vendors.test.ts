/** Vendors' extensions. The suite `spirv-extensions` holds the output to `spirv-val`. */
import { expect, it } from 'vitest';
import { compile } from './index.js';
import { runCompute, vulkanSource } from './test-support/run-compute.js';
import { toSpirv } from './test-support/spirv-text.js';

/** Eight lanes each set their `r` to `value`. Lane 6 takes no part. */
const lanes = (value) => `layout(local_size_x = 8) in; layout(binding = 0) buffer R { float r[]; };
  void main() { int i = int(gl_LocalInvocationIndex); float x = r[i]; if (i != 6) r[i] = float(${value}); }`;
const types = 'EXT_shader_explicit_arithmetic_types';
const _ = 6;

// prettier-ignore
it.each([
  ['AMD_shader_ballot', 'addInvocationsExclusiveScanNonUniformAMD(i)', [0, 0, 1, 3, 6, 10, _, 15]],
  ['AMD_shader_ballot', 'maxInvocationsAMD(-x)', [-0, -0, -0, -0, -0, -0, _, -0]],
  ['AMD_shader_ballot', 'swizzleInvocationsAMD(x, uvec4(1, 2, 3, 0))', [1, 2, 3, 0, 5, 0, _, 4]],
  ['AMD_shader_ballot', 'swizzleInvocationsMaskedAMD(i, uvec3(6, 1, 2))', [3, 3, 1, 1, 7, 7, _, 5]],
  ['AMD_shader_ballot', 'writeInvocationAMD(x, 9.0, 2u)', [0, 1, 9, 3, 4, 5, _, 7]],
  ['AMD_shader_ballot', 'mbcntAMD(0x15ul)', [0, 1, 1, 2, 2, 3, _, 3]],
  ['AMD_gcn_shader', 'cubeFaceIndexAMD(vec3(3.5 - x, 1, 0.25 * x))', [0, 0, 0, 2, 4, 1, _, 1]],
  ['AMD_gcn_shader', 'dot(cubeFaceCoordAMD(vec3(-8, 4, x)), vec2(16, 400))', [108, 109, 110, 111, 112, 113, _, 115]],
  ['NV_shader_subgroup_partitioned', 'subgroupPartitionNV(i % 3).x', [9, 146, 36, 9, 146, 36, _, 146]],
  ['NV_shader_subgroup_partitioned', 'subgroupPartitionNV(i < 2 ? sqrt(-1.0 - x) : 0.0).x', [1, 2, 188, 188, 188, 188, _, 188]],
  ['NV_shader_subgroup_partitioned', 'subgroupPartitionedInclusiveAddNV(x, uvec4(0x55 << (i & 1), 0, 0, 0))', [0, 1, 2, 4, 6, 9, _, 16]],
  ['EXT_shader_quad_control', 'subgroupQuadAll(i > 2)', [0, 0, 0, 0, 1, 1, _, 1]],
  ['EXT_expect_assume', 'expectEXT(i * 2, 0)', [0, 2, 4, 6, 8, 10, _, 14]],
  [types, 'bitfieldReverse(uint8_t(i))', [0, 128, 64, 192, 32, 160, _, 224]],
  [types, 'bitCount(int16_t(-i)) + findMSB(int8_t(-i))', [-1, 15, 15, 16, 15, 17, _, 16]],
  [types, 'bitfieldExtract(int8_t(i), int8_t(1), int8_t(2))', [0, 0, 1, 1, -2, -2, _, -1]],
])('%s: %s has a portable meaning', (extension, value, expected) => {
  const extensions = [types, extension];
  const source = vulkanSource(lanes(value), extensions);
  const given = () => Float32Array.from([0, 1, 2, 3, 4, 5, 6, 7]);
  expect(runCompute(source, given())).toEqual(expected);
  expect(runCompute({ name: 'a.spv', bytes: toSpirv(lanes(value), { extensions }).code }, given())).toEqual(expected);
  expect(compile({ sources: [source], validate: true }).shaders[0].code.length).toBeGreaterThan(0);
});

const fragment = (globals, value) => `${globals} layout(location = 0) out vec4 o; void main() { o = vec4(${value}); }`;

// prettier-ignore
it.each([
  ['NV_shader_sm_builtins', '', 'gl_SMIDNV', 'ShaderSMBuiltinsNV', 'the built-in SMIDNV'],
  ['QCOM_image_processing', 'layout(binding = 0) uniform sampler2D s;', 'textureBoxFilterQCOM(s, vec2(0), vec2(2))', 'TextureBoxFilterQCOM', 'OpImageBoxFilterQCOM'],
  ['ARM_tensors', 'layout(binding = 0) uniform tensorARM<int, 2> t;', 'tensorSizeARM(t, 1)', 'TensorsARM', 'OpTensorQuerySizeARM'],
  ['AMD_texture_gather_bias_lod', 'layout(binding = 0) uniform sampler2D s;', 'textureGatherLodAMD(s, vec2(0), 2.0)', 'ImageGatherBiasLodAMD', 'the capability ImageGatherBiasLodAMD'],
])('%s passes to SPIR-V, and from it, and is refused by name elsewhere', (extension, globals, value, capability, name) => {
  const { code, capabilities } = toSpirv(fragment(globals, value), { name: 'a.frag', extensions: [extension], env: 'vulkan1.2' });
  expect(capabilities).toEqual([capability, 'Shader'].sort());
  expect(toSpirv(code, { name: 'a.spv', env: 'vulkan1.2' }).capabilities).toEqual(capabilities);
  for (const source of [vulkanSource(fragment(globals, value), [extension], 'a.frag'), { name: 'a.spv', bytes: code }]) {
    expect(() => compile({ sources: [source] })).toThrow(`the rdna3 target does not support ${name}`);
  }
  expect(() => toSpirv(fragment(globals, value), { name: 'a.frag' })).toThrow(extension);
});

// prettier-ignore
it.each([
  ['NV_conservative_raster_underestimation', '', 'gl_FragFullyCoveredNV', 'FragmentFullyCoveredEXT'],
  ['EXT_post_depth_coverage', 'layout(post_depth_coverage) in;', '1', 'SampleMaskPostDepthCoverage'],
])('%s is read from SPIR-V as plain NIR, and written again', (extension, globals, value, capability) => {
  const { code } = toSpirv(fragment(globals, value), { name: 'a.frag', extensions: [extension] });
  expect(toSpirv(code, { name: 'a.spv' }).capabilities).toEqual([capability, 'Shader'].sort());
  expect(compile({ sources: [{ name: 'a.spv', bytes: code }], validate: true }).shaders).toHaveLength(1);
});

it("keeps a vendor's instruction from SPIR-V to SPIR-V, so that no other capability is needed", () => {
  const { code } = toSpirv(lanes('minInvocationsAMD(x)'), { extensions: ['AMD_shader_ballot'], env: 'vulkan1.0' });
  expect(toSpirv(code, { name: 'a.spv', env: 'vulkan1.0' }).capabilities).toEqual(['Groups', 'Shader']);
});

it('takes the residency code of a sparse image load from its own member', () => {
  const text = fragment('layout(binding = 0, rgba8) uniform image2D i;', 'sparseImageLoadARB(i, ivec2(0), o)');
  const { operandsOf } = toSpirv(text, { name: 'a.frag', extensions: ['ARB_sparse_texture2'] });
  expect(operandsOf('OpCompositeExtract').map((operands) => operands.at(-1))).toEqual(['1', '0']);
});

// prettier-ignore
it.each([
  ['tensorSizeARM(t, 2);', 'must be a constant below 2'],
  ['int x; tensorReadARM(t, uint[](0), x);', "must be 'uint[2]'"],
  ['float x; tensorReadARM(t, uint[](0, 0), x);', "the data must be 'int'"],
  ['int x; tensorReadARM(t, uint[](0, 0), x, gl_TensorOperandsOutOfBoundsValueARM);', 'needs more arguments'],
  ['tensorWriteARM(t, uint[](0, 0), 1);', "a tensor that is 'readonly'"],
  ['t = t;', 'cannot write'],
])('refuses %s', (body, message) => {
  const text = `layout(binding = 0) readonly uniform tensorARM<int, 2> t; void main() { ${body} }`;
  expect(() => toSpirv(text, { extensions: ['ARM_tensors'] })).toThrow(message);
});

it('gives an atomic on a half float the scope that the Vulkan memory model has by default', () => {
  const text = '#pragma use_vulkan_memory_model\nshared float16_t h; void main() { atomicAdd(h, 1.0hf); }';
  const { text: module, operandsOf } = toSpirv(text, {
    extensions: [types, 'EXT_shader_atomic_float2', 'KHR_memory_scope_semantics'],
  });
  const queueFamily = /(%\w+) = OpConstant %\w+ 5\n/.exec(module)[1];
  expect(operandsOf('OpAtomicFAddEXT')[0].split(' ')[2]).toBe(queueFamily);
});
