import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { stageOfFileName } from '@tepui/glsl-ir/unstable';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isAmberFile } from '../amber/run.js';
import { isShaderTest, type TestFile } from '../run-test.js';

export const readTest = (path: string): TestFile => ({ name: path, text: legacyHookDecode(readFileSync(path)) });

function isTest(path: string): boolean {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  if (isShaderTest(path) || isAmberFile(path)) return true;
  return stageOfFileName(path) !== undefined && readTest(path).text.includes('[config]');
}

function testsUnder(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  const entries = readdirSync(path, { recursive: true, encoding: 'utf8' }).sort();
  return entries.map((entry) => join(path, entry)).filter(isTest);
}

/** The files among `paths`, and the tests in the folders, in a fixed order. */
export function findTests(paths: readonly string[]): string[] {
  return [...new Set(paths.flatMap(testsUnder))];
}
