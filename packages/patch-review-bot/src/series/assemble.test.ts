import { expect, test } from 'vitest';
import { added, author, commit, mail, quote, reply, reportOf, reviewer } from '../test-support/mail.js';

const code = (index) => `int a${index};\nint b;\nint c;\nint d;\nint e;\nint f;`;
const patch = (index, { version = 1, text = code(index), ...more } = {}) =>
  mail({
    subject: `[PATCH v${version} ${index}/3] ir: Step ${index}`,
    id: `v${version}.${index}`,
    parent: index > 0 && `v${version}.0`,
    minute: version * 100 + index,
    body: index > 0 ? commit(added(`f${index}.c`, text)) : 'The cover letter.',
    ...more,
  });
const series = [0, 1, 2, 3].map((index) => patch(index)).join('');
const collected = ({ patches }) =>
  patches.map(({ trailers }) => trailers.slice(1).map(({ key, via, source }) => `${key} ${via} ${source}`));

test('a series is put in order, once, with its gaps named', async () => {
  const report = await reportOf(patch(3) + patch(1) + patch(0) + patch(1));
  expect(report.patches.map(({ index }) => index)).toEqual([1, 3]);
  expect(report.series).toMatchObject([{ title: 'ir: Step 0', missing: [2], patches: [0, 1] }]);
});

test('patches that are not threaded are grouped by sender and time', async () => {
  const loose = (index, minute) => patch(index, { parent: undefined, id: `m${minute}`, minute });
  const report = await reportOf(loose(1, 0) + loose(2, 5) + loose(3, 500));
  expect(report.series.map(({ patches }) => patches)).toEqual([[0, 1], [2]]);
});

test('tags reach the patches that they are for', async () => {
  const report = await reportOf(
    series +
      reply('v1.0', `Tested-by: ${reviewer}`) +
      reply('v1.2', `Patches 1-2 are\nReviewed-by: ${reviewer}`) +
      reply('v1.3', `${reviewer} wrote:\n> Acked-by: ${reviewer}\n\nReviewed-by: ${reviewer}`, { from: author }),
  );
  expect(collected(report)).toEqual([
    ['Tested-by cover given', 'Reviewed-by series given'],
    ['Tested-by cover given', 'Reviewed-by reply given'],
    ['Tested-by cover given', 'Acked-by reply quoted'],
  ]);
  expect(report.patches.map(({ lacks }) => lacks)).toEqual([[], [], ['Reviewed-by|Acked-by']]);
  expect(report.patches[2].ignoredTrailers).toMatchObject([{ reason: `it was sent by ${author}` }]);
});

test('a trimmed quotation is placed in the patch, and an answer joins its comment', async () => {
  const comment = '> +int c;\n\nWhy c?\n\n[snip]\n\n> +int f;\nAnd f?\n\nThanks,\nExample\n-- \nA signature';
  const answer = `${quote('> +int c;\n\nWhy c?')}\n\nIt follows b.`;
  const thread = reply('v1.1', comment, { id: 'r' }) + reply('r', answer, { from: author, minute: 1 });
  expect((await reportOf(series + thread)).patches[0].comments).toMatchObject([
    {
      file: 'f1.c',
      line: 12,
      text: 'Why c?',
      replies: [{ text: 'It follows b.', author: { name: 'Example Author' } }],
    },
    { file: 'f1.c', line: 15, text: 'And f?', replies: [] },
  ]);
});

test('the next version shows the comments that it left untouched, and keeps the tags of unchanged patches', async () => {
  const review = reply('v1.1', '> +int b;\nRename b.\n> +int f;\nRename f.') + reply('v1.0', `Acked-by: ${reviewer}`);
  const next = [0, 1, 2, 3].map((index) =>
    patch(index, { version: 2, ...(index === 1 && { text: code(1).replace('b', 'x') }) }),
  );
  const report = await reportOf(series + review + next.join(''));
  expect(report.series[1].previous).toBe(0);
  expect(report.patches[3].untouched.map(({ text }) => text)).toEqual(['Rename f.']);
  expect(collected(report).slice(3, 5)).toEqual([[], ['Acked-by earlier-version given']]);
});

test.each([
  ['rerolled', { version: 2, parent: 'v1.2' }],
  ['resent', { subject: '[PATCH RESEND 2/3] ir: Step 2', id: 'again', parent: undefined, minute: 900 }],
])('a single %s patch takes its place in the series', async (_, more) => {
  const report = await reportOf(series + patch(2, more));
  expect(report.series[1]).toMatchObject({ patches: [0, 3, 2], missing: [] });
});

test('a thread that loops ends', async () => {
  const report = await reportOf(reply('b', 'One.', { id: 'a' }) + reply('a', 'Two.', { id: 'b' }));
  expect(report.unplaced).toHaveLength(2);
});
