import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import picomatch from 'picomatch';
import { git, hasCheckout, tryGit } from '../git.js';
import type { Patch } from '../model.js';
import { formatDiff } from '../read/diff/format.js';

/**
 * A temporary checkout that borrows the objects of the user's repository and writes nothing to it. Its own git folder
 * lies outside `files`, so that code which runs there cannot plant a hook or a filter for us to run.
 */
export class Worktree {
  private readonly root = mkdtempSync(join(tmpdir(), 'tepui-review-'));
  readonly files = join(this.root, 'files');
  /** Where commands leave their results. */
  readonly output = join(this.root, 'output');
  private readonly env = {
    PATH: process.env.PATH,
    LC_ALL: 'C',
    GIT_CONFIG_GLOBAL: devNull,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_DIR: join(this.root, 'git'),
    GIT_WORK_TREE: this.files,
    GIT_AUTHOR_NAME: 'tepui',
    GIT_AUTHOR_EMAIL: '',
    GIT_COMMITTER_NAME: 'tepui',
    GIT_COMMITTER_EMAIL: '',
  };
  private copied: string[] = [];

  /** Checks out the base, and copies in the ignored files that match `copy`, such as installed packages. */
  prepare(repository: string, base: string, copy: readonly string[]): void {
    mkdirSync(this.files);
    const paths = ['objects', 'shallow'].flatMap((name) => ['--git-path', name]);
    const about = ['rev-parse', '--show-object-format', '--path-format=absolute', ...paths];
    const [hash, objects, shallow] = git(repository, about).split('\n');
    git(this.files, ['init', '--quiet', '--template=', `--object-format=${hash}`], { env: this.env });
    writeFileSync(join(this.env.GIT_DIR, 'objects/info/alternates'), `${objects}\n`);
    if (existsSync(shallow)) cpSync(shallow, join(this.env.GIT_DIR, 'shallow'));
    this.checkOut(base);
    if (copy.length === 0 || !hasCheckout(repository)) return;
    const isWanted = picomatch([...copy], { dot: true });
    const ignored = git(repository, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
    this.copied = ignored
      .split('\0')
      .map((path) => path.replace(/\/$/, ''))
      .filter((path) => path !== '' && isWanted(path));
    for (const path of this.copied) {
      cpSync(join(repository, path), join(this.files, path), { recursive: true, verbatimSymlinks: true });
    }
  }

  /** Applies a patch to a tree, in an index alone, where no path can lead outside. */
  apply(tree: string, { files }: Patch): { tree: string } | { reason: string } {
    const env = { ...this.env, GIT_INDEX_FILE: join(this.root, 'index') };
    git(this.files, ['read-tree', tree], { env });
    const strip = files.some(({ prefixed }) => prefixed) ? '-p1' : '-p0';
    const args = ['apply', '--cached', '--allow-empty', '--whitespace=nowarn', strip];
    const { ok, errors } = tryGit(this.files, args, { env, input: formatDiff(files) });
    if (!ok) return { reason: errors.replace(/^(?:error|fatal): /gm, '').replaceAll('\n', '; ') };
    return { tree: git(this.files, ['write-tree'], { env }).trim() };
  }

  private ask(...args: string[]): string | undefined {
    const { ok, output } = tryGit(this.files, args, { env: this.env });
    return ok ? output.trim() : undefined;
  }

  has(hash: string): boolean {
    return this.ask('cat-file', '-e', '--end-of-options', `${hash}^{commit}`) !== undefined;
  }

  isAncestor(ancestor: string, commit: string): boolean {
    return this.ask('merge-base', '--is-ancestor', ancestor, commit) !== undefined;
  }

  /** The tree that merging two commits gives, unless they conflict. */
  merge(ours: string, theirs: string): string | undefined {
    if (this.isAncestor(ours, theirs)) return this.treeOf(theirs);
    return this.ask('merge-tree', '--write-tree', ours, theirs);
  }

  treeOf(commit: string): string {
    return git(this.files, ['rev-parse', `${commit}^{tree}`], { env: this.env }).trim();
  }

  commit(tree: string, parent: string): string {
    return git(this.files, ['commit-tree', '-p', parent, '-m', 'Step', tree], { env: this.env }).trim();
  }

  /** Makes the files those of `tree`, with nothing left of an earlier build. */
  checkOut(tree: string): void {
    const kept = this.copied.map((path) => `--exclude=/${path}`);
    git(this.files, ['read-tree', '--reset', '-u', tree], { env: this.env });
    git(this.files, ['clean', '-ffdxq', ...kept], { env: this.env });
    rmSync(this.output, { recursive: true, force: true });
    mkdirSync(this.output);
  }

  remove(): void {
    rmSync(this.root, { recursive: true, force: true });
  }
}
