import { CompileError, scalarCount, withoutArrays } from '@tepui/core';
import type { Shader, Variable } from '@tepui/nir';

/** At eight bytes a scalar, and with padding, offsets into an invocation's own memory stay far inside 32 bits. */
const mostPrivateScalars = 2 ** 22;
/** More words than this have no 32-bit byte offset. */
const mostBufferScalars = 2 ** 30;
const mostInterfaceScalars = 2 ** 16;

const limits: Partial<Record<Variable['mode'], number>> = {
  local: mostPrivateScalars,
  private: mostPrivateScalars,
  input: mostInterfaceScalars,
  output: mostInterfaceScalars,
  ubo: mostBufferScalars,
  ssbo: mostBufferScalars,
  'push-constant': mostBufferScalars,
};

/** Refuses variables that no device could hold, whatever the driver's limits are. */
export function checkVariableSizes({ variables, functions, info }: Shader): void {
  for (const { name, type, mode } of [...variables, ...functions.flatMap(({ locals }) => locals)]) {
    const scalars = scalarCount(mode === 'ubo' || mode === 'ssbo' ? withoutArrays(type) : type);
    const most = limits[mode] ?? Infinity;
    if (scalars <= most) continue;
    const message = `the ${mode} variable '${name}' has ${scalars} scalars, but the limit is ${most}`;
    throw CompileError.of('limit', message, info.file === undefined ? undefined : { file: info.file, line: 0, column: 0 });
  }
}
