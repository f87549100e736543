/** The numbers of a buffer, between their bytes and the text that the user reads and types. */
import { halfToNumber, numberToHalf } from '@tepui/nir/unstable';

export interface Scalar {
  readonly kind: 'float' | 'int' | 'uint' | 'bool';
  readonly bytes: number;
}

/** A scalar, vector or matrix. */
export interface Shape extends Scalar {
  readonly columns: number;
  readonly rows: number;
}

const kinds: Partial<Record<string, Scalar['kind']>> = { i: 'int', u: 'uint', b: 'bool' };

/** By the type's name in GLSL. Types that hold no plain numbers, such as references, have none. */
export function shapeOf(type: string): Shape | undefined {
  const name = type.replace('atomic_', '');
  const scalar = /^(?:(f)loat|(d)ouble|(i)nt|(u)int|(b)ool)(?:(\d+)_t)?$/.exec(name);
  const composite = /^([fdiub]?)(\d*)(?:vec(\d)|mat(\d)(?:x(\d))?)$/.exec(name);
  if (!scalar && !composite) return undefined;
  const groups: (string | undefined)[] = composite ? composite.slice(1) : [name[0], scalar?.[6]];
  const [letter = '', bits, length, columns, rows] = groups;
  const bytes = letter === 'd' ? 8 : Number(bits) / 8 || 4;
  return {
    kind: kinds[letter] ?? 'float',
    bytes,
    columns: Number(columns ?? 1),
    rows: Number(length ?? rows ?? columns ?? 1),
  };
}

export const maxNumbers = 1 << 16;

/** Its message is for the user. */
export class ValueError extends Error {}

/** The words of a list in which `1..4` stands for 1, 2, 3, 4, and `0*3` for 0, 0, 0. Brackets count for nothing. */
export function expand(text: string): string[] {
  const words: string[] = [];
  for (const word of text.split(/[\s,;()[\]]+/).filter(Boolean)) {
    const range = /^(-?\d+)\.\.(-?\d+)$/.exec(word)?.map(Number);
    const run = /^(.+)\*(\d+)$/.exec(word);
    const count = range ? Math.abs(range[2] - range[1]) + 1 : Number(run?.[2] ?? 1);
    if (words.length + count > maxNumbers) throw new ValueError(`A field takes at most ${maxNumbers} numbers.`);
    for (let i = 0; i < count; i++) {
      words.push(range ? String(range[1] + i * Math.sign(range[2] - range[1])) : (run?.[1] ?? word));
    }
  }
  return words;
}

function floatOf(word: string): number {
  const value = Number(word.replace(/^([+-]?)inf$/i, '$1Infinity').replace(/^([^x]*[\d.])f$/, '$1'));
  if (Number.isNaN(value) && !/^nan$/i.test(word)) throw new ValueError(`'${word}' is not a number.`);
  return value;
}

/** Either sign is taken, as long as the bits fit. */
function integerOf(word: string, { bytes }: Scalar): bigint {
  const [, sign, digits] = /^([+-]?)(\d+|0x[\da-f]+)u?$/i.exec(word.replace('true', '1').replace('false', '0')) ?? [
    '',
    '',
    '',
  ];
  if (!digits) throw new ValueError(`'${word}' is not a whole number.`);
  const value = BigInt(digits) * (sign === '-' ? -1n : 1n);
  const fits = [BigInt.asIntN(8 * bytes, value), BigInt.asUintN(8 * bytes, value)].includes(value);
  if (!fits) throw new ValueError(`${word} does not fit in ${8 * bytes} bits.`);
  return value;
}

export function writeScalar(view: DataView, at: number, scalar: Scalar, word: string): void {
  const { kind, bytes } = scalar;
  if (kind !== 'float') {
    const value = integerOf(word, scalar);
    for (let i = 0; i < bytes; i++) view.setUint8(at + i, Number((value >> BigInt(8 * i)) & 255n));
  } else if (bytes === 2) view.setUint16(at, numberToHalf(floatOf(word)), true);
  else view[bytes === 4 ? 'setFloat32' : 'setFloat64'](at, floatOf(word), true);
}

/** A float gets the fewest digits that give it back. */
export function readScalar(view: DataView, at: number, { kind, bytes }: Scalar): string {
  if (kind !== 'float') {
    let value = 0n;
    for (let i = 0; i < bytes; i++) value |= BigInt(view.getUint8(at + i)) << BigInt(8 * i);
    return String(kind === 'bool' ? value !== 0n : kind === 'int' ? BigInt.asIntN(8 * bytes, value) : value);
  }
  if (bytes === 8) return String(view.getFloat64(at, true));
  const value = bytes === 2 ? halfToNumber(view.getUint16(at, true)) : view.getFloat32(at, true);
  const stored = bytes === 2 ? (x: number) => halfToNumber(numberToHalf(x)) : Math.fround;
  const candidates = Array.from({ length: 9 }, (_, digits) => Number(value.toPrecision(digits + 1)));
  return Object.is(value, -0) ? '-0' : String(candidates.find((candidate) => stored(candidate) === value) ?? value);
}
