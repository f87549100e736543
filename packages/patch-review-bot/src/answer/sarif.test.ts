import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { reviewPatches } from '../index.js';
import { added, commit, mail } from '../test-support/mail.js';
import { temporaryFile } from '../test-support/repository.js';

async function runOf(diffs, { title = 'ir: Step', message = 'Bad.' } = {}) {
  const rules = { bad: { check: 'line', matches: 'bad', message } };
  const config = temporaryFile(JSON.stringify({ version: 1, rules }));
  const mails = diffs.map((changes, at) =>
    mail({ subject: `[PATCH ${at + 1}/${diffs.length}] ${title}`, body: commit(changes) }),
  );
  const review = await reviewPatches([temporaryFile(mails.join(''))], { config });
  return JSON.parse(await text(review.format('sarif'))).runs[0];
}

const hashes = ({ results }) => results.map(({ partialFingerprints }) => partialFingerprints.primaryLocationLineHash);

test('no text becomes a placeholder or a link', async () => {
  const { results, tool } = await runOf([added('a.c', 'bad')], { message: String.raw`Use {0}, not \[a](1).` });
  const escaped = { text: String.raw`Use {{0}}, not \\\[a\](1).` };
  expect([results[0].message, tool.driver.rules[0].help]).toEqual([escaped, escaped]);
});

test('it has what GitHub requires of rules and regions', async () => {
  const { results, tool } = await runOf([added('a.c', 'a bad line')]);
  const described = { shortDescription: { text: 'bad' }, fullDescription: { text: 'Bad.' }, help: { text: 'Bad.' } };
  expect(tool.driver.rules).toEqual([{ id: 'bad', ...described }]);
  expect(results[0].locations[0].physicalLocation.region).toEqual({
    startLine: 10,
    startColumn: 1,
    endLine: 10,
    endColumn: 11,
  });
});

test('each result has a line hash of its own, which a move or a new title leaves alone', async () => {
  const before = hashes(await runOf([added('a.c', 'bad\nbad'), added('a.c', 'bad')]));
  const after = hashes(await runOf([added('a.c', 'more\nbad\nbad'), added('a.c', 'bad')], { title: 'ir: Other' }));
  expect([new Set(before).size, after]).toEqual([3, before]);
});
