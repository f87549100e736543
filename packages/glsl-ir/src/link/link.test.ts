import { expect, it } from 'vitest';
import { compileGlsl, compileGlslProgram, linkGlsl } from '../index.js';
import { printGlslIr } from '../ir/print.js';
import { errorsOf, source } from '../test-support/diagnose.js';

const main = (body = '') => `void main() { ${body} }`;

/** Sources are separated by `|`, and each starts with its stage. */
const sourcesOf = (program, version = '450') =>
  program.split('|').map((text) => source(`${text.trim().slice(0, 4)} ${version}`, text.trim().slice(4)));

// Each row is refused with the first of its two fillings in place of `@`, and accepted with the second.
// prettier-ignore
it.each([
  [`vert out vec4 v; ${main()} | frag in @ v; ${main()}`, 'vec3', 'vec4', "has the type 'vec3'"],
  [`vert ${main()} | frag in vec4 v; ${main('@')}`, 'v;', '', 'no output of that name'],
  [`vert layout(location = 1) out vec4 a; ${main()} | frag layout(location = @) in vec4 b; ${main('b;')}`, '0', '1', 'at location 0'],
  [`vert out B { vec4 a; } x; ${main()} | frag in B { vec4 @; }; ${main()}`, 'b', 'a', "has the member 'b'"],
  [`vert uniform float u = 1; ${main()} | frag uniform float u @; ${main()}`, '= 2', '', 'another initialiser'],
  [`vert uniform B { mat2 m; }; ${main()} | frag uniform B { @ mat2 m; }; ${main()}`, 'layout(row_major)', '', 'other layout'],
  [`vert layout(location = 0) uniform vec4 a[2]; ${main()} | frag layout(location = @) uniform int b; ${main()}`, '1', '2', 'overlaps'],
  [`vert layout(location = 0) out vec2 a; layout(location = 0, component = @) out float b; ${main()}`, '1', '2', 'overlaps'],
  [`vert layout(location = 0) out vec2 a; layout(location = 0, component = 2) out @ b; ${main()}`, 'int', 'float', 'kind of number'],
  [`vert layout(xfb_stride = @, xfb_offset = 4) out vec4 a; ${main()}`, '16', '20', 'past its stride'],
  [`vert void f(); ${main('f();')} | vert void @() {}`, 'g', 'f', 'no vertex shader defines it'],
  [`vert void f(); ${main('if (@) f();')}`, 'true', 'false', 'no vertex shader defines it'],
  [`vert void f(); void g() { f(); } ${main('g();')} | vert void g(); void f() { @ }`, 'g();', '', 'no recursion'],
  [`vert float a[]; ${main('a[@];')} | vert float a[3];`, '3', '2', 'indexed by 3'],
  [`vert layout(location = 0) out int a; layout(location = 0, component = 1) out @ b; ${main()}`, 'float', 'uint', 'kind of number'],
  [`vert uniform int u; int g = @; ${main()} | vert int g = 1;`, 'u', '1', 'must all be constant'],
  [`vert const int k = @; ${main()} | vert const int k = 1;`, '2', '1', 'another initialiser'],
  [`vert buffer B { int a[]; int b; }; ${main('a[@] = 0;')}`, 'b', '3', 'only the last member'],
  [`vert void @() {}`, 'f', 'main', "defines 'main'"],
  [`comp ${main()} | comp @`, '', 'layout(local_size_x = 1) in;', 'workgroup size'],
  [`tesc layout(vertices = 3) out; ${main()} | tesc layout(vertices = @) out;`, '4', '3', 'disagree'],
  [`@ ${main()} | frag ${main()}`, 'comp', 'vert', 'cannot be linked with other stages'],
])('checks %s', (program, wrong, right, message) => {
  const errors = (filling) => errorsOf(() => compileGlslProgram(sourcesOf(program.replace('@', filling))));
  expect(errors(wrong)[0].message).toContain(message);
  expect(errors(right)).toEqual([]);
});

it('matches interfaces unless each stage is a program of its own', () => {
  const sources = sourcesOf(`vert ${main()} | frag in vec4 v; ${main('v;')}`);
  expect(errorsOf(() => compileGlslProgram(sources, { separable: true }))).toEqual([]);
  expect(errorsOf(() => compileGlslProgram(sources, { separable: 'program' }))).toHaveLength(1);
});

it('sizes a uniform array for its use in every stage', () => {
  const program = `vert uniform float u[]; ${main('u[1];')} | frag uniform float u[]; ${main('u[4];')}`;
  const { shaders } = compileGlslProgram(sourcesOf(program));
  expect(shaders.map(({ variables }) => variables[0].type.length)).toEqual([5, 5]);
});

it('lays a buffer out anew once a member has its implied size', () => {
  const [shader] = compileGlslProgram(
    sourcesOf(`vert layout(std430) buffer B { int a[]; int b[]; }; ${main('a[3] = b[9];')}`),
  ).shaders;
  expect(shader.variables[0].type.fields.map(({ offset, type }) => [offset, type.length])).toEqual([
    [0, 4],
    [16, 0],
  ]);
});

it('keeps what main reaches, callees first, and runs the initialisers of every source', () => {
  const program = `frag uniform int u; int g = u; void f(); ${main('f();')}
    | frag int g; int h = g + 1; void unused() {} void f() { g++; }`;
  const [shader] = compileGlslProgram(sourcesOf(program)).shaders;
  expect(shader.functions.map(({ name }) => name)).toEqual(['f', 'main']);
  expect(printGlslIr(shader)).toContain('void main() {\n  g = u;\n  h = g + 1;\n  f();\n}');
});

it('leaves a unit fit to be linked again', () => {
  const [shared, three, five] = sourcesOf(`vert float a[]; ${main('a[1];')} | vert float a[3]; | vert float a[5];`).map(
    (text) => compileGlsl(text),
  );
  const lengthWith = (unit) => linkGlsl([shared, unit]).shaders[0].variables[0].type.length;
  expect([lengthWith(three), lengthWith(five)]).toEqual([3, 5]);
});

it('numbers subroutines around the indices that are given', () => {
  const program = `vert subroutine void T(); subroutine uniform T t;
    subroutine(T) void a() {} layout(index = 0) subroutine(T) void b() {} ${main('t();')}`;
  const [{ main: entry }] = compileGlslProgram(sourcesOf(program)).shaders;
  const { candidates } = entry.body[0].expression;
  expect(candidates.map(({ name, subroutineIndex }) => name + subroutineIndex)).toEqual(['a1', 'b0']);
});

it('takes every source as Vulkan GLSL once one is', () => {
  const program = `vert ${main()} | frag layout(set = 1, binding = 0) uniform sampler2D s; ${main()}`;
  const { shaders } = compileGlslProgram(sourcesOf(program));
  expect(shaders.map(({ language }) => language.api)).toEqual(['vulkan', 'vulkan']);
  const [error] = errorsOf(() => compileGlslProgram(sourcesOf(program), { api: 'opengl' }));
  expect(error.message).toContain('only available in Vulkan');
});

it("refuses a stage's sources if only one gives an output a component", () => {
  const sources = ['component = 1', 'location = 0'].map((layout, i) =>
    source('vert 440', `layout(location = 0, ${layout}) out float f; void ${['main', 'other'][i]}() {}`),
  );
  expect(() => compileGlslProgram(sources)).toThrow("'f' has another location");
});
