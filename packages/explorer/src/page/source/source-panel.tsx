import type { Diagnostic, SourceLocation } from '@tepui/core';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { betterName, editFile, renameFile } from '../../state/file-edits.js';
import type { SourceFile } from '../../state/state.js';
import type { Code, Place, Report } from '../../worker/report.js';
import { Panel } from '../controls.js';
import { countsByLine } from '../output/assembly.js';
import type { Pointing } from '../pointing.js';
import type { Workspace } from '../workspace.js';
import { nameEditor, reveal, underline } from './editor.js';
import { FileBar } from './file-bar.js';
import { markLines, scrollToLine } from './line-marks.js';
import { Problem } from './problems.js';
import { useEditors } from './use-editors.js';

interface Props {
  readonly workspace: Workspace;
  readonly file: SourceFile;
  readonly report: Report | undefined;
  /** That of the stage that is shown, if it is of the present text. */
  readonly code: Code | undefined;
  readonly pointing: Pointing;
  /** The problem that the user last chose. */
  readonly problemPlace: SourceLocation | undefined;
  readonly goTo: (location: SourceLocation) => void;
  readonly onOpen: () => void;
}

const none: readonly Diagnostic[] = [];

export function SourcePanel({ workspace, file, report, code, pointing, problemPlace, goTo, onOpen }: Props) {
  const { state, update, id } = workspace;
  const { name } = file;
  const editors = useEditors(id, state.sources, {
    onEdit: (edited, text, isWhole) => update((now) => editFile(now, edited, text, isWhole)),
    onCursor: (own, lines) => pointing.pin(lines.map((line) => ({ file: own, line }))),
    onHover: (own, line) => pointing.hover(line === undefined ? undefined : [{ file: own, line }]),
  });
  const view = editors[state.sources.indexOf(file)];
  const host = useRef<HTMLDivElement>(null);
  const diagnostics = report?.diagnostics ?? none;
  const counts = useMemo(() => countsByLine(code, name), [code, name]);
  const linesOf = (places: readonly Place[]) => places.flatMap((place) => (place.file === name ? place.line : []));

  useLayoutEffect(() => host.current?.replaceChildren(view.dom), [view]);
  useLayoutEffect(() => nameEditor(view, name), [view, name]);
  useLayoutEffect(() => underline(view, name, diagnostics), [view, diagnostics]);
  useLayoutEffect(() => markLines(view, { counts, lit: linesOf(pointing.lit) }), [view, counts, pointing.lit]);
  useLayoutEffect(() => {
    const line = linesOf(pointing.pinned).at(0);
    if (line !== undefined && !view.hasFocus) scrollToLine(view, line);
  }, [view, pointing.pinned]);
  useLayoutEffect(() => {
    if (problemPlace?.file === name) reveal(view, problemPlace);
  }, [problemPlace]);

  const better = diagnostics.some(({ severity }) => severity === 'error') ? betterName(file, state.sources) : undefined;
  const tools = <FileBar {...{ workspace, file, diagnostics, onOpen }} focusEditor={() => view.focus()} />;
  return (
    <Panel name="source" title="Source" tools={tools}>
      <div class="editor" ref={host} />
      <section class="problems" aria-label="Problems">
        {better && (
          <p class="problem">
            This looks like another stage's code.{' '}
            <button class="link" onClick={() => update((now) => renameFile(now, name, better))}>
              Rename it {better}
            </button>
          </p>
        )}
        {diagnostics.map((diagnostic) => (
          <Problem diagnostic={diagnostic} goTo={goTo} />
        ))}
        <p class="status" role="status">
          {report && (diagnostics.length > 0 ? `${diagnostics.length} found.` : 'No errors or warnings.')}{' '}
          {report?.remark}
        </p>
      </section>
    </Panel>
  );
}
