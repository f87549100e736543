import type { Type } from '@tepui/core';
import type { Context } from '../checker/context.js';
import { obeyDirective } from '../checker/directives.js';
import { keywords, type Keyword } from '../language/keywords.js';
import type { Preprocessed } from '../preprocessor/preprocessor.js';
import { Abandon } from '../source/reporter.js';
import { ExpandedToken, Token, TokenFlag, type Punctuator, type TokenKind } from '../source/token.js';

export type Kind = TokenKind | Keyword['kind'];

/**
 * A cursor over preprocessed tokens, with the means to report syntax errors and to resume after any error. The
 * grammar is the functions of this folder, which hand each construct to the checker as soon as it is read.
 */
export class Parser {
  token: Token;
  /** The token's kind, or which keyword it is in this version. */
  kind: Kind = 'end';
  /** What a keyword of kind `type` names, unless it takes parameters. */
  keywordType: Type | undefined = undefined;
  position = -1;
  /** How many constructs have been given up, whether with an error or in silence. */
  recoveries = 0;
  private depth = 0;
  private nextDirective = 0;
  private readonly keywords = keywords();

  constructor(
    readonly c: Context,
    private readonly input: Preprocessed,
  ) {
    this.token = input.tokens[0];
    this.advance();
  }

  /** Moves on, and gives the token that it leaves. */
  advance(): Token {
    const left = this.token;
    const { tokens, sites, directives } = this.input;
    if (this.position === tokens.length - 1) return left;
    const position = ++this.position;
    while (this.nextDirective < directives.length && directives[this.nextDirective].index <= position) {
      const leavesFunction = left.kind === '}' && this.c.scopes.depth === 1;
      obeyDirective(this.c, directives[this.nextDirective++], !this.c.atGlobalScope && !leavesFunction);
    }
    const token = tokens[position];
    this.token = sites[position] === token ? token : new ExpandedToken(token, sites[position]);
    this.kind = token.kind === 'identifier' ? this.classify(token.text) : token.kind;
    return left;
  }

  private classify(text: string): Kind {
    const keyword = this.keywords.get(text);
    if (!keyword) return 'identifier';
    const { c } = this;
    if (!c.has(keyword.gate)) return keyword.reserved && c.has(keyword.reserved) ? 'reserved' : 'identifier';
    if (c.warnedExtensions.size > 0) c.noteUse(keyword.gate, this.token);
    this.keywordType = keyword.type;
    return keyword.kind;
  }

  /** A token further on, whose keywords are still of kind `identifier`. */
  peek(distance = 1): Token {
    const { tokens } = this.input;
    return tokens[Math.min(this.position + distance, tokens.length - 1)];
  }

  at(kind: Kind): boolean {
    return this.kind === kind;
  }

  accept(kind: Kind): boolean {
    if (this.kind !== kind) return false;
    this.advance();
    return true;
  }

  expect(kind: Punctuator | 'while'): Token {
    return this.kind === kind ? this.advance() : this.refuse(`'${kind}'`);
  }

  expectName(what: string): Token {
    return this.kind === 'identifier' ? this.advance() : this.refuse(what);
  }

  /** A `;` that is missing at the end of a line is reported there, and taken as read. */
  expectSemicolon(): void {
    if (this.accept(';')) return;
    const { sites, tokens } = this.input;
    const previous = sites[this.position - 1];
    if (!(sites[this.position].flags & TokenFlag.firstOnLine) && this.kind !== '}' && this.kind !== 'end') {
      this.refuse("';'");
    }
    const end = new Token(';', '', previous.source, previous.offset + previous.text.length, 0);
    this.c.error(end, `expected ';' after '${tokens[this.position - 1].text}'`);
  }

  /** Reports that the token is not what the grammar wants. */
  refuse(expected: string): never {
    const { c, token, kind } = this;
    const { text } = token;
    if (kind === 'stray') {
      const code = `U+${(text.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
      return c.fail(token, `the character ${/^[!-~]$/.test(text) ? `'${text}'` : code} is not part of GLSL`);
    }
    const keyword = kind === 'reserved' ? this.keywords.get(text) : undefined;
    if (keyword?.kind === 'reserved') c.fail(token, `'${text}' is a reserved word`);
    if (keyword) c.fail(token, c.refusal(`'${text}'`, keyword.gate));
    const found =
      kind === 'end' ? 'the end of the source' : kind === token.kind ? `'${text}'` : `the keyword '${text}'`;
    return c.fail(token, `expected ${expected}, but found ${found}`);
  }

  descend(): void {
    if (++this.depth > this.c.nestingLimit) this.c.refuseNesting(this.token);
  }

  ascend(levels = 1): void {
    this.depth -= levels;
  }

  checkpoint(): Checkpoint {
    return { position: this.position, depth: this.depth, scopes: this.c.scopes.depth };
  }

  /** Takes an error that was thrown since `start`, and skips to the end of the statement or declaration there. */
  recover(error: unknown, start: Checkpoint): void {
    this.unwind(error, start);
    const { tokens } = this.input;
    let braces = 0;
    let opensBody = false;
    let end = start.position;
    for (; tokens[end].kind !== 'end'; end++) {
      const { kind } = tokens[end];
      if (kind === '{' && braces++ === 0) opensBody = end === start.position || tokens[end - 1].kind === ')';
      if (kind === '}' && braces === 0 && end > start.position && end >= this.position) break;
      if (kind === '}') braces = Math.max(braces - 1, 0);
      const closes = braces === 0 && (kind === ';' || (kind === '}' && (opensBody || end === start.position)));
      if (closes && end >= this.position - 1) {
        end++;
        break;
      }
    }
    this.skipTo(end);
  }

  /** The same for an error inside the parentheses that open at `start`. */
  recoverInParentheses(error: unknown, start: Checkpoint): void {
    this.unwind(error, start);
    const { tokens } = this.input;
    let end = start.position;
    for (let open = 0; !['end', '{', '}'].includes(tokens[end].kind);) {
      const { kind } = tokens[end++];
      if (kind === '(') open++;
      if (kind === ')' && --open <= 0) break;
    }
    this.skipTo(end);
  }

  /**
   * Keeps quiet about later uses of the names between `start` and here that stand where a declared one would, and
   * about the lack of what a `layout` or a `precision` there might have set.
   */
  doubtNamesSince(start: Checkpoint): void {
    const { tokens } = this.input;
    const { text: first } = tokens[start.position];
    if (first === 'layout' || first === 'precision') this.c.doubtfulNames.add(first);
    for (let i = start.position + 1; i < this.position; i++) {
      const followsType = ['identifier', ']', '}', ','].includes(tokens[i - 1].kind);
      if (followsType && tokens[i].kind === 'identifier') this.c.doubtfulNames.add(tokens[i].text);
    }
  }

  private unwind(error: unknown, start: Checkpoint): void {
    if (!(error instanceof Abandon)) throw error;
    this.recoveries++;
    this.depth = start.depth;
    while (this.c.scopes.depth > start.scopes) this.c.scopes.close();
  }

  private skipTo(position: number): void {
    while (this.position < position) this.advance();
  }
}

export interface Checkpoint {
  readonly position: number;
  readonly depth: number;
  readonly scopes: number;
}
