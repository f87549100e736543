/** Reads the words of an Amber file in order, and knows the line that it is on. */
import { didYouMean } from '@tepui/core/unstable';
import { TestFailure } from '../outcome.js';

/** Some lines of a file. */
export interface Excerpt {
  readonly file: string;
  readonly firstLine: number;
  readonly text: string;
}

/** Spaces, brackets and commas only separate words. A backslash joins two lines, and `#` starts a comment. */
const gap = /(?:[^\S\n]|[(),]|\\[^\S\n]*\n)*(?:#.*)?/y;
const wordPattern = /"(?:\\.|[^"\\\n])*"|[^\s(),#]+/y;
const integerPattern = /^([-+]?)(0x[\da-f]+|\d+)$/i;
const realPattern = /^([-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?(nan|inf))$/i;

/** A number as it is written. An integer keeps all its bits. */
export type Literal = bigint | number;

export function parseLiteral(word: string): Literal | undefined {
  const integer = integerPattern.exec(word);
  if (integer) return integer[1] === '-' ? -BigInt(integer[2]) : BigInt(integer[2]);
  return realPattern.test(word) ? Number(word.replace(/inf/i, 'Infinity')) : undefined;
}

/** A failure whose message says where it is. */
class PlacedFailure extends TestFailure {}

export function failureAt({ file, firstLine, text }: Excerpt, message: string): TestFailure {
  return new PlacedFailure(
    `${file}:${firstLine}: ${message}\n  ${text.length > 160 ? `${text.slice(0, 160)}…` : text}`,
  );
}

/** Does `work`, and puts on `line` any failure that does not say where it is. */
export function atLine(line: Excerpt, work: () => void): void {
  try {
    work();
  } catch (error) {
    throw error instanceof TestFailure && !(error instanceof PlacedFailure) ? failureAt(line, error.message) : error;
  }
}

export class Reader {
  private at = 0;
  private line: number;

  constructor(private readonly source: Excerpt) {
    this.line = source.firstLine;
  }

  /** The line that it is on. */
  here(): Excerpt {
    const { file, text } = this.source;
    const end = text.indexOf('\n', this.at);
    const start = this.at === 0 ? 0 : text.lastIndexOf('\n', this.at - 1) + 1;
    return { file, firstLine: this.line, text: text.slice(start, end < 0 ? undefined : end).trim() };
  }

  fail(message: string): never {
    throw failureAt(this.here(), message);
  }

  /** The next word of this line. */
  peek(): string | undefined {
    this.skip(this.match(gap)?.length ?? 0);
    return this.match(wordPattern);
  }

  word(what: string): string {
    const word = this.peek() ?? this.fail(`expected ${what} at the end of the line`);
    this.skip(word.length);
    return word.startsWith('"') ? word.slice(1, -1).replace(/\\(.)/g, '$1') : word;
  }

  /** Takes the next word if it is `word`. */
  accept(word: string): boolean {
    if (this.peek() !== word) return false;
    this.skip(word.length);
    return true;
  }

  /** Takes `word`, which must come next. */
  expect(word: string): this {
    if (!this.accept(word)) this.fail(`expected ${word}, but found '${this.word(word)}'`);
    return this;
  }

  oneOf<T>(table: Readonly<Record<string, T>>, what: string): T {
    const word = this.word(what);
    return Object.hasOwn(table, word) ? table[word] : this.unknown(what, word, Object.keys(table));
  }

  /** What the next word names among the things that were declared. */
  named<T>(declared: ReadonlyMap<string, T>, what: string): T {
    const word = this.word(what);
    return declared.get(word) ?? this.unknown(what, word, declared.keys());
  }

  /** Reads a name, which must be new. */
  newName(declared: ReadonlyMap<string, unknown>, what: string): string {
    const word = this.word(`the name of ${what}`);
    return declared.has(word) ? this.fail(`there already is ${what} called '${word}'`) : word;
  }

  /** For as long as the next word is a key of `table`, takes it and calls its entry. */
  options(table: Readonly<Record<string, () => unknown>>): void {
    while (Object.hasOwn(table, this.peek() ?? '')) this.oneOf(table, 'an option')();
  }

  hasLiteral(): boolean {
    return parseLiteral(this.peek()?.replace(/%$/, '') ?? '') !== undefined;
  }

  literal(): Literal {
    const word = this.word('a number');
    return parseLiteral(word) ?? this.fail(`expected a number, but found '${word}'`);
  }

  real(): number {
    return Math.fround(Number(this.literal()));
  }

  count(most = 2 ** 32 - 1, least = 0): number {
    const value = this.literal();
    if (typeof value === 'bigint' && value >= least && value <= most) return Number(value);
    return this.fail(`expected an integer from ${least} to ${most}, but found ${value}`);
  }

  /** Nothing may be left on this line. */
  endLine(): void {
    const word = this.peek();
    if (word !== undefined) this.fail(`unexpected '${word}'`);
  }

  /** Moves to the next word, on whichever line. Returns false at the end. */
  skipLines(): boolean {
    while (this.peek() === undefined) {
      if (this.at >= this.source.text.length) return false;
      this.skip(1);
    }
    return true;
  }

  /** Calls `item` for each thing up to `END`, on whichever lines they are. */
  untilEnd(item: () => void): void {
    const start = this.here();
    while (this.skipLines()) {
      if (this.accept('END')) return;
      item();
    }
    throw failureAt(start, 'this has no END');
  }

  /** The lines after this one as they are, up to an `END` that is the last word of its line. */
  verbatim(): Excerpt {
    this.endLine();
    const { file, text } = this.source;
    const end = /\bEND[^\S\n]*(?:#.*)?$/gm;
    end.lastIndex = this.at;
    const index = end.exec(text)?.index ?? this.fail('this has no END');
    const excerpt = { file, firstLine: this.line + 1, text: text.slice(this.at + 1, index) };
    this.skip(index + 'END'.length - this.at);
    return excerpt;
  }

  private unknown(what: string, word: string, known: Iterable<string>): never {
    const hint = didYouMean(word, known);
    return this.fail(`expected ${what}, but found '${word}'${hint ? `; ${hint}` : ''}`);
  }

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    return pattern.exec(this.source.text)?.[0];
  }

  private skip(length: number): void {
    for (const end = this.at + length; this.at < end; this.at++) if (this.source.text[this.at] === '\n') this.line++;
  }
}
