import { TestFailure } from '../outcome.js';

/** A line of a test, read from left to right. Brackets, commas and semicolons only separate words. */
export class Words {
  private readonly words: readonly string[];
  private next = 0;

  constructor(line: string) {
    this.words = line.replace(/#.*/, '').match(/[^\s(),;]+/g) ?? [];
  }

  get remaining(): number {
    return this.words.length - this.next;
  }

  peek(): string | undefined {
    return this.words.at(this.next);
  }

  /** Takes the next word if it is `word`. */
  accept(word: string): boolean {
    if (this.peek() !== word) return false;
    this.next++;
    return true;
  }

  /** Takes the longest run of words that is a key of `table`, if any is. */
  phrase<T>(table: ReadonlyMap<string, T>): T | undefined {
    for (let length = Math.min(this.remaining, longestPhrase); length > 0; length--) {
      const entry = table.get(this.words.slice(this.next, this.next + length).join(' '));
      if (entry === undefined) continue;
      this.next += length;
      return entry;
    }
    return undefined;
  }

  word(what = 'another argument'): string {
    if (this.remaining === 0) throw new TestFailure(`expected ${what} at the end of the line`);
    return this.words[this.next++];
  }

  oneOf<T>(table: Readonly<Record<string, T>>, what: string): T {
    const word = this.word(what);
    if (Object.hasOwn(table, word)) return table[word];
    throw new TestFailure(`expected ${what} (${Object.keys(table).join(', ')}), but found '${word}'`);
  }

  int(): number {
    return Number(parseInteger(this.word('an integer')));
  }

  /** An integer from 0 to `max`. */
  count(max = 2 ** 28): number {
    const value = this.int();
    if (value < 0 || value > max) throw new TestFailure(`expected an integer from 0 to ${max}, but found ${value}`);
    return value;
  }

  float(): number {
    return parseReal(this.word('a number'), 32);
  }

  floats(length: number): number[] {
    return Array.from({ length }, () => this.float());
  }

  vec4(): [number, number, number, number] {
    return [this.float(), this.float(), this.float(), this.float()];
  }
}

const longestPhrase = 5;

/** Like C's `strtol`, which piglit's tests rely on, this ignores what follows the digits. */
export function parseInteger(word: string): bigint {
  const match = /^([-+]?)(0x[\da-f]+|\d+)/i.exec(word);
  if (!match) throw new TestFailure(`expected an integer, but found '${word}'`);
  return match[1] === '-' ? -BigInt(match[2]) : BigInt(match[2]);
}

export function isBitPattern(word: string): boolean {
  return /^0x/i.test(word);
}

/** A decimal, `inf` or `nan`, or the number's bits in hexadecimal. */
export function parseReal(word: string, bitSize: 32 | 64): number {
  if (isBitPattern(word)) {
    const { buffer } = BigUint64Array.of(parseInteger(word));
    return bitSize === 32 ? new Float32Array(buffer)[0] : new Float64Array(buffer)[0];
  }
  if (/^[-+]?nan/i.test(word)) return NaN;
  const value = Number.parseFloat(word.replace(/inf(inity)?/i, 'Infinity'));
  if (Number.isNaN(value)) throw new TestFailure(`expected a number, but found '${word}'`);
  return bitSize === 32 ? Math.fround(value) : value;
}
