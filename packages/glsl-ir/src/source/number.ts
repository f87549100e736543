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
