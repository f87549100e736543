import type { Text } from '@codemirror/state';
import type { SourceLocation } from '@tepui/core';

/** The token that a diagnostic points at. `#line` can name a place that the text does not have. */
export function spanOf(doc: Text, { line, column }: SourceLocation): { from: number; to: number } {
  const { from, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  const start = Math.min(Math.max(column - 1, 0), text.length);
  const length = /^(\w+|.?)/.exec(text.slice(start))?.[0].length ?? 0;
  return { from: from + start, to: from + start + length };
}
