import { expect, test } from 'vitest';
import { formatListing } from './listing.js';
import { formatRangeDiff } from './range-diff.js';
import { author } from '../test-support/mail.js';
import { day, post, posting, reviewOf, says } from '../test-support/series.js';

const series = posting({ total: 2 });
const question = says('a1', '> +int v1;\n\nWhy?', { id: 'q' });

test.each([
  [series, 'needs-review', 'reviewer', []],
  [post(1), 'incomplete', 'author', ['Example Author']],
  [series + question, 'changes-requested', 'author', ['Example Author']],
  [series + says('a0', 'With that fixed,\nTAG'), 'changes-requested', 'author', ['Example Author']],
  [series + says('a0', 'NAK.'), 'changes-requested', 'author', ['Example Author']],
  [
    series + question + says('q', 'For speed.', { from: author, minute: 2 * day }),
    'needs-review',
    'reviewer',
    ['Example Reviewer'],
  ],
  [series + says('a0', 'NAK.') + says('a0', 'TAG', { minute: 2 * day }), 'ready', 'maintainer', []],
  [series + question + says('a0', 'TAG', { minute: 2 * day }), 'ready', 'maintainer', []],
  [series + says('a0', 'Applied, thanks!'), 'applied', undefined, undefined],
  [series + says('a0', 'Applied, thanks!\n\n[1/2] ir: Step 1'), 'needs-review', 'reviewer', ['Example Reviewer']],
])('series %# is listed with its state', async (input, ...expected) => {
  const [{ status, waitsFor }] = (await reviewOf(input)).review.list().series;
  expect([status, waitsFor?.role, waitsFor?.people.map(({ name }) => name)]).toEqual(expected);
});

const titles = { 0: { title: 'other: Work' }, 1: { title: 'other: Add one', code: 'int other;' } };
const other = posting({ name: 'o', total: 1, at: 60, changed: titles });
const mailbox =
  series +
  other +
  question +
  posting({ name: 'b', total: 2, marks: 'v2', at: 2 * day }) +
  says('b2', 'TAG', { minute: 3 * day });

test('the listing says what each series lacks, and who it waits for', async () => {
  expect(formatListing((await reviewOf(mailbox)).review.list())).toBe(
    [
      '1. ir: Steps (v2, 2 patches, Example Author, 2026-01-03)',
      '    needs review; waits for a reviewer (Example Reviewer)',
      '    1: lacks Reviewed-by or Acked-by',
      '2. other: Work (v1, 1 patch, Example Author, 2026-01-01)',
      '    needs review; waits for a reviewer',
      '    1: lacks Reviewed-by or Acked-by\n',
    ].join('\n'),
  );
});

test.each([
  [1, 'v1 v2'],
  ['2', 'other'],
  ['<q@example.org>', 'v1 v2'],
  ['o1@example.org', 'other'],
  ['STEPS', 'v1 v2'],
  ['add one', 'other'],
])('%j picks one series', async (which, code) => {
  expect((await reviewOf(mailbox, { series: which })).code).toBe(code);
});

test.each([
  ['r: ', '2 series match "r: "; give the number of one: 1 (ir: Steps), 2 (other: Work)'],
  [3, 'none of the 2 series'],
])('%j picks none', async (which, message) => {
  await expect(reviewOf(mailbox, { series: which })).rejects.toThrow(message);
});

const lines = (third) => ['a', 'b', third, 'd', 'e', 'f', 'g', 'h'].map((name) => `int ${name};`).join('\n');
const version = (name, marks, at, changed, total = 3) => posting({ name, marks, at, total, changed });
const history =
  version('a', '', 0, { 1: { code: lines('c') } }) +
  says('a1', '> +int c;\n\nRename c.\n\n> +int h;\n\nAnd h?') +
  version('b', 'v2', 2 * day, { 1: { code: lines('c'), message: 'Explain it better.' } }) +
  version('c', 'v3', 3 * day, { 1: { code: lines('count'), message: 'Explain it better.' } }, 2);

test('a range-diff shows each change with the comments that it answers', async () => {
  expect(formatRangeDiff((await reviewOf(history)).review.rangeDiff())).toBe(
    `Series: ir: Steps (v2 to v3)
1 ! 1  ir: Step 1
    ## f1.c
     @@
     +int a;
     +int b;
    -+int c;
    ++int count;
     +int d;
     +int e;
     +int f;
    Answers Example Reviewer, on f1.c:12:
      | Rename c.
    No change for Example Reviewer, on f1.c:17:
      | And h?
2 = 2  ir: Step 2
3 < -  ir: Step 3
`,
  );
});

test('a range-diff compares any two versions, or two series that are given alone', async () => {
  const { review } = await reviewOf(history);
  const answers = (range) =>
    review
      .rangeDiff(range)
      .series[0].patches[0].changes.map(({ file, answers }) => [file, ...answers.map(({ text }) => text)]);
  expect(answers({ to: 2 })).toEqual([[null]]);
  expect(answers({ from: 'v1' })).toEqual([[null], ['f1.c', 'Rename c.']]);
  expect(() => review.rangeDiff({ from: 4 })).toThrow('this one has v1, v2, v3');
  const [{ patches }] = (await reviewOf(series + other)).review.rangeDiff().series;
  expect(patches.map(({ status }) => status)).toEqual(['changed', 'dropped']);
});
