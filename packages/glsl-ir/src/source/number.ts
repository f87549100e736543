export interface IntegerSpelling {
  readonly value: bigint;
  readonly decimal: boolean;
  /** In lower case. */
  readonly suffix: string;
}

/** More digits than this, without leading zeros, overflow 64 bits in every base. */
const mostDigits = 24;

/** Reads a decimal, octal or hexadecimal integer, with any suffix. */
export function parseInteger(text: string): IntegerSpelling | undefined {
  const match = /^(?:0x([\da-f]+)|(0[0-7]*)|([1-9]\d*))(u?[ls]?)$/i.exec(text);
  if (!match) return undefined;
  const digits = (match[1] || match[2] || match[3]).replace(/^0+(?=.)/, '').slice(0, mostDigits);
  const prefix = match[1] ? '0x' : match[2] ? '0o' : '';
  return { value: BigInt(prefix + digits), decimal: prefix === '', suffix: match[4].toLowerCase() };
}

const [zero, dot] = Array.from('0.', (character) => character.charCodeAt(0));
/** So many digits fit in an `int`. They also make an exact double, so that one division rounds a fraction correctly. */
const mostPlainLength = 9;

/** The value of a short number with no exponent, suffix or octal digits, such as `12` or `0.5`. Most are such. */
export function plainDecimal(text: string): number | undefined {
  if (text.length > mostPlainLength) return undefined;
  let digits = 0;
  let divisor = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code === dot && divisor === 0) {
      divisor = 1;
      continue;
    }
    if (code < zero || code > zero + 9) return undefined;
    digits = digits * 10 + (code - zero);
    divisor *= 10;
  }
  if (divisor > 0) return digits / divisor;
  return text.length > 1 && text.charCodeAt(0) === zero ? undefined : digits;
}
