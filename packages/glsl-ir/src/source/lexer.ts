import type { Reporter } from './reporter.js';
import type { SourceFile } from './source-file.js';
import { punctuators, Token, TokenFlag, type Punctuator, type TokenKind } from './token.js';

const [tab, newline, carriageReturn, space, quote, star, plus, minus, dot, slash, zero] = Array.from(
  '\t\n\r "*+-./0',
  (character) => character.charCodeAt(0),
);

/** By first character, the longest first. The last is that character alone. */
const punctuatorsByStart = Array.from({ length: 128 }, (): Punctuator[] => []);
for (const text of punctuators.toSorted((a, b) => b.length - a.length))
  punctuatorsByStart[text.charCodeAt(0)].push(text);

const stringLiteral = /"(?:[^"\\\n]|\\.){0,4096}"/y;

/** What ends the plain text of a skipped group: a string, a comment, or a line that may be a directive. */
const endOfSkippedText = /"|\/(?=[/*])|\n(?=[ \t\v\f]*[#/])/g;

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

function isLetter(code: number): boolean {
  return (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95;
}

/** 1 for each character that can go on a name. */
const inWord = Uint8Array.from({ length: 128 }, (_, code) => Number(isLetter(code) || isDigit(code)));

/** Splits a source into preprocessing tokens, dropping comments. */
export class Lexer {
  /** While set, a line's end is a token and is not passed. */
  inDirective = false;
  position = 0;
  private readonly text: string;
  private flags: number = TokenFlag.firstOnLine;

  constructor(
    readonly source: SourceFile,
    private readonly reporter: Reporter,
  ) {
    this.text = source.text;
  }

  next(): Token {
    this.skipBlanks();
    const { text, position: start } = this;
    if (start >= text.length) return this.take(this.inDirective ? 'newline' : 'end', '');
    const code = text.charCodeAt(start);
    if (isLetter(code)) return this.take('identifier', text.slice(start, this.wordEnd(start + 1)));
    if (isDigit(code) || (code === dot && isDigit(text.charCodeAt(start + 1)))) {
      return this.take('number', text.slice(start, this.numberEnd(start)));
    }
    const punctuator = code < 128 ? this.punctuatorAt(start, code) : undefined;
    if (punctuator) return this.take(punctuator, punctuator);
    if (code === newline) return this.take('newline', '');
    const string = code === quote ? this.match(stringLiteral) : undefined;
    if (string) return this.take('string', string);
    return this.take('stray', String.fromCodePoint(text.codePointAt(start) ?? code));
  }

  /** Passes the lines of a skipped group, up to the next `#` that starts one, or to the end. */
  nextDirective(): Token {
    for (;;) {
      this.skipBlanks();
      const startsLine = (this.flags & TokenFlag.firstOnLine) !== 0;
      if (this.position >= this.text.length || (startsLine && this.text[this.position] === '#')) return this.next();
      const string = this.text[this.position] === '"' ? this.match(stringLiteral) : undefined;
      endOfSkippedText.lastIndex = this.position + (string?.length ?? 1);
      this.position = endOfSkippedText.test(this.text) ? endOfSkippedText.lastIndex - 1 : this.text.length;
      this.flags = 0;
    }
  }

  /** The `<path>` or `"path"` of an `#include`, in which a backslash or `//` is no different from a letter. */
  headerName(): Token | undefined {
    this.skipBlanks();
    const name = this.match(/<[^>\n]*>|"[^"\n]*"/y);
    return name === undefined ? undefined : this.take('string', name);
  }

  private match(sticky: RegExp): string | undefined {
    sticky.lastIndex = this.position;
    return sticky.exec(this.text)?.[0];
  }

  private take(kind: TokenKind, text: string): Token {
    const token = new Token(kind, text, this.source, this.position, this.flags);
    this.position += text.length;
    this.flags = 0;
    return token;
  }

  private punctuatorAt(start: number, code: number): Punctuator | undefined {
    const { text } = this;
    const candidates = punctuatorsByStart[code];
    for (let i = 0; i < candidates.length; i++) {
      const candidate = candidates[i];
      if (candidate.length === 1) return candidate;
      if (candidate.charCodeAt(1) === text.charCodeAt(start + 1) && text.startsWith(candidate, start)) return candidate;
    }
    return undefined;
  }

  private skipBlanks(): void {
    const { text } = this;
    let { position } = this;
    while (position < text.length) {
      const code = text.charCodeAt(position);
      if (code > slash) break;
      if (code === newline) {
        if (this.inDirective) break;
        this.flags |= TokenFlag.firstOnLine;
        position++;
      } else if (code === space || (code >= tab && code <= carriageReturn)) {
        position++;
      } else if (code === slash && text.charCodeAt(position + 1) === slash) {
        const end = text.indexOf('\n', position);
        position = end < 0 ? text.length : end;
      } else if (code === slash && text.charCodeAt(position + 1) === star) {
        position = this.commentEnd(position);
      } else {
        break;
      }
    }
    if (position > this.position) this.flags |= TokenFlag.spaceBefore;
    this.position = position;
  }

  private commentEnd(start: number): number {
    const end = this.text.indexOf('*/', start + 2);
    if (end >= 0) return end + 2;
    return this.reporter.stop('invalid', new Token('stray', '/*', this.source, start, 0), 'this comment is not closed');
  }

  private wordEnd(start: number): number {
    const { text } = this;
    let end = start;
    for (; end < text.length; end++) {
      const code = text.charCodeAt(end);
      if (code >= inWord.length || inWord[code] === 0) break;
    }
    return end;
  }

  private digitsEnd(start: number): number {
    let end = start;
    while (end < this.text.length && isDigit(this.text.charCodeAt(end))) end++;
    return end;
  }

  /** Letters that follow a number belong to it, and are judged when its value is read. */
  private numberEnd(start: number): number {
    const { text } = this;
    if (text.charCodeAt(start) === zero && (text[start + 1] === 'x' || text[start + 1] === 'X')) {
      return this.wordEnd(start);
    }
    let end = this.digitsEnd(start);
    if (text.charCodeAt(end) === dot) end = this.digitsEnd(end + 1);
    if (text[end] === 'e' || text[end] === 'E') {
      const sign = text.charCodeAt(end + 1);
      if ((sign === plus || sign === minus) && isDigit(text.charCodeAt(end + 2))) end += 2;
    }
    return this.wordEnd(end);
  }
}
