/** Turns a message into a patch: the one that it carries, or the one that it quotes. */
import { stripVTControlCharacters } from 'node:util';
import type { Damage, Message, Patch, Person, Trailer } from '../model.js';
import { isBlank, joinTrimmed } from '../text.js';
import { assess } from './diff/condition.js';
import { parseDiffstat } from './diff/diffstat.js';
import { findDiff, parseDiff } from './diff/parse.js';
import { isFlattened, unflatten } from './diff/unflatten.js';
import { parsePerson } from './person.js';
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
  const candidates = message.commit ? [] : [findDiff(lines), recovered ? findChanges(lines) : -1];
  const diffStart = candidates.find((at) => at >= 0) ?? lines.length;
  const { description, notes, author, subject } = splitPreamble(lines.slice(0, diffStart), message);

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
  const signer = trailers.find(({ key }) => key === 'Signed-off-by')?.person;
  const losses = recovered ? recoveryDamage(subject, hasDiff) : [];
  return {
    message,
    recovered,
    subject: parseSubject(subject),
    author: author ?? submitter ?? signer,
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
    untouched: [],
    replies: [],
    findings: [],
  };
}

function recoveryDamage(subject: string, hasDiff: boolean): Damage[] {
  const damage = [{ kind: 'quoted', message: 'the patch was recovered from a reply that quotes it', lossy: false }];
  if (subject === '') damage.push({ kind: 'no-subject', message: 'the subject was lost', lossy: true });
  if (!hasDiff) damage.push({ kind: 'no-diff', message: 'the reply does not quote the diff', lossy: true });
  return damage;
}

const scissors = /^[\s#]*-{2,} ?(?:>8|8<) ?-{2,}/;
const inBodyHeader =
  /^(From|Subject|Date): +(.*)|^From [\da-f]{40} |^# (?:HG changeset|(User) (.*)|Date|Branch|Node|Parent|\s)/;

/** Splits what precedes the diff into the headers that override the mail's, the commit message, and the notes. */
function splitPreamble(preamble: readonly string[], message: Message) {
  const overrides = new Map<string | undefined, string | undefined>();
  if (message.commit) return { description: joinTrimmed(preamble), notes: '', subject: message.subject };

  let start = preamble.findLastIndex((line) => scissors.test(line)) + 1;
  for (; start < preamble.length; start++) {
    const found = inBodyHeader.exec(preamble[start]);
    if (found) overrides.set(found.at(1) ?? found.at(3), found.at(2) ?? found.at(4));
    else if (!isBlank(preamble[start])) break;
  }
  // Mercurial repeats the subject.
  if (overrides.has('User')) start++;

  const rest = preamble.slice(start);
  const cut = rest.findIndex((line) => /^(?:---\s*|-- | *\S+ +\| +\d+ [+-]+)$/.test(line));
  const title = overrides.get('Subject');
  return {
    description: joinTrimmed(cut < 0 ? rest : rest.slice(0, cut)),
    notes: cut < 0 ? '' : joinTrimmed(rest.slice(cut)).replace(/^---\s*\n/, ''),
    author: parsePerson(overrides.get('From') ?? overrides.get('User') ?? ''),
    subject: title === undefined || parseSubject(message.subject).index !== undefined ? message.subject : title,
  };
}
