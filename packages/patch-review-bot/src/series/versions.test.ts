import { expect, test } from 'vitest';
import { added, commit, mail } from '../test-support/mail.js';
import { day, post, posting, reviewOf, says } from '../test-support/series.js';

const series = posting({ total: 3 });
const stranger = 'Another Person <another@example.org>';
const again = (index, more = {}) =>
  post(index, { name: 'b', total: 3, marks: 'v2', parent: `a${index}`, at: day, code: `int fixed${index};`, ...more });
const single = (subject, file, code, at, more = {}) =>
  mail({ subject, id: `s${at}`, minute: at, body: commit(added(file, `int ${code};`)), ...more });

test.each([
  ['under its number', again(2)],
  ['with no number', again(2, { subject: '[PATCH v2] ir: Step 2' })],
  ['with no number, outside the thread', again(2, { subject: '[PATCH v2] ir: Step 2', parent: undefined })],
  ['with no number, in answer to the cover letter', again(2, { subject: '[PATCH v2] ir: Step 2', parent: 'a0' })],
  ['with a new title', again(2, { subject: '[PATCH v2] ir: A better step' })],
  ['in answer to a review', says('a2', 'Why?', { id: 'r' }) + again(2, { parent: 'r' })],
  ['twice', again(2, { code: 'int half;' }) + again(2, { name: 'c', marks: 'v3', parent: 'b2', at: 2 * day })],
])('a patch that is sent again %s replaces only itself', async (_, resend) => {
  expect((await reviewOf(series + resend)).code).toBe('v1 fixed2 v3');
});

test.each([
  ['v5', 'v5.1', 'v5.1', day],
  ['', 'v2', 'v2', 1],
  ['', 'v3', 'v2', day],
  ['v2', 'RESEND', 'RESEND', day],
])('two resends into %j, as %s and %s, make one series', async (marks, second, third, gap) => {
  const input = posting({ total: 3, marks }) + again(2, { marks: second }) + again(3, { marks: third, at: day + gap });
  expect(await reviewOf(input)).toMatchObject({ code: 'v1 fixed2 fixed3', warnings: '' });
});

test.each([
  ['a stranger', again(2, { from: stranger })],
  ['a namesake', again(2, { from: 'Example Author <another@example.org>' })],
  [
    'a stranger who names the author',
    again(2, { from: stranger, message: 'From: Example Author <author@example.org>\n\nWhy.' }),
  ],
  ['a follow-up', again(2, { subject: '[PATCH] ir: Follow up' })],
  ['a backport', again(2, { subject: '[PATCH 25.0] ir: Step 2' })],
])('%s replaces nothing, and takes no tag', async (_, other) => {
  const input = series + says('a0', 'TAG', { minute: 60 }) + other;
  expect(await reviewOf(input)).toMatchObject({ code: 'v1 v2 v3 fixed2', tagged: [1, 2, 3] });
});

test('a stranger fills no gap in a series', async () => {
  const input = [0, 1, 3].map((index) => post(index, { total: 3 })).join('') + post(2, { total: 3, from: stranger });
  expect((await reviewOf(input)).review.report().series.map(({ missing }) => missing)).toEqual([[2], [1, 3]]);
});

test.each(['', 'v2'])('a shared first patch does not make other work %j a new version', async (marks) => {
  const changed = { 0: { title: 'other: Work' }, 2: { title: 'other: Add', code: 'int other;' } };
  const other = posting({ name: 'b', total: 2, marks, at: 8 * day, changed });
  expect((await reviewOf(series + other)).code).toBe('v1 v2 v3 v1 other');
});

test.each([
  ['v2', 'f1.c', '', 'f2.c', 'old new'],
  ['v2', 'f1.c', '', 'f1.c', 'old new'],
  ['', 'f1.c', '', 'f1.c', 'old new'],
  ['', 'f1.c', 'v2', 'f1.c', 'new'],
  ['RFC v3', 'f1.c', 'RESEND', 'f1.c', 'new'],
])('one title as %j on %s, and then as %j on %s, gives %j', async (first, file, second, other, expected) => {
  const input =
    single(`[PATCH ${first}] docs: Update`, file, 'old', 0) +
    single(`[PATCH ${second}] docs: Update`, other, 'new', 28 * day);
  expect((await reviewOf(input)).code).toBe(expected);
});

test('one patch with the change-id of a series is all that is left of it', async () => {
  const id = 'change-id: 20260101-steps-0123456789ab\n';
  const first = posting({ total: 3, changed: { 0: { body: `The cover letter.\n\n${id}` } } });
  const body = commit(`${added('f2.c', 'int squashed;')}\n---\nbase-commit: 0123456789ab\n${id}`);
  const { code, warnings } = await reviewOf(
    first + mail({ subject: '[PATCH v2] ir: Step 2', id: 'b', minute: day, body }),
  );
  expect(code).toBe('squashed');
  expect(warnings).toMatch(/before has "ir: Step 1"[^]*before has "ir: Step 3"/);
});

test('the order of the mailbox does not matter', async () => {
  const next = posting({ name: 'b', total: 3, marks: 'v2', at: 2 * day, changed: { 1: { code: 'int fixed1;' } } });
  const mails = (series + says('a0', 'TAG') + next).split(/^(?=From sender)/m);
  expect(await reviewOf(mails.reverse().join(''))).toMatchObject({ code: 'fixed1 v2 v3', tagged: [2, 3] });
});

test('a patch that a new version drops is named', async () => {
  const { review, code, warnings } = await reviewOf(series + posting({ name: 'b', total: 2, marks: 'v2', at: day }));
  expect([code, warnings]).toEqual(['v1 v2', 'ir: Steps: only the version before has "ir: Step 3"']);
  expect(review.report().series[1].dropped).toEqual([2]);
});

test.each([
  [post(2, { total: 3, code: 'int twin;' }), 'same Message-ID'],
  [again(2, { subject: 'Re: [PATCH v2 2/3] ir: Step 2' }), 'suggestion'],
  [mail({ subject: '[PATCH] ir: Empty', id: 'e', body: 'The diff got lost.' }), 'has no diff'],
])('a patch that is in no series is reported (%#)', async (other, reason) => {
  const { review, code, warnings } = await reviewOf(series + other);
  expect(code).toBe('v1 v2 v3');
  expect(warnings).toContain(reason);
  expect(review.report().setAside).toMatchObject([{ reason: expect.stringContaining(reason) }]);
});

test('two series that are sent together stay apart', async () => {
  const bare = [1, 2].map((index) => post(index, { total: 2, parent: index === 2 && 'a1' })).join('');
  const changed = { 1: { title: 'other: One' }, 2: { title: 'other: Two' } };
  const { series: found } = (await reviewOf(bare + posting({ name: 'b', total: 2, at: 5, changed }))).review.report();
  expect(found).toMatchObject([
    { cover: null, patches: [0, 1] },
    { title: 'ir: Steps', patches: [2, 3] },
  ]);
});
