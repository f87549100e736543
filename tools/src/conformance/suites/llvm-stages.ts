/** Programs with tessellation, geometry shaders or transform feedback, in both wave sizes, before LLVM's two judges. */
import { compile, type CompileOptions } from '@tepui/compiler';
import { parseShaderTest } from '@tepui/compiler/piglit';
import type { CompiledShader } from '@tepui/core';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSource } from '../../bench/pipelines.js';
import { attempt, corpusFiles, type Suite } from '../suite.js';
import { judge } from './projects-rdna3.js';

/** Each is a folder of the Vulkan samples, and the files of one pipeline in it. */
const samples = [
  'deferredshadows shadow.vert shadow.geom',
  'displacement base.vert displacement.tesc displacement.tese base.frag',
  'geometryshader base.vert normaldebug.geom base.frag',
  'pipelinestatistics scene.vert scene.tesc scene.tese scene.frag',
  'terraintessellation terrain.vert terrain.tesc terrain.tese terrain.frag',
  'tessellation base.vert passthrough.tesc passthrough.tese base.frag',
  'tessellation base.vert pntriangles.tesc pntriangles.tese base.frag',
  'viewportarray scene.vert multiview.geom scene.frag',
];
const languages = [
  ['glsl', ''],
  ['glsl', '.spv'],
  ['hlsl', '.spv'],
  ['slang', '.spv'],
];

interface Program {
  readonly name: string;
  readonly options: () => CompileOptions;
}

const samplePrograms = (corpus: string): Program[] =>
  languages.flatMap(([language, suffix]) =>
    samples.map((line) => {
      const [folder, ...files] = line.split(' ');
      const paths = files.map((file) => join(corpus, 'vulkan-samples', language, folder, file + suffix));
      return {
        name: `${language}/${line}${suffix}`,
        options: () => ({ sources: paths.map(readSource), api: 'vulkan' }),
      };
    }),
  );

const piglitPrograms = (corpus: string, set: string): Program[] =>
  corpusFiles(corpus, `piglit/${set}`, /\.shader_test$/).flatMap((name) => {
    const text = readFileSync(join(corpus, name), 'utf8');
    const options = (): CompileOptions => {
      const { sources, separable } = parseShaderTest(text, name);
      return { sources, separable, api: 'opengl', compatibility: true };
    };
    return /^link error/m.test(text) ? [] : [{ name, options }];
  });

export const llvmStages: Suite = {
  name: 'llvm-stages',
  run({ corpus, sample, scratch }) {
    const programs = [
      ...sample(samplePrograms(corpus), 3),
      ...sample(piglitPrograms(corpus, 'stages'), 23),
      ...sample(piglitPrograms(corpus, 'xfb'), 4),
    ];
    return ([32, 64] as const).flatMap((waveSize) => {
      const cases = programs.map(({ name, options }) => {
        let shaders: readonly CompiledShader[] = [];
        const result = attempt(`${name}, wave${waveSize}`, () => {
          ({ shaders } = compile({ ...options(), target: 'rdna3', targetOptions: { waveSize }, validate: true }));
        });
        return { result, shaders };
      });
      judge(cases, waveSize, scratch);
      return cases.map(({ result }) => result);
    });
  },
};
