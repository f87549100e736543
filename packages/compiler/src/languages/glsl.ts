import { CompileError, type Diagnostic, type FrontEnd } from '@tepui/core';
import {
  compileGlsl,
  compileGlslProgram,
  glslIr,
  glslToNir,
  preprocessGlsl,
  stageOfFileName,
  type GlslSource,
} from '@tepui/glsl-ir';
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

export const glslLanguage: Language = {
  read(sources, options) {
    const { shaders, warnings } = compileGlslProgram(sources.map(glslSource), options);
    return {
      frontEnd,
      shaders,
      warnings,
      sourcesOf: (stage) => sources.filter((source) => (source.stage ?? stageOfFileName(source.name)) === stage),
      toNir: () => shaders.map(glslToNir),
    };
  },
};

/** Checks one GLSL source without linking it, as `glCompileShader` does. Gives its warnings, or throws its errors. */
export function checkGlsl(source: Source, options: ReadOptions = {}): readonly Diagnostic[] {
  return compileGlsl(glslSource(source), options).warnings;
}

/** A GLSL source with its directives obeyed and its macros expanded. */
export function preprocess(source: Source, options: ReadOptions = {}): string {
  return preprocessGlsl(glslSource(source), options);
}
