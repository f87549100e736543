import type { Diagnostic, SourceLocation } from '@tepui/core';

interface Props {
  readonly diagnostic: Diagnostic;
  readonly goTo: (location: SourceLocation) => void;
}

const placeOf = ({ file, line, column }: SourceLocation) => (line > 0 ? `${file}:${line}:${column}` : file);

export function Problem({ diagnostic: { severity, message, location, notes = [] }, goTo }: Props) {
  const link = (place: SourceLocation | undefined) =>
    place && (
      <button class="link" onClick={() => goTo(place)}>
        {placeOf(place)}
      </button>
    );
  return (
    <div class={`problem ${severity}`}>
      <strong>{severity}</strong> {link(location)} {message}
      {notes.map((note) => (
        <p class="note">
          {note.message} {link(note.location)}
        </p>
      ))}
    </div>
  );
}
