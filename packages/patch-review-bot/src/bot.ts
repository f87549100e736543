import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { checkOptions } from '@tepui/core';
import { readFile, realpath } from 'node:fs/promises';
import { postComments } from './answer/forge.js';
import { formatJson, toReport } from './answer/json.js';
import { formatReplies, sendReplies, type MailOptions } from './answer/mail.js';
import { toListing } from './answer/listing.js';
import { formatMbox, mboxWarnings } from './answer/mbox.js';
import { toRangeDiff, type VersionRange } from './answer/range-diff.js';
import { formatSarif } from './answer/sarif.js';
import { formatTerminal } from './answer/terminal.js';
import { inputError, unreadable } from './errors.js';
import { repositoryRoot, resolveCommit } from './git.js';
import { chooseBase, configAt } from './measure/base.js';
import { measureSeries, type MeasureOptions } from './measure/measure.js';
import type { Series } from './model.js';
import { mailShapes, reviewShapes, severityShape, versionShapes } from './option-shapes.js';
import type { ForgeTokens } from './read/forge/open.js';
import { parseMailmap } from './read/mailmap.js';
import { isRevisionRange, readSources } from './read/sources.js';
import type { Measurement, RangeDiff, ReviewReport, SeriesListing, Severity } from './report.js';
import { latestSeries, type Result } from './result.js';
import { configName, parseConfig, presetConfig, type Config } from './review/config.js';
import { seriesReviewer } from './review/review.js';
import { Revision } from './review/revision.js';
import { isAtLeast } from './review/severity.js';
import { applySilences } from './review/silence.js';
import { assemble } from './series/assemble.js';
import { postedIn } from './series/group.js';
import { selectSeries } from './series/select.js';

/** For `reviewPatches`. */
export interface ReviewOptions {
  /** The repository that the patches are for. A revision range, `base` and `measure` imply the current folder. */
  readonly repository?: string;
  /** The revision that the series apply to. By default, what each names, or `HEAD`. */
  readonly base?: string;
  /** A configuration file, or the name of a preset, to use in place of the base revision's configuration. */
  readonly config?: string;
  readonly preset?: string;
  /** The severity below which nothing is posted, in place of the configuration's. */
  readonly post?: Severity;
  /** Picks one series: by its number in the listing, by a Message-ID in its thread, or by words of a title. */
  readonly series?: string | number;
  /** A file in the form of git's `.mailmap`, for those who send from one address and sign with another. */
  readonly mailmap?: string;
  /** Runs the patches' code. */
  readonly measure?: MeasureOptions;
  readonly tokens?: ForgeTokens;
}

/** The values of `--format`. */
export type ReviewFormat = 'text' | 'json' | 'mail' | 'sarif' | 'mbox';

/** What `reviewPatches` found, ready to print or to send. */
export interface Review {
  /** The data that the `json` format prints. */
  report(): ReviewReport;
  /** The text, in pieces. */
  format(format: ReviewFormat, mail?: MailOptions): AsyncIterable<string>;
  /** The latest version of each series, with what it lacks and who it waits for. */
  list(): SeriesListing;
  /** How two versions of each series differ, with the comments that each change answers. Throws if none has both. */
  rangeDiff(versions?: VersionRange): RangeDiff;
  /** Why the `mbox` format may not hold the series as it was sent, and each patch and tag that it leaves out. */
  mboxWarnings(): string[];
  /** Whether the latest version of any series has a finding at least this severe. */
  hasFindings(severity: Severity): boolean;
  /** Answers each series where it came from, leaving out what was said before. Returns how many messages went out. */
  send(mail?: MailOptions): Promise<number>;
}

/** Decodes strictly, since a wrong guess would garble the messages that are sent to others. */
function readSettings(path: string): Promise<string> {
  const decode = (bytes: Uint8Array) =>
    new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  return readFile(path).then(decode).catch(unreadable(path));
}

