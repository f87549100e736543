import type { Person } from '../model.js';
import { formatPerson, hasAddress, parsePerson } from './person.js';

export interface TrailerText {
  readonly key: string;
  readonly value: string;
  readonly person?: Person;
}

const personKey = /^(?:[a-z]+(?:-[a-z]+)*-by|cc)$/i;
const referenceKey = /^(?:fixes|closes|link|bugzilla|bug|references|part-of|backport-to|change-id|gitlab)$/i;
const reference = /^(?:<?https?:\/\/|[\da-fI]{7,}\b|[#!]?\d|[\w./-]+[#!]\d|\*$)/;
const bareName = /^(?:\p{Lu}[\p{L}.'-]*)(?: (?:\p{Lu}[\p{L}.'-]*|van|von|de|der|da)){1,4}$/u;

/** Reads `Key: value`, if the value is what the key calls for. `Reviewed-by: tags are welcome` is prose. */
export function parseTrailer(line: string): TrailerText | undefined {
  const found = /^\s*([A-Za-z][\w-]{1,40}):\s*(\S.{0,400})$/.exec(line.trimEnd());
  if (!found) return undefined;
  const key = found[1][0].toUpperCase() + found[1].slice(1).toLowerCase();
  const value = found[2];
  if (referenceKey.test(key)) return reference.test(value) ? { key: found[1], value } : undefined;
  if (!personKey.test(key)) return undefined;
  if (key === 'Cc' && /^\S+$/.test(value) && !hasAddress(value)) return { key, value };

  const person = parsePerson(value);
  const plausible =
    /^[^<>:]{0,80}<[^<>]*(?:<[^<>]*>)?>/.test(value) || bareName.test(value) || person?.name === person?.email;
  return person && plausible ? { key, value: formatPerson(person), person } : undefined;
}

/** Joins each trailer with the part of its address, or of a commit's title, that was wrapped onto the next line. */
export function unwrapTrailers(lines: readonly string[]): string[] {
  const joined: string[] = [];
  for (const line of lines) {
    const last = joined.at(-1) ?? '';
    const continues =
      (/(?:-by|\b[rat]-?b):[^>]*$/i.test(last) && /^(?:[^:>]{0,60}>\W{0,3}|\s*<[^<>]*>.*)$/.test(line)) ||
      (/^\s*Fixes: \w+ \(.{0,200}$/.test(last) &&
        last.split('(').length > last.split(')').length &&
        /\)\s*$/.test(line));
    if (continues) joined[joined.length - 1] = `${last.trimEnd()} ${line.trim()}`;
    else joined.push(line);
  }
  return joined;
}
