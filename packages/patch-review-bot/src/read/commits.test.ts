import { expect, test } from 'vitest';
import { reviewPatches } from '../index.js';
import { repositoryWith } from '../test-support/repository.js';

const reportOn = async ({ folder }) => (await reviewPatches(['base..HEAD'], { repository: folder })).report();

test('a range is one series in its own order, whatever its titles look like', async () => {
  const repository = repositoryWith({ a: '' });
  const titles = ['ir: One', '[RFC v2] ir: Two', '[PATCH 0/9] Three', 'Re: Four', 'ir: One', '[RESEND] [1/2] Six'];
  for (const [at, title] of titles.entries()) repository.commit(title, { a: `${at}\n` });
  const { series, patches } = await reportOn(repository);
  expect(series).toMatchObject([{ version: 1, total: 6, missing: [] }]);
  expect(series[0].patches.map((index) => patches[index].title)).toEqual(titles);
});

test("neither a zero byte in a diff nor the user's settings change how a range is read", async () => {
  const repository = repositoryWith({ a: '' });
  repository.commit('ir: Añadir', { a: `${'text\n'.repeat(2000)}\0\n` });
  repository.commit('ir: Next', { b: 'b\n' });
  repository.git('config', 'i18n.logOutputEncoding', 'latin1');
  expect((await reportOn(repository)).patches).toMatchObject([
    { title: 'ir: Añadir', files: [{ added: 2001 }] },
    { title: 'ir: Next', files: [{ added: 1 }] },
  ]);
});
