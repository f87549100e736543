/** The rules of docs/memory.md, from GLSL to results. */
import { compile } from '@tepui/compiler';
import { describe, expect, it } from 'vitest';
import { dispatchOn, routes } from './test-support/every-route.js';

const one = 'layout(local_size_x = 1) in;';

describe.each(routes)('on $name', (route) => {
  it('two writable buffers may be one', () => {
    const [both, result] = [new Int32Array(1), new Int32Array(1)];
    const text = `${one} layout(binding = 0) buffer A { int a; }; layout(binding = 1) buffer B { int b; };
      layout(binding = 2) buffer R { int r; }; void main() { a = 1; b = 2; r = a; }`;
    dispatchOn(route, text, [both, both, result]);
    expect(result[0]).toBe(2);
  });

  it('a readonly buffer sees the writes to its binding', () => {
    const words = new Int32Array(4);
    const text = `${one} layout(std430, binding = 0) buffer Out { int r[]; };
      layout(std430, binding = 1) readonly buffer In { int five; };
      layout(std430, binding = 0) readonly buffer Pairs { ivec2 pair[]; };
      void main() { r[2] = pair[0].y; r[1] = five; r[3] = pair[0].y; }`;
    dispatchOn(route, text, [words, Int32Array.of(5)]);
    expect([...words]).toEqual([0, 5, 0, 5]);
  });

  it.each([
    'layout(binding = 1) coherent volatile buffer Mail { int ready; int data; };',
    'layout(binding = 1) buffer Mail { volatile int ready; coherent int data; };',
    'layout(binding = 1) coherent buffer Mail { int ready; int data; };',
    'shared int ready, data;',
  ])('a loop waits for another subgroup, with %s', (declaration) => {
    const result = new Int32Array(1);
    const text = `layout(local_size_x = 64) in; layout(binding = 0) buffer Out { int r; }; ${declaration}
      void main() {
        if (gl_LocalInvocationIndex == 0u) ready = data = 0;
        memoryBarrier();
        barrier();
        if (gl_LocalInvocationIndex == 32u) { data = 42; memoryBarrier(); ready = 1; }
        if (gl_LocalInvocationIndex == 0u) { while (ready == 0) {} memoryBarrier(); r = data; }
      }`;
    dispatchOn(route, text, [result, new Int32Array(2)]);
    expect(result[0]).toBe(42);
  });
});

describe.each(['rdna3', 'spirv'])('for %s', (target) => {
  const loadsIn = (declaration, body, api = 'vulkan') => {
    const text = `#version 450\n${one} layout(binding = 0) buffer Out { int r[]; }; ${declaration} void main() { ${body} }`;
    const [shader] = compile({ sources: [{ name: 'test.comp', text }], api, target, stopAt: 'nir' }).shaders;
    return shader.assembly().match(/= (load_ssbo|load_deref|image_load)/g)?.length ?? 0;
  };
  const buffer = (qualifiers) => `layout(binding = 1) ${qualifiers} buffer In { int x; };`;
  const image = (qualifiers) => `layout(binding = 1, r32i) ${qualifiers} uniform iimage2D i;`;

  it('a volatile load is made even if nothing uses it', () => {
    expect(loadsIn(buffer('volatile'), 'int unused = x;')).toBe(1);
    expect(loadsIn(image('volatile'), 'imageLoad(i, ivec2(0));')).toBe(1);
    expect(loadsIn(buffer('coherent'), 'int unused = x;')).toBe(0);
  });

  it('coherent loads are not merged, whatever else they promise', () => {
    expect(loadsIn(buffer(''), 'r[0] = x * 3 + x;')).toBe(1);
    expect(loadsIn(buffer('coherent'), 'r[0] = x * 3 + x;')).toBe(2);
    expect(loadsIn(buffer('coherent readonly restrict'), 'r[0] = x * 3 + x;')).toBe(2);
  });

  it('a loop goes if its way out does not depend on the memory that it reads', () => {
    expect(loadsIn(buffer(''), 'int sum = 0; for (uint k = 0u; k < gl_WorkGroupID.x; k++) sum += x;')).toBe(0);
  });

  it('a readonly buffer is loaded again after a store, unless it is restrict or a chip takes it as unchanging', () => {
    const body = 'r[0] = x; r[1] = x;';
    expect(loadsIn(buffer('readonly'), body)).toBe(target === 'rdna3' ? 1 : 2);
    expect(loadsIn(buffer('readonly'), body, 'opengl')).toBe(2);
    expect(loadsIn(buffer('readonly restrict'), body, 'opengl')).toBe(1);
  });
});

describe('the caches of RDNA3', () => {
  function memoryCode(qualifier, barrier) {
    const text = `#version 450
      #extension GL_KHR_memory_scope_semantics : require
      layout(local_size_x = 128) in; layout(binding = 0) ${qualifier} buffer B { uint x[]; };
      void main() { uint i = gl_LocalInvocationIndex; x[i] = i; ${barrier}; x[i + 128u] = x[i ^ 64u]; }`;
    const [shader] = compile({ sources: [{ name: 'a.comp', text }], api: 'vulkan', target: 'rdna3' }).shaders;
    return shader
      .assembly()
      .match(/buffer_load|glc|s_waitcnt_vscnt|s_barrier|buffer_gl._inv/g)
      .join(' ');
  }
  const meet = (scope) =>
    `controlBarrier(gl_ScopeWorkgroup, gl_Scope${scope}, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease)`;

  it.each([
    ['nonprivate', 'Workgroup', 's_waitcnt_vscnt s_barrier buffer_gl0_inv buffer_load'],
    ['workgroupcoherent', 'Workgroup', 's_waitcnt_vscnt s_barrier buffer_gl0_inv buffer_load glc'],
    ['nonprivate', 'QueueFamily', 's_waitcnt_vscnt s_barrier buffer_gl1_inv buffer_gl0_inv buffer_load'],
    ['devicecoherent', 'Device', 's_waitcnt_vscnt s_barrier buffer_gl1_inv buffer_gl0_inv buffer_load glc'],
    ['subgroupcoherent', 'Subgroup', 's_barrier buffer_load glc'],
  ])('are passed or emptied for %s memory and a barrier of the scope %s', (qualifier, scope, expected) => {
    expect(memoryCode(qualifier, meet(scope))).toBe(expected);
  });
});
