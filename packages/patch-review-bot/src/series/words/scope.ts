/**
 * Reads which patches some words name. A scope is taken only from a clause that says nothing else, such as "patches 1-3
 * are" or "for the series". A mere mention, as in "the same trick as in patch 1", is none.
 */
import { anyOf, withoutStop } from './sentences.js';

/** A patch's number, or its place as seen from the patch that is answered. */
type Position = number | 'this' | 'previous' | 'next' | 'last';

export interface Span {
  readonly first: Position;
  readonly last: Position;
  /** The 7 of "1/7". */
  readonly of?: number;
}

export interface Scope {
  /** Unset for the whole series. */
  readonly only?: readonly Span[];
  /** How many patches the words take the series to have, as in "both patches". */
  readonly total?: number;
}

const counts = ['one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];
const ordinals = ['first', 'second', 'third', 'fourth', 'fifth', 'sixth', 'seventh', 'eighth', 'ninth', 'tenth'];
const count = anyOf(String.raw`\d{1,3}`, ...counts);
const countOf = (word: string): number => Number(word) || counts.indexOf(word.toLowerCase()) + 1;

const noun = '(?:patch(?:es)?|commits?)';
const number = String.raw`#?\d{1,4}(?:/\d{1,4})?\b`;
const through = String.raw` ?(?:-|–|\.\.\.?|to|through|thru) ?`;
const and = '(?:,? and |, ?| ?[&+] ?)';
const numbers = `${number}(?:(?:${through}|${and}|/)(?:${noun} )?${number})*`;
const place = anyOf(...ordinals, 'previous', 'next', 'last', 'final');
const item = anyOf(
  `(?:the )?${noun}(?: numbers?)? ?${numbers}`,
  `(?:the )?first ${count}(?: ${noun})?`,
  `(?:the )?${place}(?: (?:patch|commit|one))?(?= and )`,
  `(?:the )?${place} (?:${noun}|one)`,
  'this (?:patch|commit|one)(?![ -]?se)',
  'this(?= and )',
);
const list = `${item}(?:${and}(?:${item}|this))*`;

const series = '(?:(?:patch[ -]?)?series?|patch[ -]?set)';
const whole = anyOf(
  `(?:(?:the|this) )?(?:(?:whole|entire|full|complete) )?${series}`,
  '(?:(?:the|this) )?(?:whole|entire) (?:set|lot|stack|MR|PR|branch)',
  `(?:all(?: of)?|both(?: of)?|each|every)(?: the| these)?(?: ${count})? ${noun}(?: (?:in|of) (?:the|this) ${series})?`,
  `the (?:above )?${count} patches`,
  `all (?:of them|${count})`,
  // After a comma, these may be about anything that the sentence has named.
  '(?<!, )(?:all|both)',
  '(?:all|both)(?= (?:are|look|get))',
  'the lot',
);

/** Words after which a new clause can start. "Thanks for the series" and "the rest of the series" have none. */
const opener = anyOf(
  ...['and', 'but', 'so', 'then', 'now', 'also', 'only', 'anyways?', 'regardless', 'otherwise', 'hence', 'thus'],
  ...['fwiw', 'lgtm', 'good', 'add', 'way', 'fixed', 'addressed'],
);
const clauseStart = String.raw`(?<=^|(?<!\d)[,;] |[.:!(] ?|\b${opener} )`;
const approves = anyOf(
  'looks? (?:all )?(?:good|fine|great|ok|okay|correct)(?: to me)?',
  'lgtm',
  '(?:is|are) (?:good|fine|ok)',
);
const receives = anyOf('(?:is|are)(?: (?:all|both|also|now|still))?', '(?:gets?|has|have)(?: (?:my|an?))?');
const invitation = '(?:,? (?:please |feel free to |you can )?(?:add|have)(?: my)?)';
const predicate = `(?: ${approves}(?:,? and ${receives}|,? so)?| ${receives}|${invitation})`;

const leading = new RegExp(
  anyOf(
    `${clauseStart}(?:(?:for|on|to) )?(?<named>${list}|${whole})${predicate}?`,
    `${clauseStart}(?:for (?<after>${numbers})|(?<before>${numbers})(?: ${receives}))`,
    `^(?<alone>${numbers})`,
  ) + '$',
  'i',
);
const following = new RegExp(
  `^(?:but )?(?:only )?(?:(?:for|on|to) )?(?<named>${list}|${whole}|${numbers})(?: only)?$`,
  'i',
);
const exception = new RegExp(
  String.raw`\(?\b(?:except(?:ing)?|excluding|but not|(?<=all )but|apart from|aside from|other than|besides|minus|save)(?: for)? (${list}|${numbers})\)?(?=[,:.]|$| (?:is|are|the|this)\b)`,
  'i',
);

function spansIn(words: string): Span[] {
  const piece = new RegExp(
    String.raw`first (${count})(?! and)\b(?<!one)|(${place}|this)|(\d+)(?:/(\d+)(?![\d/]))?(?:${through}(?:${noun} )?#?(\d+)(?:/\d+)?)?`,
    'gi',
  );
  // "2/3/5" is a list, and "2/3" is one patch of three.
  const spaced = words.replace(/\d+(?:\/\d+){2,}/g, (run) => run.replaceAll('/', ','));
  return Array.from(spaced.matchAll(piece), (found): Span => {
    const [leadingCount, word, first, of, last] = [1, 2, 3, 4, 5].map((group) => found.at(group)?.toLowerCase());
    if (leadingCount !== undefined) return { first: 1, last: countOf(leadingCount) };
    if (word === undefined) return { first: Number(first), last: Number(last ?? first), of: Number(of) || undefined };
    const position = (ordinals.indexOf(word) + 1 || (word === 'final' ? 'last' : word)) as Position;
    return { first: position, last: position };
  });
}

function scopeOf(groups: Partial<Record<string, string>> | undefined): Scope | undefined {
  const words = groups && Object.values(groups).find(Boolean);
  if (!words) return undefined;
  if (!new RegExp(`^${whole}$`, 'i').test(words)) return { only: spansIn(words) };
  const stated = new RegExp(String.raw`\b${count}\b`, 'i').exec(words)?.[0];
  return { total: /^both/i.test(words) ? 2 : stated === undefined ? undefined : countOf(stated) };
}

const toHere = '(?:up )?(?:to|until|through) (?:and including )?(?:here|this(?: (?:point|patch|commit|one))?)';
const stretch = `(?:(?:the|this|all) )?(?:${series}|patches|commits|everything)`;
const upToHere = new RegExp(
  `${clauseStart}(?:for )?${anyOf(`${stretch} ${toHere}`, `${toHere},? ${stretch}`)}${predicate}?$`,
  'i',
);

/** The scope that a sentence ends with: "Patch 4 needs work, but patches 1-3 are". */
export function scopeAtEnd(sentence: string): Scope | undefined {
  const words = withoutStop(sentence);
  return upToHere.test(words) ? { only: [{ first: 1, last: 'this' }] } : scopeOf(leading.exec(words)?.groups);
}

const rest = new RegExp(
  `${clauseStart}(?:(?:for|on|to) )?(?:all )?(?:the (?:rest(?: of (?:the|this) (?:${series}|${noun}))?|others|(?:remaining|other) (?:patches|commits|ones))|everything else)${predicate}?$`,
  'i',
);

/** Whether a sentence ends with words such as "the others are". */
export const namesTheRest = (sentence: string): boolean => rest.test(withoutStop(sentence));

const version = String.raw`(?:v|version )(\d{1,2})(?!\.?\d|\w)`;
const versionSeen = new RegExp(
  anyOf(
    String.raw`\b(?:tested|tried|ran|reviewed|read|looked at) (?:only )?(?:the |your )?${version}`,
    String.raw`^[#( ]*(?:for|on) (?:the )?${version}(?: only)?\W*$`,
    String.raw`^${version} (?:is|was)\W*$`,
  ),
  'i',
);

/** Every version in the sentences, if one of them says which version was read or run. */
export function versionsIn(sentences: readonly string[]): number[] {
  const text = sentences.join(' ');
  const isCurrent = /\b(?:this (?:version|revision|one)|again|too|as well|still|re-?tested)\b/i.test(text);
  if (isCurrent || !sentences.some((sentence) => versionSeen.test(sentence))) return [];
  return Array.from(text.matchAll(new RegExp(String.raw`\b${version}`, 'gi')), ([, digits]) => Number(digits));
}

/** The scope that some words after a tag consist of: "(for the series)". */
export const scopeIn = (words: string): Scope | undefined =>
  scopeOf(following.exec(withoutStop(words.replace(/^[\s#([,-]+|[)\]]/g, '')))?.groups);

/** Takes "except patch 4" out of a sentence. */
export function takeException(sentence: string): { rest: string; except: Span[] } {
  const found = exception.exec(sentence);
  if (!found) return { rest: sentence, except: [] };
  const rest = sentence
    .replace(exception, '')
    .replace(/\s+/g, ' ')
    .replace(/^[ ,]+|,? ?,(?= (?:is|are)\b)| (?=[,:])/g, '');
  return { rest: rest.trim(), except: spansIn(found[1]) };
}

const mention = new RegExp(
  anyOf(
    String.raw`\b${noun} ?${numbers}`,
    String.raw`\b${place} (?:${count} )?(?:${noun}|one)\b|\bthe ${place}(?=[.,]|$| is\b)`,
    String.raw`(?<![\w./-])\d{1,3}/\d{1,3}(?![\w/])`,
    // A number that counts nothing: "I doubt 4." and "4 needs work".
    String.raw`(?<=^|[a-z] )(?=#?\d{1,2}\b)${numbers}(?=[.,]$|[.,] | (?:is|are|needs?|looks?|seems?|breaks?|ha(?:s|ve))\b)`,
  ),
  'gi',
);

/** Every patch that a sentence names, to whatever end. */
export const mentionedIn = (sentence: string): Span[] => sentence.match(mention)?.flatMap(spansIn) ?? [];

/** The numbers that spans stand for, or nothing if they do not fit this series. `answered` is 0 for its cover letter. */
export function resolve(spans: readonly Span[], answered: number, total: number): Set<number> | undefined {
  const relative = { this: answered, previous: answered - 1, next: answered && answered + 1, last: total };
  const indices = new Set<number>();
  for (const span of spans) {
    const [first, last] = [span.first, span.last].map((end) => (typeof end === 'number' ? end : relative[end]));
    if (first < 1 || last < first || last > total || (span.of ?? total) !== total) return undefined;
    for (let index = first; index <= last; index++) indices.add(index);
  }
  return indices;
}
