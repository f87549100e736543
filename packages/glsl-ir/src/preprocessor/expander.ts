import type { SourceLimits } from '../options.js';
import { Lexer } from '../source/lexer.js';
import { noteAt, type Reporter } from '../source/reporter.js';
import { SourceFile } from '../source/source-file.js';
import { Token, TokenFlag } from '../source/token.js';
import type { Macro } from './macro.js';

export interface ExpanderHost {
  readonly macros: ReadonlyMap<string, Macro>;
  readonly reporter: Reporter;
  readonly limits: SourceLimits;
  /** The next token of the text, with directives obeyed. */
  read(): Token;
  /** The value of a macro that the language defines, where `site` stands. */
  predefined(name: string, site: Token): number | undefined;
}

/** Tokens to read before going back to the source: a macro's expansion, or a list that ends in a `newline`. */
interface Frame {
  readonly tokens: readonly Token[];
  position: number;
  readonly macro: Macro | undefined;
}

/**
 * Bounds the tokens that expansion handles, as a multiple of the token limit. The limit on its output is not enough,
 * since macros can do exponential work and yield nothing.
 */
const workPerToken = 3;
const longestPaste = 1024;

/**
 * Expands macros as C++ does, with a stack of frames in place of recursion.
 *
 * Expanding a macro pushes its body, with the arguments substituted, as a frame. Tokens are read from the top frame, so
 * the result is scanned again for macros, and a call can take its arguments from the text that follows. A macro is
 * `active` until its frame is used up. If its name turns up meanwhile, that token is marked never to expand: with
 * `#define f(x) x + f(x)`, `f(1)` gives `1 + f(1)` and stops. An argument is expanded by itself before it is
 * substituted, unless it stands next to `##`.
 */
export class Expander {
  /** The last token that was read from the text: the name of the outermost macro, during an expansion. */
  site: Token;
  private readonly frames: Frame[] = [];
  /** How many frames are expansions. */
  private activeCount = 0;
  private argumentDepth = 0;
  private work = 0;

  constructor(
    private readonly host: ExpanderHost,
    private readonly listEnd: Token,
  ) {
    this.site = listEnd;
  }

  /** The next token that is no macro. */
  next(): Token {
    const { macros } = this.host;
    for (;;) {
      const token = this.nextUnexpanded();
      if (token.kind !== 'identifier' || token.flags & TokenFlag.neverExpand) return token;
      if (this.activeCount === 0 && this.argumentDepth === 0) this.site = token;
      const macro = macros.size > 0 ? macros.get(token.text) : undefined;
      if (!macro) return this.predefined(token);
      if (macro.active) return withFlags(token, token.flags | TokenFlag.neverExpand);
      if (!this.enter(macro, token)) return token;
    }
  }

  nextUnexpanded(): Token {
    const { frames } = this;
    while (frames.length > 0) {
      const frame = frames[frames.length - 1];
      if (frame.position < frame.tokens.length) return frame.tokens[frame.position++];
      this.leave();
    }
    return this.host.read();
  }

  /**
   * Expands a directive's line, which ends in a `newline`. `intercept` sees each resulting token, and may read on to
   * replace it.
   */
  expandLine(line: readonly Token[], intercept?: (token: Token) => Token): Token[] {
    const { site } = this;
    const base = this.frames.length;
    const result: Token[] = [];
    this.frames.push({ tokens: line, position: 0, macro: undefined });
    try {
      for (let token = this.next(); token.kind !== 'newline'; token = this.next()) {
        result.push(intercept ? intercept(token) : token);
      }
    } finally {
      while (this.frames.length > base) this.leave();
      this.site = site;
    }
    return result;
  }

  private predefined(token: Token): Token {
    const value = this.host.predefined(token.text, this.site);
    return value === undefined ? token : new Token('number', String(value), token.source, token.offset, token.flags);
  }

  private enter(macro: Macro, name: Token): boolean {
    let tokens = macro.body;
    if (macro.parameters) {
      const after = this.nextUnexpanded();
      if (after.kind !== '(') {
        this.frames.push({ tokens: [after], position: 0, macro: undefined });
        return false;
      }
      tokens = this.substitute(macro, this.readArguments(macro, name));
    } else if (macro.pastes) {
      tokens = this.substitute(macro, []);
    }
    this.spend(tokens.length);
    macro.active = true;
    this.activeCount++;
    this.frames.push({ tokens, position: 0, macro });
    return true;
  }

