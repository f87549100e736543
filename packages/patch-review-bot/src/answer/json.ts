/** What `--json` prints. Programs depend on these fields, so the model is copied into them one by one. */
import type { Comment, Finding, Patch, Person, Remark, Series, Trailer } from '../model.js';
import { countLines } from '../read/diff/diffstat.js';
import type { CommentReport, DiscussionReport, FindingReport, PatchReport, PersonReport } from '../report.js';
import type { RemarkReport, ReviewReport, SeriesReport, SetAsideReport, TrailerReport } from '../report.js';
import type { Result } from '../result.js';
import type { SetAside } from '../series/assemble.js';
import { missingIndices, titleOf, wholeSeries } from '../series/group.js';
import { lackedTrailers } from '../series/trailers.js';
import { droppedBy } from '../series/versions.js';

export const person = (who: Person | undefined): PersonReport => ({
  name: who?.name ?? null,
  email: who?.email ?? null,
});

const remark = ({ author, text }: Remark): RemarkReport => ({ author: person(author), text });

export const comment = ({ file, line, approximate, replies, ...rest }: Comment): CommentReport => ({
  file,
  line,
  approximate,
  ...remark(rest),
  replies: replies.map(remark),
});

const trailer = ({ key, value, person: who, source, via, condition, messageId }: Trailer): TrailerReport => ({
  key,
  value,
  ...person(who),
  source,
  via,
  condition: condition ?? null,
  messageId: messageId ?? null,
});

const finding = ({ rule, severity, file, line, message, details }: Finding): FindingReport => ({
  rule,
  severity,
  file,
  line,
  message,
  details: details ?? null,
});

const discussion = (patch: Patch): DiscussionReport => ({
  title: patch.subject.title || null,
  messageId: patch.recovered ? null : (patch.message.id ?? null),
  author: person(patch.author),
  description: patch.description,
  replies: patch.replies.map(({ from, id }) => ({ author: person(from), messageId: id ?? null })),
  comments: patch.comments.map(comment),
  remarks: patch.remarks.map(remark),
  objections: patch.objections.map(remark),
  findings: patch.findings.map(finding),
});

function patchReport(patch: Patch, series: Series, required: readonly string[]): PatchReport {
  const { version, part, index, total, list, isPatch } = patch.subject;
  return {
    ...discussion(patch),
    version: version ?? series.version ?? null,
    part: part ?? null,
    index: index ?? (isPatch ? 1 : null),
    total: total ?? (isPatch ? 1 : null),
    list: list ?? null,
    source: patch.message.origin,
    recovered: patch.recovered,
    submitter: person(patch.submitter),
    sender: person(patch.message.from),
    files: patch.files.map((file) => ({
      path: file.path,
      oldPath: file.oldPath,
      status: file.status,
      binary: file.binary,
      added: countLines([file], '+'),
      removed: countLines([file], '-'),
    })),
    damage: patch.damage.map(({ kind, message, lossy }) => ({ kind, message, lossy })),
    trailers: patch.trailers.map(trailer),
    ignoredTrailers: patch.ignoredTrailers.map((ignored) => ({ ...trailer(ignored.trailer), reason: ignored.reason })),
    lacks: lackedTrailers(patch, required),
    untouched: patch.untouched.map(comment),
  };
}

export const setAsideReport = ({ message, reason }: SetAside): SetAsideReport => ({
  source: message.origin,
  messageId: message.id ?? null,
  subject: message.subject,
  author: person(message.from),
  reason,
});

function* lazily<T, U>(items: readonly T[], convert: (item: T) => U): Generator<U> {
  for (const item of items) yield convert(item);
}

function lists({ series: all, pullRequests, setAside, unplaced, configs, measurements }: Result) {
  const posted = all.flatMap((series) => series.patches.map((patch) => ({ patch, series })));
  const patchIndex = new Map(posted.map(({ patch }, index) => [patch, index]));
  const seriesIndex = new Map<Series | undefined, number>(all.map((series, index) => [series, index]));
  return {
    patches: lazily(posted, ({ patch, series }) => patchReport(patch, series, configs.get(series)?.trailers ?? [])),
    series: lazily(all, (series): SeriesReport => ({
      title: titleOf(series) || null,
      version: series.version ?? 1,
      total: series.total,
      cover: series.cover ? discussion(series.cover) : null,
      patches: wholeSeries(series).flatMap((patch) => patchIndex.get(patch) ?? []),
      missing: missingIndices(series),
      dropped: droppedBy(series).flatMap((patch) => patchIndex.get(patch) ?? []),
      previous: seriesIndex.get(series.previous) ?? null,
      measurement: measurements.get(series) ?? null,
    })),
    pullRequests: pullRequests.map(({ title, author, url, ref }) => ({
      title,
      author: person(author),
      url,
      ref: ref ?? null,
    })),
    setAside: setAside.map(setAsideReport),
    unplaced: unplaced.map(({ origin, subject, from }) => ({ source: origin, subject, author: person(from) })),
  };
}

const version = 1;

export function toReport(result: Result): ReviewReport {
  const { patches, series, ...rest } = lists(result);
  return { version, patches: [...patches], series: [...series], ...rest };
}

/** The report an item at a time, so that a large mailbox's is never whole in memory. */
export function* formatJson(result: Result): Generator<string> {
  yield `{\n  "version": ${version}`;
  for (const [name, items] of Object.entries<Iterable<object>>(lists(result))) {
    yield `,\n  "${name}": [`;
    let separator = '';
    for (const item of items) {
      yield separator + `\n${JSON.stringify(item, null, 2)}`.replaceAll('\n', '\n    ');
      separator = ',';
    }
    yield separator === '' ? ']' : '\n  ]';
  }
  yield '\n}\n';
}
