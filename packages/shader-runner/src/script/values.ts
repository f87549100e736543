/** GLSL's numeric types by name, and their values as 32-bit words, the low word of 64 bits first. */
import type { NumericType } from '@tepui/core';
import { allNumericTypes } from '@tepui/core/unstable';
import { TestFailure } from '../outcome.js';
import { isBitPattern, parseInteger, parseReal, type Words } from './words.js';

const typesByName = new Map(allNumericTypes().map((type) => [type.name, type]));

/** The type of one element, for the name of an array type. */
export function findNumericType(name: string): NumericType | undefined {
  return typesByName.get(name.replace(/\[.*/, '').replace(/mat(\d)x\1$/, 'mat$1'));
}

export function numericTypeNamed(name: string): NumericType {
  const type = findNumericType(name);
  if (!type) throw new TestFailure(`'${name}' is not a numeric type`);
  return type;
}

export function wordsPerComponent(type: NumericType): number {
  return type.bitSize === 64 ? 2 : 1;
}

export function wordsPerValue(type: NumericType): number {
  return type.rows * type.columns * wordsPerComponent(type);
}

export function floatWords(values: readonly number[]): Uint32Array {
  return new Uint32Array(Float32Array.from(values).buffer);
}

/** One component of `type`. */
export function parseComponent(word: string, type: NumericType): Uint32Array {
  const wide = type.bitSize === 64;
  if (type.class !== 'float' || isBitPattern(word)) {
    return new Uint32Array(BigUint64Array.of(parseInteger(word)).buffer, 0, wide ? 2 : 1);
  }
  return wide ? new Uint32Array(Float64Array.of(parseReal(word, 64)).buffer) : floatWords([parseReal(word, 32)]);
}

/** A whole value of `type`, column by column. Some of piglit's tests leave out last components, which are then 0. */
export function parseValue(words: Words, type: NumericType): Uint32Array {
  const value = new Uint32Array(wordsPerValue(type));
  for (let at = 0; at < value.length && (at === 0 || words.remaining > 0); at += wordsPerComponent(type)) {
    value.set(parseComponent(words.word('a value'), type), at);
  }
  return value;
}

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** The number that the words of one component stand for. */
export function componentValue(words: Uint32Array, type: NumericType): number | bigint {
  const { buffer } = words.slice();
  if (type.class === 'float') return type.bitSize === 64 ? new Float64Array(buffer)[0] : new Float32Array(buffer)[0];
  const unsigned = type.bitSize === 64 ? new BigUint64Array(buffer)[0] : BigInt(words[0]);
  return type.class === 'int' ? BigInt.asIntN(type.bitSize, unsigned) : unsigned;
}
