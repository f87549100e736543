/** Splits a patch whose line breaks became spaces. It splits too often on purpose: `fit-hunk.ts` joins again. */
import { hunkHeader } from './file-header.js';

const range = String.raw`@@ -\d+(?:,\d+)? \+\d+(?:,\d+)? @@`;
const flatHeader = new RegExp(String.raw`\+\+\+ \S+ (?:> )*${range}`);

/** What stands on a line of its own. */
const ownLine = new RegExp(
  String.raw`(?<=^|\s)(${[
    String.raw`diff --git \S+ \S+`,
    String.raw`index \w+\.\.\w+(?: \d{6})?`,
    String.raw`(?:old|new|new file|deleted file) mode \d{6}`,
    String.raw`similarity index \d+% rename from \S+ rename to \S+`,
    String.raw`--- \S+ \+\+\+ \S+`,
    range,
    String.raw`--(?= +\d+\.\d+)`,
    '_{20,}',
  ].join('|')})(?=\s|$)`,
);
const messageLine = /(?:^|\s)((?:From|Cc|[A-Z][\w-]+-by): [^<>:]{0,80}<[^<>]{1,120}>|---(?=\s|$))/;

export function isFlattened(lines: readonly string[]): boolean {
  return !lines.some((line) => hunkHeader.test(line)) && lines.some((line) => flatHeader.test(line));
}

export function unflatten(lines: readonly string[]): string[] {
  const parts = lines.join('\n').split(ownLine);
  return parts.flatMap((part, index) => {
    if (index % 2 === 1) return part.split(/ (?=\+\+\+ |rename )/);
    const pieces = index > 0 && hunkHeader.test(parts[index - 1]) ? splitCode(part) : part.split(messageLine);
    return pieces.map((piece) => piece.trim()).filter((piece) => piece !== '');
  });
}

const lineEnd = /(?<=[;{}\\]|\*\/|\b(?:case \w{1,80}|default):) +(?!else\b|while\b|\/[*/]|\\)/;

/** Splits before each possible marker, and where a statement ends and a context line could follow. */
function splitCode(code: string): string[] {
  return code.split(/\n|\s(?=[+-])/).flatMap((piece) => {
    const statements: string[] = [];
    let open = 0;
    for (const part of piece.split(lineEnd)) {
      if (open > 0) statements[statements.length - 1] += ` ${part}`;
      else statements.push(part);
      open = Math.max(0, open + part.split('(').length - part.split(')').length);
    }
    return statements;
  });
}
