/** The manual's snippet for a browser, bundled against the built packages as a user would. */
import { compile } from '@tepui/compiler';
import { buildSync } from 'esbuild';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { gzipSync } from 'node:zlib';
import { root } from '../../build/packages.js';
import { attempt, spirvTool, type Suite } from '../suite.js';

const maxGzippedBytes = 275_000;

function documentedSnippet(): string {
  const manual = readFileSync(join(root, 'docs/library.md'), 'utf8');
  const contents = /^## In a browser$.*?^```js\n(.*?)^```$/ms.exec(manual)?.[1];
  assert(contents, 'docs/library.md has no snippet for a browser');
  return contents;
}

function bundled(contents: string): string {
  const options = { bundle: true, minify: true, platform: 'browser', globalName: 'snippet', write: false } as const;
  const { outputFiles, warnings } = buildSync({ ...options, stdin: { contents, resolveDir: root } });
  assert.deepEqual(warnings, []);
  return outputFiles[0].text;
}

/** Runs a bundle with none of Node's globals. */
function exportOf(bundle: string, name: string): unknown {
  return runInNewContext(`${bundle}; snippet.${name}`, { TextDecoder, TextEncoder });
}

/** Bundlers read other files than Node does, so the whole compiler must work from those too. */
function checkWholeCompiler(): void {
  const options = { sources: [{ name: 'a.frag', text: 'void main() { gl_FragColor = gl_FragCoord; }' }] };
  const bundle = bundled(`import { compile } from '@tepui/compiler';
    export const assembly = compile({ ...${JSON.stringify(options)}, passes: 'prepare, default' }).shaders[0].assembly();`);
  assert.equal(exportOf(bundle, 'assembly'), compile({ ...options, passes: 'prepare, default' }).shaders[0].assembly());
}

function checkSize(bundle: string): void {
  const { length } = gzipSync(bundle);
  console.log(`GLSL to SPIR-V: ${bundle.length} bytes, ${length} gzipped`);
  assert(length < maxGzippedBytes, `${length} bytes gzipped`);
}

function checkResult(bundle: string, scratch: string): void {
  const code = exportOf(bundle, 'code') as Uint8Array;
  const file = join(scratch, 'white.spv');
  writeFileSync(file, code);
  execFileSync(spirvTool('spirv-val'), ['--target-env', 'vulkan1.1', file]);
  const [shader] = compile({ sources: [{ name: file, bytes: readFileSync(file) }], target: 'spirv' }).shaders;
  assert.match(shader.assembly(), /OpEntryPoint Fragment[^]*OpStore/);
}

export const browserBundle: Suite = {
  name: 'browser-bundle',
  run({ scratch }) {
    const bundle = bundled(documentedSnippet());
    return [
      attempt('size', () => checkSize(bundle)),
      attempt('result', () => checkResult(bundle, scratch)),
      attempt('whole compiler', checkWholeCompiler),
    ];
  },
};
