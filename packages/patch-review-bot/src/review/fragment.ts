import cGrammar from '@ast-grep/lang-c';
import cppGrammar from '@ast-grep/lang-cpp';
import { Lang, parse, registerDynamicLanguage, type SgNode } from '@ast-grep/napi';
import type { DiffLine, Hunk } from '../model.js';
import type { Language } from './rule.js';

/** A `.h` file may be either, and C++'s grammar reads both. */
const extensions: readonly [RegExp, Language][] = [
  [/\.c$/, 'c'],
  [/\.(?:h|hh|hpp|hxx|cc|cpp|cxx)$/, 'cpp'],
  [/\.[cm]?ts$/, 'typescript'],
];

export const languageOf = (path: string): Language | undefined =>
  extensions.find(([extension]) => extension.test(path))?.[1];

let registered = false;

export function parseCode(language: Language, code: string): SgNode {
  // ast-grep keeps one table of grammars for the process, which can be filled only once.
  if (!registered) registerDynamicLanguage({ c: cGrammar, cpp: cppGrammar });
  registered = true;
  return parse(language === 'typescript' ? Lang.TypeScript : language, code).root();
}

const literalOrComment = /\/\*[^]*?(?:\*\/|$)|\/\/[^\n]*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`/g;

/** One side of a hunk, as a piece of a source file. */
export class Fragment {
  readonly lines: readonly DiffLine[];
  readonly text: string;
  private tree?: SgNode;

  constructor(
    hunk: Hunk,
    side: 'old' | 'new',
    readonly language: Language | undefined,
  ) {
    this.lines = hunk.lines.filter(({ marker }) => marker !== (side === 'new' ? '-' : '+'));
    this.text = this.lines.map(({ text }) => text).join('\n');
  }

  /** The text, with the comment that it starts in reopened. */
  private get reopened(): string {
    const close = this.text.indexOf('*/');
    const startsInComment = close >= 0 ? !this.text.slice(0, close).includes('/*') : /^\s*\* /.test(this.text);
    return startsInComment ? `/*${this.text}` : this.text;
  }

  /** The text without its comments and strings. */
  get code(): string {
    return this.reopened.replace(literalOrComment, '');
  }

  /** Each comment, with the index of the line that it starts on. */
  *comments(): Generator<{ text: string; start: number }> {
    const source = this.reopened;
    let [start, counted] = [0, 0];
    for (const { 0: text, index } of source.matchAll(literalOrComment)) {
      for (; counted < index; counted++) if (source[counted] === '\n') start++;
      if (text.startsWith('/')) yield { text, start };
    }
  }

  /** The syntax tree. Row 0 opens the blocks that the hunk starts in, so row N is line N - 1. */
  syntax(language: Language): SgNode {
    if (this.tree) return this.tree;
    let [depth, lowest] = [0, 0];
    for (const brace of this.code.match(/[{}]/g) ?? []) {
      depth += brace === '{' ? 1 : -1;
      lowest = Math.min(lowest, depth);
    }
    const source = `${'if (x) { '.repeat(-lowest)}\n${this.reopened}\n${'}'.repeat(depth - lowest)}`;
    return (this.tree = parseCode(language, source));
  }
}
