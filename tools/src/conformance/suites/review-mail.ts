/** The review bot on the corpus mail: the damaged list mail, and the samples of Patchwork and b4. */
import { reviewPatches, type ReviewReport } from '@tepui/patch-review-bot';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { attempt, type CaseResult, type Suite } from '../suite.js';

interface Place {
  file: string | null;
  line: number | null;
}

interface ListMail {
  file: string;
  subject: { version: number | null; part: number | null; n: number; m: number; title: string } | null;
  author: string;
  sender: string;
  trailers: { key: string; name: string; source: string }[];
  files: { path: string; added: number; removed: number }[];
  comments: (Place & { text: string; class: string })[];
  missed: (Place & { code: string })[];
  mustNotReportAsBug?: Place[];
}

interface Upstream {
  pullRequest?: boolean;
  hasDiff?: boolean;
  renames?: number;
  binary?: boolean;
  noNewlineMarkers?: number;
  htmlPartIgnored?: boolean;
  covers?: number;
  patches?: number;
  comments?: number;
  patchesPerSeries?: number[];
  receivedAll?: boolean;
  hasCover?: boolean;
  mismatchedTrailers?: string[];
  refs?: string[];
  test?: string;
}

const readJson = (path: string): unknown => JSON.parse(readFileSync(path, 'utf8'));
const squeeze = (text: string) => text.replace(/\s+/g, '');
const isNear = (a: Place, b: Place, lines: number) =>
  a.file === b.file && Math.abs((a.line ?? 0) - (b.line ?? 0)) <= lines;

function checkListMail(expected: ListMail, [patch]: ReviewReport['patches']): CaseResult[] {
  const { subject, comments, missed, mustNotReportAsBug = [] } = expected;
  const check = (what: string, run: () => void) => attempt(`mail/mesa-dev/${expected.file}: ${what}`, run);
  const found = (place: Place) => patch.findings.some((finding) => isNear(finding, place, 0));
  const tags = (list: readonly { key: string; name: string | null; source: string }[]) =>
    list.map(({ key, name, source }) => [key, name, source].join()).sort();
  return [
    check('subject and people', () => {
      const { title, version, part, index: n, total: m } = patch;
      assert.deepEqual(title === null ? null : { ...subject, title, version, part, n, m }, subject);
      assert.deepEqual([patch.author.name, patch.sender.name], [expected.author, expected.sender]);
    }),
    check('trailers', () => assert.deepEqual(tags(patch.trailers), tags(expected.trailers))),
    check('line counts', () =>
      assert.deepEqual(
        patch.files.map(({ path, added, removed }) => ({ path, added, removed })),
        expected.files,
      ),
    ),
    check('nothing invented', () => {
      assert.equal(patch.comments.length, comments.length);
      assert.ok(!mustNotReportAsBug.some(found));
    }),
    ...comments.map((comment, at) =>
      check(`comment ${at + 1}`, () =>
        assert.ok(
          patch.comments.some((one) => isNear(one, comment, 3) && squeeze(one.text).includes(squeeze(comment.text))),
        ),
      ),
    ),
    ...[
      ...comments.filter((comment) => comment.class === 'mechanical'),
      ...missed.filter(({ code }) => code.includes('nir_op_infos')),
    ].map((place) => check(`finding at line ${place.line ?? 0}`, () => assert.ok(found(place), 'no rule fires there'))),
  ];
}

/** What we make of a sample, in the terms of its `upstream` record. */
function observe(
  { patches, series, pullRequests }: ReviewReport,
  mbox: string,
): Required<Omit<Upstream, 'refs' | 'test'>> {
  const files = patches.flatMap((patch) => patch.files);
  return {
    pullRequest: pullRequests.length > 0,
    hasDiff: files.length > 0,
    renames: files.filter(({ status }) => status === 'renamed').length,
    binary: files.some(({ binary }) => binary),
    noNewlineMarkers: mbox.split('\n\\ No newline').length - 1,
    htmlPartIgnored: !/<(?:div|html)\b/.test(mbox),
    covers: series.filter(({ cover }) => cover).length,
    patches: patches.length,
    comments: patches.flatMap(({ replies }) => replies).length,
    patchesPerSeries: series.map((one) => one.patches.length),
    receivedAll: series.every(({ missing }) => missing.length === 0),
    hasCover: series.some(({ cover }) => cover),
    mismatchedTrailers: patches.flatMap(({ ignoredTrailers }) => ignoredTrailers.map(({ key }) => key)),
  };
}

/** The subjects and trailers of an mbox, without those that b4 adds for the person who runs it. */
const tagLines = (mbox: string) =>
  mbox.match(/^(?:Subject|Fixes|Link|[\w-]+-by): .*/gm)?.filter((line) => !line.includes('Test Override'));

async function checkSamples(corpus: string, tool: string): Promise<CaseResult[]> {
  const folder = join(corpus, 'mail', tool);
  const { files } = readJson(join(folder, 'expected.json')) as { files: Record<string, { upstream?: Upstream }> };
  const results: CaseResult[] = [];
  for (const [file, { upstream }] of Object.entries(files)) {
    if (!upstream) continue;
    const review = await reviewPatches([join(folder, file)]);
    const mbox = await text(review.format('mbox'));
    const { refs = [], test: _, ...facts } = upstream;
    // The other references need options of b4's own.
    const reference = refs.find((name) => /-ref-(?:defaults|unordered)/.test(name));
    results.push(
      attempt(`mail/${tool}/${file}`, () => {
        const observed = observe(review.report(), mbox);
        assert.deepEqual(observed, { ...observed, ...facts });
        if (refs.length === 0) return;
        assert.ok(reference);
        const wanted = tagLines(readFileSync(join(folder, 'samples', reference), 'utf8'));
        assert.deepEqual(tagLines(mbox), wanted);
      }),
    );
  }
  return results;
}

export const reviewMail: Suite[] = [
  {
    name: 'review-list-mail',
    async run({ corpus }) {
      const folder = join(corpus, 'mail/mesa-dev');
      const results: CaseResult[] = [];
      for (const mail of (readJson(join(folder, 'expected.json')) as { emails: ListMail[] }).emails) {
        results.push(...checkListMail(mail, (await reviewPatches([join(folder, mail.file)])).report().patches));
      }
      return results;
    },
  },
  ...['patchwork', 'b4'].map((tool): Suite => ({
    name: `review-${tool}`,
    run: ({ corpus }) => checkSamples(corpus, tool),
  })),
];
