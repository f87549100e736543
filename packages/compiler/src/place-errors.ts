/** Gives a line to a back end's complaint about a shader as a whole, so that an editor has something to underline. */
import { CompileError, type Diagnostic } from '@tepui/core';
import type { Shader } from '@tepui/nir';

/** An `invalid` with no file is about the options or the pipeline, and so about no shader. */
function subjectOf({ location, cause, message }: Diagnostic, shaders: readonly Shader[]): Shader | undefined {
  if (location) return shaders.find(({ info }) => info.file === location.file);
  if (cause === 'invalid') return undefined;
  return shaders.find(({ stage }) => shaders.length === 1 || message.includes(`${stage} shader`));
}

/** The line is that of the shader's entry point. */
export function placingErrors<T>(shaders: readonly Shader[], work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    const placed = error.diagnostics.map((diagnostic) => {
      const { line = 0, word } = diagnostic.location ?? {};
      const location = line === 0 && word === undefined ? subjectOf(diagnostic, shaders)?.location : undefined;
      return location ? { ...diagnostic, location } : diagnostic;
    });
    throw placed.every((diagnostic, index) => diagnostic === error.diagnostics[index])
      ? error
      : new CompileError(placed);
  }
}
