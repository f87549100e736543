/** Finds the tags in a reviewer's own words, and which patches each is for. */
import { parseTrailer, unwrapTrailers, type TrailerText } from '../read/trailers.js';
import { isBlank } from '../text.js';

/** The patches that a tag is for: those listed or, with no list, all but the exceptions. */
export interface Scope {
  readonly only?: readonly number[];
  readonly except: readonly number[];
}

export interface Tag extends TrailerText {
  /** Unset where the words around it name no patches. */
  readonly scope?: Scope;
  readonly condition?: string;
}

const tagInLine = /^(.{0,300}?)\b([a-z]{1,20}(?:-[a-z]{1,20}){0,4}-by:.*)$/i;
const introducesTag = /(?:\b(?:is|are|gets?|have my)|[:,.!])\s*$/i;
const withholds =
  /\b(?:not|cannot|never|before|until|without|withdraw\w*|retract\w*|drop|remove|would|should|said)\b|n't\b/i;
const conditional = /\b(?:with (?:that|this|those|these|the)\b.*|assuming|provided|once|if you|modulo)\b/i;

/** Splits a passage into its tags and the rest of its lines. */
export function extractTags(passage: readonly string[]): { tags: Tag[]; prose: string[] } {
  const lines = unwrapTrailers(passage);
  const tags: Tag[] = [];
  const prose: string[] = [];
  let leadInStart = 0;
  for (const [index, line] of lines.entries()) {
    const [, before, text] = tagInLine.exec(line) ?? ['', '', line];
    const trailer = isBlank(before) || introducesTag.test(before) ? parseTrailer(text) : undefined;
    const leadIn = trailer ? lastSentence([...prose.slice(leadInStart), before]) : '';
    if (!trailer || trailer.key === 'Cc' || isWithheld(leadIn)) {
      prose.push(line);
      continue;
    }
    if (!isBlank(before)) prose.push(before.trimEnd());
    leadInStart = prose.length;

    const next = lines.at(index + 1) ?? '';
    const afterword = `${/>([^>]*)$/.exec(text)?.[1] ?? ''} ${/^\W*for\b[^:]*$/i.test(next) ? next : ''}`;
    // Tags in a row share the words before the first.
    const shared = leadIn === '' ? tags.at(-1) : undefined;
    tags.push({
      ...trailer,
      scope: parseScope(afterword) ?? parseScope(leadIn) ?? shared?.scope,
      condition: conditional.test(leadIn) ? leadIn.replace(/[,:]$/, '') : shared?.condition,
    });
  }
  return { tags, prose };
}

const lastPiece = (text: string, separator: RegExp): string => text.split(separator).at(-1) ?? '';

function lastSentence(lines: readonly string[]): string {
  const paragraph = lastPiece(lines.slice(-12).join('\n').trim(), /\n\s*\n/);
  return lastPiece(paragraph.replace(/\s+/g, ' '), /(?<=[.!?]) /);
}

/** Whether the clause that runs into a tag refuses it, or only talks of it. */
function isWithheld(leadIn: string): boolean {
  return withholds.test(lastPiece(leadIn.replace(/:$/, ''), /[,;.!?]| but | so /));
}

const item = String.raw`#?\d+(?:/\d+)?`;
const list = String.raw`${item}(?: ?(?:-|–|\.\.|to|through|thru|,? and|,|&) ?(?:patch(?:es)? )?${item})*`;
const listed = new RegExp(
  String.raw`\b(?:patch(?:es)?|commits?) (${list})|(?:^|, |\bfor )(${list})(?= (?:are|is|look)\b|[:,)\]]?\s*$)`,
  'gi',
);
const exception = /\b(?:except|but not|all but|apart from|other than|besides)\b(?: for)?/i;
const whole =
  /\b(?:series|patch ?set|all (?:of )?(?:the |these )?(?:\w+ )?(?:patches|commits)|all of them|both patches|the lot)\b/i;
const numberWords = ['one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];

export function parseScope(words: string): Scope | undefined {
  const [included, excluded] = [...words.trim().split(exception), undefined];
  const except = excluded === undefined ? [] : numbersIn(new RegExp(list).exec(excluded)?.[0] ?? '');
  // "Patch 4 needs work, but patches 1-3 are": the last list is the one that leads to the tag.
  const found = [...(included ?? '').matchAll(listed)].at(-1);
  if (found) return { only: numbersIn(found.at(1) ?? found[2]), except };
  const first = /\bfirst (\w+) (?:patches|commits|are)\b/i.exec(words)?.[1];
  if (first) return { only: numbersIn(`1-${Number(first) || numberWords.indexOf(first) + 1}`), except };
  if (except.length > 0) return { except };
  return whole.test(words) && !/\bthis (?:one|patch)\b(?! ?se)/i.test(words) ? { except } : undefined;
}

function numbersIn(text: string): number[] {
  const ranges = text
    .replace(/\/\d+|#|patch(?:es)? /gi, '')
    .matchAll(/(\d{1,4})(?: ?(?:-|–|\.\.|to|thr\w+) ?(\d{1,4}))?/g);
  return [...ranges].flatMap((range) => {
    const [first, last] = [Number(range[1]), Number(range.at(2) ?? range[1])];
    return Array.from({ length: Math.max(0, last - first + 1) }, (_, offset) => first + offset);
  });
}

export const inScope = ({ only, except }: Scope, index: number): boolean =>
  (only?.includes(index) ?? true) && !except.includes(index);
