/** Lines of IR or assembly. */
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { overlap, type Pointing } from '../pointing.js';
import type { CodeLine } from './assembly.js';

interface Props {
  readonly label: string;
  readonly lines: readonly CodeLine[];
  /** Names the columns of the margin. */
  readonly heading?: string;
  /** The index of a line to mark and to scroll to. */
  readonly marked?: number;
  readonly pointing?: Pointing;
  readonly onChoose?: (line: CodeLine) => void;
  readonly onKeyDown?: (event: KeyboardEvent) => void;
}

/** More lines than this make typing slow, so they wait until they are asked for. */
const firstLines = 1500;

/** The classes are those that the editor gives. Each has one group in `tokens`. */
const tokenClasses = ['tok-variableName2', 'tok-keyword', 'tok-number'];
const tokens =
  /([%@][\w.#]+|\b(?:[vs]|r[ab]?)(?:\d+\b|\[\d+:\d+\]))|(\b(?:if|else|loop|break|continue|function|var)\b)|((?<![\w:])-?\d[\w.]*)/;

function highlighted(text: string) {
  return text.split(tokens).map((part, index) => {
    const group = index % (tokenClasses.length + 1);
    return part && group > 0 ? <span class={tokenClasses[group - 1]}>{part}</span> : part;
  });
}

/** Scrolls to the first of the rows, unless one is in view. */
function scrollTo(box: HTMLElement | null, rows: readonly HTMLElement[]): void {
  if (!box) return;
  const isInView = ({ offsetTop, offsetHeight }: HTMLElement) =>
    offsetTop >= box.scrollTop + offsetHeight && offsetTop + offsetHeight <= box.scrollTop + box.clientHeight;
  if (rows.length > 0 && !rows.some(isInView)) box.scrollTop = rows[0].offsetTop - box.clientHeight / 3;
}

export function Listing({ label, lines, heading, marked, pointing, onChoose, onKeyDown }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const [expanded, setExpanded] = useState<Props['lines']>();
  const indicesOf = (wanted: Pointing['lit'] = []) =>
    wanted.length === 0 ? [] : lines.flatMap(({ places = [] }, index) => (overlap(places, wanted) ? index : []));
  const lit = useMemo(() => indicesOf(pointing?.lit), [lines, pointing?.lit]);
  const pinned = useMemo(() => indicesOf(pointing?.pinned), [lines, pointing?.pinned]);
  const isWhole =
    expanded === lines || lines.length <= firstLines || Math.max(marked ?? 0, pinned.at(0) ?? 0) >= firstLines;
  const rows = useMemo(
    () =>
      (isWhole ? lines : lines.slice(0, firstLines)).map(({ kind, text, margin }, index) => (
        <div class={kind} data-margin={margin} data-index={index}>
          {kind === 'gap' || kind === 'heading' ? text : highlighted(text)}
        </div>
      )),
    [lines, isWhole],
  );

  // These change with each move of the mouse, so they are set on the rows that are there, which are not made again.
  const rowsAt = (indices: readonly number[]) =>
    indices
      .map((index) => box.current?.querySelector('.rows')?.children[index])
      .filter((row) => row instanceof HTMLElement);
  const flag = (indices: readonly number[], attribute: string) => {
    const flagged = rowsAt(indices);
    for (const row of flagged) row.setAttribute(attribute, 'true');
    return () => flagged.forEach((row) => row.removeAttribute(attribute));
  };
  const chosen = marked === undefined ? [] : [marked];
  useLayoutEffect(() => flag(lit, 'data-lit'), [lit, rows]);
  useLayoutEffect(() => flag(chosen, 'aria-current'), [marked, rows]);
  useLayoutEffect(() => scrollTo(box.current, rowsAt(pinned)), [pointing?.pinned]);
  useLayoutEffect(() => scrollTo(box.current, rowsAt(chosen)), [marked]);

  const lineAt = ({ target }: Event) => {
    const index = (target as Element).closest<HTMLElement>('[data-index]')?.dataset.index;
    return index === undefined ? undefined : lines[Number(index)];
  };
  const onClick = (event: Event) => {
    const line = lineAt(event);
    if (line) onChoose?.(line);
  };
  return (
    <div class="listing" role="group" aria-label={label} tabIndex={0} ref={box} onKeyDown={onKeyDown}>
      {heading && <p aria-hidden="true">{heading}</p>}
      <div
        class="rows"
        onClick={onClick}
        onMouseMove={(event) => pointing?.hover(lineAt(event)?.places)}
        onMouseLeave={() => pointing?.hover(undefined)}
      >
        {rows}
      </div>
      {!isWhole && <button onClick={() => setExpanded(lines)}>Show all {lines.length} lines</button>}
    </div>
  );
}
