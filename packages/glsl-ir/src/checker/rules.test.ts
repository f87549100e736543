import { expect, it } from 'vitest';
import { compileErrors } from '../test-support/diagnose.js';

const main = (body) => `void main() { ${body} }`;

// Each row is refused under its first heading, with the message given, and accepted under its second.
// prettier-ignore
it.each([
  ['vert 110', 'vert 120', main('float f = 1;'), "cannot convert 'int' to 'float'"],
  ['vert 330', 'vert 400', main('uint u = 1;'), "cannot convert 'int' to 'uint'"],
  ['vert 120', 'vert 130', main('int i = 5 % 2;'), "'%' needs GLSL 1.30"],
  ['vert 330', 'vert 330 +ARB_gpu_shader_fp64', main('dmat2 d;'), 'GL_ARB_gpu_shader_fp64'],
  ['vert 130', 'vert 120', 'int filter;', 'reserved word'],
  ['vert 400', 'vert 330', 'int sample;', "the keyword 'sample'"],
  ['vert 150', 'vert 150 compatibility', main('gl_Position = gl_Vertex;'), 'compatibility profile'],
  ['vert 330', 'frag 330', main('discard;'), 'only available in fragment shaders'],
  ['vert 330', 'frag 330', main('dFdx(gl_DepthRange.near);'), 'only available in fragment shaders'],
  ['frag 300 es', 'vert 300 es', 'uniform float f;', 'no default precision'],
  ['vert 410', 'vert 420', 'out flat int i;', "'flat' after 'out'"],
  ['vert 410', 'vert 420', main('vec2 v = {1, 2};'), 'initialiser list'],
  ['vert 420', 'vert 430', 'float a[2][3];', 'array of arrays'],
  ['vert 430', 'vert 440', 'layout(location = 1 + 1) in vec4 v;', 'not a literal'],
  ['vert 330', 'vert 400', `void f(float a, float b) {} void f(int a, float b) {} ${main('f(1, 1);')}`, 'ambiguous'],
  ['frag 330', 'frag 400', `uniform sampler2D s[2]; uniform int i; ${main('texture(s[i], vec2(0));')}`, 'not constant'],
  ['vert 300 es', 'vert 100', 'float sin(int i) { return 0.; }', 'cannot be declared again'],
  ['vert 120', 'vert 130', `float sin(int a, int b) { return 0.; } ${main('sin(1.0);')}`, 'no overload'],
  ['vert 300 es', 'vert 330', 'uniform float u; float g = u;', 'not constant'],
  ['frag 330', 'vert 330', 'in int i;', "must be 'flat'"],
  ['vert 450', 'vert 450 +ARB_shader_viewport_layer_array', 'out gl_PerVertex { int gl_Layer; };', "no member 'gl_Layer'"],
  ['geom 150', 'frag 150', 'in vec4 v;', 'must be an array'],
  ['vert 310 es', 'vert 430', 'layout(rgba8) uniform highp image2D i;', "'readonly' or 'writeonly'"],
  ['frag 420', 'frag 410', 'invariant in vec4 v;', "cannot be 'invariant'"],
  ['vert 330', 'vert 400', main('gl_NumSamples;'), 'needs GLSL 4.00'],
  ['vert 320 es', 'vert 430', `buffer B { int i; } b[2]; ${main('b[gl_VertexID].i;')}`, 'only constant indices'],
  ['vert 320 es', 'vert 430', `layout(r32f) uniform highp image2D i[2]; ${main('imageSize(i[gl_VertexID]);')}`, 'only constant indices'],
  ['frag 450 +ARB_bindless_texture', 'frag 450', '', 'is not supported'],
  ['frag 300 es', 'frag 300 es +EXT_texture_query_lod', `uniform sampler2D s; ${main('textureQueryLOD(s, vec2(0));')}`, 'GL_EXT_texture_query_lod'],
])('tells %s from %s in %s', (refusing, accepting, body, message) => {
  expect(compileErrors(refusing, body)[0]).toContain(message);
  expect(compileErrors(accepting, body)).toEqual([]);
});