  private leave(): void {
    const macro = this.frames.pop()?.macro;
    if (!macro) return;
    macro.active = false;
    this.activeCount--;
  }

  private spend(count: number): void {
    const { limits, reporter } = this.host;
    this.work += count;
    if (this.work <= limits.tokens * workPerToken) return;
    reporter.stop('limit', this.site, `macros expand to more than the limit of ${limits.tokens} tokens`);
  }

  private readArguments(macro: Macro, name: Token): Token[][] {
    const { reporter, limits } = this.host;
    const list: Token[][] = [[]];
    for (let depth = 0; ;) {
      const token = this.nextUnexpanded();
      if (token.kind === 'end' || token.kind === 'newline') {
        reporter.stop('invalid', this.site, `the arguments of macro '${name.text}' are not closed`);
      }
      if (token.kind === ')' && depth-- === 0) break;
      if (token.kind === '(' && ++depth > limits.nesting) this.refuseNesting();
      if (token.kind === ',' && depth === 0) list.push([]);
      else list[list.length - 1].push(token);
      this.spend(1);
    }
    const wanted = macro.parameters?.size ?? 0;
    const given = wanted === 0 && list.length === 1 && list[0].length === 0 ? 0 : list.length;
    if (given === wanted) return list;
    const message = `macro '${name.text}' takes ${wanted} argument${wanted === 1 ? '' : 's'}, but is given ${given}`;
    return reporter.stop('invalid', this.site, message, noteAt(macro.name, 'it is defined here'));
  }

  private refuseNesting(): never {
    const { reporter, limits } = this.host;
    return reporter.stop('limit', this.site, `macro arguments nest deeper than the limit of ${limits.nesting}`);
  }

  private substitute({ body, parameters }: Macro, list: readonly Token[][]): Token[] {
    const expanded: (Token[] | undefined)[] = [];
    const result: Token[] = [];
    let leftIsEmpty = true;
    for (let i = 0; i < body.length; i++) {
      const token = body[i];
      if (token.kind === '##') continue;
      const pastesLeft = i > 0 && body[i - 1].kind === '##';
      const pastesRight = i + 1 < body.length && body[i + 1].kind === '##';
      const index = token.kind === 'identifier' ? parameters?.get(token.text) : undefined;
      let part = index === undefined ? [token] : list[index];
      if (index !== undefined && !pastesLeft && !pastesRight) part = expanded[index] ??= this.expandArgument(part);
      this.spend(index === undefined ? 0 : part.length);
      const joins = pastesLeft && !leftIsEmpty && part.length > 0;
      if (joins) result[result.length - 1] = this.paste(result[result.length - 1], part[0], body[i - 1]);
      for (let j = joins ? 1 : 0; j < part.length; j++) result.push(part[j]);
      leftIsEmpty = part.length === 0 && (leftIsEmpty || !pastesLeft);
    }
    return result;
  }

  private expandArgument(argument: readonly Token[]): Token[] {
    if (++this.argumentDepth > this.host.limits.nesting) this.refuseNesting();
    const result = this.expandLine([...argument, this.listEnd]);
    this.argumentDepth--;
    return result;
  }

  private paste(left: Token, right: Token, operator: Token): Token {
    const { reporter } = this.host;
    const text = left.text + right.text;
    if (text.length > longestPaste) {
      reporter.stop('limit', this.site, `'##' makes a token longer than the limit of ${longestPaste} characters`);
    }
    this.spend(text.length);
    const token = text === '/*' ? left : new Lexer(new SourceFile('', text), reporter).next();
    if (token.text !== text) {
      const message = `pasting '${left.text}' and '${right.text}' does not give one token`;
      reporter.stop('invalid', this.site, message, noteAt(operator, 'they are pasted here'));
    }
    return new Token(token.kind, text, operator.source, operator.offset, TokenFlag.fromMacro | TokenFlag.spaceBefore);
  }
}

function withFlags(token: Token, flags: number): Token {
  return new Token(token.kind, token.text, token.source, token.offset, flags);
}
