import { useMemo, useState } from 'preact/hooks';
import { allEntries, nameOf, type Entry, type StepId } from '../../state/pipeline.js';
import type { PassInfo, Trace } from '../../worker/report.js';
import { Action, Panel, TallButton } from '../controls.js';
import { allSteps, changeLines, growthByStep, linesOf, runsOf } from './changes.js';
import { Listing } from './listing.js';

interface Props {
  readonly entries: readonly Entry[];
  readonly selected: StepId | undefined;
  readonly trace: Trace | undefined;
  readonly passes: ReadonlyMap<string, PassInfo> | undefined;
  readonly sideName: string | undefined;
  readonly outdated: boolean;
  readonly select: (id: StepId | undefined) => void;
}

function describe(chosen: Entry | string | undefined, passes: Props['passes']): [title: string, summary?: string] {
  if (!chosen) return ['front end', 'The linked shader, as the first pass finds it.'];
  if (typeof chosen === 'string') return [chosen, 'A phase of the back end. It cannot be switched off or moved.'];
  const { summary, options = [] } = passes?.get(nameOf(chosen)) ?? {};
  const defaults = options.length > 0 ? ` Its defaults: ${options.join(', ')}.` : '';
  return ['repeat' in chosen ? 'repeat' : chosen.pass, summary && summary + defaults];
}

export function IrPanel({ entries, selected, trace, passes, sideName, outdated, select }: Props) {
  const [whole, setWhole] = useState(false);
  const [isTall, setTall] = useState(false);
  const all = allSteps(entries, trace);
  const position = all.findIndex((id) => id === selected);
  const entry = allEntries(entries).find(({ id }) => id === selected);
  const chosen = entry ?? selected;
  const [title, summary] = describe(chosen, passes);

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
      <Action enabled={chosen !== undefined} onClick={() => select(previous)}>
        Previous change
      </Action>
      <Action enabled={next !== undefined} onClick={() => select(next)}>
        Next change
      </Action>
      <TallButton isTall={isTall} setTall={setTall} />
    </>
  );
  return (
    <Panel
      name={isTall ? 'ir tall' : 'ir'}
      title="IR"
      subjects={[sideName, trace?.stage]}
      tools={tools}
      outdated={outdated}
    >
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
