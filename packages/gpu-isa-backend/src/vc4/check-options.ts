import { CompileError } from '@tepui/core';
import { implicitVaryings, type Vc4Options } from './abi.js';

const choices: Readonly<Record<keyof Vc4Options, readonly unknown[]>> = {
  primitive: Object.keys(implicitVaryings),
  borderColors: [true, false],
};

export function checkOptions(options: object): void {
  const known = new Map(Object.entries(choices));
  for (const [name, value] of Object.entries(options)) {
    const allowed = known.get(name);
    if (!allowed) {
      throw CompileError.of(
        'invalid',
        `targetOptions has no '${name}'`,
        undefined,
        `it has ${[...known.keys()].join(', ')}`,
      );
    }
    if (value !== undefined && !allowed.includes(value)) {
      throw CompileError.of('invalid', `targetOptions.${name} must be one of ${allowed.join(', ')}`);
    }
  }
}
