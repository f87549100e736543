/** The rules that look at code. Each reports all that it sees in a fragment; `review.ts` keeps what is new. */
import type { NapiConfig } from '@ast-grep/napi';
import { inputError, reasonOf } from '../errors.js';
import type { FileDiff, Patch } from '../model.js';
import { indentationLost } from '../read/diff/condition.js';
import { fileFilter } from './file-filter.js';
import { Fragment, languageOf, parseCode } from './fragment.js';
import { indentationChecker } from './indentation.js';
import type { Revision } from './revision.js';
import { fillMessage, type Rule, type RuleOf } from './rule.js';
import { isSilencedInCode } from './silence.js';

export interface Hit {
  /** An index into the fragment's lines. */
  readonly at: number;
  readonly message: string;
}

type Finder = (fragment: Fragment, file: FileDiff, patch: Patch, series: readonly Patch[]) => Hit[];

export interface CodeRule {
  readonly rule: Rule;
  readonly appliesTo: (path: string) => boolean;
  readonly find: Finder;
}

export function compileCodeRule(rule: Rule, origin: string, revision?: Revision): CodeRule | undefined {
  const findAll = finderFor(rule, origin, revision);
  if (!findAll || !('ignore' in rule)) return undefined;
  const find: Finder = (fragment, ...place) =>
    findAll(fragment, ...place).filter(({ at }) => !isSilencedInCode(fragment.lines, at, rule.id));
  const matchesPath = fileFilter(rule);
  const speaks = (path: string) => !('languages' in rule) || rule.languages.some((name) => name === languageOf(path));
  return { rule, find, appliesTo: (path) => speaks(path) && matchesPath(path) };
}

function finderFor(rule: Rule, origin: string, revision?: Revision): Finder | undefined {
  switch (rule.check) {
    case 'line':
      return lineFinder(rule);
    case 'structure':
      return structureFinder(rule, origin);
    case 'indentation':
      return indentationFinder(rule, revision);
    case 'comment-alignment':
      return alignmentFinder(rule);
    case 'comment-terms':
      return termFinder(rule);
    default:
      return undefined;
  }
}

function lineFinder({ matches, message }: RuleOf<'line'>): Finder {
  const pattern = new RegExp(matches, 'u');
  return ({ lines }) => lines.flatMap(({ text }, at) => (pattern.test(text) ? [{ at, message }] : []));
}

function structureFinder(rule: RuleOf<'structure'>, origin: string): Finder {
  const matcher = { rule: rule.match, constraints: rule.constraints } as NapiConfig;
  const mentions = new RegExp(rule.mentions ?? '', 'mu');
  for (const language of rule.languages) {
    try {
      parseCode(language, '').find(matcher);
    } catch (error) {
      throw inputError(origin, `rules.${rule.id}.match is no rule for ${language}: ${reasonOf(error)}`);
    }
  }
  return (fragment) => {
    if (!fragment.language || !mentions.test(fragment.text)) return [];
    const nodes = fragment.syntax(fragment.language).findAll(matcher);
    return nodes.flatMap((node) => {
      const { start, end } = node.range();
      // Of a construct that reaches into the braces that we added, the hunk shows only a part.
      const isCutOff = start.line === 0 || end.line > fragment.lines.length;
      if (isCutOff) return [];
      return { at: start.line - 1, message: fillMessage(rule.message, (name) => node.getMatch(name)?.text()) };
    });
  };
}

function indentationFinder(rule: RuleOf<'indentation'>, revision?: Revision): Finder {
  const check = indentationChecker(rule, revision);
  return ({ lines }, file, patch, series) => {
    const fault = check(lines, file, patch, series);
    if (!fault) return [];
    const values: Partial<Record<string, string>> = { WANTED: fault.wanted, FOUND: fault.found };
    return [{ at: fault.at, message: fillMessage(rule.message, (name) => values[name]) }];
  };
}

function column(indentation: string): number {
  let width = 0;
  for (const character of indentation) width += character === '\t' ? 8 - (width % 8) : 1;
  return width;
}

function alignmentFinder({ message }: RuleOf<'comment-alignment'>): Finder {
  return ({ lines }, _file, patch) => {
    if (patch.damage.some(({ kind }) => kind === indentationLost)) return [];
    const hits: Hit[] = [];
    let expected: number | undefined;
    for (const [at, { text }] of lines.entries()) {
      const [, indentation, start] = /^(\s*)(\/\*|\*|)/.exec(text) ?? [];
      if (start === '/*') expected = column(indentation) + 1;
      else if (start === '*' && expected !== undefined && column(indentation) !== expected) {
        hits.push({ at, message });
        // One remark is enough for a comment.
        expected = undefined;
      }
      if (text.includes('*/')) expected = undefined;
    }
    return hits;
  };
}

/** Finds a comment that uses one of a family of terms, in a file whose changed code uses only the others. */
function termFinder({ terms, message }: RuleOf<'comment-terms'>): Finder {
  const inComment = new RegExp(String.raw`\b(?:${terms.join('|')})\b`, 'g');
  return (fragment, file) => {
    if (!terms.some((term) => fragment.text.includes(term))) return [];
    const code = file.hunks.map((hunk) => new Fragment(hunk, 'new', fragment.language).code).join('\n');
    const used = terms.filter((term) => code.toLowerCase().includes(term));
    if (used.length === 0) return [];
    return [...fragment.comments()].flatMap(({ text, start }) =>
      text.split('\n').flatMap((line, offset) => {
        const stray = line.match(inComment)?.find((term) => !used.includes(term));
        const values: Partial<Record<string, string>> = { TERM: stray, USED: used.join(' and ') };
        return stray ? { at: start + offset, message: fillMessage(message, (name) => values[name]) } : [];
      }),
    );
  };
}
