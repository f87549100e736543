import { CompileError, didYouMean } from '@tepui/core';

/**
 * What a piece of data must be like: a kind of value, a pattern for a string, a list of one shape, or an object. A key
 * that ends in `?` may be left out. A `count` is a whole number from 0.
 */
export type Shape = 'count' | 'boolean' | 'function' | RegExp | readonly [Shape] | { readonly [key: string]: Shape };

/** Throws a `CompileError` that names the first part of `value` that does not fit, by its path from `path`. */
export function checkShape(value: unknown, shape: Shape, path: string): void {
  const demand = (holds: boolean, what: string) => {
    if (!holds) throw CompileError.of('invalid', `${path} must be ${what}`);
  };
  if (shape === 'count') {
    demand(Number.isSafeInteger(value) && Number(value) >= 0, 'a whole number');
  } else if (typeof shape === 'string') {
    demand(typeof value === shape, `a ${shape}`);
  } else if (shape instanceof RegExp) {
    demand(shape.test(String(value)), `one of ${shape.source}`);
  } else if (Array.isArray(shape)) {
    demand(Array.isArray(value), 'a list');
    (value as unknown[]).forEach((item, index) => checkShape(item, shape[0] as Shape, `${path}[${index}]`));
  } else {
    demand(typeof value === 'object' && value !== null && !Array.isArray(value), 'an object');
    checkFields(new Map(Object.entries(value as object)), shape as Record<string, Shape>, path);
  }
}

function checkFields(
  fields: ReadonlyMap<string, unknown>,
  shapes: Readonly<Record<string, Shape>>,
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
    if (field !== undefined || !key.endsWith('?')) checkShape(field, shape, `${path}.${names[index]}`);
  });
}
