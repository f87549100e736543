import { CompileError, type SourceLocation } from '@tepui/core';
import { didYouMean } from '@tepui/core/unstable';

const tokenPattern = /\/\/.*|"(?:[^"\\]|\\.)*"|[\w-][\w.+-]*|\S/g;

/** Tokens of NIR text, a line at a time. At the end of a line the next token is the empty string. */
export class Scanner {
  private readonly lines: string[];
  private lineIndex = -1;
  private tokens: RegExpExecArray[] = [];
  private position = 0;

  constructor(
    text: string,
    private readonly file: string,
  ) {
    this.lines = text.split(/\r\n?|\n/);
  }

  /** Moves to the next line that holds a token, and returns whether there is one. */
  nextLine(): boolean {
    if (this.peek() !== '') this.fail(`unexpected '${this.peek()}'`);
    while (this.lineIndex < this.lines.length - 1) {
      const matches = this.lines[++this.lineIndex].matchAll(tokenPattern);
      this.tokens = [...matches].filter(([token]) => !token.startsWith('//'));
      this.position = 0;
      if (this.tokens.length > 0) return true;
    }
    return false;
  }

  peek(ahead = 0): string {
    return this.tokens.at(this.position + ahead)?.[0] ?? '';
  }

  accept(token: string): boolean {
    if (this.peek() !== token) return false;
    this.position++;
    return true;
  }

  expect(token: string): void {
    if (!this.accept(token)) this.fail(`expected '${token}'`);
  }

  word(what: string): string {
    if (!/^[\w-]/.test(this.peek())) this.fail(`expected ${what}`);
    return this.tokens[this.position++][0];
  }

  /** A word, or a quoted string. */
  name(): string {
    const token = this.peek();
    if (!token.startsWith('"')) return this.word('a name');
    try {
      const name = JSON.parse(token) as string;
      this.position++;
      return name;
    } catch {
      return this.fail('malformed string');
    }
  }

  count(what: string): number {
    if (!/^\d{1,10}$/.test(this.peek())) this.fail(`expected ${what}`);
    return Number(this.word(what));
  }

  oneOf<Word extends string>(words: readonly Word[], what: string): Word {
    const word = this.word(`a name of ${what}`);
    return words.find((candidate) => candidate === word) ?? this.unknown(what, word, words);
  }

  /** Items between commas, up to and including `close`. */
  list<Item>(close: string, item: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.accept(close)) {
      if (items.length > 0 && !this.accept(',')) this.fail(`expected ',' or '${close}'`);
      items.push(item());
    }
    return items;
  }

  location(behind = 0): SourceLocation {
    const lineText = this.lines[this.lineIndex];
    const column = (this.tokens.at(this.position - behind)?.index ?? lineText.length) + 1;
    return { file: this.file, line: this.lineIndex + 1, column, lineText };
  }

  fail(message: string): never {
    throw CompileError.of('invalid', message, this.location());
  }

  limit(amount: number, most: number, what: string): void {
    if (amount > most) throw CompileError.of('limit', `${what} is over the limit of ${most}`, this.location());
  }

  /** Blames the token just read. */
  failBehind(message: string, hint?: string): never {
    throw CompileError.of('invalid', message, this.location(1), hint);
  }

  unknown(what: string, name: string, known: Iterable<string>): never {
    return this.failBehind(`unknown ${what} '${name}'`, didYouMean(name, known));
  }
}
