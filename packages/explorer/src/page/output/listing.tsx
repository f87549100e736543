/** Lines of IR or assembly. */
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Line } from './changes.js';

interface Props {
  readonly label: string;
  readonly lines: readonly (Line & { readonly margin?: string })[];
  /** The index of a line to mark and to scroll to. */
  readonly marked?: number;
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

export function Listing({ label, lines, marked }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const [expanded, setExpanded] = useState<Props['lines']>();
  const isWhole = expanded === lines || lines.length <= firstLines || (marked ?? 0) >= firstLines;
  const rows = useMemo(
    () =>
      (isWhole ? lines : lines.slice(0, firstLines)).map(({ kind, text, margin }) => (
        <div class={kind} data-margin={margin}>
          {kind === 'gap' || kind === 'heading' ? text : highlighted(text)}
        </div>
      )),
    [lines, isWhole],
  );

  useLayoutEffect(() => {
    const row = box.current?.firstElementChild?.children[marked ?? -1];
    if (!box.current || !(row instanceof HTMLElement)) return;
    row.setAttribute('aria-current', 'true');
    box.current.scrollTop = row.offsetTop - box.current.clientHeight / 2;
    return () => row.removeAttribute('aria-current');
  }, [marked]);

  return (
    <div class="listing" role="group" aria-label={label} tabIndex={0} ref={box}>
      <div>{rows}</div>
      {!isWhole && <button onClick={() => setExpanded(lines)}>Show all {lines.length} lines</button>}
    </div>
  );
}
