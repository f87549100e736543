import { toReport } from '../answer/json.js';
import { readBytes } from '../read/files.js';
import { presetConfig } from '../review/config.js';
import { seriesReviewer } from '../review/review.js';
import { assemble } from '../series/assemble.js';

export const author = 'Example Author <author@example.org>';
export const reviewer = 'Example Reviewer <reviewer@example.org>';

/** A diff of one hunk, from lines that start with their markers. */
export function diff(path, lines, start = 10) {
  const count = (other) => lines.filter((line) => !line.startsWith(other)).length;
  const range = `@@ -${start},${count('+')} +${start},${count('-')} @@`;
  return [`diff --git a/${path} b/${path}`, `--- a/${path}`, `+++ b/${path}`, range, ...lines, ''].join('\n');
}

export const added = (path, code) =>
  diff(
    path,
    code.split('\n').map((line) => `+${line}`),
  );

export const commit = (changes, text = 'Explain the change.') =>
  `${text}\n\nSigned-off-by: ${author}\n---\n${changes}-- \n2.40.0\n`;

export function mail({ subject, body, id, parent, from = author, minute = 0, headers = [] }) {
  return [
    'From sender@example.org Thu Jan  1 00:00:00 2026',
    `From: ${from}`,
    `Subject: ${subject}`,
    `Date: ${new Date(Date.UTC(2026, 0, 1, 0, minute)).toUTCString()}`,
    ...(id ? [`Message-ID: <${id}@example.org>`] : []),
    ...(parent ? [`In-Reply-To: <${parent}@example.org>`] : []),
    ...headers,
    '',
    `${body}\n`,
  ].join('\n');
}

export const reply = (parent, body, more = {}) => mail({ subject: 'Re: it', from: reviewer, parent, body, ...more });

export const quote = (text) => text.trimEnd().replace(/^/gm, '> ');

export async function resultOf(input, config = presetConfig('mesa')) {
  const assembly = assemble(await readBytes(Buffer.from(input), 'test'));
  assembly.series.forEach(seriesReviewer(config));
  const configs = new Map(assembly.series.map((series) => [series, config]));
  return { ...assembly, requests: [], configs, measurements: new Map() };
}

export const reportOf = async (input, config) => toReport(await resultOf(input, config));
