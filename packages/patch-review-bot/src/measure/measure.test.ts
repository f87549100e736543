import { expect, test } from 'vitest';
import { reviewPatches } from '../index.js';
import { added, commit as mailed, diff, mail } from '../test-support/mail.js';
import { repositoryWith, temporaryFile, temporaryFolder } from '../test-support/repository.js';
import { runCommand } from './sandbox.js';

/** A project whose tests fail as `broken` lists, and whose one shader has as many instructions as `size` says. */
const project = {
  '.tepui-review.yml': `
    version: 1
    measure:
      build: sh build.sh
      tests: [{ name: unit, run: 'cat broken; test ! -s broken', failure: '^FAIL (.*)' }]
      shaderDb: sh db.sh > "$TEPUI_RUN"`,
  'build.sh': 'test ! -e stale && touch stale\n',
  'db.sh': `echo '{"version":1,"shader":"s","target":"t","stage":"fragment","compileMs":1,"statistics":{"instructions":'$(cat size)'}}'`,
  broken: 'FAIL old\n',
  size: '100\n',
};

async function measure({ folder }, source = 'base..HEAD') {
  const review = await reviewPatches([source], { repository: folder, measure: { sandbox: false } });
  const { patches, series } = review.report();
  const findings = patches.map((patch) => patch.findings.map(({ rule, message }) => `${rule}: ${message}`));
  return { findings, patches, ...series[0].measurement };
}

test('failures, worse code and false claims are put on their patches', async () => {
  const repository = repositoryWith(project);
  const claim = (figures) => `\n\ntotal instructions in shared programs: ${figures}`;
  repository.commit(`Shrink${claim('100 -> 90 (-10.00%)')}`, { size: '90\n', broken: 'FAIL old\nFAIL passing\n' });
  repository.commit('Break', { broken: 'FAIL old\nFAIL fold\n', '.tepui-review.yml': 'version: 1\n' });
  repository.commit(`Grow${claim('9000 -> 8100 (-10.00%)')}`, { size: '108\n' });
  const state = () =>
    repository.git('status', '--ignored') + repository.git('count-objects') + repository.git('worktree', 'list');
  const before = state();

  const { findings, ...measurement } = await measure(repository);
  expect(findings).toEqual([
    [],
    ['new-failure: This patch is the first to break unit: fold.'],
    [
      'figures-measured: For instructions in shared programs the message says 9000 -> 8100 (-10.00%), but 90 -> 108 (20.00%) was measured.',
      'statistics-hurt: The total of instructions gets worse: 90 -> 108 (20.00%), with 0 helped and 1 hurt.',
    ],
  ]);
  expect(measurement).toMatchObject({ failingBefore: ['unit: old'], newFailures: [{ name: 'unit: fold', patch: 2 }] });
  expect(measurement.statistics.statistics[0].shared).toEqual({ before: 100, after: 108, percent: 8 });
  expect(state()).toBe(before);
});

test("a build sees none of the user's variables", async () => {
  const repository = repositoryWith(project);
  repository.commit('Print', { 'build.sh': 'echo "[$VITEST]"; false' });
  expect(process.env.VITEST).toBeTruthy();
  const { patches } = await measure(repository);
  expect(patches[0].findings).toMatchObject([{ rule: 'new-failure', details: 'the build\n[]' }]);
});

test('a command is stopped at the time limit', async () => {
  const folder = temporaryFolder();
  const room = { files: folder, output: folder, sandboxed: false, seconds: 0.1 };
  expect(await runCommand('sleep 500; true', room)).toMatchObject({ status: null, timedOut: true });
});

test.each([
  [diff('size', ['-5', '+6'], 1), /size: patch does not apply/],
  [
    added('../outside', 'text')
      .replace(/--- a.*/, 'new file mode 100644\n--- /dev/null')
      .replace('-10,0 +10', '-0,0 +1'),
    /invalid path/,
  ],
  [diff('size', ['-100', '+6'], 1).replace('+6\n', ''), /1 new line too few/],
])('a patch that does not apply gets the reason', async (changes, reason) => {
  const source = temporaryFile(mail({ subject: '[PATCH] Change', body: mailed(changes) }));
  const { findings, applied } = await measure(repositoryWith(project), source);
  expect([findings, applied]).toEqual([[[expect.stringMatching(reason)]], false]);
});

test('a range is measured from its own start, wherever HEAD is', async () => {
  const repository = repositoryWith(project);
  for (const size of ['99', '98']) repository.commit('Shrink', { size });
  repository.git('tag', 'end');
  repository.git('reset', '--hard', 'base');
  const { statistics } = await measure(repository, 'end^..end');
  expect(statistics.statistics[0].shared).toMatchObject({ before: 99, after: 98 });
});

test('a base that the sender names outside the history of HEAD is not used', async () => {
  const repository = repositoryWith(project);
  repository.commit('Elsewhere', { size: '5\n' });
  const elsewhere = repository.git('rev-parse', 'HEAD');
  repository.git('reset', '--hard', 'base');
  const source = temporaryFile(
    mail({ subject: '[PATCH] Change', body: mailed(`${diff('size', ['-100', '+99'], 1)}\nbase-commit: ${elsewhere}`) }),
  );
  expect(await measure(repository, source)).toMatchObject({
    applied: true,
    base: repository.git('rev-parse', 'base').trim(),
  });
});
