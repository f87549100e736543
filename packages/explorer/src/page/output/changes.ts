/** What an entry of the pipeline, or a phase of the back end, did to the IR, as lines to show. */
import { structuredPatch } from 'diff';
import { allEntries, type Entry, type StepId } from '../../state/pipeline.js';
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

/** Every step that can be chosen, from the top of the list down. */
export function allSteps(entries: readonly Entry[], trace: Trace | undefined): StepId[] {
  return [...allEntries(entries).map(({ id }) => id), ...(trace?.phases ?? [])];
}

export function growthByStep(trace: Trace | undefined): Map<StepId, number> {
  const growth = new Map<StepId, number>();
  const lengths = trace?.texts.map((text) => text.split('\n').length) ?? [];
  for (const { step, before, after } of trace?.runs ?? []) {
    if (before !== after) growth.set(step, (growth.get(step) ?? 0) + lengths[after] - lengths[before]);
  }
  return growth;
}

/** The runs of an entry, or of the phase of that name. A `repeat` counts as one, from its first pass to its last. */
export function runsOf({ runs }: Trace, chosen: Entry | string): Run[] {
  if (typeof chosen === 'string') return runs.filter(({ step }) => step === chosen);
  const ids: StepId[] = allEntries([chosen]).map(({ id }) => id);
  const own = runs.filter(({ step }) => ids.includes(step));
  return 'repeat' in chosen && own.length > 0 ? [{ ...own[0], after: own[own.length - 1].after }] : own;
}

/** With `whole`, the lines that stayed the same are all there too. */
export function changeLines({ texts, phases }: Trace, runs: readonly Run[], whole: boolean): Line[] {
  const changes = runs.filter(({ before, after }) => before !== after);
  if (changes.length === 0) return whole && runs.length > 0 ? linesOf(texts[runs[0].after]) : [];
  return changes.flatMap(({ step, before, after }, index) => [
    ...(changes.length > 1 ? linesOf(`Change ${index + 1} of ${changes.length}`, 'heading') : []),
    ...(phases.includes(step) && isRewritten(texts[before], texts[after])
      ? [...linesOf('Written anew', 'heading'), ...linesOf(texts[after])]
      : difference(texts[before], texts[after], whole)),
  ]);
}

/** Selection and allocation leave hardly a line as it was, so a difference would only put the old text in the way. */
function isRewritten(before: string, after: string): boolean {
  const earlier = new Set(before.split('\n'));
  const instructions = after.split('\n').filter((line) => line !== '' && !line.endsWith(':'));
  return instructions.filter((line) => earlier.has(line)).length < instructions.length / 4;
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
