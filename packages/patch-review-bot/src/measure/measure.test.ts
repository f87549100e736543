import { describe, expect, test } from 'vitest';
import { reviewPatches } from '../index.js';
import { serveRequest } from '../test-support/forges.js';
import { added, commit as mailed, diff, mail } from '../test-support/mail.js';
import { skipPauses } from '../test-support/no-waiting.js';
import { repositoryWith, temporaryFile, temporaryFolder } from '../test-support/repository.js';
import { runCommand } from './sandbox.js';

skipPauses();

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

async function measure({ folder }, source = 'base..HEAD', onProgress = undefined) {
  const review = await reviewPatches([source], { repository: folder, measure: { sandbox: false, onProgress } });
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

test('every commit is built, once, and one that the next mends is a failure', async () => {
  const repository = repositoryWith(project);
  repository.commit('Shrink', { size: '99\n' });
  repository.commit('Break', { 'build.sh': 'echo no such name; false' });
  repository.commit('Stay broken', { size: '98\n' });
  repository.commit('Mend', { 'build.sh': 'true' });
  const progress = [];
  const { findings, newFailures } = await measure(repository, 'base..HEAD', (step) => progress.push(step));
  const bisection =
    'breaks-bisection: This patch breaks the build. Patch 4 mends it, but the series cannot be bisected.';
  expect([findings, newFailures]).toEqual([[[], [bisection], [], []], [{ name: 'the build', patch: 2 }]]);
  expect(progress.filter((step) => step.endsWith('build'))).toHaveLength(5);
});

describe('with a test that fails on the base', () => {
  const whole = 'echo FAIL old; echo ok other; echo Ran 2 tests; exit 1';
  async function measureRun(script, { onBase = whole, suite = '' } = {}) {
    const tests = `[{ name: unit, run: sh test.sh, failure: '^FAIL (.*)', ${suite} }]`;
    const repository = repositoryWith({
      '.tepui-review.yml': `version: 1\nmeasure: { tests: ${tests} }`,
      'test.sh': onBase,
    });
    repository.commit('Change', { 'test.sh': `${script}\n` });
    return measure(repository);
  }

  test.each([
    ['a signal', 'echo FAIL old; kill -KILL $$'],
    ['another status', 'echo FAIL old; echo Ran 1 test; exit 3'],
    ['an exception', 'echo FAIL old; node -e "throw 1"'],
    ['an early exit', 'echo FAIL old; exit 1'],
    ['an early success', 'echo FAIL old'],
  ])('a run that ends by %s is a new failure', async (_, script) => {
    expect((await measureRun(script)).newFailures).toEqual([{ name: 'unit (cut off)', patch: 1 }]);
  });

  test.each([
    ['has more tests', 'echo ok new; echo FAIL old >&2; echo Ran 3 tests; exit 1'],
    ['passes', 'echo All is well'],
  ])('a whole run that %s is none', async (_, script) => {
    expect((await measureRun(script)).newFailures).toEqual([]);
  });

  test('"finished" says what a whole run prints', async () => {
    const suite = "finished: '^Ran '";
    expect((await measureRun('echo ok other', { suite })).newFailures).toMatchObject([{ name: 'unit (cut off)' }]);
    expect((await measureRun('echo FAIL old; echo Ran 2; echo Bye; exit 2', { suite })).newFailures).toEqual([]);
  });

  test('a suite that crashes on the base too is reported as a gap', async () => {
    const { gaps, failingBefore } = await measureRun('kill -KILL $$', { onBase: 'kill -KILL $$' });
    expect([gaps[0], failingBefore]).toEqual([expect.stringContaining('hides new failures'), ['unit (cut off)']]);
  });
});

describe('when main has moved', () => {
  const list = (...items) => `${items.join('\n')}\n`;
  function forked() {
    const repository = repositoryWith({ ...project, list: list(1, 2, 3, 4, 5) });
    const { git, commit } = repository;
    git('branch', '-M', 'main');
    git('checkout', '-b', 'topic');
    commit('Change five', { list: list(1, 2, 3, 4, 'five') });
    git('checkout', 'main');
    const rule = '\n    rules: { short: { check: subject-length, max: 12, message: Too long. } }';
    commit('Move on', {
      list: list(1, 2, 'three', 4, 5),
      size: '200\n',
      '.tepui-review.yml': project['.tepui-review.yml'] + rule,
    });
    git('checkout', 'topic');
    return repository;
  }
  const clean = (repository) => ({ applied: true, newFailures: [], base: repository.git('rev-parse', 'main').trim() });

  test('the series is measured on main, by its rules', async () => {
    const repository = forked();
    repository.commit('Add a long subject', { other: '' });
    const measured = await measure(repository, 'main..topic');
    expect(measured).toMatchObject({ ...clean(repository), findings: [[], ['short: Too long.']] });
    expect(measured.statistics.statistics[0].shared).toMatchObject({ before: 200, after: 200 });
  });

  test('and was merged in, with a conflict that the merge settled', async () => {
    const repository = forked();
    repository.commit('Shrink', { size: '90\n' });
    repository.git('merge', '-X', 'theirs', 'main');
    repository.commit('Change three', { list: list(1, 2, 'drei', 4, 'five'), broken: 'FAIL old\nFAIL new\n' });
    const measured = await measure(repository, 'main..topic');
    expect(measured).toMatchObject({ ...clean(repository), newFailures: [{ name: 'unit: new', patch: 3 }] });
    expect(measured.findings.map(({ length }) => length)).toEqual([0, 0, 1]);
  });

  test('what a merge itself breaks is a failure', async () => {
    const repository = forked();
    repository.git('merge', '--no-commit', 'main');
    repository.commit('Merge', { 'build.sh': 'false' });
    expect((await measure(repository, 'main..topic')).newFailures).toEqual([{ name: 'the build', patch: 1 }]);
  });

  test('a real conflict does not apply', async () => {
    const repository = repositoryWith(project);
    repository.commit('Grow', { size: '200\n' });
    repository.git('tag', 'moved');
    repository.git('checkout', 'base');
    repository.commit('Shrink', { size: '90\n' });
    expect(await measure(repository, 'moved..HEAD')).toMatchObject({
      applied: false,
      findings: [[expect.stringMatching(/^does-not/)]],
    });
  });

  test('a bare repository gives the same', async () => {
    const repository = forked();
    const folder = temporaryFolder();
    repository.git('clone', '--bare', '.', folder);
    expect(await measure({ folder }, 'main..topic')).toMatchObject(clean(repository));
  });

  test('a request whose commits are only on the forge is measured on HEAD', async () => {
    const repository = forked();
    repository.git('checkout', 'main');
    const request = await serveRequest('GitHub');
    request.push(['Change five', repository.git('diff', 'base', 'topic')]);
    request.commits[0].parent = repository.git('rev-parse', 'base').trim();
    const review = await request.review({ repository: repository.folder, measure: { sandbox: false } });
    expect(review.report().series[0].measurement).toMatchObject(clean(repository));
    await review.send();
    expect(request.summaries).toMatchObject([{ body: expect.stringContaining('0 new failures') }]);
  });
});
