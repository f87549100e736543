/** What the rules may ask of the repository that a series is for. */
import { parseFromFilesSync, type Cache, type ECFile, type Props } from 'editorconfig';
import { posix } from 'node:path';
import { inputError, reasonOf } from '../errors.js';
import { git, isAncestor, tryGit } from '../git.js';

export const editorConfigName = '.editorconfig';

export interface NamedCommit {
  readonly hash: string;
  readonly subject: string;
}

/** The folders that hold a path, from its own up to the root, which is `.`. */
export function foldersAbove(path: string): string[] {
  const parts = path.split('/').slice(0, -1);
  return [...parts.map((_, up) => parts.slice(0, parts.length - up).join('/')), '.'];
}

export class Revision {
  private readonly editorConfigs = new Map<string, ECFile | undefined>();
  private readonly parsed: Cache = new Map();

  constructor(
    private readonly repository: string,
    private readonly commit: string,
  ) {}

  /** False for a shallow clone, where a commit that is not found may still exist. */
  hasWholeHistory(): boolean {
    return git(this.repository, ['rev-parse', '--is-shallow-repository']).trim() === 'false';
  }

  /** The commits whose hashes start so. */
  commitsNamed(prefix: string): NamedCommit[] {
    const objects = tryGit(this.repository, ['rev-parse', `--disambiguate=${prefix}`]).output.split('\n');
    return objects
      .filter((hash) => hash !== '' && tryGit(this.repository, ['cat-file', '-t', hash]).output === 'commit\n')
      .map((hash) => {
        const show = ['log', '-1', '--no-show-signature', '--encoding=UTF-8', '--format=%s', hash, '--'];
        return { hash, subject: git(this.repository, show).trim() };
      });
  }

  contains(hash: string): boolean {
    return isAncestor(this.repository, hash, this.commit);
  }

  /** What EditorConfig says of a file, or nothing if no `.editorconfig` stands above it. */
  styleOf(path: string): Props | undefined {
    const files = foldersAbove(path).flatMap((folder) => this.editorConfigIn(folder) ?? []);
    if (files.length === 0) return undefined;
    try {
      // eslint-disable-next-line @typescript-eslint/no-deprecated -- its successors read only from the disk
      return parseFromFilesSync(`/${path}`, files, { cache: this.parsed, unset: true });
    } catch (error) {
      throw inputError(`${this.commit.slice(0, 12)}:${files[0].name.slice(1)}`, reasonOf(error));
    }
  }

  private editorConfigIn(folder: string): ECFile | undefined {
    if (!this.editorConfigs.has(folder)) {
      const path = posix.join(folder, editorConfigName);
      const { ok, output } = tryGit(this.repository, ['cat-file', 'blob', `${this.commit}:${path}`]);
      this.editorConfigs.set(folder, ok ? { name: `/${path}`, contents: Buffer.from(output) } : undefined);
    }
    return this.editorConfigs.get(folder);
  }
}
