import { expect, it } from 'vitest';
import { compileGlsl, compileGlslProgram, linkGlsl } from '../index.js';
import { printGlslIr } from '../ir/print.js';
import { source } from '../test-support/diagnose.js';
import { isComplete } from './in-place.js';

// prettier-ignore
it.each([
  [true, 'in vec4 v; float f() { return v.x; } void unused() {} float g = f(); void main() { gl_Position = v * g; }'],
  [true, 'void f(); void main() { f(); } void f() {}'],
  [true, 'buffer B { int n; float a[]; }; void main() { a[n] = a.length(); }'],
  [true, 'out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[]; }; void main() { gl_Position = vec4(1); }'],
  [false, 'void main() { gl_ClipDistance[2] = 1; }'],
  [false, 'void main() { float a[]; a[2] = 1; }'],
  [false, 'uniform float a[]; float f() { return a[1]; } uniform float a[3]; void main() { f(); }'],
  [false, 'uniform B { float a[]; vec4 b; }; void main() { gl_Position = b * a[1]; }'],
  [false, 'void f() {} void main() { if (false) f(); }'],
  [false, 'subroutine void T(); subroutine(T) void f() {} subroutine uniform T u; void main() { u(); }'],
])('gives what linking a copy does, where in place is %s: %s', (isInPlace, text) => {
  const given = source('vert 450', text);
  const unit = compileGlsl(given);
  const [copied, direct] = [linkGlsl([unit]), compileGlslProgram([given])];
  expect(isComplete(unit)).toBe(isInPlace);
  expect(printGlslIr(direct.shaders[0])).toBe(printGlslIr(copied.shaders[0]));
});
