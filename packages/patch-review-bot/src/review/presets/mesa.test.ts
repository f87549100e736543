import { describe, expect, test } from 'vitest';
import { reviewPatches } from '../../index.js';
import { added, commit, diff, mail, reportOf } from '../../test-support/mail.js';
import { repositoryWith, temporaryFile, temporaryFolder } from '../../test-support/repository.js';

const patch = ({ subject = 'ir: Step', text, changes = added('a.c', 'a();') }) =>
  mail({ subject: `[PATCH] ${subject}`, body: commit(changes, text) });
const rulesOn = async (parts) => (await reportOf(patch(parts))).patches[0].findings.map(({ rule }) => rule);

async function messagesOn(parts, { folder }) {
  const review = await reviewPatches([temporaryFile(patch(parts))], { repository: folder });
  return review.report().patches[0].findings.map(({ message }) => message);
}

test.each([
  ['st/mesa, ir: Step', []],
  ['Take a step', ['subject-prefix']],
  [`Revert "ir: ${'Long '.repeat(15)}"`, []],
  ['fixup! ir: Step', ['fixup-commit']],
  ['squash! Step', ['fixup-commit']],
  ['fixup: typo', ['fixup-commit']],
  ['ir: Fixup the offsets', []],
])('the subject %j gives %j', async (subject, expected) => {
  expect(await rulesOn({ subject })).toEqual(expected);
});

test.each([
  ['Fixes: 0123456789a ("ir: Add a step")', []],
  ['Fixes: 0123456789a\n       ("ir: Add a step")', []],
  ['Fixes: 0123456789a "ir: Add a step"', ['fixes-quotes']],
  ['Fixes: 0123456789a\nTested-by: Example Reviewer <reviewer@example.org>', ['fixes-form']],
  ['Fixes: 0123456789a: ir: Add a step', ['fixes-quotes']],
  ['Fixes: the crash on start', ['fixes-form']],
  ['This also\nfixes:\n  one.test\n  two.test', []],
  ['Fixes: #12', ['fixes-issue']],
  ['Fixes: https://forge.example/mesa/-/issues/12', ['fixes-issue']],
  ['Closes: https://forge.example/mesa/-/issues/12', []],
  ['Closes: #12', ['closes-url']],
  ['Backport-to: 25.1', []],
  ['Backport-to: *', []],
  ['Backport-to: stable', ['backport-form']],
  ['Backport-to: 25.1.3', ['backport-form']],
  ['Backport-to: 25.1\nBackport-to: 25.0', ['backport-once']],
  ['Cc: "17.3" "18.0" <mesa-stable@lists.example.org>', ['stable-cc']],
  ['Cc: Mesa Stable <mesa-stable@lists.example.org>', ['stable-form', 'stable-cc']],
  ['Cc: stable', ['stable-form']],
  ['Cc: 25.1', ['stable-form']],
  ['Cc: Example Reviewer <reviewer@example.org>', []],
])('%j gives %j', async (text, expected) => {
  expect(await rulesOn({ text })).toEqual(expected);
});

const words = 'and then some more words that take the line well past its limit of length';
test.each([
  [`It is prose ${words}`, ['body-width']],
  [`a.c:12:3: error: it is a log ${words}`, []],
  [`a.c(12) : warning C4090: it is a log ${words}`, []],
  [`error: it is a log\nwhich goes on ${words}`, []],
  [`error: it is a log\n\nIt is prose ${words}`, ['body-width']],
  [`$ run a command ${words}`, []],
  [`#3 in a backtrace ${words}`, []],
  [`==12== Invalid read ${words}`, []],
  [`\`\`\`\nfenced\n\ntext ${words}\n\`\`\``, []],
  ['meson setup build -Dgallium-drivers=llvmpipe,softpipe -Dvulkan-drivers=amd -Dglx=disabled', []],
])('the width of %j gives %j', async (text, expected) => {
  expect(await rulesOn({ text })).toEqual(expected);
});

