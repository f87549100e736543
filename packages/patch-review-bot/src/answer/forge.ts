/** Posts findings on a merge or pull request: inline where they have a line, and the rest in one comment. */
import { inputError } from '../errors.js';
import { fingerprintMarker, markedFingerprints, type ChangeRequest } from '../read/forge/forge.js';
import type { Result } from '../result.js';
import { indent, oneLine, printable } from '../text.js';
import { formatSubject, pointsToPost, withoutTags, type Point } from './points.js';

/** Below GitHub's limit of 65,536 characters. */
const commentLimit = 60_000;
const detailsLimit = 20_000;

/** A zero-width space keeps `@name` from notifying anyone, and `#1` from linking. */
const silence = (text: string): string => withoutTags(text).replace(/@(?=\S)|[#!](?=\d)/g, '$&\u200b');

const plain = (text: string): string => silence(oneLine(text).slice(0, 2000)).replace(/[\\`*_[\]<>&|~$:]/g, '\\$&');

/** No line starts with others' text, where GitLab would obey `/merge`, and no line can close the fence. */
const block = (text: string): string =>
  `\`\`\`text\n${indent(silence(printable(text.slice(0, detailsLimit))), '| ')}\n\`\`\``;

function markdown({ finding: { severity, message, rule, details } }: Point): string {
  return `**${severity}** (\`${rule}\`): ${plain(message)}${details ? `\n\n${block(details)}` : ''}`;
}

function summaryEntry(point: Point): string {
  const { file, line } = point.finding;
  const place = file === null ? '' : `, ${plain(file)}${line === null ? '' : ` line ${line}`}`;
  return `On ${plain(formatSubject(point.patch))}${place}\n\n${markdown(point)}`;
}

const signed = (text: string, points: readonly Point[]): string =>
  `${text}\n\n${fingerprintMarker(points.map(({ fingerprint }) => fingerprint))}`;

/** Returns how many comments were posted. */
export async function postComments(result: Result, request: ChangeRequest): Promise<number> {
  const series = result.series.filter(({ cover }) => cover?.message.id === request.url);
  const said = new Set(request.comments.flatMap(({ body }) => markedFingerprints(body) ?? []));
  const points = series.flatMap((one) => pointsToPost(result, one));
  const files = series.flatMap(({ patches }) => patches.flatMap((patch) => patch.files));
  const firstName = (path: string) =>
    files.reduceRight((name, file) => (file.path === name ? file.oldPath : name), path);

  let posted = 0;
  const batches: Point[][] = [];
  let room = 0;
  for (const point of points.filter(({ fingerprint }) => !said.has(fingerprint))) {
    const place = point.finding.finalPlace;
    const position = place && { ...place, oldFile: firstName(place.file) };
    if (position && (await request.commentOnLine(signed(markdown(point), [point]), position))) {
      posted++;
      continue;
    }
    const size = signed(summaryEntry(point), [point]).length;
    if (size > room) {
      batches.push([]);
      room = commentLimit;
    }
    batches[batches.length - 1].push(point);
    room -= size;
  }
  for (const batch of batches) {
    const accepted = await request.comment(signed(batch.map(summaryEntry).join('\n\n'), batch));
    if (!accepted) throw inputError(request.url, 'the forge refused the comment');
  }
  return posted + batches.length;
}
