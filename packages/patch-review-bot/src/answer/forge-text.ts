/** The Markdown of the bot's comments on a forge. Whatever comes from a patch stays text. */
import { fingerprintMarker } from '../read/forge/forge.js';
import { indent, oneLine, plural, printable } from '../text.js';
import { formatSubject, groupPoints, withoutTags, type Point } from './points.js';

/** Below GitHub's limit of 65,536 characters. */
const commentLimit = 60_000;
const detailsLimit = 10_000;
const listedPlaces = 20;

/** A zero-width space keeps `@name` from notifying anyone, and `#1` from linking. */
const silence = (text: string): string => withoutTags(text).replace(/@(?=\S)|[#!](?=\d)/g, '$&\u200b');

const plain = (text: string): string => silence(oneLine(text).slice(0, 400)).replace(/[\\`*_[\]<>&|~$:]/g, '\\$&');

/** No line starts with others' text, where GitLab would obey `/merge`, and no line can close the fence. */
const block = (text: string): string =>
  `\`\`\`text\n${indent(silence(printable(text)), '| ').slice(0, detailsLimit)}\n\`\`\``;

function placeOf({ patch, finding: { file, line, finalPlace } }: Point): string {
  if (finalPlace) return `${plain(finalPlace.file)} line ${finalPlace.line}`;
  const inFile = file === null ? '' : `, ${plain(file)}${line === null ? '' : ` line ${line}`}`;
  return plain(formatSubject(patch)) + inFile;
}

const heading = ({ finding: { severity, rule, message } }: Point): string =>
  `**${severity}** (\`${rule}\`): ${plain(message)}`;

/** Findings of one rule: what the first says, then where each is, with its own words where they differ. */
function groupText(points: readonly Point[]): string {
  const [{ finding: first }] = points;
  const items = points.slice(0, listedPlaces).map((point) => {
    const { message } = point.finding;
    return `- At ${placeOf(point)}${message === first.message ? '' : `. ${plain(message)}`}`;
  });
  if (points.length > listedPlaces) items.push(`- And ${points.length - listedPlaces} more`);
  return [heading(points[0]), items.join('\n'), first.details ? block(first.details) : []].flat().join('\n\n');
}

/** The marker keeps the findings that the thread was started for, so that it knows them if they come back. */
export function threadText(points: readonly Point[], fingerprints: readonly string[]): string {
  return `${points.length === 1 ? heading(points[0]) : groupText(points)}\n\n${fingerprintMarker(fingerprints)}`;
}

const mendedHeading = '**Mended.**';
export const isMended = (body: string): boolean => body.startsWith(mendedHeading);

export function mendedText(body: string, refusal: string | undefined): string {
  const note = refusal === undefined ? '' : ` The bot cannot resolve this thread: ${plain(refusal)}`;
  return `${mendedHeading}${note}\n\n${body}`;
}

/** `listed` are the points that have no thread. */
export function summaryText(threaded: readonly Point[], listed: readonly Point[]): string {
  const count = [...threaded, ...listed].filter(({ finding }) => finding.rule !== 'measurement').length;
  const inThreads = groupPoints(threaded, ({ finding }) => finding.rule).map(
    (group) => `${group.length} of \`${group[0].finding.rule}\``,
  );
  const parts = [`**tepui review**: ${count === 0 ? 'no findings' : plural(count, 'finding')}. It approves nothing.`];
  if (inThreads.length > 0) parts.push(`On their lines: ${inThreads.join(', ')}.`);

  // A finding with a log keeps its own entry. The measurement comes first, so that it is never what is cut.
  const groups = groupPoints(listed, ({ finding, fingerprint }) => (finding.details ? fingerprint : finding.rule));
  const entries = groups.toSorted(
    (a, b) => Number(b[0].finding.rule === 'measurement') - Number(a[0].finding.rule === 'measurement'),
  );
  let [room, leftOut] = [commentLimit - parts.join().length, 0];
  for (const group of entries) {
    const text = groupText(group);
    if (text.length > room) {
      leftOut += group.length;
      continue;
    }
    parts.push(text);
    room -= text.length + 2;
  }
  if (leftOut > 0) parts.push(`There is no room here for ${plural(leftOut, 'more finding')}.`);
  return [...parts, fingerprintMarker([])].join('\n\n');
}
