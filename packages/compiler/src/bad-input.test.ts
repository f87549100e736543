import { definePass } from '@tepui/nir';
import { describe, expect, it } from 'vitest';
import { compile } from './index.js';

const buffer = 'layout(local_size_x = 1) in; buffer Data { int i; float x; };';

describe('input that no device could hold', () => {
  it.each([
    [
      'a.comp',
      `${buffer} void main() { float a[1000000000]; a[i] = x; x = a[1]; }`,
      "local variable 'a' has 1000000000",
    ],
    ['a.comp', `${buffer} float a[65536][65536]; void main() { x = a[i][i]; }`, "'a' has 4294967296 scalars"],
    ['a.comp', `${buffer} buffer Big { vec4 a[1000000000]; }; void main() { x = a[i].x; }`, '4000000000 scalars'],
    ['a.comp', `${buffer} float a[1000000], b[1000000]; void main() { i = int(a == b); }`, 'compares 1000000'],
    [
      'a.comp',
      `${buffer} float a[4000], b[4000]; void main() { ${'i += int(a == b);'.repeat(17)} }`,
      'compares more than the limit of 65536',
    ],
    [
      'a.comp',
      `${buffer} const int a[256] = int[](${Array(256).fill(1)}), b[257][256] = { ${Array(257).fill('a')} };
       void main() { i = b[i][i]; }`,
      'constant tables hold 65792 scalars',
    ],
    ['a.frag', 'layout(set = 70000, binding = 0) uniform U { int i; }; void main() {}', '70000 as its set'],
    ['a.frag', 'layout(set = 0, binding = 0) uniform texture2D a[100000000]; void main() {}', '100000000 descriptors'],
    ['a.vert', 'out float a[1000000000]; void main() { a[gl_VertexID] = 1.0; }', "output variable 'a'"],
  ])('is refused: %s, %s', (name, text, message) => {
    const diagnostics = [expect.objectContaining({ cause: 'limit', message: expect.stringContaining(message) })];
    expect(() => compile({ sources: [{ name, text: `#version 450\n${text}` }], target: 'spirv' })).toThrow(
      expect.objectContaining({ diagnostics }),
    );
  });
});

describe('a value that stands for a resource in NIR text', () => {
  it.each([
    ['rdna3', 'store_ssbo %a, %a, %a', 'the buffer source is not a descriptor'],
    ['rdna3', '%b:32 = image_atomic %a, %c, %a, %a {type=uint}', 'the image source is not a descriptor'],
    ['spirv', '%b:32 = image_atomic %a, %c, %a, %a {type=uint}', 'an image or a sampler that is not a variable'],
  ])('is refused by %s: %s', (target, line, message) => {
    const body = `%a:32 = const 2\n%c:32x2 = const 0, 0\n${line}`;
    const text = `nir 1\nshader compute vulkan {workgroupSize=[1, 1, 1]}\nfunction @main() {\n${body}\n}`;
    expect(() => compile({ sources: [{ name: 'a.nir', text }], target })).toThrow(message);
  });
});

describe("an id bound past SPIR-V's universal limit", () => {
  it('is refused', () => {
    const bytes = new Uint8Array(Uint32Array.of(0x07230203, 0x10000, 0, 0x400000, 0).buffer);
    const diagnostics = [expect.objectContaining({ cause: 'limit' })];
    expect(() => compile({ sources: [{ name: 'a.spv', bytes }] })).toThrow(expect.objectContaining({ diagnostics }));
  });
});

describe('a store far past a built-in output', () => {
  it('does nothing on RDNA3', () => {
    const code = (extra) => {
      const body = `%0:32 = const 0\n%far:32 = const 1000000000\n%v:32x4 = const 1, 2, 3, 4
        store_output %v, %0 {writeMask=15, range=1, builtin=position}\n${extra}`;
      const text = `nir 1\nshader vertex vulkan {linked}\nfunction @main() {\n${body}\n}`;
      return compile({ sources: [{ name: 'a.nir', text }] }).shaders[0].assembly();
    };
    expect(code('store_output %v, %far {writeMask=15, range=1, builtin=position}')).toBe(code(''));
  });
});

describe('a position of three components', () => {
  it('is refused by vc4', () => {
    const body =
      '%0:32 = const 0\n%v:32x3 = const 1, 2, 3\nstore_output %v, %0 {writeMask=7, range=1, builtin=position}';
    const text = `nir 1\nshader vertex vulkan {linked}\nfunction @main() {\n${body}\n}`;
    expect(() => compile({ sources: [{ name: 'a.nir', text }], target: 'vc4' })).toThrow('all four components');
  });
});

