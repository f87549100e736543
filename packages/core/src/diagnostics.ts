/** A place in a text or in a binary module. */
export interface SourceLocation {
  readonly file: string;
  /** Counted from 1, like `column`. Both are 0 in a binary module, and for a file as a whole. */
  readonly line: number;
  readonly column: number;
  /** The text of the line, or the disassembled instruction. */
  readonly lineText?: string;
  /** The text of the whole file, on the locations that the GLSL front end gives to instructions. */
  readonly fileText?: string;
  /** The offset in a binary module, in 32-bit words. */
  readonly word?: number;
}

/** A message, with the place that it is about if there is one. */
export interface Note {
  readonly message: string;
  readonly location?: SourceLocation;
}

/** Why input was refused: it is wrong, it is right but we cannot compile it, or it is past a documented limit. */
export type Cause = 'invalid' | 'unsupported' | 'limit';

/** An error or a warning, as data. `formatDiagnostic` prints it. */
export interface Diagnostic extends Note {
  readonly severity: 'error' | 'warning';
  readonly cause: Cause;
  readonly notes?: readonly Note[];
}

/** A fault in the input. Anything else that Tepui throws is a bug of its own, or of a plug-in. */
export class CompileError extends Error {
  override readonly name = 'CompileError';

  constructor(readonly diagnostics: readonly Diagnostic[]) {
    super(diagnostics.map(formatDiagnostic).join('\n'));
  }

  /** An error with one diagnostic. Each hint that is given becomes a note. */
  static of(cause: Cause, message: string, location?: SourceLocation, ...hints: (string | undefined)[]): CompileError {
    const notes = hints.filter((hint) => hint !== undefined).map((hint) => ({ message: hint }));
    return new CompileError([{ severity: 'error', cause, message, location, notes }]);
  }
}

/** Formats as `file:line:column: error: message`, then the source line with a caret, then each note likewise. */
export function formatDiagnostic(diagnostic: Diagnostic): string {
  const notes = (diagnostic.notes ?? []).map((note) => formatNote('note', note));
  return [formatNote(diagnostic.severity, diagnostic), ...notes].join('\n');
}

function formatNote(label: string, { message, location }: Note): string {
  if (!location) return printable(`${label}: ${message}`);
  const heading = printable(`${formatPlace(location)}: ${label}: ${message}`);
  return location.lineText === undefined ? heading : `${heading}\n${excerpt(location.lineText, location.column)}`;
}

function formatPlace({ file, line, column, word }: SourceLocation): string {
  if (word !== undefined) return `${file}: word ${word}`;
  return line === 0 && column === 0 ? file : `${file}:${line}:${column}`;
}

const excerptWidth = 160;

function excerpt(lineText: string, column: number): string {
  const start = lineText.length > excerptWidth ? Math.max(0, column - excerptWidth / 2) : 0;
  const shown = printable(lineText.slice(start, start + excerptWidth));
  if (column === 0) return `  ${shown}`;
  // Tabs are kept, so that the caret lines up at any tab width.
  const padding = shown.slice(0, column - 1 - start).replace(/[^\t]/g, ' ');
  return `  ${shown}\n  ${padding}^`;
}

/** Keeps text from a shader from acting as terminal control codes. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]/gu, '\ufffd');
}
