/** Turns a message into a patch: the one that it carries, or the one that it quotes. */
import { stripVTControlCharacters } from 'node:util';
import type { Damage, Message, Patch, Person, Subject, Trailer } from '../model.js';
import { isBlank, joinTrimmed } from '../text.js';
import { asMailDate } from './date.js';
import { assess } from './diff/condition.js';
import { parseDiffstat } from './diff/diffstat.js';
import { startsFile } from './diff/file-header.js';
import { findDiff, parseDiff } from './diff/parse.js';
import { isFlattened, unflatten } from './diff/unflatten.js';
import { splitPreamble, type Preamble } from './preamble.js';
import type { Conversation } from './quotes.js';
import { parseSubject } from './subject.js';
import { parseTrailer, unwrapTrailers } from './trailers.js';

interface PatchText {
  readonly lines: readonly string[];
  readonly beforeComment?: ReadonlySet<number>;
  readonly submitter: Person | undefined;
  readonly recovered: boolean;
}

function splitLines(text: string): string[] {
  // A carriage return on only some lines belongs to the file that is patched.
  return text.split(/^[^\n]*\r\n/.test(text) ? /\r?\n/ : '\n');
}

/** A diff that was pasted from a terminal. In any other, an escape code belongs to the file that is patched. */
function withoutColour(text: string): string {
  const isColoured = text.split('\n\x1b[').some((rest, index) => index > 0 && /^[\d;]*m[-+@]/.test(rest));
  return isColoured ? stripVTControlCharacters(text) : text;
}

/** The patch or cover letter that a message carries. */
export function readPatch(message: Message): Patch {
  return build(message, { lines: splitLines(withoutColour(message.body)), submitter: message.from, recovered: false });
}

/** Whether a reply has a diff of its own, and not in a quotation. */
export function carriesDiff({ body }: Message): boolean {
  return /^(?:diff |\+\+\+ |@@ )/m.test(body) && findDiff(splitLines(body)) >= 0;
}

const holdsDiff = (lines: readonly string[]): boolean => findDiff(lines) >= 0 || isFlattened(lines);

/** The depth at which a reply quotes a diff, if it does. */
export function quotedDiffDepth({ passages }: Conversation): number | undefined {
  const quoted = passages.filter(({ depth }) => depth > 0);
  return (quoted.find(({ lines }) => holdsDiff(lines)) ?? quoted.find(({ lines }) => findChanges(lines) >= 0))?.depth;
}

/** Where changed lines start in a quotation that has lost every header. A list with dashes is not enough. */
function findChanges(lines: readonly string[]): number {
  const isCode = (line: string) => /^\+(?!\+).*[;{}]\s*$/.test(line);
  return lines.some(isCode) ? lines.findIndex((line) => /^[+-](?!--)/.test(line)) : -1;
}

/** Rebuilds the patch that a reply quotes. */
export function recoverPatch(message: Message, conversation: Conversation): Patch {
  const { passages, speakers } = conversation;
  const depth = quotedDiffDepth(conversation) ?? passages.reduce((deepest, { depth }) => Math.max(deepest, depth), 1);
  const lines: string[] = [];
  const beforeComment = new Set<number>();
  for (const passage of passages) {
    if (passage.depth < depth) beforeComment.add(lines.length - 1);
    else for (const line of passage.lines) lines.push('> '.repeat(passage.depth - depth) + line);
  }
  return build(message, { lines, beforeComment, submitter: speakers.get(depth), recovered: true });
}

function build(message: Message, { submitter, recovered, beforeComment = new Set(), ...text }: PatchText): Patch {
  const flattened = !message.commit && isFlattened(text.lines);
  const lines = flattened ? unflatten(text.lines) : text.lines;
  // A commit message may cite a hunk, so in a patch as it was sent the diff starts with a file.
  const firstFile = recovered ? -1 : lines.findIndex((_, at) => startsFile(lines, at));
  const candidates = message.commit ? [] : [firstFile, findDiff(lines), recovered ? findChanges(lines) : -1];
  const diffStart = candidates.find((at) => at >= 0) ?? lines.length;
  const preamble: Preamble = message.commit
    ? { description: joinTrimmed(lines), notes: '' }
    : splitPreamble(lines.slice(0, diffStart), !recovered && diffStart < lines.length);
  const { description, notes } = preamble;
  const subject = message.commit?.subject ?? subjectOf(message, preamble.subject);

  const diffLines = message.commit ? message.commit.diff.replace(/^\n+/, '').split('\n') : lines.slice(diffStart);
  const interruptions = new Set([...beforeComment].map((at) => at - diffStart));
  const hasDiff = !diffLines.every(isBlank);
  const assessed = hasDiff ? assess(diffLines, interruptions, { flattened, notes }) : undefined;
  const diff = assessed && parseDiff(assessed.text, parseDiffstat(notes));

  const source = recovered ? 'quoted' : 'given';
  const trailers = unwrapTrailers(description.split('\n')).flatMap((line): Trailer[] => {
    const trailer = /^\s{2}/.test(line) ? undefined : parseTrailer(line);
    return trailer ? [{ ...trailer, source, via: 'commit' }] : [];
  });
  const losses = recovered ? recoveryDamage(subject.title, hasDiff) : [];
  return {
    message,
    recovered,
    subject,
    author: authorOf(preamble.author ?? submitter, trailers),
    authorDate:
      asMailDate(preamble.date) ?? (recovered ? undefined : asMailDate(message.dateText ?? message.date?.toJSON())),
    submitter,
    description,
    // Git puts the base commit after the diff.
    notes: [notes, ...diffLines.filter((line) => line.startsWith('base-commit: '))].join('\n'),
    files: diff?.files ?? [],
    damage: [...message.damage, ...losses, ...(assessed?.damage ?? []), ...(diff?.damage ?? [])],
    trailers,
    ignoredTrailers: [],
    comments: [],
    remarks: [],
    objections: [],
    untouched: [],
    replies: [],
    findings: [],
  };
}

function recoveryDamage(title: string, hasDiff: boolean): Damage[] {
  const damage = [{ kind: 'quoted', message: 'the patch was recovered from a reply that quotes it', lossy: false }];
  if (title === '') damage.push({ kind: 'no-subject', message: 'the subject was lost', lossy: true });
  if (!hasDiff) damage.push({ kind: 'no-diff', message: 'the reply does not quote the diff', lossy: true });
  return damage;
}

/** A subject in the body gives the title. The mail's own still says where in a series it stands. */
function subjectOf({ subject }: Message, inBody: string | undefined): Subject {
  const outer = parseSubject(subject);
  if (inBody === undefined) return outer;
  const inner = parseSubject(inBody);
  return outer.index === undefined
    ? { ...inner, version: inner.version ?? outer.version }
    : { ...outer, title: inner.title };
}

/** A list may hide the sender's address, which the sign-off still has. */
function authorOf(named: Person | undefined, trailers: readonly Trailer[]): Person | undefined {
  const signers = trailers.flatMap(({ key, person }) => (key === 'Signed-off-by' && person ? [person] : []));
  if (!named) return signers.at(0);
  return named.email === undefined ? (signers.find(({ name }) => name === named.name) ?? named) : named;
}
