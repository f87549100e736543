/** Presents a request as a mail thread: its description is the cover letter, and its comments are replies. */
import type { Message } from '../../model.js';
import { readStatements } from '../../series/words/tags.js';
import { commitsAsMessages, splitMessage, type Commit } from '../commits.js';
import { markedFingerprints, type ChangeRequest, type SeenComment } from './forge.js';
import { mayHoldTag } from './pushes.js';

export function requestAsMessages({ url, title, description, author, commits, comments }: ChangeRequest): Message[] {
  const common = { origin: url, recipients: [], damage: [] };
  const replies = comments.map((comment): Message => {
    const candidates = commitsUnder(comment, commits);
    const reply = {
      ...common,
      references: [candidates.at(-1)?.hash ?? url],
      from: comment.author,
      date: new Date(comment.date),
      subject: 'Re:',
      body: comment.body,
      place: comment.place,
      answered: markedFingerprints(comment.body),
    };
    return mayHoldTag(comment) ? { ...reply, ...readForTags(comment, commits, candidates.length) } : reply;
  });
  const subject = `[PATCH 0/${commits.length}] ${title}`;
  const cover = { ...common, id: url, references: [], from: author, subject, body: description };
  return [cover, ...commitsAsMessages(commits, url, url), ...replies];
}

/** Forges tie a comment on a line to the head of the branch. It is about a commit up to there that changed its file. */
function commitsUnder({ place, commit, head }: SeenComment, commits: readonly Commit[]): Commit[] {
  const named = commits.filter(({ hash }) => hash === commit);
  if (named.length > 0 || !place) return named;
  const written = commits.findIndex(({ hash }) => hash === head);
  const shown = written < 0 ? commits : commits.slice(0, written + 1);
  return shown.filter(({ diff }) => diff.includes(` b/${place.file}\n`));
}

/** What a reader of the page sees. Mesa asks for tags in backticks, without which GitLab hides the address. */
function withoutMarkup(body: string): string {
  return body
    .replaceAll('\r\n', '\n')
    .replace(/<!--[^]*?(?:-->|$)|~~(?!~)[^~]+~~(?!~)/g, '')
    .replace(/(?<!`)`([^`\n]+)`(?!`)|\*\*([^*\n]+)\*\*/g, '$1$2')
    .replace(/&lt;|\\</g, '<')
    .replace(/&gt;|\\>/g, '>');
}

/** A hash, alone or in a link to the commit. One with no letter or no digit is taken only if it is a commit's. */
const hashInText = /(?:\bcommit )?(?:https?:\/\/\S{1,300}[/=]|(?<![\w@./#-]))([\da-f]{7,64})(?![\w@-]|\.\w)/gi;

/** Puts "commit 2" for a hash or a title, which is how the reader of tags knows a patch. */
function numberCommits(line: string, commits: readonly Commit[]): { text: string; namesCommit: boolean } {
  if (/^\s*(?:>|Fixes:)/i.test(line)) return { text: line, namesCommit: false };
  let text = line;
  const titles = commits.map(({ message }) => splitMessage(message).title);
  for (const title of titles.toSorted((a, b) => b.length - a.length)) {
    // A title of one word, or one that two commits have, names none.
    if (!title.includes(' ') || titles.indexOf(title) !== titles.lastIndexOf(title)) continue;
    for (const form of [`"${title}"`, `“${title}”`, title])
      text = text.replaceAll(form, `commit ${titles.indexOf(title) + 1}`);
  }
  let namesOther = false;
  text = text.replace(hashInText, (whole, hash: string) => {
    const index = commits.findIndex((commit) => commit.hash.startsWith(hash.toLowerCase()));
    namesOther ||= index < 0 && /\d/.test(hash) && /[a-f]/i.test(hash);
    return index < 0 ? whole : `commit ${index + 1}`;
  });
  // A hash with its title names one commit.
  text = text.replace(/\b(commit \d+) (?:\(\1\)|\1\b)/g, '$1').replace(/\bcommits? (?=commit \d)/gi, '');
  return { text, namesCommit: text !== line || namesOther };
}

function readForTags(comment: SeenComment, commits: readonly Commit[], candidates: number) {
  const read = withoutMarkup(comment.body)
    .split('\n')
    .map((line) => numberCommits(line, commits));
  const lines = read.map(({ text }) => text);
  const own = lines.filter((line) => !line.startsWith('>'));
  const hasBareTag = readStatements([own]).some(
    (said) => said.kind === 'tag' && !said.scope && said.except.length === 0,
  );
  const isVague = read.some(({ namesCommit }) => namesCommit) || (comment.place !== undefined && candidates !== 1);

  const reasonFor = ({ hash }: Commit): string | undefined => {
    if (comment.voided !== undefined) return comment.voided;
    if (!comment.seen) return 'the forge does not tell which commits its giver saw';
    if (!comment.seen.has(hash)) return 'this commit was pushed after it was given';
    return hasBareTag && isVague ? 'it is not clear which commit is meant' : undefined;
  };
  const outOfReach = new Map<string, string>();
  for (const commit of commits) {
    const reason = reasonFor(commit);
    if (reason !== undefined) outOfReach.set(commit.hash, reason);
  }
  return { body: lines.join('\n'), outOfReach };
}
