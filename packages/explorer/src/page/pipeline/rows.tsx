/** The rows of the pipeline. The list is one stop for Tab: the selected row's checkbox. */
import { nameOf, type Entry } from '../../state/pipeline.js';

export interface RowContext {
  readonly selected: number | undefined;
  /** For each entry that changed the IR, by how many lines. */
  readonly growth: ReadonlyMap<number, number>;
  readonly select: (id: number | undefined) => void;
  readonly toggle: (id: number) => void;
  readonly drop: (id: number, onto: number) => void;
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
      onDragStart={({ dataTransfer }) => dataTransfer?.setData(dragType, String(id))}
      onDragOver={(event) => {
        if (event.dataTransfer?.types.includes(dragType)) event.preventDefault();
      }}
      onDrop={({ dataTransfer }) => context.drop(Number(dataTransfer?.getData(dragType)), id)}
    >
      <input
        type="checkbox"
        aria-label={nameOf(entry)}
        tabIndex={isSelected ? 0 : -1}
        checked={!entry.off}
        onClick={() => context.toggle(id)}
      />
      <span class="name">{nameOf(entry)}</span>
      {growth !== undefined && (
        <span class={growth > 0 ? 'growth more' : 'growth'} title="It changed the IR, by this many lines">
          {growth === 0 ? '±0' : `${growth > 0 ? '+' : '−'}${Math.abs(growth)}`}
        </span>
      )}
    </div>
  );
}
