/** The lists of known failures: a line a case, `NAME  # cause`. */
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CaseResult } from './suite.js';

const listOf = (suite: string) => join(import.meta.dirname, '../../known-failures', `${suite}.txt`);

/** The cause of each, by name. */
export function readKnownFailures(suite: string): Map<string, string> {
  const lines = existsSync(listOf(suite)) ? readFileSync(listOf(suite), 'utf8').split('\n') : [];
  const entries = lines.map((line) => /^(.*?)\s*(?:(?:^|\s)#\s(.*))?$/.exec(line) ?? []);
  return new Map(entries.filter(([, name]) => name).map(([, name, cause = '']) => [name, cause]));
}

/** Keeps the causes that are written there, and the cases that did not run. */
export function updateKnownFailures(suite: string, results: readonly CaseResult[]): void {
  const known = readKnownFailures(suite);
  for (const { name, failure } of results) {
    if (failure === undefined) known.delete(name);
    else if (!known.has(name))
      known.set(
        name,
        failure
          .split('\n')[0]
          .replace(/^\S*: (?:error: )?/, '')
          .slice(0, 140),
      );
  }
  const lines = [...known].map(([name, cause]) => `${name}  # ${cause}\n`).sort();
  if (lines.length > 0) writeFileSync(listOf(suite), lines.join(''));
  else rmSync(listOf(suite), { force: true });
}

/** New failures, and known ones that now pass. */
export function surprises(results: readonly CaseResult[], known: ReadonlyMap<string, string>): string[] {
  return results.flatMap(({ name, failure }) => {
    if (failure === undefined) return known.has(name) ? [`UNEXPECTED PASS ${name}`] : [];
    return known.has(name) ? [] : [`FAIL ${name}: ${failure.split('\n').slice(0, 4).join('\n    ')}`];
  });
}