// Each row is refused with the first of its two fillings in place of `@`, and accepted with the second.
// prettier-ignore
it.each([
  ['vert 450', main('vec3 v; v.@ = vec2(0);'), 'xx', 'zx', 'repeats a component'],
  ['vert 450', main('vec2 v; v.@;'), 'xg', 'gr', 'all of its letters'],
  ['vert 450', main('float a[2]; a[@];'), '2', '1', 'out of range'],
  ['vert 450', main('mat2x3 m; m * vec@(0);'), '3', '2', 'invalid operands'],
  ['vert 450', main('vec2 v; mat2 m; @;'), 'm *= v', 'v *= m', 'cannot be stored'],
  ['vert 450', main('int i; @i = 1;'), '+', '', 'not an l-value'],
  ['vert 450', main('vec2(1, 2@);'), ', 3', '', 'too many arguments'],
  ['vert 450', main('int i = @;'), '0x100000000', '0xffffffff', 'does not fit'],
  ['vert 450', main('for (int i;;) { int @; }'), 'i', 'j', 'already declared'],
  ['vert 450', main('switch (1) { case 1: case @: break; }'), '0 + 1', '2', 'duplicate'],
  ['vert 450', main('switch (1) { default: @; }'), 'continue', 'break', 'inside a loop'],
  ['vert 450', `void f(out int i) {} ${main('@ int i = 0; f(i);')}`, 'const', '', 'cannot write'],
  ['vert 450', 'void f(); void g() { f(); } void f() { @; }', 'g()', '', 'no recursion'],
  ['vert 450', 'float a[]; void f() { a[2]; } float a[@];', '2', '3', 'was indexed by 2'],
  ['vert 450', 'layout(std140) uniform B { float f; layout(offset = @) vec4 v; };', '8', '16', 'multiple of 16'],
  ['vert 450', 'layout(location = 0, component = @) out dvec2 v;', '2', '0', 'no room'],
  ['vert 450', 'layout(xfb_offset = @) out double d;', '4', '8', 'multiple of 8'],
  ['vert 450', `out gl_PerVertex { @; }; ${main('gl_PointSize = 1;')}`, 'vec4 gl_Position', 'float gl_PointSize', 'left out'],
  ['vert 450', 'subroutine void T(int i); subroutine(T) void f(@ i) {}', 'uint', 'int', 'other parameters'],
  ['tesc 450', `out float o[]; ${main('o[@] = 0;')}`, '0', 'gl_InvocationID', 'gl_InvocationID'],
  ['tesc 450', main('@ barrier();'), 'if (true)', '', 'outside control flow'],
  ['geom 450', 'in vec4 v[@]; layout(lines) in;', '3', '2', 'there are 2 vertices'],
  ['frag 450', `out vec4 o; ${main('o = vec4(0); @;')}`, 'gl_FragDepth = o', 'gl_FragDepth = o.x', 'cannot convert'],
  ['frag 450', 'layout(@) writeonly uniform iimage2D i;', 'r32f', 'r32i', 'does not suit'],
  ['comp 450', `buffer B { writeonly int w; }; ${main('w @ 1;')}`, '+=', '=', "'writeonly'"],
  ['comp 450', `@ int i; ${main('atomicAdd(i, 1);')}`, '', 'shared', 'shared memory'],
  ['comp 450', 'layout(local_size_x = 2) in; layout(local_size_x = @) in;', '3', '2', 'an earlier layout'],
])('under %s checks %s', (heading, body, wrong, right, message) => {
  expect(compileErrors(heading, body.replace('@', wrong))[0]).toContain(message);
  expect(compileErrors(heading, body.replace('@', right))).toEqual([]);
});

it('keeps what 1.40 removed in a compatibility context', () => {
  expect(compileErrors('vert 140', main('gl_Vertex;'))).toHaveLength(1);
  expect(compileErrors('vert 140', main('gl_Vertex;'), { compatibility: true })).toEqual([]);
});

it("takes the driver's constants and extensions", () => {
  const body = 'float a[gl_MaxDrawBuffers == 2 ? 1 : -1];';
  expect(compileErrors('frag 330', body, { constants: { gl_MaxDrawBuffers: 2 } })).toEqual([]);
  expect(compileErrors('frag 330', body)).toHaveLength(1);
  expect(compileErrors('frag 330 +ARB_gpu_shader5', '', { extensions: [] })[0]).toContain('not supported');
});
