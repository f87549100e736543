import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import process from 'node:process';
import { afterAll } from 'vitest';

export const bin = join(import.meta.dirname, '../../bin/tepui.js');

/** An empty folder for one file of tests, with ways to run the built command there and to put files in it. */
export function commandFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'tepui-cli-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const env = { ...process.env, TMPDIR: folder };
  const tepui = (args, input) =>
    spawnSync(process.execPath, [bin, ...args], { cwd: folder, env, input, encoding: 'utf8' });
  const save = (name, contents) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  };
  return { folder, tepui, save };
}
