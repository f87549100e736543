/** CodeMirror, set up for shaders. Tab is left unbound, so that it always moves the focus. */
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching, indentOnInput, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { shader } from '@codemirror/legacy-modes/mode/clike';
import { lintKeymap, setDiagnostics } from '@codemirror/lint';
import { EditorState } from '@codemirror/state';
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import type { Diagnostic, SourceLocation } from '@tepui/core';
import { spanOf } from './span.js';

const extensions = [
  lineNumbers(),
  history(),
  highlightActiveLine(),
  highlightSpecialChars(),
  bracketMatching(),
  indentOnInput(),
  StreamLanguage.define(shader),
  syntaxHighlighting(classHighlighter),
  keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
];

export function createEditor(name: string, text: string, onChange: (text: string) => void): EditorView {
  const state = EditorState.create({
    doc: text,
    extensions: [
      extensions,
      EditorView.contentAttributes.of({ 'aria-label': `Source of ${name}` }),
      EditorView.updateListener.of(({ docChanged, state: { doc } }) => {
        if (docChanged) onChange(doc.toString());
      }),
    ],
  });
  return new EditorView({ state });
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
