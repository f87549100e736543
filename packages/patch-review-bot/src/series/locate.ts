import type { Comment, FileDiff, Hunk, Patch } from '../model.js';
import { formatDiffLine } from '../read/diff/format.js';
import { isBlank, squeeze } from '../text.js';

export type Anchor = Pick<Comment, 'file' | 'line' | 'approximate' | 'code'>;

/** How many lines a comment is taken to be about. */
const commentedLines = 3;

export function anchorAt(file: FileDiff, hunk: Hunk, index: number): Anchor {
  const code = hunk.lines.slice(0, index + 1).filter(({ marker }) => marker !== '-');
  return {
    file: file.path,
    line: hunk.lines[index].newLine,
    approximate: hunk.approximate,
    code: code.slice(-commentedLines).map(({ text }) => text),
  };
}

/**
 * Finds quotations in a patch. Both are compared without white space, so that it does not matter how either was
 * wrapped, indented or flattened. Quotations are expected in order: each is first sought after the one before.
 */
export class QuoteLocator {
  private text = '';
  private readonly lines: { readonly end: number; readonly anchor: () => Anchor }[] = [];
  private cursor = 0;

  constructor({ author, description, notes, files }: Patch) {
    const add = (line: string, anchor: () => Anchor) => {
      this.text += squeeze(line);
      this.lines.push({ end: this.text.length, anchor });
    };
    for (const line of [`From: ${author?.name ?? ''}`, ...description.split('\n'), '---', ...notes.split('\n')]) {
      add(line, () => ({ file: null, line: null, approximate: false, code: [line] }));
    }
    for (const file of files) {
      const wholeFile = () => ({ file: file.path, line: null, approximate: false, code: [] });
      add(file.header.join(''), wholeFile);
      for (const hunk of file.hunks) {
        add(hunk.header, wholeFile);
        hunk.lines.forEach((line, index) => add(formatDiffLine(line), () => anchorAt(file, hunk, index)));
      }
    }
  }

  /** Where a quotation ends. Its start may have been trimmed, so ever shorter endings of it are tried. */
  locate(quotation: readonly string[]): Anchor | undefined {
    const lines = quotation.filter((line) => !isBlank(line)).map(squeeze);
    // An added blank line says nothing of what the comment is about.
    while (lines.length > 1 && /^[+-]$/.test(lines[lines.length - 1])) lines.pop();
    for (let count = lines.length; count > 0; count = count > 8 ? count >> 1 : count - 1) {
      const ending = lines.slice(-count).join('');
      const at = [this.text.indexOf(ending, this.cursor), this.text.indexOf(ending)].find((found) => found >= 0);
      if (at === undefined) continue;
      this.cursor = at + ending.length;
      return this.lines.find(({ end }) => end >= this.cursor)?.anchor();
    }
    return undefined;
  }
}
