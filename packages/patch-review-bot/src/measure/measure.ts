/** Applies a series, compares its end with its base, and goes through its patches to blame what got worse. */
import { inputError } from '../errors.js';
import type { Patch, Series } from '../model.js';
import type { Measurement } from '../report.js';
import type { MeasureConfig } from '../review/config.js';
import { missingIndices, wholeSeries } from '../series/group.js';
import { Bench, buildFailure } from './bench.js';
import { blameFailures, blameStatistics, blame } from './blame.js';
import { requireSandbox } from './sandbox.js';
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
    const trees = applyAll(worktree, base, patches);
    if (trees.length <= patches.length) return unapplied(`patch ${trees.length} does not apply`);

    const room = {
      files: worktree.files,
      output: worktree.output,
      shaders,
      sandboxed: sandbox,
      seconds: config.timeLimit,
      signal,
    };
    const bench = new Bench(worktree, trees, config, room, onProgress);
    const before = await bench.failuresAt(0);
    const broken = before.get(buildFailure);
    if (broken !== undefined) throw inputError(base, `the base does not build, so nothing can be measured:\n${broken}`);
    // Statistics are taken while each end is built.
    await bench.runAt(0);
    await bench.failuresAt(patches.length);
    await bench.runAt(patches.length);

    const newFailures = await blameFailures(bench, patches);
    const statistics = await blameStatistics(bench, patches, series.cover);
    const measured = typeof statistics === 'object';
    const gaps = measured ? [] : [`there are no statistics: ${statistics}`];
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

/** The base, then the tree after each patch up to the first that does not apply. */
function applyAll(worktree: Worktree, base: string, patches: readonly Patch[]): string[] {
  const trees = [base];
  for (const patch of patches) {
    const loss = patch.damage.find(({ lossy, kind }) => lossy && kind !== 'no-subject');
    const result = loss ? { reason: loss.message } : worktree.apply(trees[trees.length - 1], patch);
    if ('reason' in result) {
      blame(patch, 'does-not-apply', `This does not apply to ${base.slice(0, 12)}: ${result.reason}`);
      break;
    }
    trees.push(result.tree);
  }
  return trees;
}
