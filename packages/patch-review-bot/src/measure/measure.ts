/** Applies a series, compares its end with its base, and goes through its patches to blame what got worse. */
import { inputError } from '../errors.js';
import type { Series } from '../model.js';
import type { Measurement } from '../report.js';
import type { MeasureConfig } from '../review/config.js';
import { missingIndices, wholeSeries } from '../series/group.js';
import { Bench, buildFailure } from './bench.js';
import { blame, blameBuilds, blameStatistics, blameTests } from './blame.js';
import { requireSandbox } from './sandbox.js';
import { layOut } from './steps.js';
import { Worktree } from './worktree.js';

/** How the patches' code is run. */
export interface MeasureOptions {
  /** A folder of shaders, which commands see read-only as `$TEPUI_SHADERS`. */
  readonly shaders?: string;
  /** False runs the patches' code with the user's own rights. */
  readonly sandbox?: boolean;
  readonly signal?: AbortSignal;
  readonly onProgress?: (step: string) => void;
}

/** Measures a series, and adds what it finds to the findings of its patches. */
export async function measureSeries(
  series: Series,
  { repository, base, config }: { repository: string; base: string; config: MeasureConfig },
  { shaders, sandbox = true, signal, onProgress = () => undefined }: MeasureOptions,
): Promise<Measurement> {
  const unapplied = (gap: string) => ({
    base,
    applied: false,
    newFailures: [],
    failingBefore: [],
    statistics: null,
    gaps: [gap],
  });
  const missing = missingIndices(series);
  if (missing.length > 0) return unapplied(`the series lacks patch ${missing.join(', ')}`);
  if (sandbox) requireSandbox();

  const patches = wholeSeries(series);
  const worktree = new Worktree();
  try {
    worktree.prepare(repository, base, config.copy);
    const layout = layOut(worktree, base, patches);
    if ('reason' in layout) {
      blame(layout.patch, 'does-not-apply', `This does not apply to ${base.slice(0, 12)}: ${layout.reason}`);
      return unapplied(`patch ${patches.indexOf(layout.patch) + 1} does not apply`);
    }

    const room = {
      files: worktree.files,
      output: worktree.output,
      shaders,
      sandboxed: sandbox,
      seconds: config.timeLimit,
      signal,
    };
    const bench = new Bench(worktree, config, room, onProgress);
    const before = await bench.failuresAt(layout.base);
    const broken = before.get(buildFailure);
    if (broken !== undefined) throw inputError(base, `the base does not build, so nothing can be measured:\n${broken}`);
    // Statistics are taken while each end is built.
    await bench.runAt(layout.base);
    await bench.failuresAt(layout.end);
    await bench.runAt(layout.end);

    const failedTests = await blameTests(bench, layout);
    const statistics = await blameStatistics(bench, layout, series.cover);
    // Last, as the steps that were tested or measured have been built already.
    const newFailures = [...(await blameBuilds(bench, layout)), ...failedTests].sort((a, b) => a.patch - b.patch);
    const measured = typeof statistics === 'object';
    const gaps = [
      ...bench.blindSuites.map(
        (name) => `on the base, "${name}" is cut off or names no test, which hides new failures`,
      ),
      ...(measured ? [] : [`there are no statistics: ${statistics}`]),
    ];
    return {
      base,
      applied: true,
      newFailures,
      failingBefore: [...before.keys()],
      statistics: measured ? statistics : null,
      gaps,
    };
  } finally {
    worktree.remove();
  }
}
