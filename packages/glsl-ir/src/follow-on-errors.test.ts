import { expect, it } from 'vitest';
import { compileErrors } from './test-support/diagnose.js';

// Each source has one mistake, and goes on to use what the mistake spoilt.
// prettier-ignore
it.each([
  ['frag 450', 'const float R = 0.8 * foo; float f() { return R; }', "undeclared identifier 'foo'"],
  ['frag 450', 'const float R = foo; float f() { switch (1) { case int(R): return 1.0; } }', "undeclared identifier 'foo'"],
  ['frag 450', 'struct S { flaot x; }; float f() { S s; return s.x; }', "unknown type 'flaot'"],
  ['frag 450', 'float g(flaot x) { return x; } float f() { return g(1.0); }', "unknown type 'flaot'"],
  ['frag 450', 'flaot g() { return 1.0; } float f() { return g(); }', "unknown type 'flaot'"],
  ['frag 450', 'uniform int u; const int N = u; float a[N]; void f() { a[0] = 1.0; }', 'must be a constant expression'],
  ['frag 450', 'const int N = 1.5; float a[N];', "cannot convert 'float' to 'int'"],
  ['frag 450', 'const int N; float a[N];', 'needs an initialiser'],
  ['frag 450', 'float x; void f() { vec3 x = foo; x.z = 1.0; }', "undeclared identifier 'foo'"],
  ['frag 450', 'float x; void f() { vce3 x = vec3(0); x.z = 1.0; }', "unknown type 'vce3'"],
  ['frag 450', 'void f() { float a = foo, b = 1.0; b = a; }', "undeclared identifier 'foo'"],
  ['frag 450', 'void f() { for (int i = foo; i < 2; i++) i++; }', "undeclared identifier 'foo'"],
  ['frag 450', 'uniform U { vec4 a; flaot b; } u; vec4 f() { return u.a; }', "unknown type 'flaot'"],
  ['frag 450', 'struct S { float a[foo]; }; S f() { return S(float[](1.0)); }', "undeclared identifier 'foo'"],
  ['frag 450', 'float a[] = float[](foo); int f() { return a.length(); }', "undeclared identifier 'foo'"],
  ['frag 330', 'void f() { switch (foo) { case 1u: break; } }', "undeclared identifier 'foo'"],
  ['frag 300 es', 'precision mediump flaot; float x; vec2 y;', "unknown type 'flaot'"],
  ['frag 300 es', 'precision medium float; float x; vec2 y;', "expected 'lowp'"],
  ['frag 300 es', 'layout(locaton = 0) out lowp vec4 a; layout(location = 1) out lowp vec4 b;', 'unknown layout qualifier'],
  ['frag 450', 'layout(set = 0) uniform sampler2D s; layout(locaton = 0, component = 1) out float a;', 'unknown layout qualifier'],
  ['frag 450', 'layout(rgba9) uniform image2D i;', 'unknown layout qualifier'],
  ['frag 450', 'layout(bindng = 0) uniform atomic_uint n;', 'unknown layout qualifier'],
  ['frag 450', 'layout(std14) uniform U { layout(offset = 16) vec4 a; };', 'unknown layout qualifier'],
  ['comp 450', 'layout(local_size_x = FOO) in; uvec3 f() { return gl_WorkGroupSize; }', "undeclared identifier 'FOO'"],
  ['geom 450', 'layout(triangels) in; void f() { for (int i = 0; i < gl_in.length(); i++) gl_Position = gl_in[i].gl_Position; }', 'unknown layout qualifier'],
])('reports one error in %s: %s', (heading, body, message) => {
  expect(compileErrors(heading, body)).toEqual([expect.stringContaining(message)]);
});

it('still reports mistakes that stand on their own', () => {
  const body = 'const float R = foo; float f() { } float g(int R) { return R.z; }';
  expect(compileErrors('frag 450', body)).toEqual([
    "undeclared identifier 'foo'",
    "'f' must return 'float', but has no 'return'",
    "'int' has no component 'z'",
  ]);
});
