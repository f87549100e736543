/** CodeMirror, set up for shaders. Tab is left unbound, so that it always moves the focus. */
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching, indentOnInput, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { shader } from '@codemirror/legacy-modes/mode/clike';
import { lintKeymap, setDiagnostics } from '@codemirror/lint';
import { Compartment, EditorState } from '@codemirror/state';
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import type { ViewUpdate } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import type { Diagnostic, SourceLocation } from '@tepui/core';
import { lineMarks } from './line-marks.js';
import { spanOf } from './span.js';

const label = new Compartment();
const extensions = [
  lineNumbers(),
  lineMarks,
  EditorView.lineWrapping,
  history(),
  highlightActiveLine(),
  highlightSpecialChars(),
  bracketMatching(),
  indentOnInput(),
  StreamLanguage.define(shader),
  syntaxHighlighting(classHighlighter),
  keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
];

export interface EditorEvents {
  /** @param isWhole All of the text was replaced at once. */
  readonly onEdit: (text: string, isWhole: boolean) => void;
  /** With the numbers of the selected lines. */
  readonly onCursor: (lines: number[]) => void;
  readonly onHover: (line: number | undefined) => void;
}

function replacesAll({ changes }: ViewUpdate): boolean {
  let untouched = 0;
  changes.iterGaps((_before, _after, length) => (untouched += length));
  return untouched === 0 && changes.newLength > 1;
}

export function createEditor(text: string, events: EditorEvents): EditorView {
  const listener = EditorView.updateListener.of((update) => {
    const { doc, selection } = update.state;
    if (update.docChanged) events.onEdit(doc.toString(), replacesAll(update));
    if (!update.selectionSet) return;
    const [first, last] = [selection.main.from, selection.main.to].map((at) => doc.lineAt(at).number);
    events.onCursor(Array.from({ length: last - first + 1 }, (_, index) => first + index));
  });
  const mouse = EditorView.domEventHandlers({
    mousemove({ clientY }, view) {
      const { from, bottom } = view.lineBlockAtHeight(clientY - view.documentTop);
      events.onHover(clientY - view.documentTop > bottom ? undefined : view.state.doc.lineAt(from).number);
    },
    mouseleave: () => events.onHover(undefined),
  });
  return new EditorView({
    state: EditorState.create({ doc: text, extensions: [extensions, label.of([]), listener, mouse] }),
  });
}

export function nameEditor(view: EditorView, name: string): void {
  view.dispatch({ effects: label.reconfigure(EditorView.contentAttributes.of({ 'aria-label': `Source of ${name}` })) });
}

export function underline(view: EditorView, name: string, diagnostics: readonly Diagnostic[]): void {
  const marks = diagnostics.flatMap(({ location, severity, message }) =>
    location?.file === name && location.line > 0 ? { ...spanOf(view.state.doc, location), severity, message } : [],
  );
  view.dispatch(setDiagnostics(view.state, marks));
}

export function reveal(view: EditorView, location: SourceLocation): void {
  view.dispatch({ selection: { anchor: spanOf(view.state.doc, location).from }, scrollIntoView: true });
  view.focus();
}
