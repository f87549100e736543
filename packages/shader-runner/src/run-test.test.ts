import { createNirDevice, createVc4Device } from '@tepui/simulator';
import { describe, expect, test } from 'vitest';
import { runTest } from './run-test.js';

const nir = createNirDevice();
const run = (name: string, text: string, device = nir) => {
  const { status, message } = runTest({ name, text }, { device });
  return message === undefined ? status : `${status}: ${message}`;
};

const green = 'void main() { gl_FragColor = vec4(0, 1, 0, 1); }';
const script = (commands: string, { fragment = green, require = '' } = {}) =>
  `[require]\nGLSL >= 1.20\n${require}\n[vertex shader passthrough]\n[fragment shader]\n${fragment}\n[test]\n${commands}\n`;

describe('a .shader_test file', () => {
  test('is known by its extension in any case', () => {
    expect(run('A.SHADER_TEST', script('clear'))).toBe('pass');
  });

  test('does not pass for want of anything to run', () => {
    expect(run('a.shader_test', '')).toMatch(/^fail: .*no section/);
    const utf16 = Buffer.from(`\ufeff${script('clear')}`, 'utf16le').toString();
    expect(run('a.shader_test', utf16)).toMatch(/^fail: .*not UTF-8/);
  });

  test('passes as people save it: with a byte-order mark, CRLF and comments', () => {
    const text = script('  draw rect -1 -1 2 2 # all\nrelative probe rgb (0.5, 1.0) (0, 1, 0);');
    expect(run('a.shader_test', `\ufeff${text.replaceAll('\n', '\r\n')}`)).toBe('pass');
  });

  test.each([
    ['draw rectt 0 0 1 1', "a.shader_test:8: unknown command; did you mean 'draw rect'?"],
    ['draw rect 0 0 1', 'expected a number at the end of the line'],
    ['uniform float missing 1', "the program has no uniform 'missing'"],
    ['probe rgb 250 0 0 0 0', 'the probe reaches outside the framebuffer, which is 250x250'],
    ['probe ssbo int 3 0 == 0', 'no buffer has been made for binding 3'],
    ['link error', 'the program links, but should not'],
  ])('fails on %s', (command, message) => {
    expect(run('a.shader_test', script(command))).toMatch(/^fail: /);
    expect(run('a.shader_test', script(command))).toContain(message);
  });

  test('shows a compile error at its line in the file, even if a link error is expected', () => {
    const text = script('link error', { fragment: '\nvoid main() { oops; }' });
    expect(run('a.shader_test', text)).toMatch(/^fail: a\.shader_test:7:15: error: .*oops/);
  });

  test('must link, unless it says otherwise', () => {
    const fragment = 'void missing(); void main() { missing(); }';
    expect(run('a.shader_test', script('link error', { fragment }))).toBe('pass');
    expect(run('a.shader_test', script('clear', { fragment }))).toMatch(/^fail: .*missing/);
  });

  test.each([
    [script('', { require: 'GL_NV_path_rendering' }), 'needs GL_NV_path_rendering'],
    [script('', { require: '!GL_ARB_gpu_shader5' }), 'needs an implementation without GL_ARB_gpu_shader5'],
    [script('', { require: 'GL_MAX_VARYING_COMPONENTS >= 4096' }), 'needs GL_MAX_VARYING_COMPONENTS >= 4096'],
    [script('newlist GL_COMPILE'), 'needs display lists'],
    ['[vertex program]\n!!ARBvp1.0\nEND\n[test]\n', 'needs [vertex program] sections'],
  ])('is skipped with the reason (%#)', (text, reason) => {
    expect(run('a.shader_test', text)).toBe(`skip: ${reason}`);
  });

  test('is skipped, and does not count as rejected, where the target lacks a stage', () => {
    const geometry = 'layout(points) in; layout(points, max_vertices = 1) out; void main() {}';
    const text = `[require]\nGLSL >= 1.50\n[vertex shader passthrough]\n[geometry shader]\n${geometry}\n[test]\nlink error`;
    expect(run('a.shader_test', text, createVc4Device())).toMatch(/^skip: .*geometry/);
  });
});

describe('a shader with a [config] block', () => {
  const configured = (expected: string, body: string, more = '') =>
    `// [config]\n// expect_result: ${expected}\n// glsl_version: 1.10\n// ${more}\n// [end config]\n${body}`;

  test.each([
    ['pass', green, '', /^pass$/],
    ['fail', 'int x = 1.5;', '', /^pass$/],
    ['fail', green, '', /^fail: it compiles, but should not/],
    ['pass', 'int x = 1.5;', '', /^fail: a\.frag:6:/],
    ['pass', 'void notMain() {}', '', /^pass$/],
    ['fail', 'void notMain() {}', 'check_link: true', /^pass$/],
    ['fail', green, 'require_extensions: GL_NV_path_rendering', /^skip: needs GL_NV_path_rendering/],
  ])('that expects %s of %s (%s)', (expected, body, more, outcome) => {
    expect(run('a.frag', configured(expected, body, more))).toMatch(outcome);
  });
});
