/**
 * Expands the rows of the function tables. A row holds names, a prototype, the base types that the prototype is
 * generic over, and gates joined by `&`. In a prototype:
 *
 * - `t` is the base type, `T` it or a vector of it, `V` a vector of it, and `T2` and `T3` vectors of that size;
 * - `B`, `I`, `U`, `W`, `D` and `H` are the bool, int, uint, int16, double and float16 types of the size of `T` or `V`;
 * - `F` and `BF` are likewise float and bfloat16, and `intBits` and `uintBits` integers as wide as `t`;
 * - `unsigned` is `V` without its sign, `signed` is `T` with one, and `wide` is the integer `t` with at least 32 bits;
 * - `count` is `t` with a sign;
 * - `M` is any matrix, `S` a square one and `N` another, with `column`, `row` and `transposed` derived from it.
 *
 * An overload that mentions an 8-, 16- or 64-bit type is gated by that type too.
 */
import { arrayType, isNumeric, numericType, type BaseType, type Type } from '@tepui/core';
import { abstractType, baseTypeOf, baseTypes, counterType, voidType } from '@tepui/core/unstable';
import { keywords } from '../../language/keywords.js';
import {
  gatesOf,
  type BuiltinParameter,
  type BuiltinSignature,
  type Demand,
  type Entry,
  type Family,
} from './signature.js';

export type Row = readonly [names: string, prototype: string, bases?: string, gates?: string];

interface Shape {
  readonly base: BaseType;
  readonly rows: number;
  readonly columns: number;
}

const baseGroups: Partial<Record<string, readonly BaseType[]>> = {
  floats: ['float', 'double', 'float16'],
  ints: ['int', 'int64', 'int16', 'int8'],
  uints: ['uint', 'uint64', 'uint16', 'uint8'],
};

const explicit = (type: string) => `EXT_shader_explicit_arithmetic_types_${type}`;
const int64 = `ARB_gpu_shader_int64 AMD_gpu_shader_int64 ${explicit('int64')}`;
const int16 = `AMD_gpu_shader_int16 ${explicit('int16')}`;

const typeGates: Partial<Record<BaseType, string>> = {
  uint: '130 es300 EXT_gpu_shader4',
  double: `400 ARB_gpu_shader_fp64 ${explicit('float64')}`,
  float16: `AMD_gpu_shader_half_float ${explicit('float16')}`,
  int64,
  uint64: int64,
  int16,
  uint16: int16,
  int8: explicit('int8'),
  uint8: explicit('int8'),
  bfloat16: 'EXT_bfloat16',
  floate5m2: 'EXT_float_e5m2',
  floate4m3: 'EXT_float_e4m3',
};

const genericTypes: Partial<Record<string, (shape: Shape) => Type>> = {
  t: ({ base }) => numericType(base),
  T: ({ base, rows }) => numericType(base, rows),
  V: ({ base, rows }) => numericType(base, rows),
  T2: ({ base }) => numericType(base, 2),
  T3: ({ base }) => numericType(base, 3),
  B: ({ rows }) => numericType('bool', rows),
  I: ({ rows }) => numericType('int', rows),
  U: ({ rows }) => numericType('uint', rows),
  W: ({ rows }) => numericType('int16', rows),
  count: ({ base }) => numericType(base.replace('u', '') as BaseType),
  signed: ({ base, rows }) => numericType(base.replace('u', '') as BaseType, rows),
  unsigned: ({ base, rows }) => numericType(`u${base}` as BaseType, rows),
  wide: ({ base }) => numericType(base.replace(/8|16/, '') as BaseType),
  D: ({ rows }) => numericType('double', rows),
  H: ({ rows }) => numericType('float16', rows),
  F: ({ rows }) => numericType('float', rows),
  BF: ({ rows }) => numericType('bfloat16', rows),
  intBits: ({ base, rows }) => numericType(baseTypeOf('int', baseTypes[base].bitSize), rows),
  uintBits: ({ base, rows }) => numericType(baseTypeOf('uint', baseTypes[base].bitSize), rows),
  M: ({ base, rows, columns }) => numericType(base, rows, columns),
  S: ({ base, rows, columns }) => numericType(base, rows, columns),
  N: ({ base, rows, columns }) => numericType(base, rows, columns),
  column: ({ base, rows }) => numericType(base, rows),
  row: ({ base, columns }) => numericType(base, columns),
  transposed: ({ base, rows, columns }) => numericType(base, columns, rows),
  void: () => voidType,
  atomic_uint: () => counterType,
  accelerationStructureEXT: () => abstractType('acceleration-structure'),
  rayQueryEXT: () => abstractType('ray-query'),
};

