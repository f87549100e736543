import { inputError } from '../errors.js';
import { git, resolveCommit } from '../git.js';
import type { Damage, Message, Person } from '../model.js';

export interface Commit {
  readonly hash: string;
  readonly parent?: string;
  readonly author: Person;
  readonly date: string;
  readonly message: string;
  readonly diff: string;
  /** It is in a range that the user named, and did not come from a forge. */
  readonly isLocal?: boolean;
  /** The files whose changes a forge would not give. */
  readonly withheld?: readonly string[];
}

const undecodable: Damage = { kind: 'encoding', message: 'some bytes of the diff are not UTF-8', lossy: true };

const withheldDiff = (path: string): Damage => ({
  kind: 'withheld',
  message: `${path}: its diff is too large for the forge`,
  lossy: true,
});

/** Presents commits, oldest first, as the thread that they would be if they were mailed under `coverId`. */
export function commitsAsMessages(commits: readonly Commit[], origin: string, coverId: string): Message[] {
  return commits.map(({ hash, parent, author, date, message, diff, withheld = [], isLocal = false }, index) => {
    const [subject, ...paragraphs] = message.replaceAll('\r\n', '\n').split('\n\n');
    return {
      origin,
      id: hash,
      references: [coverId],
      from: author,
      recipients: [],
      date: new Date(date),
      subject: `[PATCH ${index + 1}/${commits.length}] ${subject}`,
      body: paragraphs.join('\n\n'),
      damage: [...withheld.map(withheldDiff), ...(diff.includes('\ufffd') ? [undecodable] : [])],
      commit: { diff, parent, isLocal },
    };
  });
}

const fields = ['%H', '%P', '%an', '%ae', '%aI', '%B'];

/** Overrides whatever the user's git configuration says about how a diff looks. */
const plainDiff = [
  ...['--patch', '--binary', '--unified=3', '--find-renames', '--src-prefix=a/', '--dst-prefix=b/'],
  ...['--no-color', '--no-ext-diff', '--no-textconv', '--no-notes', '--no-show-signature', '--no-relative'],
];

/** Reads `FROM..TO` or `FROM...TO`; both mean the commits that only TO has. Merges are left out. */
export function readRevisionRange(repository: string, range: string): Message[] {
  const [from, to] = range.split(/\.{2,3}/).map((end) => resolveCommit(repository, end || 'HEAD'));
  const format = `--format=%x00${fields.join('%x00')}%x00`;
  const order = ['--reverse', '--topo-order', '--no-merges'];
  const values = git(repository, ['log', ...order, ...plainDiff, format, `${from}..${to}`, '--']).split('\0');
  const commits: Commit[] = [];
  for (let at = 1; at < values.length; at += fields.length + 1) {
    const [hash, parent, name, email, date, message, diff] = values.slice(at, at + fields.length + 1);
    commits.push({ hash, parent: parent || undefined, author: { name, email }, date, message, diff, isLocal: true });
  }
  if (commits.length === 0) throw inputError(range, 'the range holds no commits');
  return commitsAsMessages(commits, range, range);
}
