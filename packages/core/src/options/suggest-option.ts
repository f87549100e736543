import { nearestName } from '../suggest.js';
import { fieldsOf, hasFields, isList, pathTo, type OptionShape } from './shape.js';

/** The name of which `stray` is a misspelling, or the start. */
export function intendedName(stray: string, names: readonly string[]): string | undefined {
  const isStartOf = (name: string) => stray.length >= 3 && name.toLowerCase().startsWith(stray.toLowerCase());
  return nearestName(stray, names) ?? names.find(isStartOf);
}

/** Every option below a shape, as its name and its path. */
function optionsIn(shape: OptionShape, path: string): (readonly [string, string])[] {
  if (isList(shape)) return optionsIn(shape[0], `${path}[]`);
  const named = hasFields(shape) ? fieldsOf(shape).named : [];
  return named.flatMap(({ name, shape }) => [
    [name, pathTo(path, name)] as const,
    ...optionsIn(shape, pathTo(path, name)),
  ]);
}

/** The path of the least nested option that is called `stray`, or nearly so, anywhere in a shape. */
export function intendedPlace(stray: string, whole: OptionShape, path: string): string | undefined {
  const depthOf = (place: string) => place.split('.').length;
  const options = optionsIn(whole, path).sort(([, a], [, b]) => depthOf(a) - depthOf(b));
  const names = options.map(([name]) => name);
  const intended = names.includes(stray) ? stray : nearestName(stray, names);
  return options.find(([name]) => name === intended)?.[1];
}
