/** Reads a run of a test suite: which tests it names as failed, and whether it got to its end. */
import type { Outcome } from './sandbox.js';

export interface TestRun {
  readonly outcome: Outcome;
  readonly failed: ReadonlySet<string>;
  /** The first word of its last line that names no failure. A runner closes each whole run with the same summary. */
  readonly closingWord: string;
}

export function readTestRun(outcome: Outcome, failure?: string): TestRun {
  const pattern = new RegExp(failure ?? '(?!)', 'gmu');
  const failed = new Set(Array.from(outcome.log.matchAll(pattern), (found) => (found.at(1) ?? found[0]).trim()));
  const closing = outcome.log.split('\n').findLast((line) => /\p{L}/u.test(line) && line.search(pattern) < 0);
  return { outcome, failed, closingWord: /\p{L}+/u.exec(closing ?? '')?.[0] ?? '' };
}

/** A shell reports a command that signal N ended as 128 + N. */
const isFromSignal = (status: number | null): boolean => status === null || (status > 128 && status <= 128 + 64);

/** Why the run cannot be taken as whole, if it cannot. `onBase` is the run before the series. */
export function whyCutOff(run: TestRun, finished?: string, onBase?: TestRun): string | undefined {
  const { status, timedOut, truncated, log } = run.outcome;
  if (timedOut) return 'It reached the time limit.';
  if (isFromSignal(status)) return 'It was ended by a signal.';
  if (truncated && status !== 0) return 'It printed more than is kept, so that failures may be missed.';
  if (finished !== undefined) {
    return new RegExp(finished, 'mu').test(log) ? undefined : 'It did not print the line that "finished" asks for.';
  }
  // A known failure sets the exit status, and so could hide a crash. Then the run must end as it did before.
  const hidesBehindKnown = run.failed.size > 0 && [...run.failed].every((name) => onBase?.failed.has(name));
  if (!onBase || !hidesBehindKnown || whyCutOff(onBase)) return undefined;
  // Some runners exit with the number of failures.
  if (status !== onBase.outcome.status && status !== run.failed.size) {
    return `It exited with ${String(status)}, where known failures give ${String(onBase.outcome.status)}.`;
  }
  return run.closingWord === onBase.closingWord ? undefined : 'Its output does not end as it does on the base.';
}
