/** What real projects met, compiled as their builds do: with no `api`, and for either target. */
import { expect, it } from 'vitest';
import { compile } from './index.js';

const source = (name, text, extensions = '', version = '450') => {
  const directives = extensions
    .split(' ')
    .filter(Boolean)
    .map((each) => `#extension GL_${each} : require\n`);
  return { name, text: `#version ${version}\n${directives.join('')}${text}` };
};
const data = 'layout(local_size_x = 1) in; layout(set = 0, binding = 0) buffer D { float v[]; };';
const comp = (globals, body, extensions) => source('a.comp', `${data} ${globals} void main() { ${body} }`, extensions);
const frag = (globals, colour, extensions, version) =>
  source('a.frag', `${globals} layout(location = 0) out vec4 o; void main() { o = ${colour}; }`, extensions, version);
const built = (shader, target) => compile({ sources: [shader], target, validate: true });
const cell = 'layout(buffer_reference) buffer Cell { float x; }; layout(push_constant) uniform P { Cell cell; };';

// prettier-ignore
it.each([
  ['bindings that may be either API\'s', frag('layout(binding = 0) uniform U { vec4 u; }; layout(binding = 1) uniform sampler2D s;', 'u * texture(s, u.xy)'), /%U\w* Binding 0[^]*%s Binding 1/],
  ['an ES texture with no precision', frag('precision mediump float; layout(set = 0, binding = 0) uniform texture2D t; layout(binding = 1) uniform mediump sampler s;', 'texture(sampler2D(t, s), vec2(0))', '', '310 es'), /%t RelaxedPrecision/],
  ['a 16-bit exponent', comp('', 'int16_t e; v[0] = float(frexp(float16_t(v[0]), e)) + float(e);', 'AMD_gpu_shader_half_float AMD_gpu_shader_int16'), /FrexpStruct/],
  ['a late extension', comp('\n#extension GL_EXT_control_flow_attributes : require\n', '[[dont_unroll]] while (v[0] < 9.0) v[0] *= 2.0;'), /DontUnroll/],
  ['the Vulkan memory model', comp('\n#pragma use_vulkan_memory_model\nlayout(binding = 1) queuefamilycoherent buffer E { uint n; };', 'atomicStore(n, 1u, gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, gl_SemanticsRelease);', 'KHR_memory_scope_semantics'), /OpMemoryModel Logical Vulkan/],
  ['two kinds of descriptor at one binding', comp('layout(binding = 1, r32f) uniform imageBuffer a[]; layout(binding = 1, r32f) uniform image2D b[];', 'imageStore(b[1], ivec2(0), imageLoad(a[0], 0));', 'EXT_nonuniform_qualifier'), /Binding 1[^]*Binding 1/],
  ['an unused resource that shares a binding', frag('layout(set = 0, binding = 0) uniform sampler2D idle; layout(set = 0, binding = 0) uniform U { vec4 u; };', 'u'), /%U\w* Binding 0/],
  ['a stage from a pragma', source('a.glsl', '#pragma shader_stage(compute)\nlayout(local_size_x = 1) in; void main() {}'), /GLCompute/],
  ['a quad swap', frag('', 'subgroupQuadSwapHorizontal(gl_FragCoord)', 'KHR_shader_subgroup_quad'), /OpGroupNonUniformQuadSwap/],
  ['a restrict reference', comp(cell, 'restrict Cell mine = cell; mine.x = 1.0;', 'EXT_buffer_reference'), /^(?![^]*Int64)/],
  ['arithmetic on a reference', comp(cell, 'v[0] = cell[2].x + (cell + 1).x;', 'EXT_buffer_reference2'), /OpIAdd[^]*OpConvertUToPtr/],
  ['a redeclared stencil value', frag('out int gl_FragStencilRefARB;', 'vec4(gl_FragStencilRefARB = 3)', 'ARB_shader_stencil_export'), /FragStencilRefEXT/],
  ['narrow numbers that are only stored', comp('layout(binding = 1) buffer N { float16_t h; uint8_t b; };', 'v[0] = float(h) + float(uint(b));', 'EXT_shader_16bit_storage EXT_shader_8bit_storage'), /^(?![^]*Capability (Float16|Int8))/],
  ['types that a subgroup extension brings', comp('', 'v[0] = float(subgroupAdd(float16_t(v[1])));', 'KHR_shader_subgroup_arithmetic EXT_shader_subgroup_extended_types_float16'), /OpGroupNonUniformFAdd/],
  ['reads of a writeonly buffer', comp('layout(binding = 1) writeonly buffer W { uint w; };', 'atomicOr(w, 1u); w *= 2u;'), /OpAtomicOr/],
])('compiles %s in silence', (_, shader, pattern) => {
  const [spirv, rdna3] = ['spirv', 'rdna3'].map((target) => built(shader, target));
  expect([...spirv.warnings, ...rdna3.warnings]).toEqual([]);
  expect(spirv.shaders[0].assembly()).toMatch(pattern);
});

it('gives a workgroup one default size on both targets, where a constant shares its id', () => {
  const shader = source(
    'a.comp',
    `layout(constant_id = 0) const uint width = 32; layout(local_size_x_id = 0) in;
    layout(set = 0, binding = 0) buffer D { uint v[]; }; void main() { v[gl_LocalInvocationID.x] = width; }`,
  );
  const again = { name: 'a.spv', bytes: built(shader, 'spirv').shaders[0].code };
  for (const input of [shader, again])
    expect(built(input, 'rdna3').reflection.stages[0].workgroupSize).toEqual([1, 1, 1]);
});

it('keeps transform feedback in SPIR-V, and from it', () => {
  const shader = source(
    'a.vert',
    `layout(location = 0, xfb_buffer = 1, xfb_offset = 4, xfb_stride = 32) out vec4 kept;
    void main() { kept = gl_Position = vec4(1); }`,
  );
  const [first] = built(shader, 'spirv').shaders;
  for (const { assembly } of [first, built({ name: 'a.spv', bytes: first.code }, 'spirv').shaders[0]]) {
    expect(assembly()).toMatch(/OpExecutionMode \S+ Xfb[^]*Offset 4[^]*XfbBuffer 1[^]*XfbStride 32/);
  }
});

it('gives blend equations to the driver, since SPIR-V has no word for them, and warns where the code would need them', () => {
  const shader = frag('precision mediump float; layout(blend_support_multiply) out;', 'vec4(0.5)', '', '320 es');
  expect(built(shader, 'spirv').reflection.stages[0].blendEquations).toEqual(['multiply']);
  expect(built(shader, 'rdna3').warnings[0].message).toContain('advanced blend equations');
});

it.each(['pixel_center_integer', 'origin_upper_left'])('compiles in %s', (qualifier) => {
  const using = (layout) => source('a.frag', `${layout} out vec4 o; void main() { o = gl_FragCoord; }`, '', '150');
  for (const target of ['spirv', 'rdna3']) {
    const [plain, qualified] = ['', `layout(${qualifier}) in vec4 gl_FragCoord;`].map((layout) =>
      built(using(layout), target),
    );
    expect(qualified.shaders[0].code).not.toEqual(plain.shaders[0].code);
  }
});
