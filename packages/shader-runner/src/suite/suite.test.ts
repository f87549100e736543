import { decode } from 'fast-png';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { unexpectedResults } from './expectations.js';
import { findTests } from './find-tests.js';
import { formatJunit } from './junit.js';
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

test('finds only tests in a folder, and shards share them out', () => {
  const names = (shard?) => findTests([folder], shard).map((path) => basename(path));
  expect(names()).toEqual(['configured.vert', 'endless.shader_test', 'green.shader_test']);
  expect(names({ index: 2, count: 2 })).toEqual(['endless.shader_test']);
});

test('an endless shader is one failed test', async () => {
  const paths = [join(folder, 'endless.shader_test')];
  const [result] = await runTests(paths, { device: 'nir', timeoutSeconds: 1 });
  expect(result).toMatchObject({ status: 'fail', message: 'did not end within 1 s' });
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

const result = (path: string, status: string, message?: string) => ({ path, status, message, seconds: 0 });

test('a new failure and a pass of a known one are unexpected', () => {
  const results = [
    result('x/a/one', 'fail'),
    result('x/a/two', 'pass'),
    result('x/ba/one', 'fail'),
    result('x', 'skip'),
  ];
  const unexpected = unexpectedResults(results, '# known\r\na/one # why\r\ntwo\r\n');
  expect(unexpected.map(({ path }) => path)).toEqual(['x/a/two', 'x/ba/one']);
});

test("JUnit XML keeps a test's text as text", () => {
  const xml = formatJunit([result('dir/a', 'fail', '<b> & \u0001'), result('dir/b', 'pass')], 'nir');
  expect(xml).toContain('tests="2" failures="1" skipped="0"');
  expect(xml).toContain('&lt;b&gt; &amp; \ufffd</failure>');
});
