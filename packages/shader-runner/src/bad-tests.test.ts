import { createNirDevice } from '@tepui/simulator';
import { describe, expect, it } from 'vitest';
import { runTest } from './index.js';

const run = (text) => runTest({ name: 'a.shader_test', text }, { device: createNirDevice() });

const drawing = (name, commands, column = name) => `[require]
GLSL >= 1.30
SIZE 2 2
[vertex shader]
in vec4 ${name};
void main() { gl_Position = ${name}; }
[fragment shader]
struct S { vec4 ${name}; }; uniform S s;
void main() { gl_FragColor = s.${name}; }
[vertex data]
${column}/float/2
-1 -1
3 -1
-1 3
[test]
${commands}
`;

describe.each(['__proto__', 'constructor'])('the name %s in a test', (name) => {
  it('can be that of an attribute and of a uniform', () => {
    const commands = `uniform vec4 s.${name} 0 1 0 1\ndraw arrays GL_TRIANGLES 0 3\nprobe all rgba 0 1 0 1`;
    expect(run(drawing(name, commands)).status).toBe('pass');
  });

  it('is no attribute unless the shader has it', () => {
    expect(run(drawing('a', 'draw arrays GL_TRIANGLES 0 3', name)).message).toContain(`has no input '${name}'`);
  });

  it.each([
    ['uniform vec4 NAME 0 0 0 0', "'NAME'"],
    ['verify program_interface_query NAME a GL_TYPE 1', 'needs program interface queries of the kind NAME'],
    ['verify program_query NAME 1', 'needs the query NAME'],
    ['texture rgbw 0 (1, 1) NAME', 'needs the texture format NAME'],
  ])('is unknown in: %s', (command, message) => {
    expect(run(drawing('a', command.replace('NAME', name))).message).toContain(message.replace('NAME', name));
  });
});

describe('an image of an absurd size', () => {
  it.each([
    ['[require]\nSIZE 100000 100000\n[test]\nclear', 'more than the limit of 16777216 texels'],
    ['[test]\ntexture rgbw 2DArray 0 (16384, 16384, 16384)', 'more than the limit of 16777216 texels'],
    ['[test]\ntexture rgbw 0 (0, 4)', 'cannot be empty'],
    ['[test]\ntexture storage 0 2D GL_RGBA8 (0 4 4)', 'cannot be empty'],
  ])('fails the test: %s', (text, message) => {
    expect(run(text)).toMatchObject({ status: 'fail', message: expect.stringContaining(message) });
  });
});

describe('an endless loop', () => {
  it('fails the test, and is no internal error', () => {
    const shader =
      '#version 430\nlayout(local_size_x = 1) in; buffer B { int n; }; void main() { do n += 2; while (n != 1); }';
    expect(run(`[compute shader]\n${shader}\n[test]\nssbo 0 4\ncompute 1 1 1`)).toMatchObject({
      status: 'fail',
      message: 'error: the shader ran past its step limit: is a loop endless?',
    });
  });
});

describe('a dispatch of a graphics program', () => {
  it('fails at its line', () => {
    expect(run('[fragment shader]\nvoid main() {}\n[test]\ncompute 1 1 1').message).toMatch(
      /^a.shader_test:4: the program has no compute shader/,
    );
  });
});

describe('a draw of patches with no tessellation', () => {
  it('fails at its line', () => {
    expect(run('[test]\ndraw rect patch -1 -1 2 2').message).toMatch(/^a.shader_test:2: patches, and only patches/);
  });
});
