import { expect, test } from 'vitest';
import { commandFolder } from '../test-support/command.js';

const { save, tepui } = commandFolder();

test('findings change the exit status of a review only when asked to', () => {
  save('a.patch', '--- a/a.c\n+++ b/a.c\n@@ -0,0 +1 @@\n+x = nir_op_infos[load->intrinsic];\n');
  const { status, stdout } = tepui(['review', 'a.patch', '--json']);
  expect([status, JSON.parse(stdout).patches[0].findings.at(-1).rule]).toEqual([0, 'wrong-opcode-table']);
  expect(tepui(['review', 'a.patch', '--fail-on', 'warning']).status).toBe(1);
});

test('a review lists the series of a mailbox, picks one, and compares its versions', () => {
  const mail = (subject, file, code) =>
    `From a@example.org Thu Jan  1 00:00:00 2026\nFrom: a@example.org\nSubject: ${subject}\n\n---\n--- a/${file}\n+++ b/${file}\n@@ -0,0 +1 @@\n+${code}\n\n`;
  save(
    'list.mbox',
    mail('[PATCH] a: One', 'a.c', 'old') +
      mail('[PATCH] b: Two', 'b.c', 'two') +
      mail('[PATCH v2] a: One', 'a.c', 'new'),
  );
  const review = (...args) => tepui(['review', 'list.mbox', ...args]);
  expect(JSON.parse(review('--list', '--json').stdout).series).toMatchObject([{ versions: ['1', '2'] }, { number: 2 }]);
  expect(review('--series', 'two', '--format', 'mbox').stdout.match(/^\+\w+/gm)).toEqual(['+two']);
  expect(review('--versions', '1..2').stdout).toContain('-+old\n    ++new');
  expect([review('--series', '3').status, review('--list', '--format', 'mbox').status]).toEqual([1, 2]);
});
