import { randomUUID } from 'node:crypto';
import { inputError } from '../errors.js';
import { git, resolveCommit } from '../git.js';
import type { CommitFacts, Damage, Message, Person, Withheld } from '../model.js';

export interface Commit extends Omit<CommitFacts, 'subject'> {
  readonly hash: string;
  readonly author: Person;
  readonly date: string;
  readonly message: string;
}

const undecodable: Damage = { kind: 'encoding', message: 'some bytes of the diff are not UTF-8', lossy: true };

const withheldDiff = ({ file, reason }: Withheld): Damage => ({
  kind: 'withheld',
  message: file === undefined ? reason : `${file}: ${reason}`,
  lossy: true,
});

/** As in git, the subject is the first paragraph, on one line. */
export function splitMessage(message: string): { title: string; body: string } {
  const [subject, ...paragraphs] = message.replaceAll('\r\n', '\n').split('\n\n');
  return { title: subject.replace(/\s+/g, ' ').trim(), body: paragraphs.join('\n\n') };
}

/** Presents commits, oldest first, as the thread that they would be if they were mailed under `coverId`. */
export function commitsAsMessages(commits: readonly Commit[], origin: string, coverId: string): Message[] {
  return commits.map(({ hash, author, date, message, ...facts }, at) => {
    const { title, body } = splitMessage(message);
    const [index, total] = [at + 1, commits.length];
    return {
      origin,
      id: hash,
      references: [coverId],
      from: author,
      recipients: [],
      date: new Date(date),
      subject: `[PATCH ${index}/${total}] ${title}`,
      body,
      damage: [...(facts.withheld ?? []).map(withheldDiff), ...(facts.diff.includes('\ufffd') ? [undecodable] : [])],
      commit: { ...facts, subject: { title, index, total, isPatch: true, isReply: false, resend: false } },
    };
  });
}

const fields = ['%H', '%P', '%an', '%ae', '%aI', '%B'];

/** Overrides whatever the user's git configuration says about how a commit looks. */
const plainLog = [
  ...['--patch', '--binary', '--unified=3', '--find-renames', '--src-prefix=a/', '--dst-prefix=b/', '--root'],
  ...['--no-color', '--no-ext-diff', '--no-textconv', '--no-notes', '--no-show-signature', '--no-relative'],
  ...['--submodule=short', '--encoding=UTF-8'],
];

/** Reads `FROM..TO` or `FROM...TO`; both mean the commits that only TO has. Merges are left out. */
export function readRevisionRange(repository: string, text: string): Message[] {
  const [from, to] = text.split(/\.{2,3}/).map((end) => resolveCommit(repository, end || 'HEAD'));
  // Any fixed separator, even a zero byte, could stand in a diff.
  const separator = randomUUID();
  const format = `--format=tformat:${['', ...fields, ''].join(separator)}`;
  const order = ['--reverse', '--topo-order', '--no-merges'];
  const values = git(repository, ['log', ...order, ...plainLog, format, `${from}..${to}`, '--']).split(separator);
  const commits: Commit[] = [];
  for (let at = 1; at < values.length; at += fields.length + 1) {
    const [hash, parent, name, email, date, message, diff] = values.slice(at, at + fields.length + 1);
    const author = { name, email };
    commits.push({ hash, parent: parent || undefined, author, date, message, diff, range: { from, to } });
  }
  if (commits.length === 0) throw inputError(text, 'the range holds no commits');
  return commitsAsMessages(commits, text, text);
}
