import { stripVTControlCharacters } from 'node:util';
import type { Message, Person } from '../model.js';
import { isBlank } from '../text.js';
import { isFlatReply, splitFlatReply } from './flat-reply.js';
import { htmlToText, looksLikeHtml } from './html.js';
import { hasAddress, parsePerson } from './person.js';
import { parseSubject } from './subject.js';

const navigation =
  /^[\s*•-]*(?:(?:Previous|Next|Prev) (?:message|by \w+|in thread)\b|Messages sorted by|\[ ?(?:date|thread|subject|author)\b.*\]$)/i;
const footer = /^(?:More information about the |-+ next part -+$|Reply instructions:|\^ permalink\b)/;
const headerLine = /^(From|Subject|Date|To|Cc|List|Message-ID|In-Reply-To): *(.*)$/i;
const dateLine = /^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\w*,? .*\d\d:\d\d.*$/;
const nameLine = /^\[?((?:\p{Lu}[\p{L}.'-]* ){0,4}\p{L}[\p{L}.'-]*)\]?$/u;
const signature = /^--? ?(\p{Lu}\p{L}+)\s*$/mu;

const noHeaders = { kind: 'no-headers', message: 'the text has no mail headers', lossy: false };
const flattened = {
  kind: 'flattened',
  message: 'the line breaks were lost; lines were split at their quotation marks, and comments may have been missed',
  lossy: true,
};

/** How far down a page its subject may stand, below the archive's own banner. */
const bannerLines = 30;

/** Reads a page saved from a list archive. The archive's heading stands in for the headers that it lacks. */
export function readArchivePage(page: string, origin: string): Message {
  // Text copied from a browser has no-break spaces, and text copied from a terminal has colours.
  const plain = stripVTControlCharacters(page).replaceAll('\u00a0', ' ');
  const text = looksLikeHtml(plain) ? htmlToText(plain, origin) : plain;
  const isFlat = isFlatReply(text);
  const lines = (isFlat ? splitFlatReply(text) : text).split(/\r\n?|\n/).filter((line) => !navigation.test(line));
  const { fields, length } = readHeading(lines);
  const end = lines.findIndex((line, index) => index >= length && footer.test(line));
  const body = lines.slice(length, end < 0 ? undefined : end).join('\n');
  const date = new Date(fields.get('date') ?? NaN);
  const idIn = (name: string) => /[^<>\s]+@[^<>\s]+/.exec(fields.get(name) ?? '')?.slice(0, 1) ?? [];
  return {
    origin,
    id: idIn('message-id').at(0),
    references: idIn('in-reply-to'),
    from: parsePerson(fields.get('from') ?? '') ?? signer(body),
    recipients: [],
    date: Number.isNaN(date.getTime()) ? undefined : date,
    subject: fields.get('subject') ?? '',
    body,
    damage: isFlat ? [noHeaders, flattened] : [noHeaders],
    isPage: true,
  };
}

function signer(body: string): Person | undefined {
  const found = signature.exec(body);
  return found ? { name: found[1] } : undefined;
}

function readHeading(lines: readonly string[]): { fields: Map<string, string>; length: number } {
  const fields = new Map<string, string>();
  const startsHeading = (line: string) => parseSubject(line).isPatch || /^Subject:/.test(line);
  const banner = lines.slice(0, bannerLines).map((line) => line.trim());
  let at = banner.findIndex(startsHeading);
  if (at < 0) return { fields, length: 0 };
  while (at > 0 && headerLine.test(banner[at - 1])) at--;

  for (; at < lines.length; at++) {
    if (isBlank(lines[at])) continue;
    const following = lines.slice(at + 1, at + 4).filter((line) => !isBlank(line));
    const found = headingField(lines[at].trim(), following, fields);
    if (!found) break;
    fields.set(...found);
  }
  return { fields, length: at };
}

/** Says which field a line of the heading holds, or nothing for the first line of the body. */
function headingField(
  line: string,
  following: readonly string[],
  known: ReadonlyMap<string, string>,
): [string, string] | undefined {
  const header = headerLine.exec(line);
  // A second From names the author, and belongs to the body.
  if (header) return known.has(header[1].toLowerCase()) ? undefined : [header[1].toLowerCase(), header[2]];
  if (!known.has('subject')) return ['subject', line];
  if (known.has('date') || line.length > 120) return undefined;
  if (dateLine.test(line)) return ['date', line];

  const beforeDate = following.slice(0, 2).some((next) => dateLine.test(next.trim()));
  const name = nameLine.exec(line);
  if (name && !known.has('from') && (beforeDate || line.startsWith('['))) return ['from', name[1]];
  if (beforeDate && hasAddress(line)) return ['from', `${known.get('from') ?? ''} ${line}`];
  return undefined;
}
