import { Buffer } from 'node:buffer';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { commandFolder } from '../test-support/command.js';

const { folder, read, save, shell } = commandFolder();
const shader = (...lines) => ['#version 450', ...lines, 'void main() {}\n'].join('\n');
save('src/a.comp', shader('#include "near.h"', '#include "far#.h"'));
save('src/near.h', '// near\n');
save('in c/far#.h', '// far\n');
save('b.vert', '#version 450\nvoid main() { gl_Position = vec4(1.0); }\n');
save('c.frag.glsl', shader());
save('pragma.frag', shader('#pragma shader_stage(vertex)'));
save('needs.comp', shader('#extension GL_NO_such : require'));
save('wants.comp', shader('#extension GL_NO_such : enable'));
save('late.comp', shader('const int a = 1;', '#extension GL_KHR_shader_subgroup_basic : enable'));
save('macros.glsl', '[A] [B] [C]\n');
save('no-main.vert', '#version 450\n');

const silent = { status: 0, stdout: '', stderr: '' };
const exists = (name) => existsSync(join(folder, name));
const wordsOf = (name) => [...new Uint32Array(Uint8Array.from(Buffer.from(read(name), 'latin1')).buffer)];
const numbersIn = (text) => text.match(/0x\w{8}/g).map(Number);
const unsupported = "'#extension' : extension not supported: GL_NO_such";

describe('tepui-glslc', () => {
  it('compiles files apart, past those that fail, and names the outputs as glslc does', () => {
    const { status, stderr } = shell('glslc -c needs.comp absent.vert b.vert -fshader-stage=frag c.frag.glsl');
    expect([status, stderr]).toEqual([1, expect.stringContaining(`error: ${unsupported}`)]);
    expect(stderr).toContain('absent.vert: error: no such file');
    expect(['needs.comp.spv', 'b.vert.spv', 'c.frag.spv'].map(exists)).toEqual([false, true, true]);
  });

  it('chooses the version of SPIR-V, and writes numbers', () => {
    expect(shell('glslc b.vert && glslc b.vert --target-env=vulkan1.2 -o new.spv')).toMatchObject(silent);
    expect([wordsOf('a.spv')[1], wordsOf('new.spv')[1]]).toEqual([0x10000, 0x10500]);
    const { stdout } = shell('glslc b.vert -mfmt=c --target-spv=spv1.4 -o -');
    expect(stdout).toMatch(/^\{0x07230203,0x00010400,[\s\w,]*\w\}\n$/);
  });

  it('takes the stage from the flag, then the pragma, then the name', () => {
    const { stdout, stderr } = shell('glslc -S pragma.frag -o - && glslc -S -fshader-stage=compute pragma.frag -o -');
    expect([stdout.match(/(?<=OpEntryPoint )\w+/g), stderr]).toEqual([['Vertex', 'GLCompute'], '']);
  });

  it('writes rules for Make', () => {
    const files = 'src/a.comp in\\ c/far\\#.h src/near.h\n';
    expect(shell('glslc -c -MD src/a.comp -I "in c"')).toMatchObject(silent);
    expect(read('a.comp.spv.d')).toBe(`a.comp.spv: ${files}`);
    expect(shell(`glslc -M -MT '$(OUT)' src/a.comp '-Iin c'`).stdout).toBe(`$(OUT): ${files}`);
  });

  it('reads response files', () => {
    save('outer.rsp', '\ufeff-E "-DA=x y"\r\n@inner.rsp\r\n');
    save('inner.rsp', "-DB=1 -DB '-DC=2' -U\\C");
    expect(shell('glslc @outer.rsp macros.glsl').stdout).toBe('[x y] [] [C]\n');
  });

  it('warns only where glslc does', () => {
    expect(shell('glslc -Werror late.comp && glslc -w -Werror wants.comp')).toMatchObject(silent);
    expect(shell('glslc wants.comp')).toMatchObject({ status: 0, stderr: expect.stringContaining(unsupported) });
    expect([shell('glslc -Werror wants.comp -o none').status, exists('none')]).toEqual([1, false]);
  });

  save('loop.rsp', '@loop.rsp');
  it.each([
    ['b.vert -finvert-y', "unsupported option '-finvert-y'"],
    ['b.vert --target-env=opengl', "unsupported target environment 'opengl'"],
    ['b.vert -o', "'-o' needs a value"],
    ['b.vert late.comp', 'cannot be linked'],
    ['b.vert -MF b.d', 'need -M or -MD'],
    ['@loop.rsp', 'name itself'],
    ['src/a.comp "-Iin c" -MD -MF src/near.h', 'this is an input'],
  ])('refuses %s', (args, message) => {
    expect(shell(`glslc ${args}`)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  });
});

describe('tepui-glslang', () => {
  it('names the files, and writes a module for each stage', () => {
    expect(shell('glslang -V b.vert c.frag.glsl')).toMatchObject({ ...silent, stdout: 'b.vert\nc.frag.glsl\n' });
    expect([wordsOf('vert.spv')[0], wordsOf('frag.spv')[0]]).toEqual([0x07230203, 0x07230203]);
  });

  it('writes a header and its rule', () => {
    const command = 'glslang --quiet --target-env vulkan1.3 "-Iin c" src/a.comp';
    expect(shell(`${command} --vn a --depfile a.d -o a.h && ${command}`)).toMatchObject(silent);
    expect(read('a.h')).toMatch(/^#pragma once\nconst uint32_t a\[\] = \{\n\t0x07230203,0x00010600,[\s\w,]*\};\n$/);
    expect(numbersIn(read('a.h'))).toEqual(wordsOf('comp.spv'));
    expect(read('a.d')).toBe('a.h: src/a.comp in\\ c/far\\#.h src/near.h\n');
  });

  it('keeps its report out of the data', () => {
    expect(shell('glslang -V --stdin -S vert -x -o - < b.vert').stdout).toMatch(/^\t0x07230203,/);
  });

  it.each([
    ['--quiet --version --depfile unused.d', 0, 'tepui-glslang '],
    ['-V b.vert --vn "a;b"', 1, ''],
    ['-G b.vert', 1, ''],
    ['-V needs.comp', 2, `ERROR: needs.comp:2:12: ${unsupported}`],
    ['-V no-main.vert', 3, 'ERROR: '],
  ])('%s has the status %d', (args, status, message) => {
    expect(shell(`glslang ${args}`)).toMatchObject({ status, stdout: expect.stringContaining(message) });
  });
});

describe('tepui compile', () => {
  it('takes a name in .spv, or an environment, to mean SPIR-V', () => {
    const commands = 'tepui compile b.vert -o plain.spv && tepui compile b.vert -g --target-env vulkan1.1 -o debug';
    expect(shell(commands)).toMatchObject(silent);
    expect([wordsOf('plain.spv')[0], wordsOf('debug')[1]]).toEqual([0x07230203, 0x10300]);
    expect([read('plain.spv'), read('debug')].map((module) => module.includes('void main'))).toEqual([false, true]);
    expect(shell('tepui compile b.vert --target rdna3 -g').status).toBe(2);
  });
});
