import { CompileError } from '@tepui/core';
import type { Instr, Shader } from '@tepui/nir';

/** `reason` completes "VideoCore IV …". */
export function unsupported(reason: string, shader: Shader, instr?: Instr, ...hints: string[]): CompileError {
  const { file } = shader.info;
  const location = instr?.location ?? (file === undefined ? undefined : { file, line: 0, column: 0 });
  return CompileError.of('unsupported', `VideoCore IV ${reason}`, location, ...hints);
}
