import { spawnSync } from 'node:child_process';
import { inputError } from './errors.js';

interface GitOptions {
  readonly input?: string;
  readonly env?: NodeJS.ProcessEnv;
}

export function tryGit(folder: string, args: readonly string[], options: GitOptions = {}) {
  const run = spawnSync('git', ['-C', folder, ...args], { ...options, encoding: 'utf8', maxBuffer: 2 ** 28 });
  if (run.error && run.status === null) throw inputError(folder, `cannot run git: ${run.error.message}`);
  return { ok: run.status === 0, output: run.stdout, errors: run.stderr.trim() };
}

export function git(folder: string, args: readonly string[], options?: GitOptions): string {
  const { ok, output, errors } = tryGit(folder, args, options);
  if (!ok) throw inputError(folder, `git ${args[0]} failed: ${errors}`);
  return output;
}

export function resolveCommit(repository: string, revision: string): string {
  const { ok, output, errors } = tryGit(repository, [
    'rev-parse',
    '--verify',
    '--quiet',
    '--end-of-options',
    `${revision}^{commit}`,
  ]);
  if (!ok) throw inputError(repository, errors || `there is no commit '${revision}' in this repository`);
  return output.trim();
}

export const isAncestor = (repository: string, ancestor: string, commit: string): boolean =>
  tryGit(repository, ['merge-base', '--is-ancestor', '--end-of-options', ancestor, commit]).ok;

export const hasCheckout = (repository: string): boolean =>
  git(repository, ['rev-parse', '--is-inside-work-tree']).trim() === 'true';

/** The top of the checkout that holds `folder` or, for a bare repository, its git folder. */
export function repositoryRoot(folder: string): string {
  return git(folder, ['rev-parse', hasCheckout(folder) ? '--show-toplevel' : '--absolute-git-dir']).trim();
}
