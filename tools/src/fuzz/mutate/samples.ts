/** The valid inputs that mutation starts from: the project's own shaders, and what it compiles them to. */
import { compile, parseShaderTest, type CompileOptions, type Source } from '@tepui/compiler';
import { CompileError, type Stage } from '@tepui/core';
import { disassemble, readModule } from '@tepui/spirv';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { corpusFiles } from '../../conformance/suite.js';

/** One file. `stage` is for GLSL whose name does not tell it. */
export interface Sample {
  readonly name: string;
  readonly content: string | Uint8Array;
  readonly stage?: Stage;
}

const root = fileURLToPath(new URL('../../../..', import.meta.url));
const folders = ['examples', 'packages/shader-runner/src/fixtures', 'tools/src/conformance/spirv/fixtures'];

function filesLike(pattern: RegExp): { name: string; content: string }[] {
  return folders
    .flatMap((folder) => corpusFiles(root, folder, pattern))
    .map((path) => ({ name: basename(path), content: readFileSync(join(root, path), 'utf8') }));
}

const macros = `#version 450
#extension GL_ARB_gpu_shader_int64 : enable
#pragma optimize(off)
#define JOIN(a, b) a ## b
#define TWICE(f, x) f(f(x))
#define COUNT (2 << 1)
#if defined(COUNT) && COUNT % 3 > 0 || !defined JOIN
layout(local_size_x = COUNT) in;
#elif __VERSION__ / 10 == 45
#error no size
#else
#undef COUNT
#endif
#line 20 1
buffer Data { JOIN(i, vec2) values[COUNT]; };
void main() { values[__LINE__ & 3] = TWICE(abs, values[0]) /* a comment */ \\
  + 1; }
`;

export function sourceOf({ name, content, stage }: Sample): Source {
  return typeof content === 'string' ? { name, stage, text: content } : { name, stage, bytes: content };
}

export const shaderTests = (): Sample[] => filesLike(/\.shader_test$/);

export function glslShaders(): Sample[] {
  const sections = filesLike(/\.shader_test$/).flatMap(({ name, content }) => parseShaderTest(content, name).sources);
  return [
    ...filesLike(/\.(vert|frag|comp)$/),
    ...sections.map(({ stage, text = '' }) => ({ name: `${stage}.glsl`, stage, content: text })),
    ...Array<Sample>(4).fill({ name: 'macros.comp', content: macros }),
  ];
}

/** Leaves out the shaders that cannot be compiled without their neighbours. */
function compiled(options: Partial<CompileOptions>) {
  return glslShaders().flatMap((sample) => {
    try {
      return compile({ sources: [sourceOf(sample)], separable: true, ...options }).shaders;
    } catch (error) {
      if (error instanceof CompileError) return [];
      throw error;
    }
  });
}

export function nirShaders(): Sample[] {
  const points = [{ passes: [] }, { target: 'spirv' }, { target: 'rdna3' }];
  return points
    .flatMap((options) => compiled({ ...options, stopAt: 'nir' }))
    .map(({ code }) => ({ name: 'shader.nir', content: new TextDecoder().decode(code) }));
}

export function spirvModules(): { name: string; content: Uint8Array }[] {
  return compiled({ target: 'spirv' }).map(({ code }) => ({ name: 'shader.spv', content: code }));
}

export function spirvAssembly(): Sample[] {
  return spirvModules().map(({ content }) => ({ name: 'shader.spvasm', content: disassemble(readModule(content)) }));
}
