/** The text without its white space: all that survives wrapping, de-indenting and flattening. */
export const squeeze = (text: string): string => text.replace(/\s+/g, '');

export const isBlank = (line: string): boolean => line.trim() === '';

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Joins lines, leaving out the blank ones at either end and, as git does, the white space that ends each. */
export function joinTrimmed(lines: readonly string[]): string {
  const text = lines.map((line) => line.trimEnd()).join('\n');
  return text.replace(/^\n+/, '').trimEnd();
}

/** Keeps others' text from acting as terminal codes, or from reordering what is shown. */
export const printable = (text: string): string =>
  text.replace(/[^\P{Cc}\t\n]|[\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');

export const oneLine = (text: string): string => printable(text.replace(/\s+/g, ' ').trim());

export const indent = (text: string, prefix: string): string =>
  text
    .split('\n')
    .map((line) => (prefix + line).trimEnd())
    .join('\n');

/** Writes 1, 2, 3, 5 as `1-3, 5`. */
export function ranges(indices: readonly number[]): string {
  const starts = indices.filter((index, at) => indices[at - 1] !== index - 1);
  const ends = indices.filter((index, at) => indices[at + 1] !== index + 1);
  return starts.map((start, at) => (start === ends[at] ? start : `${start}-${ends[at]}`)).join(', ');
}
