import type { Comment, Patch, Remark, Series, Trailer } from '../model.js';
import { countLines } from '../read/diff/diffstat.js';
import { formatPerson } from '../read/person.js';
import type { Result } from '../result.js';
import { addedLine } from '../review/added-line.js';
import { indexOf, missingIndices, postedIn, titleOf, versionName } from '../series/group.js';
import { lackedTrailers } from '../series/trailers.js';
import { droppedBy } from '../series/versions.js';
import { indent, oneLine, plural, printable, ranges } from '../text.js';
import { describeFinding, describeMeasurement, formatSubject } from './points.js';

const place = (file: string | null, line: number | null): string =>
  file === null ? 'commit message' : oneLine(file) + (line === null ? '' : `:${line}`);

const said = ({ author, text }: Remark): string => `${author?.name ?? 'someone'}: ${text.replaceAll('\n', '\n  ')}`;

function commentText(comment: Comment): string {
  const heading = `${place(comment.file, comment.line)}${comment.approximate ? ' (about)' : ''}: ${said(comment)}`;
  return [heading, ...comment.replies.map((reply) => indent(said(reply), '  '))].join('\n');
}

const origins = {
  commit: '',
  reply: 'in a reply',
  cover: 'on the cover letter',
  series: 'on another patch',
  'earlier-version': 'on the version before',
};

function trailerText({ key, value, source, via, condition }: Trailer): string {
  const notes = [source === 'quoted' && 'quoted', origins[via], condition && `"${condition}"`].filter(Boolean);
  return `${key}: ${value}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`;
}

function patchText(patch: Patch, required: readonly string[]): string {
  const section = (title: string, items: readonly string[]) =>
    items.length === 0 ? [] : [`  ${title}:`, ...items.map((item) => indent(item, '    '))];
  const findings = patch.findings.map((finding) => {
    const shown = finding.details ?? addedLine(patch, finding)?.text.trim();
    const where = finding.file === null ? '' : `${place(finding.file, finding.line)}: `;
    return where + describeFinding(finding) + (shown ? `\n${indent(shown, '  | ')}` : '');
  });
  return [
    formatSubject(patch),
    `  Author: ${patch.author ? formatPerson(patch.author) : 'unknown'}`,
    ...section(
      'Files',
      patch.files.map((file) => `${oneLine(file.path)} +${countLines([file], '+')} -${countLines([file], '-')}`),
    ),
    ...section(
      'Recovery',
      patch.damage.map(({ message }) => message),
    ),
    ...section('Trailers', patch.trailers.map(trailerText)),
    ...section(
      'Ignored',
      patch.ignoredTrailers.map(
        ({ trailer, reason }) => `${trailerText({ ...trailer, condition: undefined })}: ${reason}`,
      ),
    ),
    ...section(
      'Still lacks',
      lackedTrailers(patch, required).map((keys) => keys.replaceAll('|', ' or ')),
    ),
    ...section('Objections', patch.objections.map(said)),
    ...section('Remarks', patch.remarks.map(said)),
    ...section('Comments', patch.comments.map(commentText)),
    ...section('Untouched since the version before', patch.untouched.map(commentText)),
    ...section('Findings', findings),
  ].join('\n');
}

function seriesText(series: Series, { configs, measurements }: Result): string[] {
  const [config, measurement] = [configs.get(series), measurements.get(series)];
  const missing = missingIndices(series);
  const facts = [
    `version ${versionName(series)}`,
    `${series.patches.length} of ${series.total}`,
    series.inherited.length > 0 && `${ranges(series.inherited.map(indexOf))} from the version before`,
    missing.length > 0 && `missing ${ranges(missing)}`,
    config && `rules from ${config.origin}`,
  ];
  const measured = measurement && describeMeasurement(measurement);
  return [
    `Series: ${oneLine(titleOf(series)) || '(no subject)'} (${facts.filter(Boolean).join('; ')})`,
    ...droppedBy(series).map((patch) => `Dropped from the version before: ${formatSubject(patch)}`),
    ...(series.cover ? [patchText(series.cover, [])] : []),
    ...series.patches.map((patch) => patchText(patch, config?.trailers ?? [])),
    ...(measured ? [`${measured.message}\n${indent(measured.details, '  ')}`] : []),
  ];
}

export function* formatTerminal(result: Result): Generator<string> {
  let [patches, findings] = [0, 0];
  for (const series of result.series) {
    yield `${printable(seriesText(series, result).join('\n\n'))}\n\n`;
    patches += series.patches.length;
    for (const patch of postedIn(series)) findings += patch.findings.length;
  }
  for (const { title, url, ref } of result.pullRequests)
    yield `${oneLine(`Pull request: ${title}: ${url} ${ref ?? ''}`)}\n`;
  for (const { message, reason } of result.setAside)
    yield `${oneLine(`In no series: ${message.origin}: ${message.subject}: ${reason}`)}\n`;
  const explained = new Set(result.setAside.map(({ message }) => message));
  for (const { origin, subject } of result.unplaced.filter((message) => !explained.has(message)))
    yield `${oneLine(`Not a patch, nor a reply to one: ${origin}: ${subject}`)}\n`;
  yield `${patches} ${patches === 1 ? 'patch' : 'patches'}, ${plural(findings, 'finding')}\n`;
}
