import { useMemo, useState } from 'preact/hooks';
import { allEntries, nameOf, type Entry, type StepId } from '../../state/pipeline.js';
import type { Trace } from '../../worker/report.js';
import { Panel } from '../controls.js';
import { allSteps, changeLines, growthByStep, linesOf, runsOf } from './changes.js';
import { Listing } from './listing.js';

interface Props {
  readonly entries: readonly Entry[];
  readonly selected: StepId | undefined;
  readonly trace: Trace | undefined;
  readonly summaries: ReadonlyMap<string, string> | undefined;
  readonly outdated: boolean;
  readonly onSelect: (id: StepId | undefined) => void;
}

function describe(
  chosen: Entry | string | undefined,
  summaries: Props['summaries'],
): [title: string, summary?: string] {
  if (!chosen) return ['front end', 'The linked shader, as the first pass finds it.'];
  if (typeof chosen === 'string') return [chosen, 'A phase of the back end. It cannot be switched off or moved.'];
  if ('repeat' in chosen) return ['repeat', 'Runs its passes until none makes a change.'];
  return [chosen.pass, summaries?.get(nameOf(chosen))];
}

export function IrPanel({ entries, selected, trace, summaries, outdated, onSelect }: Props) {
  const [whole, setWhole] = useState(false);
  const all = allSteps(entries, trace);
  const position = all.findIndex((id) => id === selected);
  const entry = allEntries(entries).find(({ id }) => id === selected);
  const chosen = typeof selected === 'string' ? selected : entry;
  const [title, summary] = describe(chosen, summaries);

  const { lines, whyEmpty } = useMemo(() => {
    const first = trace?.texts[0];
    if (!trace || !chosen) return { lines: first ? linesOf(first) : [], whyEmpty: 'No pass has run.' };
    const runs = runsOf(trace, chosen);
    return {
      lines: changeLines(trace, runs, whole),
      whyEmpty: runs.length > 0 ? 'It changed nothing.' : 'It did not run.',
    };
  }, [trace, chosen, whole]);

  const growth = useMemo(() => growthByStep(trace), [trace]);
  const previous = all.findLast((id, index) => index < position && growth.has(id));
  const next = all.find((id, index) => index > position && growth.has(id));
  const tools = (
    <>
      <label>
        <input type="checkbox" checked={whole} onChange={() => setWhole(!whole)} /> Whole shader
      </label>
      <button aria-disabled={!chosen} onClick={() => onSelect(previous)}>
        Previous change
      </button>
      <button aria-disabled={next === undefined} onClick={() => next !== undefined && onSelect(next)}>
        Next change
      </button>
    </>
  );
  return (
    <Panel name="ir" title="IR" tools={tools} outdated={outdated}>
      <p class="summary">
        <code>{title}</code> {summary}
      </p>
      {lines.length > 0 ? (
        <Listing key={selected} label={`IR after ${title}`} lines={lines} />
      ) : (
        <p class="empty">{entry?.off ? 'It is switched off.' : whyEmpty}</p>
      )}
    </Panel>
  );
}
