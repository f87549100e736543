import { isAncestor, resolveCommit, tryGit } from '../git.js';
import type { Series } from '../model.js';
import { configName, parseConfig, type Config } from '../review/config.js';
import { wholeSeries } from '../series/group.js';

/**
 * The commit that a series is to go on top of. The base supplies the rules and the commands that are run, so it is
 * never a commit that the sender chose from outside the history of HEAD, nor one of the series itself.
 */
export function chooseBase(repository: string, series: Series): string {
  const patches = wholeSeries(series);
  const { commit, id = '' } = patches.at(0)?.message ?? {};
  if (commit?.range) return commit.range.from;
  if (commit) {
    const isCheckedOut = isAncestor(repository, id, 'HEAD');
    return resolveCommit(repository, isCheckedOut ? `${id}^` : 'HEAD');
  }
  const texts = [series.cover ?? [], patches].flat().map(({ description, notes }) => `${description}\n${notes}`);
  const named = /^base-commit: ([\da-f]{7,64})\s*$/m.exec(texts.join('\n'))?.[1];
  return resolveCommit(repository, named && isAncestor(repository, named, 'HEAD') ? named : 'HEAD');
}

export function configAt(repository: string, commit: string): Config | undefined {
  const { ok, output } = tryGit(repository, ['cat-file', 'blob', `${commit}:${configName}`]);
  return ok ? parseConfig(output, `${commit.slice(0, 12)}:${configName}`) : undefined;
}