describe('an unknown image format in NIR text', () => {
  it('is refused by spirv', () => {
    const text = '#version 450\nlayout(rgba8) uniform image2D a; void main() { imageStore(a, ivec2(0), vec4(1)); }';
    const nir = compile({ sources: [{ name: 'a.frag', text }], passes: [], stopAt: 'nir' }).shaders[0].assembly();
    const sources = [{ name: 'a.nir', text: nir.replaceAll('rgba8', 'rgba9') }];
    expect(() => compile({ sources, target: 'spirv' })).toThrow("there is no image format 'rgba9'");
  });
});

describe('a number in a list of words, in pipeline text', () => {
  it('is an unknown word', () => {
    const sources = [{ name: 'a.frag', text: 'void main() {}' }];
    expect(() => compile({ sources, passes: 'lower-alu{ops=0}, default' })).toThrow(
      expect.objectContaining({ name: 'CompileError', message: expect.stringContaining("'0'") }),
    );
  });
});

describe('a negative base of a shared-memory access', () => {
  it('is added to the address on RDNA3', () => {
    const body = '%i:32 = load_local_invocation_index\nstore_shared %i, %i {base=-4}';
    const text = `nir 1\nshader compute vulkan {workgroupSize=[8, 1, 1], sharedSize=64}\nfunction @main() {\n${body}\n}`;
    const assembly = compile({ sources: [{ name: 'a.nir', text }] }).shaders[0].assembly();
    expect(assembly).toMatch(/v_add_nc_u32\S* v\d+, -4, [^]*ds_store_b32 v\d+, v\d+$/m);
  });
});

describe("a fragment's position in a vertex shader", () => {
  it('is refused by vc4', () => {
    const body = '%0:32 = const 0\n%v:32x4 = load_frag_coord\nstore_output %v, %0 {writeMask=15, range=1, location=0}';
    const text = `nir 1\nshader vertex vulkan {linked}\nfunction @main() {\n${body}\n}`;
    expect(() => compile({ sources: [{ name: 'a.nir', text }], target: 'vc4' })).toThrow('no load_frag_coord');
  });
});

describe('a pass that reshapes control flow after vc4 has lowered it', () => {
  const text = `#version 130
    uniform int count;
    void main() { float x = 0.0; for (int i = 0; i < count; i++) x += float(i); gl_FragColor = vec4(x); }`;

  it.each(['repeat(opt-dce, opt-if)', 'convert-to-lcssa'])('is refused: %s', (late) => {
    const options = { sources: [{ name: 'a.frag', text }], target: 'vc4', passes: `default, ${late}` };
    expect(() => compile(options)).toThrow('cannot run this control flow');
  });
});

describe('deep control flow', () => {
  const header = '#version 450\nlayout(local_size_x = 1) in; layout(binding = 0) buffer Data { int v[]; };\n';
  const repeated = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join('\n');

  it.each(['if (v[0] > 0) {', 'switch (v[0]) { case 1: break; default:'])('reads 1,000 levels of %s', (open) => {
    const text = `${header}void main() { ${open.repeat(1000)} v[0] = 7; ${'}'.repeat(1000)} }`;
    const { shaders } = compile({ sources: [{ name: 'a.comp', text }], passes: [], stopAt: 'nir' });
    expect(shaders[0].assembly().match(/^ *if /gm)).toHaveLength(1000);
  });

  it('compiles where long chains of cases nest', () => {
    const open = `switch (v[i]) { ${repeated(16, (k) => `case ${k}: i += ${k}; break;`)} default: i++;`;
    const text = `${header}void main() { int i = 0; ${open.repeat(300)} v[0] = i; ${'}'.repeat(300)} }`;
    const { shaders } = compile({ sources: [{ name: 'a.comp', text }], target: 'spirv', optimize: false });
    expect(shaders[0].assembly().match(/OpIEqual/g)).toHaveLength(300 * 16);
  });

  it('is refused where inlining makes it too deep for the stack', () => {
    const call = (i) => `void f${i + 1}() { ${'if (v[0] > 0) {'.repeat(100)} f${i}(); ${'}'.repeat(100)} }`;
    const text = `${header}void f0() { v[0] = 1; }\n${repeated(200, call)}\nvoid main() { f200(); }`;
    expect(() => compile({ sources: [{ name: 'a.comp', text }] })).toThrow(/a\.comp.*nests 20000 deep/);
  });
});

it('names a pass that crashes, however deep the shader is', () => {
  const crash = definePass({ name: 'crash', summary: '', run: () => null.field });
  const ifs = (count, inner) => `${'if (gl_FragCoord.x > 0.0) {'.repeat(count)} ${inner} ${'}'.repeat(count)}`;
  const text = `void f() { ${ifs(600, 'discard;')} } void main() { ${ifs(600, 'f();')} }`;
  const plugins = [{ name: 'p', passes: [crash] }];
  const options = { sources: [{ name: 'a.frag', text }], plugins, passes: 'prepare, crash', stopAt: 'nir' };
  expect(() => compile(options)).toThrow("'crash' crashed on the fragment shader: Cannot read properties of null");
});
