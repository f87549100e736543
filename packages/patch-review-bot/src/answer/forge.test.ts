import { describe, expect, test } from 'vitest';
import { serveRequest } from '../test-support/forges.js';
import { added, diff } from '../test-support/mail.js';
import { skipPauses } from '../test-support/no-waiting.js';
import { temporaryFile } from '../test-support/repository.js';

skipPauses();

const load = ['ir: Load', added('a.c', 'a();\n\tb();')];
const mended = ['ir: Load', added('a.c', 'a();\n   b();')];
const isPost = ({ method, url }) => method === 'POST' && !url.pathname.endsWith('graphql');

describe.each(['GitHub', 'GitLab'])('on %s', (forge) => {
  async function requestOf(...commits) {
    const request = await serveRequest(forge);
    request.push(...commits);
    return request;
  }

  test('a finding is posted on its line after the whole series, once, and the rest in a summary', async () => {
    const request = await requestOf(load, ['/merge @all', diff('a.c', [' top();', '+more();'], 1)]);
    const review = await request.review();
    expect(request.comments).toEqual([]);
    expect(await review.send()).toBe(2);
    expect(request.threads).toMatchObject([{ file: 'a.c', line: 12, body: expect.stringContaining('indentation') }]);
    expect(request.summaries).toMatchObject([{ body: expect.stringMatching(/2 findings[^]*subject-prefix/) }]);
    expect(request.summaries[0].body).not.toMatch(/^\/|@all/m);
    expect([await review.send(), await request.answer()]).toEqual([0, 0]);
    expect(new Set(request.requests.map(({ headers }) => headers.authorization))).toEqual(
      new Set(['Bearer placeholder']),
    );
  });

  test('notes are posted only when asked for, and then twelve alike make one thread', async () => {
    const lines = Array.from({ length: 6 }, (_, at) => `f(${at}); `).join('\n');
    const request = await requestOf(['ir: Call', added('a.c', lines) + added('b.c', lines)]);
    expect(await request.answer()).toBe(0);
    await request.answer({ config: temporaryFile('version: 1\nextends: [mesa]\npost: note') });
    expect(request.threads.map(({ body }) => body.match(/^- At/gm).length)).toEqual([12]);

    // They still stand, though they are no longer posted.
    await request.answer();
    expect(request.threads).toMatchObject([{ resolved: false }]);
  });

  test('nothing below the chosen severity is posted', async () => {
    const request = await requestOf(load);
    expect([await request.answer({ post: 'error' }), request.comments]).toEqual([0, []]);
  });

  test('a reworded commit changes the one summary, and repeats nothing', async () => {
    const request = await requestOf(['Load it', load[1]]);
    await request.answer();
    request.push(['Load the thing', load[1]]);
    expect(await request.answer()).toBe(1);
    expect(request.summaries).toMatchObject([{ body: expect.stringContaining('Load the thing') }]);
    request.push(mended);
    await request.answer();
    expect(request.summaries).toMatchObject([{ body: expect.stringContaining('no findings') }]);
    expect(request.comments).toHaveLength(2);
  });

  test('a thread is resolved once all of it is mended, and reopened if the fault returns', async () => {
    const both = ['ir: Load', load[1] + added('b.c', '\tc();')];
    const request = await requestOf(both);
    const question = request.say('reviewer', 'Why?', { file: 'a.c', line: 10 });
    await request.answer();
    request.push(load);
    await request.answer();
    expect(request.threads).toMatchObject([{ resolved: false, body: expect.not.stringContaining('b.c') }]);
    request.push(mended);
    await request.answer();
    expect([request.threads[0].resolved, question.resolved]).toEqual([true, false]);
    request.push(both);
    await request.answer();
    expect(request.threads).toMatchObject([{ resolved: false, body: expect.not.stringContaining('Mended') }]);
  });

  test('what a person has resolved or reopened stays so', async () => {
    const request = await requestOf(load);
    await request.answer();
    request.threads[0].resolved = true;
    expect([await request.answer(), request.threads[0].resolved]).toEqual([0, true]);
    request.push(mended);
    await request.answer();
    request.threads[0].resolved = false;
    expect([await request.answer(), request.threads[0].resolved]).toEqual([0, false]);
  });

  test('a thread is not taken for mended when its diff is withheld', async () => {
    const request = await requestOf(load);
    await request.answer();
    request.tooLarge.push('a.c');
    await request.answer();
    expect(request.threads).toMatchObject([{ resolved: false }]);
    expect(request.summaries[0].body).toContain('not-reviewed');
  });

  test("another person's copy of the bot's comments silences nothing, and is not edited", async () => {
    const first = await requestOf(load);
    await first.answer();
    const request = await requestOf(load);
    for (const { body, file, line } of first.comments) request.say('author', body, { file, line });
    expect(await request.answer()).toBe(2);
    expect([request.threads.length, request.summaries.length]).toEqual([1, 1]);
  });

  test('a refused line goes into the summary', async () => {
    const request = await requestOf(load);
    request.intercept = ({ body }) => (body.path || body.position ? { status: 422 } : undefined);
    await request.answer();
    expect(request.comments).toMatchObject([{ body: expect.stringContaining('a.c line 11') }]);
  });

  test('thousands of findings stay within the size of a comment', async () => {
    const lines = Array.from({ length: 4000 }, (_, at) => `f(${at}); `).join('\n');
    const request = await requestOf(['ir: Call', added('a.c', lines)]);
    await request.answer({ post: 'note' });
    expect([request.threads.length, request.summaries.length, await request.answer({ post: 'note' })]).toEqual([
      4, 1, 0,
    ]);
  });

  test.each([
    ['before it is stored', false, { status: 502 }],
    ['after it is stored', true, { status: 502 }],
    ['by a time-out, after it is stored', true, { status: 504 }],
    ['by a lost connection', true, 'hang up'],
    ['by a rate limit', false, { status: 429 }],
  ])('a comment that fails %s is there once', async (_, isStored, fault) => {
    const request = await requestOf(load);
    const failed = new Set();
    request.intercept = (incoming, usual) => {
      if (!isPost(incoming) || failed.has(incoming.url.pathname)) return undefined;
      failed.add(incoming.url.pathname);
      if (isStored) usual();
      return fault;
    };
    expect(await request.answer()).toBe(2);
    expect([request.threads.length, request.summaries.length]).toEqual([1, 1]);
  });

  test('a comment that the server may still be storing is not sent again', async () => {
    const request = await requestOf(load);
    request.intercept = (incoming) => (isPost(incoming) ? { status: 504 } : undefined);
    await expect(request.answer()).rejects.toThrow('answered 504');
    expect(request.requests.filter(isPost)).toHaveLength(1);
  });

  test('a token that may not resolve says so in the thread', async () => {
    const request = await requestOf(load);
    await request.answer();
    request.push(mended);
    request.intercept = ({ body }) => {
      if (body.resolved) return { status: 403 };
      return body.query?.startsWith('mutation') ? { body: { errors: [{ message: 'Not accessible' }] } } : undefined;
    };
    await request.answer();
    expect(request.threads[0].body).toMatch(/Mended.* cannot resolve this thread.*(403|Not accessible)/);
  });
});
