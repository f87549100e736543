/** Finds a tag in one line of a reply. */
import { parseTrailer, type TrailerText } from '../../read/trailers.js';

export interface TagLine {
  readonly before: string;
  /** Its value ends with the address. */
  readonly trailer: TrailerText;
  readonly after: string;
}

const shortKeys: readonly (readonly [RegExp, string])[] = [
  [/^(?:r[-/]?b|r-by|rvb|reviewed by)$/i, 'Reviewed-by'],
  [/^(?:a[-/]?b|a-by|ack-by|acked by)$/i, 'Acked-by'],
  [/^(?:t[-/]?b|t-by|tested by)$/i, 'Tested-by'],
  [/^nac?k(?:ed)?-by$/i, 'Nacked-by'],
];

export const fullKey = (key: string): string => shortKeys.find(([short]) => short.test(key))?.[1] ?? key;

const personTag =
  /^(.{0,300}?)(?<![\w-])([a-z]{1,20}(?:-[a-z]{1,20}){0,4}-by|[rat][-/]?b|rvb|(?:reviewed|acked|tested) by) ?:(.*)$/i;
const addressEnd = /^([^<>]*<[^<>]*(?:<[^<>]*>)?>(?:<mailto:[^<>]*>)?)(.*)$/;

/** A mark with which mailers, diffs and robots set off text that is not the writer's own. */
const foreignMark = /^\s*(?:[>|+#]|\w{1,4}>|-\S)/;

export function readTagLine(line: string): TagLine | undefined {
  if (foreignMark.test(line)) return undefined;
  const found = personTag.exec(line);
  if (!found) {
    const trailer = parseTrailer(line);
    return trailer && { before: '', trailer, after: '' };
  }
  // Markdown needs the angle brackets escaped.
  const rest = found[3]
    .replace(/\\(?=[<>])/g, '')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>');
  const [, value, after] = addressEnd.exec(rest) ?? ['', rest.replace(/[`*"]+\s*$/, ''), ''];
  const trailer = parseTrailer(`${fullKey(found[2])}: ${value.replace(/^\*+/, '')}`);
  const before = found[1].replace(/^\s*[-*] |[`*"'(]{1,3}$/g, '').trim();
  return trailer && { before, trailer, after: after.replace(/^[`*"'\\.,;!]+|[`*"\\]+$/g, '').trim() };
}
