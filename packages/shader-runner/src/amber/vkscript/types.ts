/** VkScript's types, which are GLSL's, and the columns of its `[vertex data]`. */
import { typeOfFormat, typeOfShape, type DataType, type Layout, type Shape } from '../data-types.js';
import type { Reader } from '../reader.js';
import type { Scalar } from '../scalars.js';

const integers = [8, 16, 32, 64].flatMap((bits): [scalar: string, prefix: string, Scalar][] => {
  const [width, suffix] = bits === 32 ? ['', ''] : [String(bits), `${bits}_t`];
  return [
    [`int${suffix}`, `i${width}`, { kind: 'sint', bits }],
    [`uint${suffix}`, `u${width}`, { kind: 'uint', bits }],
  ];
});
const scalars: typeof integers = [
  ...integers,
  ['float', '', { kind: 'float', bits: 32 }],
  ['double', 'd', { kind: 'float', bits: 64 }],
];

function shapeNamed(name: string): Shape | undefined {
  const match = /^(\w*?)(?:vec([234]?)|mat([234]?)(?:x([234]))?)$/.exec(name);
  const scalar = scalars.find(([own, prefix]) => (match ? prefix === match[1] : own === name))?.[2];
  if (!scalar || !match) return scalar && { scalar, rows: 1, columns: 1 };
  const size = Number(match.at(2) ?? match[3]) || 4;
  return { scalar, rows: Number(match.at(4) ?? size), columns: name.includes('mat') ? size : 1 };
}

export function readType(reader: Reader, layout: Layout = 'std430'): DataType {
  const name = reader.word('a type');
  return typeOfShape(name, shapeNamed(name) ?? reader.fail(`expected a type, but found '${name}'`), layout);
}

const storedAs: Readonly<Record<string, Scalar>> = {
  byte: { kind: 'sint', bits: 8 },
  ubyte: { kind: 'uint', bits: 8 },
  short: { kind: 'sint', bits: 16 },
  ushort: { kind: 'uint', bits: 16 },
  int: { kind: 'sint', bits: 32 },
  uint: { kind: 'uint', bits: 32 },
  half: { kind: 'float', bits: 16 },
  float: { kind: 'float', bits: 32 },
  double: { kind: 'float', bits: 64 },
};

/** `0/R32G32_SFLOAT`, or `0/float/vec2`. */
export function readColumn(reader: Reader): { location: number; type: DataType } {
  const word = reader.word('a column');
  const [location, first = '', second] = word.split('/') as Partial<string[]>;
  const rows = shapeNamed(second ?? '')?.rows;
  const isGl = rows !== undefined && Object.hasOwn(storedAs, first);
  const type = isGl ? typeOfShape(word, { scalar: storedAs[first], rows, columns: 1 }, 'std430') : typeOfFormat(first);
  if (!type || !/^\d{1,3}$/.test(location ?? '')) reader.fail(`expected a location and a format, but found '${word}'`);
  return { location: Number(location), type };
}
