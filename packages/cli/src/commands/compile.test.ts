import { Buffer } from 'node:buffer';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import process from 'node:process';
import { describe, expect, it } from 'vitest';
import { bin, commandFolder } from '../test-support/command.js';

const histogram = join(import.meta.dirname, '../../../../examples/histogram.comp');
const { folder, tepui, save } = commandFolder();

describe('tepui compile', () => {
  it('prints code and statistics', () => {
    const { status, stdout, stderr } = tepui(['compile', histogram, '--stats', '--validate']);
    expect([status, stderr]).toEqual([0, '']);
    expect(stdout).toMatch(/ds_add_u32[^]*s_endpgm[^]*; +instructions +\d+/);
  });

  it('compiles its own NIR to the same code', () => {
    const nir = tepui(['compile', histogram, '--emit', 'nir', '--passes', 'prepare']).stdout;
    const code = (args, input) => JSON.parse(tepui(['compile', ...args, '--json'], input).stdout).shaders[0].assembly;
    expect(code(['-'], nir)).toBe(code([histogram]));
  });

  it('writes a binary for each stage', () => {
    save('a.vert', 'void main() { gl_Position = vec4(SIZE); }');
    save('a.FRAG.glsl', '\ufeffvoid main() {\r\n gl_FragColor = vec4(1.0); }');
    expect(tepui(['compile', 'a.vert', 'a.FRAG.glsl', '-DSIZE=2.0', '--emit', 'elf', '-o', 'out.o']).status).toBe(0);
    for (const name of ['out.vert.o', 'out.frag.o'])
      expect(readFileSync(join(folder, name), 'latin1')).toMatch(/^.ELF/);
  });

  const compute = (body) => `#version 450\nlayout(local_size_x = 1) in;\nvoid main() { ${body} }`;
  const fromInput = ['-', '--stage', 'comp'];
  const truncated = new Uint8Array(new Uint32Array([0x07230203, 0x10000, 0, 9, 0, 0x0003000e, 0]).buffer);

  it.each([
    ['a syntax error', fromInput, compute('int x = ;'), /^<stdin>:3:23: error: .*\n.*int x = ;.*\n +\^/],
    ['a type error', fromInput, compute('int x = vec2(1);'), /^<stdin>:3:\d+: error: .*vec2/],
    ['a module to preprocess', ['-', '-E'], truncated, /this is SPIR-V, not GLSL/],
    ['options that are no object', [histogram, '--target-options', '-'], 'null', /must be a JSON object/],
    [
      'a bad option of vc4',
      [histogram, '--target', 'vc4', '--target-options', '-'],
      '{"primitive":"point"}',
      /one of points, lines/,
    ],
    ['a missing file', ['absent.comp'], '', /^absent.comp: error: no such file/],
    ['a truncated module', ['-'], truncated, /^<stdin>: word 5: error: /],
    [
      'an impossible pipeline',
      [histogram, '--passes', 'lower-atomics-to-ssbo'],
      '',
      /add 'lower-atomic-counters' before/,
    ],
    ['a bad pass option', [histogram, '--passes', 'lower-io{modes=in}'], '', /'modes' of 'lower-io' cannot be 'in'/],
    [
      'a bad target option',
      [histogram, '--target-options', '-'],
      '{"setLayouts":[{"set":-1}]}',
      /targetOptions.setLayouts\[0\].set must be a whole number/,
    ],
  ])('explains %s, and writes nothing', (_, args, input, message) => {
    const { status, stdout, stderr } = tepui(['compile', ...args, '-o', 'never.bin'], input);
    expect([status, stdout, existsSync(join(folder, 'never.bin'))]).toEqual([1, '', false]);
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  it('reads UTF-16 as it does UTF-8', () => {
    const wide = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
    save('body.h', wide(compute('').replace('#version 450', '')));
    save('options.json', wide('{}'));
    save('wide.comp', wide('#version 450\r\n#include "body.h"\r\n').swap16());
    const { stdout } = tepui(['compile', 'wide.comp', '--target-options', 'options.json']);
    expect(stdout).toBe('  s_endpgm\n');
  });

  it('ends well when nobody reads what it prints', async () => {
    const child = spawn(process.execPath, [bin, 'compile', histogram, '--time-passes']);
    child.stdout.destroy();
    child.stderr.destroy();
    expect(await once(child, 'exit')).toEqual([0, null]);
  });

  it('finds a plug-in that is only an ES module, and saves standard input when it crashes', () => {
    const target = `{ name: 'broken', rejects: [], pipeline: () => [], compile: () => null.code }`;
    save('node_modules/broken/package.json', '{ "type": "module", "exports": { "import": "./index.js" } }');
    save('node_modules/broken/index.js', `export default { name: 'broken', targets: [${target}] };`);
    const { status, stderr } = tepui(
      ['compile', ...fromInput, '--plugin', 'broken', '--target', 'broken'],
      compute(''),
    );
    expect(status).toBe(70);
    expect(readFileSync(join(/the files in (.*)/.exec(stderr)[1], '0-stdin'), 'utf8')).toBe(compute(''));
  });

  it('gives diagnostics as data', () => {
    const { diagnostics } = JSON.parse(tepui(['compile', ...fromInput, '--json'], compute('y;')).stdout);
    expect(diagnostics).toMatchObject([{ severity: 'error', cause: 'invalid', location: { line: 3, column: 15 } }]);
  });

  it('does not take -V for a request for the version', () => {
    const refusal = { status: 2, stdout: '', stderr: expect.stringContaining('--target spirv') };
    expect(tepui(['compile', '-V', histogram, '-o', 'x.spv'])).toMatchObject(refusal);
    expect(tepui(['db', 'run', histogram, '-o', 'x.jsonl', '--version']).status).toBe(2);
    expect(tepui(['-V'])).toMatchObject({ status: 0, stdout: expect.stringMatching(/^\d+\.\d+/) });
  });

  it('warns of a specialization constant that no stage has', () => {
    const text =
      '#version 450\nlayout(local_size_x_id = 2) in;\nlayout(constant_id = 5) const int unused = 1;\nvoid main() {}';
    expect(tepui(['compile', ...fromInput, '--spec', '1=7', '--spec', '02=8', '--spec', '5=0'], text)).toMatchObject({
      status: 0,
      stderr: 'warning: no specialization constant has the id 1\nnote: the ids are 2, 5\n',
    });
  });

  it('tells wrong usage from a fault', () => {
    expect(tepui(['compile', histogram, '--emit', 'poem']).status).toBe(2);
    expect(tepui(['compile', '--batch', '--target', 'vc4'], '').status).toBe(2);
    expect(tepui(['compile', histogram, '--target', 'rnda3'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("did you mean 'rdna3'"),
    });
  });
});

it('tepui passes lists what each pass claims', () => {
  const { passes } = JSON.parse(tepui(['passes', '--json']).stdout);
  expect(passes.find(({ name }) => name === 'lower-atomics-to-ssbo')).toMatchObject({ removes: ['atomic-counters'] });
});
