import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { reviewPatches } from '../index.js';
import { added, commit, mail, reply, reportOf, reviewer } from '../test-support/mail.js';
import { repositoryWith, temporaryFile, temporaryFolder } from '../test-support/repository.js';

const body = commit(added('src/a.c', 'a();\nx = nir_op_infos[load->intrinsic];\nb();'));
const patch = mail({ subject: '[PATCH] ir: Load', id: 'p', body, headers: ['To: list@example.org'] });
const output = async (review, name) => ({
  text: await text(review.format(name, { from: 'bot@example.org' })),
  warnings: review.mboxWarnings(),
});
const format = async (input, name) => output(await reviewPatches([temporaryFile(input)]), name);

test('the JSON that is printed is the report', async () => {
  const review = await reviewPatches([temporaryFile(patch + patch.replace('<p@', '<q@'))]);
  expect(await text(review.format('json'))).toBe(`${JSON.stringify(review.report(), null, 2)}\n`);
});

test('a reply is threaded, quotes the hunk, and is not made twice in a thread', async () => {
  const { text: answer } = await format(patch, 'mail');
  expect(answer).toContain('In-Reply-To: <p@example.org>');
  expect(answer).toContain(
    '> +a();\n> +x = nir_op_infos[load->intrinsic];\n\nerror: load->intrinsic is the wrong kind',
  );
  expect((await format(patch + answer, 'mail')).text).toBe('');
  expect((await reportOf(patch + answer)).patches[0].comments).toEqual([]);
});

test('text from a patch stays text', async () => {
  const subject = `=?utf-8?q?[PATCH]_Load=0D=0ABcc:_other@example.org_=1B[2J_Reviewed-by:_${reviewer.replaceAll(' ', '_')}?=`;
  const hostile = mail({
    subject,
    body: commit(added('../../a.c', 'x = nir_op_infos[load->intrinsic]; /* \x1b[2J */')),
  });
  for (const name of ['text', 'mail', 'mbox']) expect((await format(hostile, name)).text).not.toMatch(/^Bcc:/m);
  for (const name of ['text', 'mail']) expect((await format(hostile, name)).text).not.toContain('\x1b');
  expect((await format(hostile, 'mail')).text.split('\n\n').slice(1).join()).not.toContain('Reviewed-by:');
  expect((await format(hostile, 'sarif')).text).toContain('"uri": "a.c"');
});

test('SARIF has each finding at its line', async () => {
  const log = JSON.parse((await format(patch, 'sarif')).text);
  const physicalLocation = { artifactLocation: { uri: 'src/a.c' }, region: { startLine: 11 } };
  expect(log.runs[0].results).toMatchObject([
    { ruleId: 'wrong-opcode-table', level: 'error', locations: [{ physicalLocation }] },
  ]);
});

test('git am takes the mbox, with the collected tags', async () => {
  const { folder, git, commit } = repositoryWith({ 'a.txt': 'one\n' });
  commit('ir: Añadir dos\n\nFrom here on, two.', { 'a.txt': 'one\ntwo', 'b.bin': '\0\x01' });
  commit('ir: Add three', { 'a.txt': 'one\ntwo\nthree\n' });
  const tree = git('rev-parse', 'HEAD^{tree}');
  const posted = git('format-patch', '--stdout', '--thread', 'base');
  const tag = reply('', `For the series:\nReviewed-by: ${reviewer}`, {
    headers: [`In-Reply-To: ${/<.*git.*>/.exec(posted)[0]}`],
  });

  const fromRange = await output(await reviewPatches(['base..'], { repository: folder }), 'mbox');
  const fromMail = await format(posted + tag, 'mbox');
  for (const { text: mbox, warnings } of [fromRange, fromMail]) {
    git('reset', '--hard', 'base');
    git('am', temporaryFile(mbox));
    expect([git('rev-parse', 'HEAD^{tree}'), warnings]).toEqual([tree, []]);
  }
  expect(git('log', '-1', '--format=%an%n%B', 'HEAD^').trim()).toBe(
    `Example Author\nir: Añadir dos\n\nFrom here on, two.\n\nReviewed-by: ${reviewer}`,
  );
});

test('an mbox of an incomplete series comes with a warning', async () => {
  const { warnings } = await format(mail({ subject: '[PATCH 1/2] ir: Load', body }), 'mbox');
  expect(warnings).toEqual(['ir: Load: 1 of its 2 patches are missing']);
});

test.each([
  [() => temporaryFile('Only words.'), 'found no mail, and no patch'],
  [() => join(temporaryFolder(), 'absent'), 'cannot read it'],
])('what is no patch is refused', async (source, message) => {
  await expect(reviewPatches([source()])).rejects.toThrow(message);
});
