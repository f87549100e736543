import { CompileError } from '../diagnostics.js';
import { checkOptions } from '../options/check.js';
import type { OptionShape } from '../options/shape.js';
import { didYouMean } from '../suggest.js';

/** A pass's defaults tell which options it has, and of what kind they are. */
export function passOptionChecker(
  pass: string,
  defaults: object,
  choices: Partial<Record<string, readonly string[]>> = {},
): (options: object) => void {
  const shapeOf = (name: string, standard: unknown): OptionShape => {
    const allowed = choices[name];
    if (allowed) return (value: unknown) => checkChoice(`'${name}' of '${pass}'`, value, allowed);
    const kind = Array.isArray(standard) ? (['any'] as const) : plainKinds[typeof standard];
    // Many an option takes either a plain value or a callback that gives one.
    return (value: unknown) => (typeof value === 'function' ? undefined : kind);
  };
  const shapes = Object.fromEntries(
    Object.entries(defaults).map(([name, standard]) => [`${name}?`, shapeOf(name, standard)]),
  );
  return (options) => checkOptions(options, shapes, pass);
}

const plainKinds: Partial<Record<string, OptionShape>> = { number: 'number', boolean: 'boolean', string: 'string' };

function checkChoice(option: string, value: unknown, choices: readonly string[]): void {
  const stray = [value]
    .flat()
    .map(String)
    .find((item) => !choices.includes(item));
  if (stray === undefined) return;
  const hints = [didYouMean(stray, choices), `it can be ${choices.join(', ')}`];
  throw CompileError.of('invalid', `${option} cannot be '${stray}'`, undefined, ...hints);
}
