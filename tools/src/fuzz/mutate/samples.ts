/** The valid inputs that mutation starts from: the project's own shaders, and what it compiles them to. */
import { compile, passCatalogue, type CompileOptions } from '@tepui/compiler';
import { parseShaderTest } from '@tepui/compiler/piglit';
import { CompileError } from '@tepui/core';
import { disassemble, readModule } from '@tepui/spirv';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { root } from '../../build/packages.js';
import { corpusFiles } from '../../conformance/suite.js';
import { generateProgram, sourcesOf } from '../generate/program.js';
import { times } from '../random.js';
import { sourceOf, type Input } from './inputs.js';

const folders = ['examples', 'packages/shader-runner/src/fixtures', 'tools/src/conformance/spirv/fixtures'];

/** A larger sample costs more time than it finds faults. */
const isSmall = ({ content }: Input): boolean => content.length < 6000;

function filesLike(pattern: RegExp): { name: string; content: string }[] {
  return folders
    .flatMap((folder) => corpusFiles(root, folder, pattern))
    .map((path) => ({ name: basename(path), content: readFileSync(join(root, path), 'utf8') }))
    .filter(({ name }) => !name.includes('live-values'));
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

const includes = `#version 450 core
#extension GL_GOOGLE_include_directive : require
#extension GL_GOOGLE_cpp_style_line_directive : enable
#include "nested.h"
#include <guarded.h>
#define EMPTY
#define CALL(f, a, b) f(a, b) EMPTY
#define SELF SELF
#ifdef GL_core_profile
# if (0x10 >> 2) == 04 && ~0 != -(+2) && (1 ^ 3 | 4 & 5) <= 7u // a comment
#  line 7 "renamed.frag"
# else
#  include "itself.h"
# endif
#endif
#pragma STDGL invariant(all)
void main() { int SELF = CALL(max, NESTED(included),
  (1, __VERSION__)); gl_FragDepth = float(SELF); }
`;

export const macroShaders = (): Input[] => [
  { name: 'macros.comp', content: macros },
  { name: 'includes.frag', content: includes },
];

export function glslShaders(): Input[] {
  const sections = filesLike(/\.shader_test$/).flatMap(({ name, content }) => parseShaderTest(content, name).sources);
  const generated = times(12, generateProgram).flatMap(sourcesOf);
  return [
    ...filesLike(/\.(vert|frag|comp)$/),
    ...sections.map(({ stage, text = '' }) => ({ name: `${stage}.glsl`, stage, content: text })),
    ...generated.map(({ name, text }) => ({ name, content: text })).filter(({ content }) => content.length < 2000),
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

export function nirShaders(): Input[] {
  const points = [{ passes: [] }, { target: 'spirv' }, { target: 'rdna3' }];
  return points
    .flatMap((options) => compiled({ ...options, stopAt: 'nir' }))
    .map(({ code }) => ({ name: 'shader.nir', content: new TextDecoder().decode(code) }))
    .filter(isSmall);
}

function modules(): Uint8Array[] {
  return [true, false].flatMap((optimize) => compiled({ target: 'spirv', optimize })).map(({ code }) => code);
}

export const spirvModules = (): Input[] =>
  modules()
    .map((content) => ({ name: 'shader.spv', content }))
    .filter(isSmall);

export function spirvAssembly(): Input[] {
  return modules()
    .map((module) => ({ name: 'shader.spvasm', content: disassemble(readModule(module)) }))
    .filter(isSmall);
}

/** Each pass and preset, and each option that text can set, before and after the default pipeline. */
export function pipelines(): Input[] {
  const { passes, presets } = passCatalogue();
  const withOptions = passes.flatMap(({ passName, defaults }) =>
    Object.entries(defaults).map(([name, value]) => `${passName}{${name}=${[value].flat().join('+')}}`),
  );
  return [...passes.map(({ passName }) => passName), ...presets.keys(), ...withOptions, ...withOptions]
    .flatMap((step) => [`${step}, default`, `prepare, ${step},\ndefault`, `default,\nrepeat(opt-dce, ${step})`])
    .map((content) => ({ name: 'pipeline.txt', content }));
}

const compileTest = `/* [config]
 * expect_result: pass
 * glsl_version: 1.30
 * require_extensions: GL_ARB_texture_rectangle
 * check_link: true
 * [end config] */
#version 130
void main() { gl_Position = vec4(0); }
`;

export const testFiles = (): Input[] => [...filesLike(/\.shader_test$/), { name: 'test.vert', content: compileTest }];

/** The commands that the fixtures leave out. */
const commandsTest = `[require]
GLSL >= 4.30
SIZE 8 8
[vertex shader]
#version 430
in vec4 piglit_vertex; in vec2 extra; out vec2 place;
void main() { gl_Position = piglit_vertex; place = extra; }
[fragment shader]
#version 430
uniform sampler2D image; uniform mat2x3 shape; uniform uint flags[2]; uniform Block { vec4 tint; } blocks[2];
subroutine float Scale(); subroutine(Scale) float one() { return 1.0; } subroutine uniform Scale scale;
in vec2 place; out vec4 color;
void main() { color = texture(image, place) * shape[1].z * scale() + blocks[1].tint * float(flags[1]); }
[vertex data]
piglit_vertex/float/2 extra/ubyte/vec2
-1 -1 0 0
1 -1 1 0
0 1 0 1
[elements]
2 1 0
[test]
link success
active uniform shape GL_UNIFORM_TYPE GL_FLOAT_MAT2x3
verify program_query GL_ACTIVE_UNIFORM_BLOCKS 2
verify program_interface_query GL_UNIFORM shape GL_ARRAY_SIZE 1
uniform mat2x3 shape 1 2 3 4 5 1
uniform uint flags[1] 0x1
ubo array index 1
uniform vec4 Block.tint 0 0 0 0
subuniform GL_FRAGMENT_SHADER scale one
texture miptree 0
texparameter 2D base_level 1
texparameter 2D min linear_mipmap_linear
draw elements GL_TRIANGLES 3 0
texture checkerboard 0 0 (4, 4) (0, 0, 0, 1) (1, 1, 1, 1)
draw arrays instanced base GL_LINE_LOOP 0 3 2 1
texture integer 2 (2, 2) (1, 2) GL_RGBA32UI
texture shadow2DArray 3 (2, 2, 2)
texture storage 1 2D GL_RGBA8 (2 8 8)
fb draw tex slice 2D 1 0 0
clear color 0 1 0 1
clear
blit color
fb tex 2d 1
draw instanced rect ortho 2 0 0 4 4
fb winsys
tolerance 1 1 1 1
relative probe rect rgb (0.0, 0.0, 0.5, 0.5) (0, 0, 0)
probe rgba 1 1 0 0 0 0
`;

/** Whole tests, of which only the data and the commands change. */
export function testCommands(): Input[] {
  const own = times(8, () => ({ name: 'commands.shader_test', content: commandsTest }));
  return [...filesLike(/\.shader_test$/), ...own].map((test) => ({
    ...test,
    fixed: test.content.search(/^\[(vertex data|test)\]/m),
  }));
}
