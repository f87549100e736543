import type { Diagnostic, SourceLocation } from '@tepui/core';
import { Panel } from '../controls.js';

interface Props {
  readonly diagnostics: readonly Diagnostic[] | undefined;
  readonly onChoose: (location: SourceLocation) => void;
}

const placeOf = ({ file, line, column }: SourceLocation) => (line > 0 ? `${file}:${line}:${column}` : file);

export function Problems({ diagnostics, onChoose }: Props) {
  const link = (location: SourceLocation | undefined) =>
    location && (
      <button class="link" onClick={() => onChoose(location)}>
        {placeOf(location)}
      </button>
    );
  return (
    <Panel
      name="problems"
      title="Problems"
      tools={<span role="status">{diagnostics && `${diagnostics.length} found`}</span>}
    >
      {diagnostics?.length === 0 && <p class="empty">The source has no errors or warnings.</p>}
      <ul>
        {diagnostics?.map(({ severity, message, location, notes = [] }) => (
          <li class={severity}>
            <strong>{severity}</strong> {link(location)}
            <p>{message}</p>
            {notes.map((note) => (
              <p class="note">
                {note.message} {link(note.location)}
              </p>
            ))}
          </li>
        ))}
      </ul>
    </Panel>
  );
}
