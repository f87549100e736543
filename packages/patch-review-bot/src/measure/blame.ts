/** Finds the patch that first causes each thing that is worse at the end of a series. */
import { compareRuns, type Comparison } from '@tepui/shader-db';
import type { Finding, Patch } from '../model.js';
import type { Measurement } from '../report.js';
import { claimedText, describeChange } from '../review/claims.js';
import { plural } from '../text.js';
import { buildFailure, type Bench } from './bench.js';
import { makesClaims, verifyClaims } from './verify-claims.js';

export function blame({ findings }: Patch, rule: string, message: string, more: Partial<Finding> = {}): void {
  findings.push({ rule, severity: 'error', message, file: null, line: null, ...more });
}

/** Goes through the patches in order: a bisection could miss the first of two that break the same test. */
export async function blameFailures(bench: Bench, patches: readonly Patch[]): Promise<Measurement['newFailures']> {
  const before = await bench.failuresAt(0);
  const unblamed = new Set([...(await bench.failuresAt(patches.length)).keys()].filter((name) => !before.has(name)));
  const blamed = [];
  for (let step = 1; unblamed.size > 0; step++) {
    const caused = [...(await bench.failuresAt(step))].filter(([name]) => unblamed.delete(name));
    blamed.push(...caused.map(([name]) => ({ name, patch: step })));
    if (caused.length === 0) continue;
    const what = caused.length === 1 ? caused[0][0] : plural(caused.length, 'test');
    const details = caused
      .map(([name, log]) => `${name}\n${log}`.trimEnd())
      .slice(0, 50)
      .join('\n');
    blame(patches[step - 1], 'new-failure', `This patch is the first to break ${what}.`, { details });
  }
  return blamed;
}

async function compareSteps(bench: Bench, from: number, to: number): Promise<Comparison | string> {
  const [before, after] = [await bench.runAt(from), await bench.runAt(to)];
  if (typeof before === 'string') return before;
  return typeof after === 'string' ? after : compareRuns(before, after);
}

const worsened = ({ statistics }: Comparison) => statistics.filter(({ isWorse }) => isWorse);

export async function blameStatistics(
  bench: Bench,
  patches: readonly Patch[],
  cover?: Patch,
): Promise<Comparison | string> {
  const overall = await compareSteps(bench, 0, patches.length);
  if (typeof overall === 'string') {
    const last = await bench.runAt(patches.length);
    const isNew =
      typeof (await bench.runAt(0)) !== 'string' && !(await bench.failuresAt(patches.length)).has(buildFailure);
    if (isNew && typeof last === 'string')
      blame(patches[patches.length - 1], 'new-failure', 'After this series shader-db does not run.', { details: last });
    return overall;
  }
  cover?.findings.push(...verifyClaims(claimedText(cover), overall));

  // What a later patch wins back is not held against an earlier one.
  const lasting = worsened(overall).map(({ name }) => name);
  const lostForGood = new Set(overall.lost.map(({ shader }) => shader));
  for (const [index, patch] of patches.entries()) {
    if (lasting.length + lostForGood.size === 0 && !makesClaims(claimedText(patch))) continue;
    const own = await compareSteps(bench, index, index + 1);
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
