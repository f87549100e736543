import { checkOptions, CompileError, type Diagnostic, type FrontEnd } from '@tepui/core';
import { compileGlsl, compileGlslProgram, glslToNir, preprocessGlsl } from '@tepui/glsl-ir';
import type { GlslOptions, GlslSource } from '@tepui/glsl-ir';
import { glslIr, glslOptionShapes } from '@tepui/glsl-ir/unstable';
import { checkReadOptions } from '../check-options.js';
import type { ReadOptions, Source } from '../options.js';
import { isBinary, textOf } from './detect.js';
import type { Language } from './language.js';

const frontEnd: FrontEnd = { name: 'GLSL', ir: glslIr, mayProduce: (feature) => !feature.fromPasses };

function glslSource(source: Source): GlslSource {
  if (isBinary(source)) {
    throw CompileError.of('invalid', 'this is SPIR-V, not GLSL', { file: source.name, line: 0, column: 0 });
  }
  return { name: source.name, text: textOf(source), stage: source.stage };
}

/** The front end's share of the options. */
function glslOptions(options: ReadOptions): GlslOptions {
  const { api, defines, include, defaultVersion, compatibility, extensions, constants, limits, strict } = options;
  const share = { api, defines, include, defaultVersion, compatibility, extensions, constants, limits, strict };
  return share satisfies Record<Exclude<keyof GlslOptions, 'stage'>, unknown>;
}

/** The front end knows more of its options than `compile()` does, such as the names of the built-in constants. */
export const checkGlslOptions = (options: ReadOptions): void => checkOptions(glslOptions(options), glslOptionShapes);

export const glslLanguage: Language = {
  read(sources, options, target) {
    const likelyApi = target?.name === 'spirv' ? 'vulkan' : 'opengl';
    const settings = Object.assign(glslOptions(options), { separable: options.separable, likelyApi } as const);
    const { shaders, sourceStages, warnings } = compileGlslProgram(sources.map(glslSource), settings);
    return {
      frontEnd,
      shaders,
      warnings,
      sourcesOf: (stage) => sources.filter((_, index) => sourceStages[index] === stage),
      toNir: () => shaders.map(glslToNir),
    };
  },
};

/** Checks one GLSL source without linking it, as `glCompileShader` does. Gives its warnings, or throws its errors. */
export function checkGlsl(source: Source, options: ReadOptions = {}): readonly Diagnostic[] {
  checkReadOptions(source, options);
  return compileGlsl(glslSource(source), glslOptions(options)).warnings;
}

/** A GLSL source with its directives obeyed and its macros expanded. */
export function preprocess(source: Source, options: ReadOptions = {}): string {
  checkReadOptions(source, options);
  return preprocessGlsl(glslSource(source), glslOptions(options));
}
