import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import process from 'node:process';
import { afterAll } from 'vitest';

export const bin = join(import.meta.dirname, '../../bin/tepui.js');
const functions = Object.entries({ tepui: 'tepui', glslc: 'tepui-glslc', glslang: 'tepui-glslang' }).map(
  ([name, file]) => `${name}() { "$0" '${join(dirname(bin), file)}.js' "$@"; }\n`,
);

/** An empty folder for one file of tests, with ways to run the built command there and to put files in it. */
export function commandFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'tepui-cli-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const env = { ...process.env, TMPDIR: folder };
  const tepui = (args, input) =>
    spawnSync(process.execPath, [bin, ...args], { cwd: folder, env, input, encoding: 'utf8' });
  /** In the script, `tepui`, `glslc` and `glslang` are our commands. */
  const shell = (script) => {
    const args = ['-c', `${functions.join('')}${script}`, process.execPath];
    return spawnSync('sh', args, { cwd: folder, env, encoding: 'utf8' });
  };
  const read = (name) => readFileSync(join(folder, name), 'latin1');
  const save = (name, contents) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  };
  return { folder, tepui, shell, read, save };
}
