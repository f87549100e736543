import { CompileError, type Cause } from '@tepui/core';
import type { Instr, Shader } from '@tepui/nir';

function refusal(cause: Cause, reason: string, { info: { file } }: Shader, instr?: Instr): CompileError {
  const location = instr?.location ?? (file === undefined ? undefined : { file, line: 0, column: 0 });
  return CompileError.of(cause, `the i965 target ${reason}`, location);
}

/** `reason` completes "the i965 target …". */
export const unsupported = (reason: string, shader: Shader, instr?: Instr): CompileError =>
  refusal('unsupported', reason, shader, instr);

export function checkLimit(shader: Shader, what: string, count: number, most: number): void {
  if (count > most)
    throw refusal('limit', `has at most ${most} ${what}, and the ${shader.stage} shader needs ${count}`, shader);
}
