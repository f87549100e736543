/** Options come from JSON and from plain JavaScript too, so each entry point describes its own, as data. */

/**
 * What an option must be like: a kind of value, one of a set, a string that matches, a list of one shape, or an
 * object. A `count` is a whole number that fits 32 bits, unsigned, and `bytes` are a `Uint8Array`.
 *
 * In an object, a key that ends in `?` may be left out, and the key `*` gives the shape of all that are not named.
 */
export type OptionShape =
  | OptionKind
  | ReadonlySet<unknown>
  | RegExp
  | readonly [OptionShape]
  | { readonly [key: string]: OptionShape }
  | OptionRule;

/** The shapes that have a name. */
export type OptionKind = 'count' | 'number' | 'boolean' | 'string' | 'function' | 'bytes' | 'object' | 'any';

/** For what the other shapes cannot say. It throws a `CompileError` about `path`, or chooses a shape for the value. */
// eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- A target's `checkOptions` is such a rule.
export type OptionRule = (value: never, path: string) => OptionShape | void;

/** A shape for every field of `Options`, so that one that is added to the type alone is a type error. */
export type OptionShapes<Options> = {
  readonly [Name in keyof Options & string as undefined extends Options[Name] ? `${Name}?` : Name]-?:
    ShapeOf<NonNullable<Options[Name]>> | OptionRule | 'any';
} & { readonly '*'?: OptionShape };

/** The shapes that can describe a type. */
export type ShapeOf<Value> = Value extends boolean
  ? 'boolean' | ReadonlySet<unknown>
  : Value extends number
    ? 'count' | 'number' | ReadonlySet<number>
    : Value extends string
      ? 'string' | RegExp | ReadonlySet<unknown>
      : Value extends Uint8Array
        ? 'bytes'
        : Value extends (...args: never[]) => unknown
          ? 'function'
          : Value extends readonly (infer Item)[]
            ? readonly [ShapeOf<Item> | OptionRule | 'any']
            : 'object' | (string extends keyof Value ? { readonly '*': OptionShape } : OptionShapes<Value>);

export interface Field {
  readonly name: string;
  readonly shape: OptionShape;
  readonly isOptional: boolean;
}

export interface Fields {
  readonly named: readonly Field[];
  readonly required: readonly Field[];
  readonly byName: ReadonlyMap<string, Field>;
  readonly others?: OptionShape;
}

const parsed = new WeakMap<object, Fields>();

export function fieldsOf(shapes: Readonly<Record<string, OptionShape>>): Fields {
  let fields = parsed.get(shapes);
  if (fields) return fields;
  const { '*': others, ...rest } = shapes;
  const named = Object.entries(rest).map(([key, shape]) => ({
    name: key.replace('?', ''),
    shape,
    isOptional: key.endsWith('?'),
  }));
  const required = named.filter(({ isOptional }) => !isOptional);
  parsed.set(
    shapes,
    (fields = { named, required, byName: new Map(named.map((field) => [field.name, field])), others }),
  );
  return fields;
}

export const isList = (shape: OptionShape): shape is readonly [OptionShape] => Array.isArray(shape);

export const hasFields = (shape: OptionShape): shape is Readonly<Record<string, OptionShape>> =>
  typeof shape === 'object' && !(shape instanceof Set || shape instanceof RegExp || isList(shape));

export const pathTo = (parent: string, name: string): string => (parent ? `${parent}.${name}` : name);
