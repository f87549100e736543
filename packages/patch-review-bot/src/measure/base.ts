import { resolveCommit, tryGit } from '../git.js';
import type { Series } from '../model.js';
import { configName, parseConfig, type Config } from '../review/config.js';
import { wholeSeries } from '../series/group.js';

/**
 * The commit that a series applies to. The base supplies the commands that are run, so one that the series names for
 * itself counts only if it is in the history of HEAD: a sender could otherwise name a commit of their own.
 */
export function chooseBase(repository: string, series: Series): string {
  const patches = wholeSeries(series);
  const commit = patches.at(0)?.message.commit;
  if (commit?.isLocal && commit.parent) return commit.parent;

  const texts = [series.cover ?? [], patches].flat().map(({ description, notes }) => `${description}\n${notes}`);
  const named = commit?.parent ?? /^base-commit: ([\da-f]{7,64})\s*$/m.exec(texts.join('\n'))?.[1];
  const trusted = named && tryGit(repository, ['merge-base', '--is-ancestor', '--end-of-options', named, 'HEAD']).ok;
  return resolveCommit(repository, trusted ? named : 'HEAD');
}

export function configAt(repository: string, commit: string): Config | undefined {
  const { ok, output } = tryGit(repository, ['cat-file', 'blob', `${commit}:${configName}`]);
  return ok ? parseConfig(output, `${commit.slice(0, 12)}:${configName}`) : undefined;
}
