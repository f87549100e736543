import { decode } from 'fast-png';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { findTests } from './find-tests.js';
import { runTests } from './run-tests.js';

const folder = mkdtempSync(join(tmpdir(), 'tepui-suite-'));
afterAll(() => rmSync(folder, { recursive: true }));

const drawing = (body: string) => `[require]
GLSL >= 1.10
SIZE 2 2
[vertex shader passthrough]
[fragment shader]
uniform float zero;
void main() { ${body} }
[test]
draw rect -1 -1 2 1
`;
writeFileSync(join(folder, 'endless.shader_test'), drawing('while (zero < 1.0) gl_FragColor += 1.0;'));
writeFileSync(join(folder, 'green.shader_test'), drawing('gl_FragColor = vec4(0, 1, 0, 1);'));
writeFileSync(join(folder, 'configured.vert'), '/* [config] [end config] */');
writeFileSync(join(folder, 'plain.vert'), 'void main() {}');

test('finds only tests in a folder', () => {
  const names = findTests([folder]).map((path) => basename(path));
  expect(names).toEqual(['configured.vert', 'endless.shader_test', 'green.shader_test']);
});

test('an endless shader is one failed test', async () => {
  const paths = [join(folder, 'endless.shader_test')];
  const [result] = await runTests(paths, { device: 'nir', timeoutSeconds: 1.001, bisect: true });
  expect(result).toMatchObject({ status: 'fail', message: 'did not end within 1.001 s' });
});

test('an unreadable file fails alone, and a picture is saved with its first row at the bottom', async () => {
  const png = join(folder, 'pictures', 'green.png');
  const paths = ['absent', 'green'].map((name) => join(folder, `${name}.shader_test`));
  const results = await runTests(paths, { device: 'nir', jobs: 1, pngPath: () => png });
  expect(results.map(({ status }) => status)).toEqual(['fail', 'pass']);
  expect([...decode(readFileSync(png)).data.slice(4, 12)]).toEqual([0, 0, 0, 0, 0, 255, 0, 255]);
});

test('an impossible pipeline is refused before any test runs', async () => {
  await expect(runTests([], { device: 'nir', passes: 'no-such-pass' })).rejects.toThrow(/no-such-pass/);
});
