import { CompileError } from '../diagnostics.js';
import { didYouMean } from '../suggest.js';

/**
 * What an option must be like: a kind of value, one of a set of strings, a string that matches, a list of one shape,
 * or an object. A key that ends in `?` may be left out. A `count` is a whole number that fits 32 bits, unsigned.
 */
export type OptionShape =
  | 'count'
  | 'number'
  | 'boolean'
  | 'function'
  | ReadonlySet<string>
  | RegExp
  | readonly [OptionShape]
  | { readonly [key: string]: OptionShape };

/** Makes a target's `checkOptions`. Its `CompileError` names the first option that is unknown, or does not fit. */
export function optionChecker(shapes: Readonly<Record<string, OptionShape>>): (options: object) => void {
  return (options) => check(options, shapes, 'targetOptions');
}

function check(value: unknown, shape: OptionShape, path: string): void {
  const demand = (holds: boolean, what: string) => {
    if (!holds) throw CompileError.of('invalid', `${path} must be ${what}`);
  };
  if (shape === 'count') {
    demand(typeof value === 'number' && value >>> 0 === value, 'a whole number from 0 to 2³² − 1');
  } else if (typeof shape === 'string') {
    demand(typeof value === shape, `a ${shape}`);
  } else if (shape instanceof Set) {
    demand(shape.has(value), `one of ${[...shape].join(', ')}`);
  } else if (shape instanceof RegExp) {
    demand((typeof value === 'string' || value === null) && shape.test(String(value)), `of the form ${shape.source}`);
  } else if (Array.isArray(shape)) {
    demand(Array.isArray(value), 'a list');
    (value as unknown[]).forEach((item, index) => check(item, shape[0] as OptionShape, `${path}[${index}]`));
  } else {
    demand(typeof value === 'object' && value !== null && !Array.isArray(value), 'an object');
    checkFields(new Map(Object.entries(value as object)), shape as Record<string, OptionShape>, path);
  }
}

function checkFields(
  fields: ReadonlyMap<string, unknown>,
  shapes: Readonly<Record<string, OptionShape>>,
  path: string,
): void {
  const names = Object.keys(shapes).map((key) => key.replace('?', ''));
  const stray = [...fields.keys()].find((name) => !names.includes(name));
  if (stray !== undefined) {
    const hint = didYouMean(stray, names) ?? `it has ${names.join(', ')}`;
    throw CompileError.of('invalid', `${path} has no '${stray}'`, undefined, hint);
  }
  Object.entries(shapes).forEach(([key, shape], index) => {
    const field = fields.get(names[index]);
    if (field !== undefined || !key.endsWith('?')) check(field, shape, `${path}.${names[index]}`);
  });
}
