/** Reads a reply against the patch that it answers: its inline comments, its other remarks, and its tags. */
import type { Comment, Message, Patch, Person, Remark } from '../model.js';
import { startsSignature } from '../read/diff/hunk.js';
import { quotedDiffDepth } from '../read/patch.js';
import { parseConversation, type Passage } from '../read/quotes.js';
import { isBlank, joinTrimmed, squeeze } from '../text.js';
import { anchorAt, QuoteLocator, type Anchor } from './locate.js';
import { proseOf, readStatements, type Statement } from './words/tags.js';

export interface Spoken {
  readonly statement: Statement;
  readonly speaker: Person | undefined;
  readonly quoted: boolean;
}

/** Adds the reply's comments and remarks to the patch, and returns what it says of tags, which may be for others too. */
export function discuss(patch: Patch, reply: Message): Spoken[] {
  const conversation = parseConversation(reply.body, reply.from);
  const { passages, speakers } = conversation;
  const anchors = locateQuotations(patch, passages);
  const depths = new Set([...anchors.keys()].map(({ depth }) => depth));
  const diffDepth = quotedDiffDepth(conversation) ?? 0;
  const patchDepth = depths.has(diffDepth) ? diffDepth : Math.max(0, ...depths) || Infinity;
  const spoken: Spoken[] = [];
  const own: (readonly string[])[] = [];
  let anchor = reply.place && anchorOnForge(patch, reply.place);
  let thread: Comment | undefined;

  for (const passage of passages) {
    if (passage.depth >= patchDepth) {
      [anchor, thread] = [reply.place ? anchor : anchors.get(passage), undefined];
      continue;
    }
    const author = speakers.get(passage.depth);
    const lines = beforeSignature(passage.lines);
    if (passage.depth === 0) own.push(withoutFarewell(lines, author).split('\n'));
    else for (const statement of readStatements([lines])) spoken.push({ statement, speaker: author, quoted: true });
    const remark = { author, text: withoutFarewell(proseOf(lines), author) };
    if (!/[\p{L}\d?]/u.test(remark.text)) continue;

    const known = passage.depth > 0 && patch.comments.find((comment) => mentions(comment, remark.text));
    if (known) thread = known;
    else if (thread) addOnce(thread.replies, remark);
    else if (anchor) patch.comments.push((thread = { ...remark, ...anchor, replies: [] }));
    else addOnce(patch.remarks, remark);
  }
  return [...spoken, ...readStatements(own).map((statement) => ({ statement, speaker: reply.from, quoted: false }))];
}

function locateQuotations(patch: Patch, passages: readonly Passage[]): Map<Passage, Anchor | undefined> {
  const anchors = new Map<Passage, Anchor | undefined>();
  const quotations = passages.filter(({ depth }) => depth > 0);
  if (quotations.length === 0) return anchors;
  const locator = new QuoteLocator(patch);
  for (const passage of quotations) {
    const lines = beforeSignature(passage.lines);
    const anchor = locator.locate(lines);
    // What follows the quoted signature is about the patch as a whole.
    if (anchor) anchors.set(passage, lines.length < passage.lines.length ? undefined : anchor);
  }
  return anchors;
}

function anchorOnForge({ files }: Patch, place: NonNullable<Message['place']>): Anchor {
  for (const file of files.filter(({ path }) => path === place.file)) {
    for (const hunk of file.hunks) {
      const index = hunk.lines.findIndex(({ marker, newLine }) => marker !== '-' && newLine === place.line);
      if (index >= 0) return anchorAt(file, hunk, index);
    }
  }
  return { ...place, approximate: false, code: [] };
}

function beforeSignature(lines: readonly string[]): readonly string[] {
  const end = lines.findIndex((_, at) => startsSignature(lines, at));
  return end < 0 ? lines : lines.slice(0, end);
}

const farewell = /^(?:thanks|thank you|cheers|regards|best|best regards|kind regards|br),$|^(?:--?|~|\/) ?\p{L}+$/iu;

function withoutFarewell(prose: readonly string[], author: Person | undefined): string {
  const names = [author?.name, author?.name.split(' ')[0]];
  const isFarewell = (line: string) => isBlank(line) || farewell.test(line.trim()) || names.includes(line.trim());
  return joinTrimmed(prose.slice(0, prose.findLastIndex((line) => !isFarewell(line)) + 1));
}

const says = (remark: Remark, text: string): boolean => squeeze(remark.text).includes(squeeze(text));

const mentions = (comment: Comment, text: string): boolean =>
  [comment, ...comment.replies].some((remark) => says(remark, text));

function addOnce(remarks: Remark[], remark: Remark): void {
  if (!remarks.some((known) => says(known, remark.text))) remarks.push(remark);
}
