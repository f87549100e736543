import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { reviewPatches } from '../index.js';
import { added, author, commit, diff, mail, reportOf, resultOf, reviewer } from '../test-support/mail.js';
import { repositoryWith, temporaryFile } from '../test-support/repository.js';
import { reviewOf } from '../test-support/series.js';

const change = 'diff --git a/a.c b/a.c\n--- a/a.c\n+++ b/a.c\n@@ -1 +1,2 @@\n int base;\n+int a;\n';
const patch = (message, more = {}) =>
  mail({ subject: '[PATCH] ir: Add', id: 'p', body: commit(change, message), ...more });
const mboxOf = async (input) => text((await reviewPatches([temporaryFile(input)])).format('mbox'));

test.each([
  ['a table', 'Results:\n\n  spills | 12 ---\n\nSo it is worth it.'],
  ['a diffstat', 'It saves:\n\n a.c | 2 --\n 1 file changed, 2 deletions(-)\n\nThat is all.'],
  ['a ruler', 'Before\n------\nSlow.'],
  ['a signature mark', 'One.\n-- \nTwo.'],
  ['a sample between scissors', 'It prints:\n---8<---\nerror\n---8<---\nNo more.'],
  ['a hunk', 'It undoes:\n@@ -1 +1 @@\n-old\n+new'],
  ['a date and an author', `From: ${reviewer}\nDate: Tue, 5 Mar 2019 08:00:00 +0900\n\nWhy.`],
  ['a folded subject', 'Subject: [PATCH] ir: A long\n title\n\nWhy.'],
  ['words like a header', `From: ${reviewer}\n\nSubject: verb, object.\n\nWhy.`],
])('git makes the same commit from the mbox as from a mail with %s', async (_, message) => {
  const input = patch(message).replace(/^Date: .*/m, 'Date: Thu, 1 Jan 2026 01:30:00 -0330');
  const { git } = repositoryWith({ 'a.c': 'int base;\n' });
  const [direct, through] = [input, await mboxOf(input)].map((mbox) => {
    git('reset', '--hard', 'base');
    git('am', temporaryFile(mbox));
    return git('log', '-1', '--format=%an %ae %aI %T%n%B');
  });
  expect(through).toBe(direct);
});

test.each([
  ['Example Author via List <list@example.org>', [`Reply-To: ${author}`]],
  ['Example Author via Relay <relay@example.org>', ['Reply-To: author@example.org']],
  [`"'Example Author' via group" <group@example.org>`, [`X-Original-From: ${author}`]],
  ['Example Author via List <list@example.org>', ['Reply-To: list@example.org', `Cc: ${reviewer}, ${author}`]],
  ['Example Author <list@example.org>', ['List-Post: <mailto:list@example.org>', `Reply-To: ${author}`]],
  [author, [`Reply-To: ${reviewer}`]],
])('the sender behind %s with %j', async (from, headers) => {
  const person = { name: 'Example Author', email: 'author@example.org' };
  expect((await reportOf(patch('Why.', { from, headers }))).patches).toMatchObject([
    { author: person, sender: person },
  ]);
});

test('a sender whom the list hides has the address of the sign-off', async () => {
  const [only] = (await reportOf(patch('Why.', { from: 'Example Author via List <list@example.org>' }))).patches;
  expect([only.sender.email, only.author.email]).toEqual([null, 'author@example.org']);
});

test.each([
  [['To: list@example.org', 'Cc: gone@example.org, stable@example.org'], ['list@example.org']],
  [
    ['To: a@example.org, b@example.org', 'Cc: ir-stable@lists.example.org, ir@lists.example.org'],
    ['ir@lists.example.org'],
  ],
  [['To: other@lists.example.org', 'List-Post: <mailto:ir@example.org>'], ['ir@example.org']],
  [['To: stable@example.org'], []],
])('the list of a mail with %j', async (headers, recipients) => {
  expect((await resultOf(patch('Why.', { headers }))).series[0].patches[0].message.recipients).toEqual(recipients);
});

test('each attached commit is a patch of its own', async () => {
  const file = (name) =>
    `From ${'a'.repeat(40)} Mon Sep 17 00:00:00 2001\nFrom: ${author}\nSubject: [PATCH] ir: Add ${name}\n\n${commit(added(name, 'int a;'), `For ${name}.`)}`;
  const part = (name) => `--b\nContent-Type: text/x-patch\nContent-Transfer-Encoding: base64\n\n${btoa(file(name))}\n`;
  const described = async (...names) => {
    const body = `--b\n\nSee the files.\n${names.map(part).join('')}--b--`;
    const headers = ['Content-Type: multipart/mixed; boundary=b'];
    const { patches, series } = await reportOf(mail({ subject: 'Some fixes', id: 'm', body, headers }));
    expect(series).toHaveLength(1);
    return patches.map(({ title, description }) => `${title}: ${description.split('\n')[0]}`);
  };
  expect(await described('a.c')).toEqual(['ir: Add a.c: For a.c.']);
  expect(await described('a.c', 'b.c')).toEqual(['ir: Add a.c: For a.c.', 'ir: Add b.c: For b.c.']);
});

test('prose after a whole diff is no part of it', async () => {
  const changes = diff('a.h', [' int a;', '-int b;', '+int c;']);
  const body = `Why.\n---\n${changes}\n\nOther patches in the queue are\n\nqueue/one.patch\nqueue/two.patch`;
  const { mbox, review } = await reviewOf(mail({ subject: '[PATCH] ir: Rename', body }));
  expect(mbox.slice(mbox.indexOf('diff --git')).trimEnd()).toBe(changes.trimEnd());
  expect(review.report().patches[0].damage).toEqual([]);
});
