import { Buffer } from 'node:buffer';
import { expect, it } from 'vitest';
import { reviewPatches } from './index.js';
import { repositoryWith, temporaryFile } from './test-support/repository.js';

const rules = 'version: 1\nrules:\n  limit: { check: line, matches: LIMIT, message: Évitez LIMIT. }\n';

it('refuses a configuration saved as Latin-1, whose messages it would garble', async () => {
  const config = temporaryFile(Buffer.from(rules, 'latin1'));
  await expect(reviewPatches([], { config })).rejects.toThrow(/input: .*utf-8/);
});

it('reads a configuration saved as UTF-16', async () => {
  const config = temporaryFile(Buffer.from(`\ufeff${rules}`, 'utf16le'));
  const review = await reviewPatches([temporaryFile('--- a/a.c\n+++ b/a.c\n@@ -0,0 +1 @@\n+LIMIT\n')], { config });
  expect(review.report().patches[0].findings).toMatchObject([{ message: 'Évitez LIMIT.' }]);
});

it('warns that the mbox of a commit in Latin-1 is not that commit', async () => {
  const { folder, commit } = repositoryWith({ 'a.c': '' });
  commit('Add a name', { 'a.c': Buffer.from('/* René */\n', 'latin1') });
  const review = await reviewPatches(['base..HEAD'], { repository: folder });
  expect(review.mboxWarnings()).toEqual(['Add a name: patch 1: some bytes of the diff are not UTF-8']);
});
