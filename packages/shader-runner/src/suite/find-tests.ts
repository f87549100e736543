import { stageOfFileName } from '@tepui/glsl-ir';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isShaderTest } from '../run-test.js';

/** One of `count` parts of a set of tests, numbered from 1. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

function isTest(path: string): boolean {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  if (isShaderTest(path)) return true;
  return stageOfFileName(path) !== undefined && readFileSync(path, 'latin1').includes('[config]');
}

function testsUnder(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  const entries = readdirSync(path, { recursive: true, encoding: 'utf8' }).sort();
  return entries.map((entry) => join(path, entry)).filter(isTest);
}

/** The files among `paths`, and the tests in the folders, in a fixed order. A shard takes every `count`th. */
export function findTests(paths: readonly string[], { index, count }: Shard = { index: 1, count: 1 }): string[] {
  return [...new Set(paths.flatMap(testsUnder))].filter((_, i) => i % count === index - 1);
}
