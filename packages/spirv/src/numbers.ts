/** Literal numbers, whose width and spelling depend on their type. */
import { enumName } from './grammar.js';
import type { Instruction } from './module.js';

export interface NumberFormat {
  readonly kind: 'int' | 'uint' | 'float';
  readonly width: number;
  /** Of a float that is not IEEE 754's. */
  readonly encoding?: string;
}

export const uint32: NumberFormat = { kind: 'uint', width: 32 };
export const float32: NumberFormat = { kind: 'float', width: 32 };

/** Follows a module, to know the format of the literals of `OpConstant` and `OpSwitch`. */
export class NumberFormats {
  /** By the id of a scalar type, or of a value that has one. */
  private readonly formats = new Map<number, NumberFormat>();

  note({ op, type, id, operands }: Instruction): void {
    const [width, signed] = operands;
    let format = this.formats.get(type);
    if (op === 'TypeInt' && width >= 1 && width <= 64) format = { kind: signed ? 'int' : 'uint', width };
    if (op === 'TypeFloat') {
      const encoding = operands.length > 1 ? enumName('FPEncoding', operands[1]) : undefined;
      if (`${width}${encoding ?? ''}` in fractionBits) format = { kind: 'float', width, encoding };
    }
    if (format) this.formats.set(id, format);
  }

  /** A constant's literal has its result type, and a switch's that of its first operand. */
  of({ type, operands }: Pick<Instruction, 'type' | 'operands'>): NumberFormat | undefined {
    return this.formats.get(type || operands[0]);
  }
}

/** By width and encoding. */
// prettier-ignore
const fractionBits: Readonly<Record<string, number>> = {
  16: 10, 32: 23, 64: 52, '16BFloat16KHR': 7, '8Float8E5M2EXT': 2, '8Float8E4M3EXT': 3,
};

function floatShape({ width, encoding = '' }: NumberFormat): { fraction: number; bias: number } {
  const fraction = fractionBits[`${width}${encoding}`];
  return { fraction, bias: 2 ** (width - fraction - 2) - 1 };
}

export function wordsOf({ width }: NumberFormat): number {
  return width > 32 ? 2 : 1;
}

/** The words of a literal, or undefined if `text` is no number of this format. */
export function parseNumber(text: string, format: NumberFormat): number[] | undefined {
  const negative = text.startsWith('-');
  const digits = text.replace(/^[-+]/, '');
  const bits =
    format.kind === 'float' ? parseFloatBits(digits, negative, format) : parseInteger(digits, negative, format);
  if (bits === undefined) return undefined;
  return [Number(BigInt.asUintN(32, bits)), Number(BigInt.asUintN(32, bits >> 32n))].slice(0, wordsOf(format));
}

function parseInteger(digits: string, negative: boolean, { kind, width }: NumberFormat): bigint | undefined {
  if (!/^(\d{1,20}|0x[\da-f]{1,16})$/i.test(digits)) return undefined;
  const value = negative ? -BigInt(digits) : BigInt(digits);
  const wrapped = kind === 'int' ? BigInt.asIntN(width, value) : BigInt.asUintN(width, value);
  // Hexadecimal digits give the bits, so they may set the sign.
  const isBitPattern = /^0x/i.test(digits) && value === BigInt.asUintN(width, value);
  return wrapped === value || isBitPattern ? wrapped : undefined;
}

function parseFloatBits(digits: string, negative: boolean, format: NumberFormat): bigint | undefined {
  const { width, encoding } = format;
  const { fraction, bias } = floatShape(format);
  const sign = negative ? 1n << BigInt(width - 1) : 0n;
  const hex = /^0x([\da-f]+)\.?([\da-f]*)p([-+]?\d+)$/i.exec(digits);
  if (!hex && !/^(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(digits)) return undefined;
  const significand = hex ? parseInt(hex[1] + hex[2], 16) / 16 ** hex[2].length : Number(digits);
  const scale = hex ? Number(hex[3]) : 0;
  // One past the greatest exponent spells an infinity or a NaN.
  if (scale === bias + 1 && significand >= 1 && significand < 2) {
    return sign | ((BigInt(2 * bias) << BigInt(fraction)) + BigInt(Math.floor(significand * 2 ** fraction)));
  }
  const value = significand * 2 ** scale;
  if (!Number.isFinite(value)) return undefined;
  let exponent = Math.max(Math.floor(Math.log2(value)), 1 - bias);
  if (exponent > 1 - bias && 2 ** exponent > value) exponent--;
  const units = roundToEven((value / 2 ** exponent) * 2 ** fraction);
  const bits = (BigInt(exponent + bias - 1) << BigInt(fraction)) + BigInt(units);
  const isFinite = encoding === 'Float8E4M3EXT' ? bits < 0x7fn : bits >> BigInt(fraction) <= 2 * bias;
  return isFinite ? sign | bits : undefined;
}

function roundToEven(value: number): number {
  return value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}

/** The shortest text that `parseNumber` turns back into `words`. */
export function formatNumber(words: readonly number[], format: NumberFormat): string {
  const { kind, width } = format;
  const bits = BigInt.asUintN(width, BigInt(words[0]) | (BigInt(words.at(1) ?? 0) << 32n));
  if (kind !== 'float') return String(kind === 'int' ? BigInt.asIntN(width, bits) : bits);

  const { fraction, bias } = floatShape(format);
  const sign = bits >> BigInt(width - 1) ? '-' : '';
  const magnitude = BigInt.asUintN(width - 1, bits);
  const exponent = Number(magnitude >> BigInt(fraction));
  const part = Number(BigInt.asUintN(fraction, bits)) / 2 ** fraction;
  if (exponent > 2 * bias) return `${sign}0x${(1 + part).toString(16)}p+${bias + 1}`;
  const value = exponent ? (1 + part) * 2 ** (exponent - bias) : part * 2 ** (1 - bias);
  for (let precision = 1; precision < 17; precision++) {
    const text = String(Number(value.toPrecision(precision)));
    if (parseFloatBits(text, false, format) === magnitude) return sign + text;
  }
  return sign + String(value);
}
