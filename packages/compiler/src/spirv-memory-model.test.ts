import { describe, expect, it } from 'vitest';
import { toSpirv } from './test-support/spirv-text.js';

const extensions = ['KHR_memory_scope_semantics', 'EXT_buffer_reference'];
const output = 'layout(binding = 0) buffer Out { uint r; };';

describe.each(['GLSL', 'SPIR-V'])('the Vulkan memory model, from %s', (language) => {
  /** The module, with each 32-bit constant spelt as its value. */
  function build(source, options) {
    const first = toSpirv(`#pragma use_vulkan_memory_model\n${source}`, { extensions, ...options });
    const { text, capabilities } = language === 'GLSL' ? first : toSpirv(first.code, options);
    const values = new Map([...text.matchAll(/(%\S+) = OpConstant \S+ (\d+)/g)].map(([, id, value]) => [id, value]));
    return { text: text.replaceAll(/%\w+/g, (id) => values.get(id) ?? '_'), capabilities };
  }

  it.each([
    ['', '', ''],
    ['nonprivate', ' NonPrivatePointer', ' NonPrivatePointer'],
    ['workgroupcoherent', ' MakePointerVisible|NonPrivatePointer 2', ' MakePointerAvailable|NonPrivatePointer 2'],
    ['coherent', ' MakePointerVisible|NonPrivatePointer 5', ' MakePointerAvailable|NonPrivatePointer 5'],
    ['devicecoherent', ' MakePointerVisible|NonPrivatePointer 1', ' MakePointerAvailable|NonPrivatePointer 1'],
    [
      'volatile',
      ' Volatile|MakePointerVisible|NonPrivatePointer 5',
      ' Volatile|MakePointerAvailable|NonPrivatePointer 5',
    ],
  ])("gives a buffer that is '%s' its operands, and no decoration", (qualifier, load, store) => {
    const { text, capabilities } = build(`layout(binding = 0) ${qualifier} buffer B { uint x; }; void main() { x++; }`);
    expect(text).toContain('OpMemoryModel Logical Vulkan');
    expect(text).toContain(`OpLoad _ _${load}\n`);
    expect(text).toContain(`OpStore _ _${store}\n`);
    expect(text).not.toMatch(/Decorate.*(Coherent|Volatile)/);
    expect(capabilities.includes('VulkanMemoryModelDeviceScope')).toBe(qualifier === 'devicecoherent');
  });

  it('takes the wider of two scopes', () => {
    const { text } = build(`layout(binding = 0) workgroupcoherent buffer B { coherent uint x; nonprivate uint y; };
      void main() { x = 7u; y = 9u; }`);
    expect(text).toContain('OpStore _ 7 MakePointerAvailable|NonPrivatePointer 5');
    expect(text).toContain('OpStore _ 9 MakePointerAvailable|NonPrivatePointer 2');
  });

  it('orders shared memory, images and device addresses', () => {
    const { text } = build(`${output} shared uint s; layout(binding = 1, r32ui) uniform coherent uimage2D image;
      layout(buffer_reference) buffer Far { coherent uint word; }; layout(push_constant) uniform P { Far far; };
      void main() { s = imageLoad(image, ivec2(0)).x; barrier(); imageStore(image, ivec2(1), uvec4(s)); r = far.word; }`);
    expect(text).toContain('MakeTexelVisible|NonPrivateTexel 5');
    expect(text).toContain('MakeTexelAvailable|NonPrivateTexel 5');
    expect(text).toContain('OpStore _ _ MakePointerAvailable|NonPrivatePointer 2');
    expect(text).toContain(`OpControlBarrier 2 2 ${0x6108}`);
    expect(text).toContain('Aligned|MakePointerVisible|NonPrivatePointer 4 5');
  });

  it('releases by a barrier that makes writes available', () => {
    const { text } = build(`${output} void main() {
      atomicStore(r, 7u, gl_ScopeQueueFamily, gl_StorageSemanticsImage, gl_SemanticsRelease); }`);
    expect(text).toMatch(new RegExp(`OpMemoryBarrier 5 ${0x6848}\\n[^]*OpAtomicStore _ 5 ${0x8000} 7`));
  });

  it("orders a control shader's outputs", () => {
    const source = `layout(vertices = 2) out; layout(location = 0) out float v[];
      void main() { v[gl_InvocationID] = 1.0; barrier(); gl_TessLevelOuter[0] = v[1]; }`;
    expect(build(source, { name: 'a.tesc' }).text).toContain(`OpControlBarrier 2 2 ${0x7008}`);
  });

  it('gives way to GLSL450 where the version lacks it', () => {
    const { text } = build('layout(binding = 0) nonprivate buffer B { uint x; }; void main() { x++; }', {
      env: 'vulkan1.0',
    });
    expect(text).toMatch(/GLSL450[^]*Coherent/);
  });
});
