import type { Person } from '../model.js';
import { isBlank } from '../text.js';
import { parsePerson } from './person.js';

/** A run of lines at one depth of quotation, without their `>` marks. */
export interface Passage {
  readonly depth: number;
  readonly lines: string[];
}

export interface Conversation {
  readonly passages: readonly Passage[];
  /** Who wrote the text at each depth, as far as the attribution lines tell. */
  readonly speakers: ReadonlyMap<number, Person | undefined>;
}

const quoteMarks = /^(?:> ?)+/;
const snip = /^\s*(?:[[<(]\s*(?:snip\w*|cut|trimmed|\.{2,3}|…)\s*[\]>)]|\.{3}|…|snip)\s*$/i;

export function parseConversation(body: string, sender: Person | undefined): Conversation {
  const passages: Passage[] = [];
  const lines = body.split(/\r?\n/);
  const breakable = lines.filter((line) => /^>.*\w \S/.test(line));
  const margin = breakable.reduce((widest, line) => Math.max(widest, line.length), 0);
  for (const [index, line] of lines.entries()) {
    const marks = quoteMarks.exec(line)?.[0] ?? '';
    const depth = marks.replaceAll(' ', '').length;
    const text = line.slice(marks.length);
    const last = passages.at(-1);
    const shallower = last !== undefined && depth < last.depth;
    if ((shallower && isBlank(text)) || snip.test(text)) continue;
    const spilt = shallower && isSpill(lines[index - 1], text, lines.at(index + 1) ?? '', margin);
    if (last && (depth === last.depth || spilt)) last.lines.push(text);
    else passages.push({ depth, lines: [text] });
  }

  const speakers = new Map([[0, sender]]);
  for (const { depth, lines: text } of passages) {
    const speaker = takeAttribution(text);
    if (speaker && !speakers.has(depth + 1)) speakers.set(depth + 1, speaker);
  }
  return { passages: passages.filter((passage) => !passage.lines.every(isBlank)), speakers };
}

/** Whether a line is the end of the quoted one before it, which a mailer wrapped at `margin` without quoting it. */
function isSpill(previous: string, line: string, next: string, margin: number): boolean {
  const width = previous.length + 1 + line.split(' ', 1)[0].length;
  if (width <= 70 || /(?:[;{}]|\*\/)\s*$/.test(previous) || !/^>|^\s*$/.test(next)) return false;
  const isCode = /(?:[;,{(=|&]|\S\)|\*\/)\s*$|^b\/\S+$|^[+-]+$/.test(line);
  const isSentence = /^\p{Lu}\p{Ll}*\b.* .*[.!]$|\?|-by:/u.test(line);
  return !isSentence && (width > margin || (isCode && next.startsWith('>')));
}

const attributions = [/^(On .*|.*[<@].*) (?:wrote|writes|said) ?:$/, /^Quoting (.*) \([\d :-]+\)$/, /^(.*) wrote:$/];
const leadingDate = /^On [^<@]*\d(?: ?[APap]\.?[Mm]\.?)?(?: \(?[A-Z]{3,4}\)?)?,? /;

/** Removes a closing "On DATE, NAME wrote:", which may be wrapped, and gives the name. */
function takeAttribution(lines: string[]): Person | undefined {
  const end = lines.findLastIndex((line) => !isBlank(line)) + 1;
  const opening = lines.findLastIndex((line, index) => index >= end - 3 && /^\s*On .*\d/.test(line));
  for (const start of [opening, end - 1].filter((index) => index >= 0)) {
    const text = lines.slice(start, end).join(' ').replace(/\s+/g, ' ').trim();
    const found = text.length < 300 && attributions.map((pattern) => pattern.exec(text)).find(Boolean);
    if (!found) continue;
    lines.length = start;
    return parsePerson(found[1].replace(leadingDate, ''));
  }
  return undefined;
}
