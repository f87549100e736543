/** What an entry of the pipeline did to the IR, as lines to show. */
import { structuredPatch } from 'diff';
import { allEntries, type Entry } from '../../state/pipeline.js';
import type { Run, Trace } from '../../worker/report.js';

export interface Line {
  readonly kind?: 'added' | 'removed' | 'gap' | 'heading';
  readonly text: string;
}

const contextLines = 3;
/** The search is quadratic in this. Past it, the whole of one text is shown to replace the other. */
const maxEditLength = 2000;
const kinds: Partial<Record<string, Line['kind']>> = { '+': 'added', '-': 'removed' };

export function linesOf(text: string, kind?: Line['kind']): Line[] {
  return text
    .trimEnd()
    .split('\n')
    .map((line) => ({ kind, text: line }));
}

export function growthByEntry(trace: Trace | undefined): Map<number, number> {
  const growth = new Map<number, number>();
  const lengths = trace?.texts.map((text) => text.split('\n').length) ?? [];
  for (const { entry, before, after } of trace?.runs ?? []) {
    if (before !== after) growth.set(entry, (growth.get(entry) ?? 0) + lengths[after] - lengths[before]);
  }
  return growth;
}

/** The runs of a pass. A `repeat` counts as one, from before its first pass to after its last. */
export function runsOf({ runs }: Trace, entry: Entry): Run[] {
  const ids = allEntries([entry]).map(({ id }) => id);
  const own = runs.filter((run) => ids.includes(run.entry));
  return 'repeat' in entry && own.length > 0 ? [{ ...own[0], after: own[own.length - 1].after }] : own;
}

/** With `whole`, the lines that stayed the same are all there too. */
export function changeLines({ texts }: Trace, runs: readonly Run[], whole: boolean): Line[] {
  const changes = runs.filter(({ before, after }) => before !== after);
  if (changes.length === 0) return whole && runs.length > 0 ? linesOf(texts[runs[0].after]) : [];
  return changes.flatMap(({ before, after }, index) => [
    ...(changes.length > 1 ? linesOf(`Change ${index + 1} of ${changes.length}`, 'heading') : []),
    ...difference(texts[before], texts[after], whole),
  ]);
}

function difference(before: string, after: string, whole: boolean): Line[] {
  const context = whole ? before.length : contextLines;
  const patch = structuredPatch('', '', before, after, '', '', { context, maxEditLength });
  if (!patch) return [...linesOf(before, 'removed'), ...linesOf(after, 'added')];
  return patch.hunks.flatMap(({ lines, newStart }) => [
    ...(newStart > 1 ? linesOf(`line ${newStart}`, 'gap') : []),
    ...lines.map((line) => ({ kind: kinds[line[0]], text: line.slice(1) })),
  ]);
}
