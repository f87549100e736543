/** What the editor shows of the code: how many instructions each line has, and which lines are lit. */
import { StateEffect, StateField } from '@codemirror/state';
import { Decoration, EditorView, gutter, GutterMarker } from '@codemirror/view';

interface Marks {
  /** By line number. */
  readonly counts: ReadonlyMap<number, number>;
  readonly lit: readonly number[];
}

const setMarks = StateEffect.define<Marks>();
const marks = StateField.define<Marks>({
  create: () => ({ counts: new Map(), lit: [] }),
  update: (value, { effects }) => effects.find((effect) => effect.is(setMarks))?.value ?? value,
});

class Count extends GutterMarker {
  constructor(private readonly count: number) {
    super();
  }

  override eq(other: Count): boolean {
    return other.count === this.count;
  }

  override toDOM(): Node {
    const title = `${this.count} instruction${this.count === 1 ? '' : 's'}`;
    return Object.assign(document.createElement('span'), { textContent: String(this.count), title });
  }
}

const litLine = Decoration.line({ class: 'lit' });

export const lineMarks = [
  marks,
  EditorView.decorations.compute([marks, 'doc'], (state) => {
    const { counts, lit } = state.field(marks);
    const lines = [...new Set(lit)].filter((line) => counts.has(line) && line <= state.doc.lines);
    return Decoration.set(
      lines.map((line) => litLine.range(state.doc.line(line).from)),
      true,
    );
  }),
  gutter({
    class: 'counts',
    lineMarker({ state }, { from }) {
      const count = state.field(marks).counts.get(state.doc.lineAt(from).number);
      return count === undefined ? null : new Count(count);
    },
    lineMarkerChange: ({ startState, state }) => startState.field(marks).counts !== state.field(marks).counts,
  }),
];

export function markLines(view: EditorView, value: Marks): void {
  view.dispatch({ effects: setMarks.of(value) });
}

/** Unlike the editor's own scrolling, it leaves the page where it is. */
export function scrollToLine(view: EditorView, line: number): void {
  const { scrollDOM: box, state } = view;
  if (line > state.doc.lines) return;
  const { top, bottom } = view.lineBlockAt(state.doc.line(line).from);
  if (bottom < box.scrollTop || top > box.scrollTop + box.clientHeight) box.scrollTop = top - box.clientHeight / 2;
}
