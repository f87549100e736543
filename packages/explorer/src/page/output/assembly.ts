/** The code as lines to list, each instruction with its source line and its live registers, and its statistics. */
import type { Code, Place } from '../../worker/report.js';
import { linesOf, type Line } from './changes.js';

export interface CodeLine extends Line {
  readonly margin?: string;
  readonly instruction?: number;
  readonly places?: readonly Place[];
}

const lineWidth = 6;
const countWidth = 4;

const lineNumber = (place: Place | undefined, openFile: string | undefined) =>
  place ? (place.file === openFile ? `${place.line}` : `(${place.line})`) : '';

/** `heading` names the margin's columns, and `instructionLines` says which line each instruction is. */
export function annotate({ assembly, liveRegisters = {}, places }: Code, openFile?: string) {
  const files = Object.entries(liveRegisters);
  const columns = (line: string, counts: readonly string[]) =>
    (places ? line.padStart(lineWidth) : '') + counts.map((each) => each.padStart(countWidth)).join('');
  const heading = columns(
    'line',
    files.map(([name]) => name[0]),
  );
  const instructionLines: number[] = [];
  const count = (places ?? files.at(0)?.[1])?.length ?? 0;
  let isInString = false;
  const lines = linesOf(assembly).map((line, index): CodeLine => {
    if (heading === '') return line;
    // Tables of constants may follow the code.
    const isInstruction = !isInString && instructionLines.length < count && !/^$|^\s*;|^\S*:$/.test(line.text);
    if ((line.text.replace(/\\./g, '').split('"').length - 1) % 2 === 1) isInString = !isInString;
    if (!isInstruction) return { ...line, margin: ' '.repeat(heading.length) };
    const instruction = instructionLines.push(index) - 1;
    const own = places?.[instruction];
    const margin = columns(
      lineNumber(own?.find(({ file }) => file === openFile) ?? own?.at(0), openFile),
      files.map(([, counts]) => String(counts[instruction])),
    );
    return { ...line, margin, instruction, places: own };
  });
  return { lines, heading, instructionLines };
}

/** For each line of a file that has instructions, how many. */
export function countsByLine(code: Code | undefined, file: string): Map<number, number> {
  const counts = new Map<number, number>();
  for (const places of code?.places ?? []) {
    const lines = new Set(places.filter((place) => place.file === file).map(({ line }) => line));
    for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  return counts;
}

const signed = (text: string, value: number) => `${value > 0 ? '+' : '−'}${text}`;

/** How a statistic changes from one side to the other. Nothing, if a side lacks it. */
export function differenceOf(a: number | undefined, b: number | undefined): string {
  if (a === undefined || b === undefined) return '';
  if (a === b) return '=';
  const amount = signed(Math.abs(b - a).toLocaleString('en'), b - a);
  return a === 0
    ? amount
    : `${amount} (${Math.abs((100 * (b - a)) / a).toLocaleString('en', { maximumSignificantDigits: 2 })}%)`;
}
