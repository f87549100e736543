import type { TestResult } from '@tepui/shader-runner';

/**
 * The results that a list of known failures does not foresee: failures that are not on it, and passes that are.
 * Each line of the list is the end of a test's path, in whole names. `#` starts a comment.
 */
export function unexpectedResults(results: readonly TestResult[], knownFailures: string): TestResult[] {
  const known = new Set(knownFailures.split(/[\r\n]/).map((line) => line.replace(/(^|\s)#.*/s, '').trim()));
  const isKnown = (path: string): boolean =>
    path.split(/[\\/]/).some((_, first, names) => known.has(names.slice(first).join('/')));
  return results.filter(({ path, status }) => status === (isKnown(path) ? 'pass' : 'fail'));
}
