/** The program's files, and what can be done to them. */
import { stages, type Diagnostic } from '@tepui/core';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { addFiles, newFile, openFile, renameFile } from '../../state/file-edits.js';
import type { SourceFile } from '../../state/state.js';
import { Choice, codeField, Menu, type MenuItem } from '../controls.js';
import { save } from '../disk.js';
import type { Workspace } from '../workspace.js';

interface Props {
  readonly workspace: Workspace;
  readonly file: SourceFile;
  readonly diagnostics: readonly Diagnostic[];
  /** Asks for files to add. */
  readonly onOpen: () => void;
  readonly focusEditor: () => void;
}

export function FileBar({ workspace, file, diagnostics, onOpen, focusEditor }: Props) {
  const { state, update } = workspace;
  const [isRenaming, setRenaming] = useState(false);
  const additions = [undefined, ...stages].map((stage): MenuItem => [
    stage ?? 'file to include',
    () => update((now) => addFiles(now, [newFile(stage, now.sources)])),
  ]);
  const actions: MenuItem[] = [
    ['Rename…', () => setRenaming(true)],
    ['Download', () => save(file.name, file.text)],
  ];
  if (state.sources.length > 1) actions.push(['Remove', () => workspace.removeFile(file.name)]);
  const hasError = (name: string) =>
    diagnostics.some(({ severity, location }) => severity === 'error' && location?.file === name);
  const finish = (name: string) => {
    setRenaming(false);
    update((now) => renameFile(now, file.name, name.trim()));
  };
  return (
    <>
      {isRenaming ? (
        <NameField name={file.name} onFinish={finish} onLeave={focusEditor} />
      ) : (
        <Choice
          legend="File"
          options={state.sources.map(({ name }) => name)}
          value={file.name}
          labelOf={(name) => <span class={hasError(name) ? 'faulty' : undefined}>{name}</span>}
          onChange={(name) => update((now) => openFile(now, name))}
        />
      )}
      <Menu label="Add" items={[['from the disk…', onOpen], ...additions]} />
      <Menu label="File" items={actions} />
    </>
  );
}

/** The name counts once the focus leaves. Enter and Escape make it leave. */
function NameField({
  name,
  onFinish,
  onLeave,
}: {
  name: string;
  onFinish: (name: string) => void;
  onLeave: () => void;
}) {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, []);
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== 'Enter' && event.key !== 'Escape') return;
    event.preventDefault();
    if (event.key === 'Escape' && field.current) field.current.value = name;
    onLeave();
  };
  return (
    <input
      {...codeField}
      ref={field}
      aria-label="File name"
      defaultValue={name}
      onKeyDown={onKeyDown}
      onBlur={({ currentTarget }) => onFinish(currentTarget.value)}
    />
  );
}
