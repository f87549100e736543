/** Tells the prose of a commit message, which can be wrapped, from what it quotes, which must stay as it is. */
import { parseTrailer } from '../read/trailers.js';

/** Each marks a line of a log, a command, code or a table. */
const verbatimSigns = [
  /^(?:[$#%] |\w+@[\w.-]+[: ].*[$#] |\(gdb\)|\.{1,2}\/|\/\w+\/|[A-Z_]{3,}=\S)/, // a prompt or a command
  /^(?:#\d+ |==\d+==|\[ *\d[^\]]*\]|(?:In file included )?from \S+:\d)/, // a backtrace, or a log with times
  /^\S+:\d+[:(]|^\S+\(\d[\d,]*\) ?: |^\S+: (?:In |undefined |line \d)|^make(?:\[\d+\])?: /, // a compiler or a linker
  /^(?:\S+ )?(?:fatal error|error|warning)\b[^ :]*:|Assertion [`'"].* failed/i,
  /[;{}]$|\S {3,}\S|\S\t| \| | -> .*\d/, // code, columns and figures
];

/** A line that no wrapping would shorten, or that a tool reads. */
const isUnbreakable = (line: string): boolean =>
  /^\s|^>|:\/\/|\S{50}|^(?:fixes:|\(cherry picked from)|\b[\da-f]{7,40} \(?"/i.test(line) ||
  parseTrailer(line) !== undefined;

function isMostlyWords(line: string): boolean {
  const tokens = line.split(/\s+/);
  return tokens.filter((token) => /^[("']?\p{L}[\p{L}'’-]*[)"'.,:;!?]*$/u.test(token)).length * 2 > tokens.length;
}

/** A quotation runs from its first telling line to the end of the paragraph, or between fences. */
export function proseLines(message: string): string[] {
  let [fenced, quoting] = [false, false];
  return message.split('\n').filter((line) => {
    if (/^(?:```|~~~)/.test(line)) fenced = !fenced;
    quoting = line.trim() !== '' && (quoting || verbatimSigns.some((sign) => sign.test(line.slice(0, 300))));
    return !fenced && !quoting && !isUnbreakable(line) && isMostlyWords(line);
  });
}
