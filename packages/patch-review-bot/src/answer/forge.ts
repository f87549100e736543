/**
 * Keeps a merge or pull request in step with the findings. Those on lines get a thread for each rule, which is resolved
 * once they are mended, and one summary comment holds the rest. The comments themselves are the only state.
 */
import { inputError } from '../errors.js';
import type { Series } from '../model.js';
import { whenRefused } from '../read/forge/client.js';
import { markedFingerprints, type ChangeRequest, type OwnComment, type ThreadPlace } from '../read/forge/forge.js';
import type { Result } from '../result.js';
import { isMended, mendedText, summaryText, threadText } from './forge-text.js';
import { groupPoints, pointsOnSeries, pointsToPost, type Point } from './points.js';

/** The fingerprints of more findings would not fit in a comment. */
const threadCapacity = 1000;

const fingerprintsOf = (points: readonly Point[]): string[] => points.map(({ fingerprint }) => fingerprint);

/** Forges drop the white space around a text, and may change its line ends. */
const saysSame = ({ body }: OwnComment, text: string): boolean => body.replaceAll('\r\n', '\n').trim() === text;

function placeOf({ patch, finding }: Point, series: Series, request: ChangeRequest): ThreadPlace | undefined {
  const place = finding.finalPlace;
  if (!place || request.beforeMerge.has(patch.message.id ?? '')) return undefined;
  const files = series.patches.flatMap((one) => one.files);
  return {
    ...place,
    oldFile: files.reduceRight((name, file) => (file.path === name ? file.oldPath : name), place.file),
  };
}

/** Starts a thread for each rule that has new findings. Returns the points of each. */
async function startThreads(points: readonly Point[], series: Series, request: ChangeRequest): Promise<Point[][]> {
  const started = [];
  const onLines = points.filter(({ finding }) => finding.finalPlace);
  for (const like of groupPoints(onLines, ({ finding }) => finding.rule)) {
    for (let at = 0; at < like.length; at += threadCapacity) {
      const group = like.slice(at, at + threadCapacity);
      const place = placeOf(group[0], series, request);
      if (place && (await request.board.post(threadText(group, fingerprintsOf(group)), place))) started.push(group);
    }
  }
  return started;
}

/**
 * Returns whether the thread changed. It is resolved or reopened only at the moment when its findings go or return, so
 * that what a person does with it afterwards stands.
 */
async function updateThread(thread: OwnComment, found: readonly Point[], sawEverything: boolean): Promise<boolean> {
  const fingerprints = markedFingerprints(thread.body) ?? [];
  const marked = new Set(fingerprints);
  const standing = found.filter(({ fingerprint }) => marked.has(fingerprint));
  const wasMended = isMended(thread.body);
  if (standing.length === 0) {
    if (wasMended || !sawEverything) return false;
    // A token may be allowed to comment and not to resolve.
    const refusal = await thread.setResolved(true).then(() => undefined, whenRefused);
    await thread.edit(mendedText(thread.body, refusal));
    return true;
  }
  const text = threadText(standing, fingerprints);
  if (saysSame(thread, text)) return false;
  if (wasMended) await thread.setResolved(false).catch(whenRefused);
  await thread.edit(text);
  return true;
}

/** Returns how many comments were posted or changed. */
export async function postComments(result: Result, request: ChangeRequest): Promise<number> {
  const series = result.series.find(({ cover }) => cover?.message.id === request.url);
  if (!series) return 0;
  const own = await request.board.ownComments();
  const threads = own.filter(({ isThread }) => isThread);
  const said = new Set(threads.flatMap(({ body }) => markedFingerprints(body) ?? []));
  const points = pointsToPost(result, series);

  const unsaid = points.filter(({ fingerprint }) => !said.has(fingerprint));
  const started = await startThreads(unsaid, series, request);
  const threaded = new Set([...points.filter(({ fingerprint }) => said.has(fingerprint)), ...started.flat()]);
  let changes = started.length;

  const summary = own.find(({ isThread }) => !isThread);
  const text = summaryText(
    [...threaded],
    points.filter((point) => !threaded.has(point)),
  );
  if (summary ? !saysSame(summary, text) : points.length > 0) {
    if (summary) await summary.edit(text);
    else if (!(await request.board.post(text))) throw inputError(request.url, 'the forge refused the comment');
    changes++;
  }

  // A finding that is merely below the severity that is posted, or in a diff that was withheld, is not mended.
  const found = pointsOnSeries(series, undefined);
  const sawEverything = request.commits.every(({ withheld = [] }) => withheld.length === 0);
  for (const thread of threads) if (await updateThread(thread, found, sawEverything)) changes++;
  return changes;
}
