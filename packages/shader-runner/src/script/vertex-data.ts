/** The `[vertex data]` section: a header that describes the columns, then a row for each vertex. */
import { numericType, type BaseType, type NumericType } from '@tepui/core';
import { TestFailure } from '../outcome.js';
import { componentValue, findNumericType, floatWords, parseComponent, wordsPerComponent } from './values.js';
import { Words } from './words.js';

/** The data of one vector attribute, or of one column of a matrix. */
export interface VertexColumn {
  /** An input's name, or its location. */
  readonly name: string;
  readonly arrayIndex: number;
  readonly matrixColumn: number;
  /** One vertex's value, as it stands in `words`. */
  readonly type: NumericType;
  readonly words: Uint32Array;
}

export interface VertexData {
  readonly count: number;
  readonly columns: readonly VertexColumn[];
}

/** Narrow integers are widened as they are read. */
// prettier-ignore
const storedTypes: Readonly<Record<string, BaseType>> = {
  float: 'float', double: 'double', int: 'int', short: 'int', byte: 'int', uint: 'uint', ushort: 'uint', ubyte: 'uint',
};
const narrowSignedBits: Readonly<Partial<Record<string, number>>> = { short: 16, byte: 8 };

interface Header extends Omit<VertexColumn, 'words'> {
  readonly stored: string;
}

/** `name[index]/stored type/GLSL type or component count/matrix column` */
function parseHeader(text: string): Header {
  const match = /^([^/[]+)(?:\[(\d+)\])?\/(\w+)\/(\w+)(?:\/(\d+))?$/.exec(text);
  if (match && Object.hasOwn(storedTypes, match[3])) {
    const [, name, arrayIndex = '0', stored, shape, matrixColumn = '0'] = match;
    const declared = /^[1-4]$/.test(shape) ? numericType(storedTypes[stored], Number(shape)) : findNumericType(shape);
    if (declared) {
      const type = numericType(declared.base, declared.rows);
      return { name, arrayIndex: Number(arrayIndex), matrixColumn: Number(matrixColumn), type, stored };
    }
  }
  throw new TestFailure(`the [vertex data] column '${text}' is not like 'position/float/vec3'`);
}

function parseCell(word: string, { stored, type }: Header): Uint32Array {
  const storedType = numericType(storedTypes[stored]);
  const words = parseComponent(word, storedType);
  const spareBits = 32 - (narrowSignedBits[stored] ?? 32);
  words[0] = (words[0] << spareBits) >> spareBits;
  const convert = type.base === 'float' && storedType.base !== 'float';
  return convert ? floatWords([Number(componentValue(words, storedType))]) : words;
}

export function parseVertexData(text: string): VertexData {
  const rows = text
    .split('\n')
    .map((line) => new Words(line))
    .filter((row) => row.remaining > 0);
  const first = rows.shift() ?? new Words('');
  const columns = Array.from({ length: first.remaining }, () => {
    const header = parseHeader(first.word());
    const step = wordsPerComponent(header.type);
    const words = new Uint32Array(rows.length * header.type.rows * step);
    for (let at = 0; at < words.length; at += step) {
      const row = rows[Math.floor(at / step / header.type.rows)];
      words.set(parseCell(row.word(`a value of '${header.name}' in [vertex data]`), header).subarray(0, step), at);
    }
    return { ...header, words };
  });
  return { count: rows.length, columns };
}
