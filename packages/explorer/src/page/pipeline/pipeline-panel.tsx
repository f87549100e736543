import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { add, allEntries, dropOn, move, passesArgument, remove, retype, toggle } from '../../state/pipeline.js';
import type { Direction, Entry, StepId } from '../../state/pipeline.js';
import type { Report, Trace } from '../../worker/report.js';
import { Action, CopyButton, Panel } from '../controls.js';
import { allSteps, growthByStep } from '../output/changes.js';
import { History, isTyping, undoKey } from '../undo.js';
import { PassForm } from './pass-form.js';
import { FixedRow, Rows, type RowContext } from './rows.js';

/** Absent while the pipeline is the target's own. */
type Edited = readonly Entry[] | undefined;

interface Props {
  /** Says whose pipeline it is. Each has its own history of edits. */
  readonly owner: string;
  readonly sideName: string | undefined;
  readonly entries: readonly Entry[];
  readonly edited: Edited;
  readonly selected: StepId | undefined;
  readonly trace: Trace | undefined;
  readonly report: Report | undefined;
  readonly select: (id: StepId | undefined) => void;
  readonly onEdit: (pipeline: Edited) => void;
}

const rowSteps: Partial<Record<string, number>> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

function useHistory(owner: string): History<Edited> {
  const histories = useRef(new Map<string, History<Edited>>()).current;
  const history = histories.get(owner) ?? new History<Edited>();
  histories.set(owner, history);
  return history;
}

export function PipelinePanel({ owner, sideName, entries, edited, selected, trace, report, select, onEdit }: Props) {
  const list = useRef<HTMLUListElement>(null);
  const history = useHistory(owner);
  const ids = [undefined, ...allSteps(entries, trace)];
  const entry = allEntries(entries).find(({ id }) => id === selected);
  const refusal = report?.refusal;

  const edit = (pipeline: Edited, chosen = selected) => {
    history.record(edited);
    onEdit(pipeline);
    select(chosen);
  };
  const travel = (way: 'undo' | 'redo') => onEdit(history.go(way, edited));
  const moveChosen = (direction: Direction) => entry && edit(move(entries, entry.id, direction));
  const removeChosen = () => {
    if (!entry) return;
    edit(remove(entries, entry.id));
    select(ids[ids.indexOf(entry.id) - 1]);
  };
  const addPass = (text: string) => {
    const added = add(entries, text, selected);
    edit(added.entries, added.id);
  };

  const onPanelKey = (event: KeyboardEvent) => {
    const way = undoKey(event);
    if (way && !isTyping(event)) travel(way);
  };
  const onListKey = (event: KeyboardEvent) => {
    const step = rowSteps[event.key];
    if (event.key === 'Delete') removeChosen();
    if (step === undefined) return;
    event.preventDefault();
    if (event.altKey) moveChosen(step < 0 ? -1 : 1);
    else select(ids[Math.min(Math.max(ids.indexOf(selected) + step, 0), ids.length - 1)]);
  };

  // A row that moves is taken out of the document for a moment. The list gets the focus back only if it had it.
  const hadFocus = list.current?.contains(document.activeElement);
  const control = () => list.current?.querySelector<HTMLElement>('[tabindex="0"]');
  useLayoutEffect(() => {
    if (hadFocus) control()?.focus({ preventScroll: true });
  }, [selected, entries, trace]);
  useLayoutEffect(() => scrollWithin(list.current, control()), [selected, edited, ids.length, refusal]);

  const context: RowContext = {
    selected,
    growth: useMemo(() => growthByStep(trace), [trace]),
    failedAt: report?.failedAt,
    select,
    toggle: (id) => edit(toggle(entries, id), id),
    drop: (id, onto) => edit(dropOn(entries, id, onto), id),
  };
  const isEntry = entry !== undefined;
  const tools = (
    <>
      <Action label="Move up" enabled={isEntry} onClick={() => moveChosen(-1)}>
        ↑
      </Action>
      <Action label="Move down" enabled={isEntry} onClick={() => moveChosen(1)}>
        ↓
      </Action>
      <Action label="Remove the pass" enabled={isEntry} onClick={removeChosen}>
        ✕
      </Action>
      <Action label="Undo in the pipeline" enabled={history.can('undo')} onClick={() => travel('undo')}>
        ↶
      </Action>
    </>
  );
  return (
    <Panel name="pipeline" title="Pipeline" subjects={[sideName]} tools={tools} onKeyDown={onPanelKey}>
      <ul class="passes" ref={list} aria-describedby="pipeline-keys" onKeyDown={onListKey}>
        <FixedRow context={context} />
        <Rows entries={entries} context={context} />
        {trace?.phases.map((phase) => (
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
          <kbd>Space</kbd> switches, <kbd>Alt ↑</kbd> <kbd>Alt ↓</kbd> move
        </p>
        <PassForm
          passes={report?.passes}
          chosen={entry && 'pass' in entry ? entry.pass : undefined}
          onAdd={addPass}
          onReplace={(text) => entry && edit(retype(entries, entry.id, text))}
        />
        <div>
          <CopyButton label="Copy for --passes" text={() => passesArgument(entries)} />
          <Action enabled={edited !== undefined} onClick={() => edit(undefined)}>
            Reset
          </Action>
        </div>
      </footer>
    </Panel>
  );
}

/** Unlike `scrollIntoView`, it leaves the page itself where it is. */
function scrollWithin(list: HTMLElement | null, row: HTMLElement | null | undefined): void {
  if (!list || !row) return;
  const [outer, inner] = [list.getBoundingClientRect(), row.getBoundingClientRect()];
  const margin = 2 * inner.height;
  list.scrollTop += Math.min(inner.top - margin - outer.top, 0) + Math.max(inner.bottom + margin - outer.bottom, 0);
}