const allSizes = [1, 2, 3, 4].flatMap((columns) => [1, 2, 3, 4].map((rows) => ({ rows, columns })));

/** The sizes that each generic letter ranges over. */
const ranges: Record<string, (rows: number, columns: number) => boolean> = {
  T: (_, columns) => columns === 1,
  V: (rows, columns) => columns === 1 && rows > 1,
  M: (rows, columns) => columns > 1 && rows > 1,
  S: (rows, columns) => columns > 1 && rows === columns,
  N: (rows, columns) => columns > 1 && rows > 1 && rows !== columns,
};

function shapesOf(prototype: string, bases: string): Shape[] {
  const letter = /\b[TVMSN]\b/.exec(prototype)?.[0];
  const sizes = allSizes.filter(({ rows, columns }) => (letter ? ranges[letter](rows, columns) : rows * columns === 1));
  const shapes: Shape[] = [];
  for (const word of bases.split(' ')) {
    for (const base of baseGroups[word] ?? [word as BaseType]) {
      for (const { rows, columns } of sizes) shapes.push({ base, rows, columns });
    }
  }
  return shapes;
}

function parseType(spelling: string): (shape: Shape) => Type {
  const array = /(\w+)\[(\d)\]/.exec(spelling);
  if (array) return (shape) => arrayType(parseType(array[1])(shape), Number(array[2]));
  const generic = genericTypes[spelling];
  if (generic) return generic;
  const type = keywords().get(spelling)?.type;
  if (!type) throw new Error(`a built-in's prototype names the unknown type ${spelling}`);
  return () => type;
}

function parseParameter(text: string): (shape: Shape) => BuiltinParameter {
  const words = text.split(' ');
  const typeAt = parseType(words[words.length - 1]);
  const direction = words[0] === 'out' ? 'out' : 'in';
  const demand = direction === 'in' && words.length > 1 ? (words[0] as Demand) : undefined;
  return (shape) => ({ type: typeAt(shape), direction, demand });
}

const gateOfType = (type: Type): string => (isNumeric(type) ? (typeGates[type.base] ?? '') : '');

function expand(name: string, family: Family, [, prototype, bases = '', rowGates = '']: Row): BuiltinSignature[] {
  const [result, ...parameterTexts] = prototype.split(/[()]|, /).filter(Boolean);
  const resultAt = parseType(result);
  const parametersAt = parameterTexts.map(parseParameter);
  const pure = family === 'numeric' && !/\bout /.test(prototype) && !name.startsWith('noise');
  const gatesByBase = new Map<BaseType, BuiltinSignature['gates']>();
  return shapesOf(prototype, bases).map((shape) => {
    const returnType = resultAt(shape);
    const parameters = parametersAt.map((parameterAt) => parameterAt(shape));
    const gates =
      gatesByBase.get(shape.base) ??
      gatesOf(rowGates, gateOfType(returnType), ...parameters.map(({ type }) => gateOfType(type)));
    gatesByBase.set(shape.base, gates);
    return { name, family, returnType, parameters, gates, pure };
  });
}

export function entriesOf(rows: readonly Row[], family: Family): Entry[] {
  return rows.map((row) => [row[0], (name) => expand(name, family, row)]);
}