test('conflict markers are errors in any file, and a heading is none', async () => {
  const changes = added('notes.rst', '<<<<<<< HEAD\nHeading\n=======\n>>>>>>> topic');
  const { findings } = (await reportOf(patch({ changes }))).patches[0];
  expect(findings).toMatchObject([10, 13].map((line) => ({ rule: 'conflict-marker', severity: 'error', line })));
});

test('a Fixes: tag must name a commit of the base, with its subject', async () => {
  const repository = repositoryWith({ a: '' });
  const head = () => repository.git('rev-parse', '--short=11', 'HEAD').trim();
  repository.commit('ir: Never merged', { a: 'other' });
  const stray = head();
  repository.git('reset', '--hard', 'base');
  repository.commit('ir: Add the step that was wrong', { a: 'a' });
  const faults = (text, where = repository) => messagesOn({ text }, where);
  const fault = (words) => [expect.stringContaining(words)];

  expect(await faults(`Fixes: ${head()} ("ir: Add the step\n  that was wrong")`)).toEqual([]);
  expect(await faults(`Fixes: ${head()} ("vc4: Something else")`)).toEqual(
    fault('is "ir: Add the step that was wrong"'),
  );
  expect(await faults('Fixes: 0123456789a ("ir: Add")')).toEqual(fault('there is no commit 0123456789a'));
  expect(await faults(`Fixes: ${stray} ("ir: Never merged")`)).toEqual(fault('not in the history'));
  expect(await faults(`Fixes: ${stray} ("ir: Never merged")\n(cherry picked from commit ${stray})`)).toEqual([]);

  const shallow = { folder: temporaryFolder() };
  repository.git('clone', '--depth=1', `file://${repository.folder}`, shallow.folder);
  expect(await faults('Fixes: 0123456789a ("ir: Add")', shallow)).toEqual([]);
});

describe('indentation', () => {
  const tabs = (wanted) => [`This is indented with tabs, where the file takes ${wanted}.`];
  const inRepository = (changes) =>
    messagesOn(
      { changes },
      repositoryWith({
        '.editorconfig': 'root = true\n[*.{c,h}]\nindent_style = space\nindent_size = 3\n',
        'tabs/.editorconfig': '[*.c]\nindent_style = tab\n',
        'wide/.editorconfig': '[*.c]\nindent_size = 8\n',
      }),
    );
  const created = (path, code) => added(path, code).replace(/--- a.*/, '--- /dev/null');

  test.each([
    ['a.c', ['    a();', '+\tb();', '+\tc();'], tabs('3 spaces')],
    ['a.c', [' \ta();', '+\tb();'], []],
    [
      'a.c',
      ['    a();', '+   if (a) {', '+       b();'],
      ['This is indented with 4 spaces, where the file takes 3 spaces.'],
    ],
    ['a.c', ['     a();', '+    if (a) {', '+        b();'], []],
    ['a.c', ['    a();', '+   if (a &&', '+       b) {', '+      c(1,', '+        2);'], []],
    ['tabs/a.c', ['+\tb();'], []],
    ['tabs/a.h', ['+\tb();'], tabs('spaces')],
    [
      'tabs/a.c',
      [' \tif (a) {', '+                b();'],
      ['This is indented with spaces, where the file takes tabs.'],
    ],
    ['Makefile', ['+\tb'], []],
  ])('in %s, %j', async (path, lines, expected) => {
    expect(await inRepository(diff(path, lines))).toEqual(expected);
  });

  test('a new file follows its folder, unless the series changes what that says', async () => {
    const file = created('wide/a.c', 'f()\n{\n   a();\n}');
    expect(await inRepository(file)).toEqual(['This is indented with 3 spaces, where the file takes 8 spaces.']);
    expect(await inRepository(file + added('wide/.editorconfig', 'indent_size = 3'))).toEqual([]);
  });

  test('with no repository, tabs are reported but for the folders where Mesa uses them', async () => {
    expect(await rulesOn({ changes: added('src/compiler/a.c', '\ta();') })).toEqual(['indentation']);
    expect(await rulesOn({ changes: added('src/gallium/drivers/r600/a.c', '\ta();') })).toEqual([]);
  });
});
