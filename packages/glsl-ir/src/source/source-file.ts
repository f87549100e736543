import type { SourceLocation } from '@tepui/core';

/** From `physicalLine` on, `#line` has renumbered the lines. */
interface LineMark {
  readonly physicalLine: number;
  readonly line: number;
  readonly name: string;
  readonly stringNumber: number;
}

/** A text as the lexer reads it: with no byte-order mark, `\n` for every line end, and continued lines joined. */
export class SourceFile {
  readonly text: string;
  /** The offsets at which a continued line was joined. */
  private readonly joints: number[] = [];
  private readonly marks: LineMark[];
  private lineStarts: number[] | undefined = undefined;

  constructor(
    readonly name: string,
    readonly saved: string,
    readonly includedAt?: SourceLocation,
  ) {
    // A source that was dumped from a C string still has its terminator.
    let text = saved.slice(saved.startsWith('\ufeff') ? 1 : 0, saved.endsWith('\0') ? -1 : undefined);
    if (text.includes('\r')) text = text.replace(/\r\n?/g, '\n');
    if (text.includes('\\\n')) {
      text = text.replaceAll('\\\n', (_, offset: number) => {
        this.joints.push(offset - 2 * this.joints.length);
        return '';
      });
    }
    this.text = text;
    this.marks = [{ physicalLine: 0, line: 1, name, stringNumber: 0 }];
  }

  /** Gives the number `line` to the line after the one that holds `offset`. */
  renumber(offset: number, line: number, label: string | number | undefined): void {
    const last = this.marks[this.marks.length - 1];
    this.marks.push({
      physicalLine: this.physicalLine(offset) + 1,
      line,
      name: typeof label === 'string' ? label : last.name,
      stringNumber: typeof label === 'number' ? label : last.stringNumber,
    });
  }

  markAt(offset: number): LineMark {
    const { marks } = this;
    if (marks.length === 1) return marks[0];
    const line = this.physicalLine(offset);
    return marks[lastAtMost(marks.length, (i) => marks[i].physicalLine, line)];
  }

  lineAt(offset: number): number {
    const mark = this.markAt(offset);
    return mark.line + this.physicalLine(offset) - mark.physicalLine;
  }

  columnAt(offset: number): number {
    return offset - this.starts()[this.physicalLine(offset)] + 1;
  }

  lineTextAt(offset: number): string {
    const starts = this.starts();
    const line = this.physicalLine(offset);
    const text = this.text.slice(starts[line], starts.at(line + 1));
    return text.endsWith('\n') ? text.slice(0, -1) : text;
  }

  private physicalLine(offset: number): number {
    const starts = this.starts();
    return lastAtMost(starts.length, (i) => starts[i], offset);
  }

  private starts(): number[] {
    if (this.lineStarts) return this.lineStarts;
    const starts = [0].concat(this.joints);
    for (let end = this.text.indexOf('\n'); end >= 0; end = this.text.indexOf('\n', end + 1)) starts.push(end + 1);
    if (this.joints.length > 0) starts.sort((a, b) => a - b);
    return (this.lineStarts = starts);
  }
}

/** The last index whose key is at most `bound`. The keys must ascend, and the first must be within the bound. */
function lastAtMost(count: number, keyAt: (index: number) => number, bound: number): number {
  let low = 0;
  for (let high = count - 1; low < high;) {
    const middle = (low + high + 1) >> 1;
    if (keyAt(middle) <= bound) low = middle;
    else high = middle - 1;
  }
  return low;
}
