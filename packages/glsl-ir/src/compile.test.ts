import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compileGlsl, compileGlslProgram, glslToNir } from './index.js';
import { stageOfFileName } from './source/stage-of-file.js';
import { printGlslIr } from './ir/print.js';
import { errorsOf, linked, source } from './test-support/diagnose.js';

const errorsIn = (text, options = {}) => errorsOf(() => compileGlsl({ name: 'a.frag', text }, options));
const placeOf = ({ location }) => `${location.file}:${location.line}:${location.column}`;

describe('diagnostics', () => {
  it('reports each error once, and none that follows from another', () => {
    const errors = errorsIn(`#version 330
      out vec4 colour
      void main() {
        vex3 n = vec3(1);
        colour.xyz = n;
        if (colur.x > 0) { int i = 1.5; } else { colour = (1 + ; }
        float f = n.x + 1;
        return 1;
      }`);
    expect(errors.map(placeOf)).toEqual(['2:22', '4:9', '6:13', '6:36', '6:64', '8:9'].map((at) => `a.frag:${at}`));
    expect(errors[1].notes[0].message).toBe("did you mean 'vec3'?");
    expect(errors[2].notes[0].message).toBe("did you mean 'colour'?");
  });

  it('points into macros and includes', () => {
    const include = () => ({ name: 'b.h', text: '#define BAD (1 + oops)\nint i = BAD;' });
    const [error] = errorsIn('\n#include "b.h"', { include });
    expect([error, ...error.notes].map(placeOf)).toEqual(['b.h:2:9', 'b.h:1:18', 'a.frag:2:10']);
    expect(JSON.parse(JSON.stringify(error))).toEqual(structuredClone(error));
  });

  it('follows #line', () => {
    expect(errorsIn('#version 450\n#line 70 "b.glsl"\n\n oops a;').map(placeOf)).toEqual(['b.glsl:71:2']);
  });

  it('lists the candidates of a call, the likeliest first', () => {
    const [{ notes }] = errorsIn('#version 330\nuniform sampler3D s; void main() { texture(s, vec2(0)); }');
    expect(notes[0].message).toBe('candidate: vec4 texture(sampler3D, vec3)');
  });

  it('makes a leniency a warning, unless it is strict', () => {
    const text = 'int i;\n#extension GL_ARB_gpu_shader5 : enable';
    expect(compileGlsl({ name: 'a.frag', text }).warnings).toMatchObject([{ severity: 'warning' }]);
    expect(errorsIn(text, { strict: true })).toHaveLength(1);
  });

  it('gives a diagnostic or a shader for any mutation of a source', () => {
    const tokens =
      `struct S { float a [ 2 ] ; } ; layout ( std140 ) uniform B { S s ; mat2 m ; } b ; in I { vec2 v ; } i ;
      out vec4 o ; float f ( inout int n ) { switch ( n ++ ) { case 1 : return b . s . a [ n ] ; } return 0 ; }
      void main ( ) { for ( int n = 0 ; n < 2 ; ) if ( f ( n ) > 0 ) o . xy = b . m * i . v ; else break ; }`.split(
        /\s+/,
      );
    const edit = fc.tuple(fc.nat(tokens.length - 1), fc.nat(1), fc.constantFrom('', ...tokens));
    const property = fc.property(fc.array(edit, { maxLength: 3 }), (edits) => {
      const text = edits.reduce((list, [at, count, token]) => list.toSpliced(at, count, token), tokens).join(' ');
      const errors = errorsOf(() => glslToNir(linked('frag 450', text)));
      expect(errors.every(({ cause }) => cause === 'invalid')).toBe(true);
      if (edits.length === 0) expect(errors).toEqual([]);
    });
    fc.assert(property, { seed: 1, numRuns: 400 });
  });
});

describe('files as people save them', () => {
  const clean = '#version 330\n#define N \\\n 2\nout vec4 o; // a\nvoid main() { o = vec4(N, __LINE__, 0, 0); }\n';
  const tree = (text) => printGlslIr(compileGlslProgram([{ name: 'a.frag', text }]).shaders[0]);

  it.each([
    ['a byte-order mark', `\ufeff${clean}`],
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['CR', clean.replaceAll('\n', '\r')],
    ['tabs', clean.replaceAll(' ', '\t')],
    ['any character in a comment', clean.replace('// a', '// \u00e9\0\ufffd"\' /*')],
    ['no final newline', clean.trimEnd()],
    ['a terminating zero', `${clean}\0`],
  ])('reads one with %s', (_, text) => expect(tree(text)).toBe(tree(clean)));

  it('tells the stage from a name', () => {
    const names = ['A.FRAG', 'a.frag.glsl', 'dir.vert/a.vs', 'a.vert.comp', 'frag.glsl', 'dir.vert/a'];
    expect(names.map(stageOfFileName)).toEqual(['fragment', 'fragment', 'vertex', 'compute', undefined, undefined]);
    expect(errorsOf(() => compileGlsl({ name: 'a.glsl', text: '' }))[0].notes[1].message).toContain('--stage');
  });
});

describe('limits', () => {
  const shader = (body, before = '') =>
    `${before}\nin float x; out float o; float f(float a) { return a; } void main() { ${body} }`;
  const nested = (open, inner, close, depth) => open.repeat(depth) + inner + close.repeat(depth);
  const doubling = (first) =>
    `#define A0 ${first}\n${Array.from({ length: 40 }, (_, i) => `#define A${i + 1} A${i} A${i}\n`).join('')}`;

  it.each([
    ['parentheses', `o = ${nested('(', 'x', ')', 1023)};`],
    ['calls', `o = ${nested('f(', 'x', ')', 1023)};`],
    ['branches', nested('if (x > 0) {', 'o = x;', '}', 1023)],
    ['a long sum', `o = x${' + x'.repeat(20_000)};`],
    ['a long chain of else-if', `${'if (x > 0) o = x; else '.repeat(2000)} o = 0;`],
  ])('compiles %s', (_, body) => {
    expect(glslToNir(linked('frag 450', shader(body))).stage).toBe('fragment');
  });

  it.each([
    ['nesting', shader(`o = ${nested('(', 'x', ')', 1024)};`), {}, 'limit of 1023'],
    ['a lower limit on nesting', shader(nested('{', '', '}', 4)), { nesting: 3 }, 'limit of 3'],
    ['length', shader(''), { sourceLength: 50 }, 'limit of 50 characters'],
    ['tokens', shader(''), { tokens: 20 }, 'limit of 20 tokens'],
    ['macros that double', shader('A40', doubling(';')), { tokens: 1000 }, 'limit of 1000 tokens'],
    ['macros that double and yield nothing', shader('A40', doubling('')), { tokens: 1000 }, 'limit of 1000 tokens'],
    ['includes', '#include "self"', {}, 'limit of 64'],
  ])('refuses %s', (_, text, limits, message) => {
    const include = (name) => ({ name, text });
    const [error] = errorsOf(() => compileGlsl(source('frag 450', text), { limits, include }));
    expect(error).toMatchObject({ cause: 'limit', message: expect.stringContaining(message) });
  });
});
