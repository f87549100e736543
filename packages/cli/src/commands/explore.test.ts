import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import process from 'node:process';
import { URL } from 'node:url';
import { afterAll, expect, it, onTestFinished } from 'vitest';

const bin = join(import.meta.dirname, '../../bin/tepui.js');
const folder = mkdtempSync(join(tmpdir(), 'tepui-explore-'));
afterAll(() => rmSync(folder, { recursive: true }));

const tepui = (...args) =>
  spawnSync(process.execPath, [bin, ...args], { cwd: folder, encoding: 'utf8', timeout: 30_000 });
const startOf = (html) => JSON.parse(/id="start">(.*?)<\/script>/s.exec(html)[1]);
const text = '#version 450\n// </script> $& é\nvoid main() {}\n';
writeFileSync(join(folder, 'a.frag'), `\ufeff${text}`);
writeFileSync(join(folder, 'index.html'), 'Not ours');

it('serves the page with the file, on loopback', async () => {
  const server = spawn(process.execPath, [bin, 'explore', join(folder, 'a.frag'), '--target', 'vc4']);
  onTestFinished(() => server.kill());
  const url = new URL(String(await once(server.stdout, 'data')));
  expect(url.hostname).toBe('127.0.0.1');
  expect(startOf(await (await fetch(url)).text())).toEqual({
    sources: [{ name: 'a.frag', text }],
    setup: { target: 'vc4' },
  });

  const statusOf = async (path, headers) =>
    (await once(get(url, { path, headers }), 'response'))[0].resume().statusCode;
  expect(await statusOf('/explorer.css')).toBe(200);
  expect(await statusOf('/../index.js')).toBe(404);
  expect(await statusOf('/', { host: 'elsewhere.test' })).toBe(403);

  const second = tepui('explore', '--port', url.port);
  expect([second.status, second.stderr]).toEqual([1, expect.stringMatching(/port \d+: address already in use/)]);
});

it('writes plain files, with a binary module as assembly', () => {
  tepui('compile', 'a.frag', '--target', 'spirv', '-o', 'a.spv');
  expect(tepui('explore', 'a.spv', '-o', 'site/page').status).toBe(0);
  expect(readdirSync(join(folder, 'site/page'))).toEqual(['explorer.css', 'explorer.js', 'index.html', 'licences.txt']);
  const { sources } = startOf(readFileSync(join(folder, 'site/page/index.html'), 'utf8'));
  expect(sources).toEqual([{ name: 'a.spvasm', text: expect.stringContaining('OpEntryPoint Fragment') }]);
});

it('brings what the files include, and tells files with one base name apart', () => {
  const files = {
    'x/a.frag': '#include <lib.glsl>',
    'y/a.frag': '',
    'inc/lib.glsl': '#include "more.h"',
    'inc/more.h': '',
  };
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(join(folder, dirname(name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  tepui('explore', 'x/a.frag', 'y/a.frag', '-I', 'inc', '-DN=1 + 2', '--fast-math', '-o', 'both');
  expect(startOf(readFileSync(join(folder, 'both/index.html'), 'utf8'))).toEqual({
    sources: Object.entries(files).map(([name, text]) => ({ name, text })),
    setup: { target: 'rdna3', macros: '"N=1 + 2"', fastMath: true },
  });
});

it.each([
  [['missing.frag'], 1, /missing\.frag: error: no such file/],
  [['-o', 'a.frag'], 1, /a\.frag: error: file already exists/],
  [['-o', '.'], 1, /index\.html: error: this is another page/],
  [['--port', '70000'], 2, /0 to 65535/],
])('refuses %j', (args, status, message) => {
  expect(tepui('explore', ...args)).toMatchObject({ status, stderr: expect.stringMatching(message) });
});
