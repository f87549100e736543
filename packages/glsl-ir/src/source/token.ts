import type { SourceLocation } from '@tepui/core';
import type { SourceFile } from './source-file.js';

// prettier-ignore
export const punctuators = [
  '(', ')', '[', ']', '{', '}', '.', ',', ';', ':', '?', '#', '##', '++', '--',
  '+', '-', '*', '/', '%', '<<', '>>', '&', '|', '^', '~', '!', '&&', '||', '^^', '<', '>', '<=', '>=', '==', '!=',
  '=', '+=', '-=', '*=', '/=', '%=', '<<=', '>>=', '&=', '|=', '^=',
] as const;

export type Punctuator = (typeof punctuators)[number];

/** `stray` is a character that GLSL has no use for. Only a directive's line ends in a `newline`. */
export type TokenKind = Punctuator | 'identifier' | 'number' | 'string' | 'stray' | 'newline' | 'end';

export const TokenFlag = {
  spaceBefore: 1,
  firstOnLine: 2,
  /** It was written in a macro's definition, or made by an expansion. */
  fromMacro: 4,
  /** It named a macro while that macro was being expanded. */
  neverExpand: 8,
} as const;

/** A token is also the location of what is parsed from it. Lines and columns are worked out only if asked for. */
export class Token implements SourceLocation {
  constructor(
    readonly kind: TokenKind,
    readonly text: string,
    readonly source: SourceFile,
    readonly offset: number,
    public flags: number,
  ) {}

  get file(): string {
    return this.source.markAt(this.offset).name;
  }

  get line(): number {
    return this.source.lineAt(this.offset);
  }

  get column(): number {
    return this.source.columnAt(this.offset);
  }

  get lineText(): string {
    return this.source.lineTextAt(this.offset);
  }

  get fileText(): string | undefined {
    return this.file === this.source.name ? this.source.saved : undefined;
  }

  toJSON(): SourceLocation {
    return { file: this.file, line: this.line, column: this.column, lineText: this.lineText };
  }
}

/** A token out of a macro. It stands where the macro was used, and remembers where it was written. */
export class ExpandedToken extends Token {
  constructor(
    readonly spelling: Token,
    readonly use: Token,
  ) {
    super(spelling.kind, spelling.text, use.source, use.offset, spelling.flags);
  }
}
