import type { EditorView } from '@codemirror/view';
import type { Diagnostic, SourceLocation } from '@tepui/core';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { SourceFile } from '../../state/state.js';
import { Choice, Panel } from '../controls.js';
import { createEditor, reveal, underline } from './editor.js';
import { Problems } from './problems.js';

interface Props {
  readonly sources: readonly SourceFile[];
  readonly diagnostics: readonly Diagnostic[] | undefined;
  readonly onChange: (sources: readonly SourceFile[]) => void;
}

/** One editor for each source, so that each keeps its history. They last until sources come from elsewhere. */
function useEditors(sources: Props['sources'], onChange: Props['onChange']): EditorView[] {
  const held = useRef({ sources: [] as Props['sources'], editors: [] as EditorView[] }).current;
  if (held.sources === sources) return held.editors;
  for (const editor of held.editors) editor.destroy();
  held.sources = sources;
  held.editors = sources.map((source, index) =>
    createEditor(source.name, source.text, (text) => {
      held.sources = held.sources.with(index, { ...source, text });
      onChange(held.sources);
    }),
  );
  return held.editors;
}

export function SourcePanel({ sources, diagnostics, onChange }: Props) {
  const editors = useEditors(sources, onChange);
  const [wanted, setWanted] = useState<{ index: number; location?: SourceLocation }>({ index: 0 });
  const current = wanted.index < sources.length ? wanted.index : 0;
  const host = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => host.current?.replaceChildren(editors[current].dom), [editors, current]);
  useLayoutEffect(() => wanted.location && reveal(editors[current], wanted.location), [wanted]);
  useLayoutEffect(() => {
    editors.forEach((editor, index) => underline(editor, sources[index].name, diagnostics ?? []));
  }, [diagnostics]);

  const goTo = (location: SourceLocation) => {
    const index = sources.findIndex(({ name }) => name === location.file);
    if (index >= 0) setWanted({ index, location });
  };
  const files = (
    <Choice
      legend="File"
      options={[...sources.keys()]}
      value={current}
      labelOf={(index) => sources[index].name}
      onChange={(index) => setWanted({ index })}
    />
  );
  return (
    <>
      <Panel name="source" title="Source" tools={files}>
        <div class="editor" ref={host} />
      </Panel>
      <Problems diagnostics={diagnostics} onChoose={goTo} />
    </>
  );
}
