import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'tepui-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

export function temporaryFile(text) {
  const path = join(temporaryFolder(), 'input');
  writeFileSync(path, text);
  return path;
}

/** A repository whose first commit, tagged `base`, holds `files`. */
export function repositoryWith(files) {
  const folder = temporaryFolder();
  const identity = ['-c', 'user.name=Example Author', '-c', 'user.email=author@example.org'];
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull };
  const git = (...args) =>
    execFileSync('git', [...identity, ...args], { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' });
  const commit = (message, changes) => {
    for (const [path, text] of Object.entries(changes)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    git('add', '.');
    git('commit', '-m', message);
  };
  git('init');
  commit('Start', files);
  git('tag', 'base');
  return { folder, git, commit };
}
