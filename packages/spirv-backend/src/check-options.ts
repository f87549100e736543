import { CompileError } from '@tepui/core';

const names = ['patch', 'depthSwizzles'];

/** A misspelt option, or one for another target, would otherwise be ignored. */
export function checkOptions(options: object): void {
  const stray = Object.keys(options).find((name) => !names.includes(name));
  if (stray === undefined) return;
  throw CompileError.of('invalid', `targetOptions has no '${stray}'`, undefined, `it has ${names.join(', ')}`);
}
