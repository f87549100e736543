import type { FileDiff } from '../../model.js';

const headerLine =
  /^(?:diff |index \w+(?:\.\.|,)|(?:old|new|new file|deleted file) mode |(?:dis)?similarity index |(?:rename|copy) (?:from|to)\b|Binary files |Index: |={20}|RCS file: |retrieving revision )/;

export function startsFile(lines: readonly string[], at: number): boolean {
  const line = lines[at];
  const next = lines.at(at + 1) ?? '';
  if (line.startsWith('diff ')) return /^diff (?:--git\b|-\w+ \S+ \S)/.test(line);
  if (line.startsWith('Index: ')) return next.startsWith('====');
  return line.startsWith('--- ') && next.startsWith('+++ ');
}

export const hunkHeader = /^@@+ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** Whether a header line lacks a path that the next line holds. */
function wasWrapped(line: string, next: string): boolean {
  if (/^(?:---|\+\+\+|(?:rename|copy) (?:from|to)) ?$/.test(line)) return /^\S+\s*$/.test(next) || /^[ab]\//.test(next);
  return /^diff --git(?: \S+)? ?$/.test(line) && /^"?[ab]\//.test(next);
}

/** Reads the header that starts at `start`. */
export function readFileHeader(lines: readonly string[], start: number): { file: FileDiff; end: number } {
  const header: string[] = [];
  let at = start;
  while (at < lines.length && !header.at(-1)?.startsWith('+++ ')) {
    const isNextFile = lines[at].startsWith('diff ') && header.some((line) => line.startsWith('diff '));
    if (isNextFile || !(headerLine.test(lines[at]) || /^(?:---|\+\+\+)(?: |$)/.test(lines[at]))) break;
    let line = lines[at++];
    while (at < lines.length && wasWrapped(line, lines[at])) line = `${line.trimEnd()} ${lines[at++]}`;
    header.push(line);
  }
  if (lines.at(at) === 'GIT binary patch') {
    do header.push(lines[at++]);
    while (at < lines.length && /^(?:(?:literal|delta) \d+|[A-Za-z]\S{5,}|)$/.test(lines[at]));
  }
  return { file: describe(header), end: at };
}

function describe(header: readonly string[]): FileDiff {
  const field = (pattern: RegExp) => header.map((line) => pattern.exec(line)?.[1]).find((value) => value !== undefined);
  const [gitOld, gitNew] = splitPaths(field(/^diff --git (.*)/) ?? '');
  const [before, after] = [field(/^--- ([^\t]*)/), field(/^\+\+\+ ([^\t]*)/)].map((path) => path && unquote(path));
  const existing = (path: string | undefined) => (path === '/dev/null' ? undefined : path);
  const oldName = existing(before) ?? gitOld ?? after ?? '';
  const newName = existing(after) ?? gitNew ?? oldName;

  const root = (path: string) => /^[^/]+\//.exec(path)?.[0] ?? '';
  const prefixed = /^[ab]\//.test(newName) || (root(oldName) !== root(newName) && gitOld === undefined);
  const strip = (path: string) => (prefixed ? path.slice(root(path).length) : path);
  const renamedFrom = field(/^rename from (.*)/);
  const movedTo = field(/^(?:rename|copy) to (.*)/);
  const path = movedTo === undefined ? strip(newName) : unquote(movedTo);

  let status: FileDiff['status'] = renamedFrom === undefined ? 'modified' : 'renamed';
  if (before === '/dev/null' || field(/^(new file|copy to)/)) status = 'added';
  if (after === '/dev/null' || field(/^(deleted file)/)) status = 'deleted';
  return {
    path,
    oldPath: renamedFrom === undefined ? path : unquote(renamedFrom),
    status,
    binary: field(/^(GIT binary patch|Binary files )/) !== undefined,
    prefixed,
    header,
    hunks: [],
  };
}

/** Splits the two paths of `diff --git`, which may hold spaces. */
function splitPaths(text: string): (string | undefined)[] {
  const found = /^("[^"]*"|a\/.*?) ("b\/.*"|b\/.*)$/.exec(text) ?? /^(\S+) (\S+)\s*$/.exec(text);
  return found ? [unquote(found[1]), unquote(found[2])] : [];
}

const escapes: Partial<Record<string, string>> = { t: '\t', n: '\n', r: '\r' };

/** Undoes git's C-style quoting, whose octal escapes are UTF-8 bytes. Drops the date that `diff -u` appends. */
function unquote(path: string): string {
  const quoted = /^"(.*)"\s*$/.exec(path);
  if (!quoted) return path.replace(/ (?:\d{4}-\d\d-\d\d|\d\d? \w{3} \d{4}) \d\d:.*/, '').trimEnd();
  const bytes = Buffer.from(quoted[1])
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (escapes[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}

/** A file whose header the quotation left out. */
export function headerlessFile(path: string): FileDiff {
  const header = [`--- a/${path}`, `+++ b/${path}`];
  return { path, oldPath: path, status: 'modified', binary: false, prefixed: true, header, hunks: [] };
}
