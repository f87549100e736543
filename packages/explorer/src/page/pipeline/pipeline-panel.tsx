import type { Diagnostic } from '@tepui/core';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { dropOn, move, pipelineText, toggle, type Direction, type Entry } from '../../state/pipeline.js';
import type { State } from '../../state/state.js';
import type { Trace } from '../../worker/report.js';
import { CopyButton, Panel } from '../controls.js';
import { allSteps, growthByStep, phasesOf } from '../output/changes.js';
import { FixedRow, Rows, type RowContext } from './rows.js';

interface Props {
  readonly state: State;
  readonly entries: readonly Entry[];
  readonly trace: Trace | undefined;
  readonly refusal: Diagnostic | undefined;
  readonly update: (change: Partial<State>) => void;
}

const rowSteps: Partial<Record<string, number>> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

export function PipelinePanel({ state: { selected, pipeline }, entries, trace, refusal, update }: Props) {
  const list = useRef<HTMLUListElement>(null);
  const keepsFocus = useRef(false);
  const ids = [undefined, ...allSteps(entries, trace)];
  const canMove = typeof selected === 'number';

  const moveSelected = (direction: Direction) => {
    if (canMove) update({ pipeline: move(entries, selected, direction) });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = rowSteps[event.key];
    if (step === undefined) return;
    event.preventDefault();
    keepsFocus.current = true;
    if (event.altKey) moveSelected(step < 0 ? -1 : 1);
    else update({ selected: ids[Math.min(Math.max(ids.indexOf(selected) + step, 0), ids.length - 1)] });
  };

  // A row that moves is made anew, or taken out of the document for a moment, and so loses the focus.
  useLayoutEffect(() => {
    const control = list.current?.querySelector<HTMLElement>('[tabindex="0"]');
    if (!list.current || !control) return;
    if (keepsFocus.current) control.focus({ preventScroll: true });
    keepsFocus.current = false;
    scrollWithin(list.current, control);
  }, [selected, pipeline, ids.length, refusal]);

  const context: RowContext = {
    selected: ids.includes(selected) ? selected : undefined,
    growth: useMemo(() => growthByStep(trace), [trace]),
    select: (id) => update({ selected: id }),
    toggle: (id) => update({ selected: id, pipeline: toggle(entries, id) }),
    drop: (id, onto) => update({ selected: id, pipeline: dropOn(entries, id, onto) }),
  };
  const tools = (
    <>
      <button aria-label="Move up" title="Move up" disabled={!canMove} onClick={() => moveSelected(-1)}>
        ↑
      </button>
      <button aria-label="Move down" title="Move down" disabled={!canMove} onClick={() => moveSelected(1)}>
        ↓
      </button>
      <button disabled={!pipeline} onClick={() => update({ pipeline: undefined })}>
        Reset
      </button>
    </>
  );
  return (
    <Panel name="pipeline" title="Pipeline" tools={tools}>
      <ul class="passes" ref={list} aria-describedby="pipeline-keys" onKeyDown={onKeyDown}>
        <FixedRow context={context} />
        <Rows entries={entries} context={context} />
        {phasesOf(trace).map((phase) => (
          <FixedRow key={phase} phase={phase} context={context} />
        ))}
      </ul>
      {refusal && (
        <div class="notice" role="alert">
          <p>{refusal.message}</p>
          {refusal.notes?.map(({ message }) => (
            <p class="note">{message}</p>
          ))}
        </div>
      )}
      <footer>
        <p id="pipeline-keys">
          <kbd>↑</kbd> <kbd>↓</kbd> to choose, <kbd>Space</kbd> to switch,
          <br />
          <kbd>Alt ↑</kbd> <kbd>Alt ↓</kbd> or drag to move
        </p>
        <CopyButton label="Copy for --passes" text={() => pipelineText(entries)} />
      </footer>
    </Panel>
  );
}

/** Unlike `scrollIntoView`, it leaves the page itself where it is. */
function scrollWithin(list: HTMLElement, row: HTMLElement): void {
  const [outer, inner] = [list.getBoundingClientRect(), row.getBoundingClientRect()];
  const margin = 2 * inner.height;
  list.scrollTop += Math.min(inner.top - margin - outer.top, 0) + Math.max(inner.bottom + margin - outer.bottom, 0);
}
