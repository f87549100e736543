/** One editor for each file, so that each keeps its cursor and its history, also when it is renamed. */
import type { EditorView } from '@codemirror/view';
import { useRef } from 'preact/hooks';
import type { SourceFile } from '../../state/state.js';
import { createEditor } from './editor.js';

export interface FileEvents {
  readonly onEdit: (name: string, text: string, isWhole: boolean) => void;
  readonly onCursor: (name: string, lines: number[]) => void;
  readonly onHover: (name: string, line: number | undefined) => void;
}

interface Held {
  name: string;
  text: string;
  readonly view: EditorView;
}

/** An editor lasts until its file's text comes from elsewhere, or another program is opened. */
export function useEditors(programId: string, sources: readonly SourceFile[], events: FileEvents): EditorView[] {
  const kept = useRef({ programId, events, editors: [] as Held[] }).current;
  const spare = new Set(kept.programId === programId ? kept.editors : []);
  const claim = (fits: (held: Held) => boolean) => [...spare].find((held) => fits(held) && spare.delete(held));
  const open = ({ name, text }: SourceFile): Held => {
    const view = createEditor(text, {
      onEdit: (edited, isWhole) => kept.events.onEdit(held.name, (held.text = edited), isWhole),
      onCursor: (lines) => kept.events.onCursor(held.name, lines),
      onHover: (line) => kept.events.onHover(held.name, line),
    });
    const held: Held = { name, text, view };
    return held;
  };

  const unchanged = sources.map(({ name, text }) => claim((held) => held.name === name && held.text === text));
  const editors = sources.map((file, index) =>
    Object.assign(unchanged[index] ?? claim(({ text }) => text === file.text) ?? open(file), { name: file.name }),
  );
  for (const held of kept.editors) if (!editors.includes(held)) held.view.destroy();
  Object.assign(kept, { programId, events, editors });
  return editors.map(({ view }) => view);
}
