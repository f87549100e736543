import { useMemo, useState } from 'preact/hooks';
import { allEntries, nameOf, type Entry } from '../../state/pipeline.js';
import type { Trace } from '../../worker/report.js';
import { Panel } from '../controls.js';
import { changeLines, growthByEntry, linesOf, runsOf } from './changes.js';
import { Listing } from './listing.js';

interface Props {
  readonly entries: readonly Entry[];
  readonly selected: number | undefined;
  readonly trace: Trace | undefined;
  readonly summaries: ReadonlyMap<string, string> | undefined;
  readonly outdated: boolean;
  readonly onSelect: (id: number | undefined) => void;
}

function describe(entry: Entry | undefined, summaries: Props['summaries']): [title: string, summary?: string] {
  if (!entry) return ['front end', 'The linked shader, as the first pass finds it.'];
  if ('repeat' in entry) return ['repeat', 'Runs its passes until none makes a change.'];
  return [entry.pass, summaries?.get(nameOf(entry))];
}

export function IrPanel({ entries, selected, trace, summaries, outdated, onSelect }: Props) {
  const [whole, setWhole] = useState(false);
  const all = allEntries(entries);
  const position = all.findIndex(({ id }) => id === selected);
  const entry = position < 0 ? undefined : all[position];
  const [title, summary] = describe(entry, summaries);

  const { lines, whyEmpty } = useMemo(() => {
    if (!trace || !entry) return { lines: trace ? linesOf(trace.texts[0]) : [], whyEmpty: 'No pass has run.' };
    const runs = runsOf(trace, entry);
    return {
      lines: changeLines(trace, runs, whole),
      whyEmpty: runs.length > 0 ? 'It changed nothing.' : 'It did not run.',
    };
  }, [trace, entry, whole]);

  const growth = useMemo(() => growthByEntry(trace), [trace]);
  const previous = all.findLast(({ id }, index) => index < position && growth.has(id));
  const next = all.find(({ id }, index) => index > position && growth.has(id));
  const tools = (
    <>
      <label>
        <input type="checkbox" checked={whole} onChange={() => setWhole(!whole)} /> Whole shader
      </label>
      <button aria-disabled={!entry} onClick={() => onSelect(previous?.id)}>
        Previous change
      </button>
      <button aria-disabled={!next} onClick={() => next && onSelect(next.id)}>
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