async function chosenConfig({ config, preset }: ReviewOptions): Promise<Config | undefined> {
  if (config !== undefined) return parseConfig(await readSettings(config), config);
  return preset === undefined ? undefined : presetConfig(preset);
}

/** Reads, reviews and, if asked, measures the series in `sources`. Nothing is sent. */
export async function reviewPatches(sources: readonly string[], options: ReviewOptions = {}): Promise<Review> {
  checkOptions(options, reviewShapes);
  const implied = options.measure !== undefined || options.base !== undefined || sources.some(isRevisionRange);
  const folder = options.repository ?? (implied ? '.' : undefined);
  const repository = folder && repositoryRoot(folder);
  const givenBase = repository && options.base && resolveCommit(repository, options.base);
  const chosen = await chosenConfig(options);
  const withAliases = options.mailmap && parseMailmap(await readSettings(options.mailmap), options.mailmap);

  const { messages, requests: opened } = await readSources(sources, repository ?? '.', options.tokens ?? {});
  const all = assemble(withAliases ? messages.map(withAliases) : messages);
  if (messages.every(({ isPage }) => isPage) && all.series.length + all.pullRequests.length === 0) {
    throw inputError(sources.join(', '), 'found no mail, and no patch');
  }
  const assembly = options.series === undefined ? all : selectSeries(all, `${options.series}`);
  const requests = opened.filter(({ url }) => assembly.series.some((one) => postedIn(one)[0].message.origin === url));

  const latest = new Set(latestSeries(assembly));
  const reviewers = new Map<string | undefined, { config: Config; review: (series: Series) => void }>();
  const configs = new Map<Series, Config>();
  const measurements = new Map<Series, Measurement>();
  for (const series of assembly.series) {
    const base = repository && (givenBase ?? chooseBase(repository, series));
    let reviewer = reviewers.get(base);
    if (!reviewer) {
      const found = chosen ?? (repository && base ? configAt(repository, base) : undefined) ?? presetConfig('mesa');
      const config = { ...found, post: options.post ?? found.post };
      const revision = repository && base ? new Revision(repository, base) : undefined;
      reviewers.set(base, (reviewer = { config, review: seriesReviewer(config, revision) }));
    }
    configs.set(series, reviewer.config);
    reviewer.review(series);

    if (!options.measure || !repository || !base || !latest.has(series)) continue;
    const config = reviewer.config.measure ?? configAt(repository, base)?.measure;
    if (!config) throw inputError(base, `to measure, this revision needs a ${configName} with a "measure" section`);
    const { shaders } = options.measure;
    const absolute = shaders && (await realpath(shaders).catch(unreadable(shaders)));
    measurements.set(
      series,
      await measureSeries(series, { repository, base, config }, { ...options.measure, shaders: absolute }),
    );
  }
  for (const [series, config] of configs) applySilences(series, config);
  return asReview({ ...assembly, requests, configs, measurements });
}

function asReview(result: Result): Review {
  const formats = {
    text: formatTerminal,
    json: formatJson,
    mail: formatReplies,
    sarif: () => [formatSarif(result)],
    mbox: formatMbox,
  };
  return {
    report: () => toReport(result),
    async *format(format, mail = {}) {
      checkOptions(format, new Set(Object.keys(formats)), 'the format');
      checkOptions(mail, mailShapes);
      yield* formats[format](result, mail);
    },
    list: () => toListing(result),
    rangeDiff(versions = {}) {
      checkOptions(versions, versionShapes);
      return toRangeDiff(result, versions);
    },
    mboxWarnings: () => mboxWarnings(result),
    hasFindings(least) {
      checkOptions(least, severityShape, 'the severity');
      return latestSeries(result)
        .flatMap(({ cover, patches, inherited }) => [cover ?? [], patches, inherited].flat())
        .some(({ findings }) => findings.some(({ severity }) => isAtLeast(severity, least)));
    },
    async send(mail = {}) {
      checkOptions(mail, mailShapes);
      let sent = await sendReplies(result, mail);
      for (const request of result.requests) sent += await postComments(result, request);
      return sent;
    },
  };
}
