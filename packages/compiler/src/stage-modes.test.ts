import { describe, expect, it } from 'vitest';
import { compile } from './index.js';

const build = (name, text, options) => compile({ sources: [{ name, text }], validate: true, ...options });
const readBack = ({ shaders }, options) =>
  compile({ sources: shaders.map(({ code }, i) => ({ name: `${i}.spv`, bytes: code })), target: 'nir', ...options });

describe.each(['nir', 'rdna3', 'vc4', 'spirv'])('for %s,', (target) => {
  const coordinates = (layout, colour) =>
    build('a.frag', `#version 150\n${layout} in vec4 gl_FragCoord; out vec4 o; void main() { o = ${colour}; }`, {
      target,
    });

  it('an upper-left origin asks the driver for the height of the framebuffer', () => {
    const { reflection } = coordinates('layout(origin_upper_left)', 'gl_FragCoord');
    expect(reflection.resources[0].block.members).toMatchObject([{ name: 'gl_FramebufferHeight', type: 'float' }]);
    expect(reflection.stages[0].originUpperLeft).toBeUndefined();
  });

  it('integer pixel centres cost what subtracting a half does', () => {
    const asked = coordinates('layout(pixel_center_integer)', 'vec4(gl_FragCoord.xy, 0, 1)');
    const spelt = coordinates('', 'vec4(gl_FragCoord.xy - 0.5, 0, 1)');
    expect(asked.shaders[0].statistics).toEqual(spelt.shaders[0].statistics);
    expect(asked.shaders[0].assembly()).toMatch(/0\.5|0x[3b]f000000/);
  });

  it('blend equations are in the reflection', () => {
    const text = `#version 320 es
      layout(blend_support_multiply) out; layout(blend_support_screen) out; out lowp vec4 o; void main() { o = vec4(0.5); }`;
    expect(build('a.frag', text, { target }).reflection.stages[0].blendEquations).toEqual(['multiply', 'screen']);
  });
});

it("leaves the origin to the driver where the shader may be Vulkan's", () => {
  const text = `#version 450
    layout(origin_upper_left) in vec4 gl_FragCoord; layout(location = 0) out vec4 o; void main() { o = gl_FragCoord; }`;
  expect(build('a.frag', text).reflection).toMatchObject({ resources: [], stages: [{ originUpperLeft: true }] });
});

it('leaves pixel centres to the driver in NIR that an earlier release linked without them', () => {
  const text = `nir 1
    shader fragment opengl {file="a.frag", originUpperLeft=false, pixelCenterInteger, linked}
    var system-value @gl_FragCoord: vec4 {builtin=frag_coord}
    var output @o: vec4 {location=0}
    function @main() {
      %0:32x4 = load_frag_coord
      %1:32 = const 0
      store_output %0, %1 {writeMask=15, range=1, location=0}
    }`;
  expect(build('a.nir', text).reflection.stages[0].pixelCenterInteger).toBe(true);
});

describe('transform feedback', () => {
  const vertex = `#version 450
    out gl_PerVertex { layout(xfb_offset = 0) vec4 gl_Position; };
    layout(xfb_offset = 16) out float unread;
    layout(xfb_buffer = 2, xfb_offset = 8) out B { dvec2 d; float f; };
    layout(xfb_buffer = 3, xfb_stride = 64, xfb_offset = 4) out float padded;
    void main() { gl_Position = vec4(1); unread = 2.0; d = dvec2(3); f = 4.0; padded = 5.0; }`;
  const sources = [
    { name: 'a.vert', text: vertex },
    { name: 'a.frag', text: '#version 450\nout vec4 o; void main() { o = vec4(1); }' },
  ];
  const captures = ({
    reflection: {
      stages: [{ outputs, xfbStrides }],
    },
  }) => [xfbStrides, outputs.map(({ xfb }) => `${xfb.buffer}+${xfb.offset}`).sort()];
  const expected = [
    [20, 0, 32, 64],
    ['0+0', '0+16', '2+24', '2+8', '3+4'],
  ];

  it('keeps outputs that the next stage does not read, in the reflection and through SPIR-V', () => {
    const program = compile({ sources, target: 'spirv' });
    expect(captures(program)).toEqual(expected);
    expect(captures(readBack(program))).toEqual(expected);
    expect(program.warnings).toEqual([]);
  });

  it.each([
    ['structures stays in its buffer', 'OpDecorate %v Offset 0', [8], [{ buffer: 0, offset: 0 }]],
    ['blocks has the same stride in each buffer', 'OpDecorate %s Block', [8, 8], [{ buffer: 0, offset: 0 }]],
  ])('from SPIR-V, an array of %s', (_, decoration, strides, places) => {
    const text = `OpCapability Shader OpCapability TransformFeedback OpMemoryModel Logical GLSL450
      OpEntryPoint Vertex %main "main" %v OpExecutionMode %main Xfb
      OpDecorate %v Location 0 OpDecorate %v XfbBuffer 0 OpDecorate %v XfbStride 8 OpMemberDecorate %s 0 Offset 0 ${decoration}
      %void = OpTypeVoid %fn = OpTypeFunction %void %float = OpTypeFloat 32 %int = OpTypeInt 32 0 %two = OpConstant %int 2
      %s = OpTypeStruct %float %array = OpTypeArray %s %two %pointer = OpTypePointer Output %array %v = OpVariable %pointer Output
      %main = OpFunction %void None %fn %start = OpLabel OpReturn OpFunctionEnd`;
    const [stage] = build('a.spvasm', text, { target: 'rdna3' }).reflection.stages;
    expect([stage.xfbStrides, stage.outputs.map(({ xfb }) => xfb)]).toEqual([strides, places]);
  });

  it('keeps their stores when varyings are linked, and their places in NIR text', () => {
    const passes = 'default, lower-io-to-scalar, link-varyings, link-pack-varyings';
    const { shaders } = compile({ sources, target: 'nir', passes });
    expect(shaders[0].assembly()).toMatch(/const 5\.0/);
    expect(shaders[0].assembly().match(/store_output.*location=/g).length).toBeGreaterThanOrEqual(4);
    expect(captures(build('a.nir', shaders[0].assembly(), { target: 'nir', passes: [] }))).toEqual(expected);
  });
});
