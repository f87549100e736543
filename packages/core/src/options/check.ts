import { CompileError } from '../diagnostics.js';
import { didYouMean } from '../suggest.js';
import { fieldsOf, hasFields, isList, pathTo } from './shape.js';
import type { Fields, OptionKind, OptionShape, OptionShapes } from './shape.js';
import { intendedName, intendedPlace } from './suggest-option.js';

/**
 * Makes a target's `checkOptions`. Its `CompileError` names the first option that is unknown, or does not fit.
 * Given the type of the options, it demands a shape for each.
 */
export function optionChecker<Options = unknown>(
  shapes: unknown extends Options ? Readonly<Record<string, OptionShape>> : OptionShapes<Options>,
): (options: object) => void {
  return Object.assign((options: object) => checkOptions(options, shapes, 'targetOptions'), { shapes });
}

/**
 * Throws a `CompileError` for the first option that is unknown, or does not fit. `path` is where `options` stand
 * among all of a call's, which `whole` describes: an option that is misplaced is looked for there.
 */
export function checkOptions(options: unknown, shape: OptionShape, path = '', whole?: () => OptionShape): void {
  // `shaders.map(printShader)` passes an index where the options go.
  const given = path === '' && typeof options === 'number' ? {} : options;
  check(given, shape, path, (stray) => (whole ? intendedPlace(stray, whole(), '') : intendedPlace(stray, shape, path)));
}

/** What an `OptionRule` throws: the option at `path` must be `what`. */
export function misfit(path: string, what: string, hint?: string): CompileError {
  return CompileError.of('invalid', `${path || 'the options'} must be ${what}`, undefined, hint);
}

/** Lists and `Map`s do not count: their items are not fields, so they would be silently ignored. */
const isObject = (value: unknown) => typeof value === 'object' && value !== null && !(Symbol.iterator in value);

const kinds: Record<OptionKind, readonly [what: string, fits: (value: unknown) => boolean]> = {
  count: ['a whole number from 0 to 2³² − 1', (value) => typeof value === 'number' && value >>> 0 === value],
  number: ['a number', (value) => typeof value === 'number' && !Number.isNaN(value)],
  boolean: ['a boolean', (value) => typeof value === 'boolean'],
  string: ['a string', (value) => typeof value === 'string'],
  function: ['a function', (value) => typeof value === 'function'],
  // Unlike `instanceof`, this holds for one from another frame or context.
  bytes: ['a Uint8Array', (value) => Object.prototype.toString.call(value) === '[object Uint8Array]'],
  object: ['an object', isObject],
  any: ['given', (value) => value !== undefined],
};

type Locate = (stray: string) => string | undefined;

function check(value: unknown, shape: OptionShape, path: string, locate: Locate): void {
  if (typeof shape === 'string') {
    if (!kinds[shape][1](value)) throw misfit(path, kinds[shape][0]);
  } else if (typeof shape === 'function') {
    const chosen = shape(value as never, path);
    if (chosen) check(value, chosen, path, locate);
  } else if (isList(shape)) {
    if (!Array.isArray(value)) throw misfit(path, 'a list');
    value.forEach((item, index) => check(item, shape[0], `${path}[${index}]`, locate));
  } else if (hasFields(shape)) {
    if (!isObject(value)) throw misfit(path, 'an object');
    checkFields(value as Record<string, unknown>, fieldsOf(shape), path, locate);
  } else if (shape instanceof RegExp) {
    const fits = (typeof value === 'string' || value === null) && shape.test(String(value));
    if (!fits) throw misfit(path, `of the form ${shape.source}`);
  } else if (!shape.has(value)) {
    const choices = [...shape].map(String);
    throw misfit(
      path,
      `one of ${choices.join(', ')}`,
      typeof value === 'string' ? didYouMean(value, choices) : undefined,
    );
  }
}

function checkFields(values: Record<string, unknown>, fields: Fields, path: string, locate: Locate): void {
  const { named, required, byName, others } = fields;
  // Most options are left out, and asking an object for what it lacks is slow. A literal has nothing but its own keys.
  const isLiteral = Object.getPrototypeOf(values) === Object.prototype;
  const toCheck = (isLiteral ? required : named).slice();
  for (const name in values) {
    const value = values[name];
    if (value === undefined) continue;
    const field = byName.get(name);
    if (field) {
      if (isLiteral && field.isOptional) toCheck.push(field);
    } else if (Object.hasOwn(values, name)) {
      const names = [...byName.keys()];
      // Even where any name is allowed, one that is close to a known name is taken for a misspelling.
      if (!others || intendedName(name, names)) throw unknownOption(name, path, names, locate(name));
      check(value, others, pathTo(path, name), locate);
    }
  }
  for (const { name, shape, isOptional } of toCheck) {
    const value = values[name];
    if (value !== undefined || !isOptional) check(value, shape, pathTo(path, name), locate);
  }
}

/** `place` is the path of an option with that name, or a similar one, elsewhere among the call's options. */
function unknownOption(stray: string, path: string, siblings: readonly string[], place?: string): CompileError {
  const message = path ? `${path} has no '${stray}'` : `there is no option '${stray}'`;
  const refusal = (hint: string) => CompileError.of('invalid', message, undefined, hint);
  const sibling = intendedName(stray, siblings);
  if (sibling && place?.split('.').at(-1) !== stray) return refusal(`did you mean '${sibling}'?`);
  if (place) return refusal(`did you mean '${place}'${path && !place.includes('.') ? ', at the top level' : ''}?`);
  return refusal(`${path ? 'it has' : 'the options are'} ${siblings.join(', ') || 'none'}`);
}
