import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { commandFolder } from '../test-support/command.js';

const { folder, read, save, shell } = commandFolder();
const text = `#version 450
#extension GL_NO_such : enable
#include "colour.h"
layout(location = 0) out vec4 colour;
void main() { colour = vec4(RED); }
`;
save('a.frag', text);
save('colour.h', '#define RED 0.25\n');

/** The code of every script that a command line loads, which V8's coverage lists. */
function runTraced(line) {
  const { status, stdout, stderr } = shell(`export NODE_V8_COVERAGE=loaded TEPUI_CACHE_DIR=cache; ${line}`);
  const urls = readdirSync(join(folder, 'loaded')).flatMap((name) =>
    JSON.parse(read(`loaded/${name}`)).result.map(({ url }) => url.replace('file://', '')),
  );
  rmSync(join(folder, 'loaded'), { recursive: true });
  const code = urls.filter((url) => url.includes('/dist/')).map((file) => readFileSync(file, 'utf8'));
  return { status, stdout, stderr, hasCompiler: code.some((each) => each.includes('gl_FragCoord')) };
}

save('request', JSON.stringify({ id: 1, sources: [{ name: 'a.frag', text }], includeFolders: ['.'], assembly: true }));

it.each([
  'glslc -S -MD -MF - a.frag -o -',
  'tepui compile a.frag --json --emit elf -o a.elf && cksum a.elf',
  'tepui compile --batch <request',
])('%s gives the same from the cache, and loads no compiler', (line) => {
  const first = runTraced(line);
  expect(first).toMatchObject({ status: 0, hasCompiler: true, stdout: expect.stringMatching(/0\.25|0x3e800000/) });
  expect(first.stdout + first.stderr).toContain('GL_NO_such');
  expect(runTraced(line)).toEqual({ ...first, hasCompiler: false });
});

it('sees an edit to a plug-in that keeps its version', () => {
  const plugin = (preset) => `export default { name: 'acme', version: '1', presets: { ${preset}: () => [] } };`;
  const line = "tepui compile a.frag --cache-dir cache --plugin acme.mjs --passes 'mine, default'";
  save('acme.mjs', plugin('mine'));
  expect(shell(line).status).toBe(0);
  save('acme.mjs', plugin('renamed'));
  expect(shell(line)).toMatchObject({ status: 1, stderr: expect.stringContaining("'mine'") });
});

it('compiles where neither cache can grow, as on a full disk', () => {
  const line = 'export XDG_CACHE_HOME="$PWD/full"; glslc -w -S a.frag -o - --cache-dir full';
  const whole = { status: 0, stderr: '', stdout: expect.stringContaining('OpFunctionEnd') };
  expect(shell(`ulimit -f 0; ${line}`)).toMatchObject(whole);
  expect(shell(line)).toMatchObject(whole);
});
