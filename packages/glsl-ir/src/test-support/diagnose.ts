import { CompileError, type Diagnostic } from '@tepui/core';
import { compileGlsl, compileGlslProgram } from '../index.js';
import { printGlslIr } from '../ir/print.js';

/** The diagnostics that `run` throws, or none. */
export function errorsOf(run: () => unknown): readonly Diagnostic[] {
  try {
    run();
    return [];
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    return error.diagnostics.filter(({ severity }) => severity === 'error');
  }
}

/** A source from a heading such as `frag 330` or `vert 150 +ARB_gpu_shader5`, and the text after the directives. */
export function source(heading: string, body: string) {
  const [, suffix, version, extensions] = /^(\w+) ([^+]+)(.*)$/.exec(heading);
  const enables = (extensions.match(/\w+/g) ?? []).map((name) => `#extension GL_${name} : require\n`);
  return { name: `test.${suffix}`, text: `#version ${version.trim()}\n${enables.join('')}${body}` };
}

export function compileErrors(heading: string, body: string, options = {}): string[] {
  return errorsOf(() => compileGlsl(source(heading, body), options)).map(({ message }) => message);
}

export function linked(heading: string, body: string, options = {}) {
  return compileGlslProgram([source(heading, body)], options).shaders[0];
}

/** The lines of the linked shader's text, trimmed. */
export function treeOf(heading: string, body: string, options = {}): string[] {
  return printGlslIr(linked(heading, body, options))
    .split('\n')
    .map((line) => line.trim());
}
