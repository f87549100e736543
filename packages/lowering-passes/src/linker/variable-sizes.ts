import { CompileError, isNumeric, scalarCount, withoutArrays } from '@tepui/core';
import { flatLength, isOpaque } from '@tepui/core/unstable';
import type { Shader, Variable } from '@tepui/nir';
import { isPayloadMode } from '@tepui/nir/unstable';

/** At eight bytes a scalar, and with padding, offsets into an invocation's own memory stay far inside 32 bits. */
const mostPrivateScalars = 2 ** 22;
/** More words than this have no 32-bit byte offset. */
const mostBufferScalars = 2 ** 30;
const mostInterfaceScalars = 2 ** 16;
const mostDescriptors = 2 ** 20;
const highestSet = 65535;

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
export function checkVariableSizes({ variables, functions, info: { file } }: Shader): void {
  for (const variable of variables) checkVariable(variable, file);
  for (const { locals } of functions) for (const variable of locals) checkVariable(variable, file);
}

function checkVariable({ name, type, mode, set }: Variable, file: string | undefined): void {
  if (set === undefined && isNumeric(type)) return;
  const check = (amount: number, most: number, unit: string) => {
    if (amount <= most) return;
    const message = `the ${mode} variable '${name}' has ${amount} ${unit}, but the limit is ${most}`;
    throw CompileError.of('limit', message, file === undefined ? undefined : { file, line: 0, column: 0 });
  };
  check(set ?? 0, highestSet, 'as its set');
  if (isNumeric(type)) return;
  const isBuffer = mode === 'ubo' || mode === 'ssbo';
  check(
    scalarCount(isBuffer ? withoutArrays(type) : type),
    limits[mode] ?? (isPayloadMode(mode) ? mostPrivateScalars : Infinity),
    'scalars',
  );
  if (isBuffer || isOpaque(withoutArrays(type))) check(flatLength(type), mostDescriptors, 'descriptors');
}
