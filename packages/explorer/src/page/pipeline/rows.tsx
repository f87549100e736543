/** The rows of the pipeline. The list is one stop for Tab: the selected row's checkbox or button. */
import { nameOf, type Entry, type StepId } from '../../state/pipeline.js';

export interface RowContext {
  readonly selected: StepId | undefined;
  /** For each step that changed the IR, by how many lines. */
  readonly growth: ReadonlyMap<StepId, number>;
  /** The pass in which the compilation stopped. */
  readonly failedAt: StepId | undefined;
  readonly select: (id: StepId | undefined) => void;
  readonly toggle: (id: StepId) => void;
  readonly drop: (id: StepId, onto: StepId) => void;
}

const dragType = 'application/x-tepui-pass';

export function Rows({ entries, context }: { entries: readonly Entry[]; context: RowContext }) {
  return (
    <>
      {entries.map((entry) => (
        <li key={entry.id} class={entry.off ? 'off' : undefined}>
          <Row entry={entry} context={context} />
          {'repeat' in entry && (
            <ul>
              <Rows entries={entry.repeat} context={context} />
            </ul>
          )}
        </li>
      ))}
    </>
  );
}

function Row({ entry, context }: { entry: Entry; context: RowContext }) {
  const { id } = entry;
  const isSelected = id === context.selected;
  const growth = context.growth.get(id);
  return (
    <div
      class={growth === undefined ? 'row idle' : 'row'}
      aria-current={isSelected}
      title={'pass' in entry ? entry.pass : undefined}
      draggable={'pass' in entry}
      onClick={({ currentTarget }) => {
        context.select(id);
        currentTarget.querySelector('input')?.focus();
      }}
      onDragStart={({ dataTransfer }) => dataTransfer?.setData(dragType, id)}
      onDragOver={(event) => {
        if (event.dataTransfer?.types.includes(dragType)) event.preventDefault();
      }}
      onDrop={({ dataTransfer }) => context.drop(dataTransfer?.getData(dragType) ?? '', id)}
    >
      <input
        type="checkbox"
        aria-label={nameOf(entry)}
        tabIndex={isSelected ? 0 : -1}
        checked={!entry.off}
        onClick={() => context.toggle(id)}
      />
      <span class="name">{nameOf(entry)}</span>
      {id === context.failedAt ? <span class="growth failed">error</span> : <Growth lines={growth} />}
    </div>
  );
}

/** A step that always runs in its place: a phase of the back end, or else the front end. */
export function FixedRow({ phase, context }: { phase?: string; context: RowContext }) {
  const isSelected = phase === context.selected;
  const growth = phase === undefined ? undefined : context.growth.get(phase);
  return (
    <li class={phase && 'phase'}>
      <div
        class={phase && growth === undefined ? 'row idle' : 'row'}
        aria-current={isSelected}
        onClick={({ currentTarget }) => {
          context.select(phase);
          currentTarget.querySelector('button')?.focus();
        }}
      >
        <button class="name" tabIndex={isSelected ? 0 : -1}>
          {phase ?? 'front end'}
        </button>
        <Growth lines={growth} />
      </div>
    </li>
  );
}

function Growth({ lines }: { lines: number | undefined }) {
  if (lines === undefined) return null;
  return (
    <span class={lines > 0 ? 'growth more' : 'growth'} title="It changed the IR, by this many lines">
      {lines === 0 ? '±0' : `${lines > 0 ? '+' : '−'}${Math.abs(lines)}`}
    </span>
  );
}
