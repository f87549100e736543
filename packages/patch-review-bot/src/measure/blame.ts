/** Finds the patch that first causes each thing that is worse at the end of a series. */
import { compareRuns, type Comparison } from '@tepui/shader-db';
import type { Finding, Patch } from '../model.js';
import type { Measurement } from '../report.js';
import { claimedText, describeChange } from '../review/claims.js';
import { plural } from '../text.js';
import { buildFailure, type Bench } from './bench.js';
import type { Layout, Tree } from './steps.js';
import { makesClaims, verifyClaims } from './verify-claims.js';

export function blame({ findings }: Patch, rule: string, message: string, more: Partial<Finding> = {}): void {
  findings.push({ rule, severity: 'error', message, file: null, line: null, ...more });
}

type Blamed = Measurement['newFailures'][number];

/** Goes through the patches in order: a bisection could miss the first of two that break the same test. */
export async function blameTests(bench: Bench, { base, steps, end }: Layout): Promise<Blamed[]> {
  const [known, final] = [await bench.failuresAt(base), await bench.failuresAt(end)];
  const unblamed = new Map([...final].filter(([name]) => !known.has(name) && name !== buildFailure));
  const blamed: Blamed[] = [];
  const report = (index: number, caused: [string, string][], lead: string) => {
    if (caused.length === 0) return;
    blamed.push(...caused.map(([name]) => ({ name, patch: index + 1 })));
    const what = caused.length === 1 ? caused[0][0] : plural(caused.length, 'test');
    const details = caused.slice(0, 50).map(([name, log]) => `${name}\n${log}`.trimEnd());
    blame(steps[index].patch, 'new-failure', `${lead} ${what}.`, { details: details.join('\n') });
  };
  for (const [index, { before, after }] of steps.entries()) {
    if (unblamed.size === 0) break;
    const [earlier, now] = [await bench.failuresAt(before), await bench.failuresAt(after)];
    const caused = [...now].filter(([name]) => !earlier.has(name) && unblamed.delete(name));
    report(index, caused, 'This patch is the first to break');
  }
  report(steps.length - 1, [...unblamed], 'No one patch does so, but together with the base the series breaks');
  return blamed;
}

/** Builds every step, since a commit that does not build stops a bisection even if the next one mends it. */
export async function blameBuilds(bench: Bench, { steps, end }: Layout): Promise<Blamed[]> {
  const failures = [];
  for (const { after } of steps) failures.push(await bench.buildFailureAt(after));
  const atEnd = await bench.buildFailureAt(end);
  const blamed: Blamed[] = [];
  const report = (index: number, rule: string, message: string, log: string) => {
    blamed.push({ name: buildFailure, patch: index + 1 });
    blame(steps[index].patch, rule, message, { details: `${buildFailure}\n${log}` });
  };
  let lasts = false;
  for (const [index, log] of failures.entries()) {
    if (log === undefined || (await bench.buildFailureAt(steps[index].before)) !== undefined) continue;
    const mended = failures.indexOf(undefined, index);
    lasts = mended < 0 && atEnd !== undefined;
    const mender = mended < 0 ? 'A merge' : `Patch ${mended + 1}`;
    const bisection = `This patch breaks the build. ${mender} mends it, but the series cannot be bisected.`;
    if (lasts) report(index, 'new-failure', 'This patch is the first to break the build.', log);
    else report(index, 'breaks-bisection', bisection, log);
  }
  if (atEnd !== undefined && !lasts) {
    report(steps.length - 1, 'new-failure', 'Together with the base, the series does not build.', atEnd);
  }
  return blamed;
}

async function compareTrees(bench: Bench, from: Tree, to: Tree): Promise<Comparison | string> {
  const [before, after] = [await bench.runAt(from), await bench.runAt(to)];
  if (typeof before === 'string') return before;
  return typeof after === 'string' ? after : compareRuns(before, after);
}

const worsened = ({ statistics }: Comparison) => statistics.filter(({ isWorse }) => isWorse);

export async function blameStatistics(
  bench: Bench,
  { base, steps, end }: Layout,
  cover?: Patch,
): Promise<Comparison | string> {
  const overall = await compareTrees(bench, base, end);
  if (typeof overall === 'string') {
    const last = await bench.runAt(end);
    const isNew = typeof (await bench.runAt(base)) !== 'string' && (await bench.buildFailureAt(end)) === undefined;
    if (isNew && typeof last === 'string')
      blame(steps[steps.length - 1].patch, 'new-failure', 'After this series shader-db does not run.', {
        details: last,
      });
    return overall;
  }
  cover?.findings.push(...verifyClaims(claimedText(cover), overall));

  // What a later patch wins back is not held against an earlier one.
  const lasting = worsened(overall).map(({ name }) => name);
  const lostForGood = new Set(overall.lost.map(({ shader }) => shader));
  for (const { patch, before, after } of steps) {
    if (lasting.length + lostForGood.size === 0 && !makesClaims(claimedText(patch))) continue;
    const own = await compareTrees(bench, before, after);
    if (typeof own === 'string') {
      blame(patch, 'not-measured', 'There are no statistics for this patch alone.', { severity: 'note', details: own });
      continue;
    }
    patch.findings.push(...verifyClaims(claimedText(patch), own));
    for (const { name, shared, helped, hurt } of worsened(own).filter((one) => lasting.includes(one.name))) {
      const message = `The total of ${name} gets worse: ${describeChange(shared)}, with ${helped} helped and ${hurt} hurt.`;
      blame(patch, 'statistics-hurt', message, { severity: 'warning' });
    }
    const lost = own.lost
      .filter(({ shader }) => lostForGood.has(shader))
      .map(({ shader, reason }) => `${shader}: ${reason}`);
    const details = lost.slice(0, 10).join('\n');
    if (lost.length > 0)
      blame(patch, 'shaders-lost', `This patch stops ${plural(lost.length, 'shader')} from compiling.`, { details });
  }
  return overall;
}
