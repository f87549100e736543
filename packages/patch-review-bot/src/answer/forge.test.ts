import { describe, expect, test } from 'vitest';
import { reviewPatches } from '../index.js';
import { RestClient } from '../read/forge/client.js';
import { openRequest } from '../read/forge/open.js';
import { added, author, diff, reviewer } from '../test-support/mail.js';
import { paged, serve } from '../test-support/server.js';
import { z } from 'zod';

const commits = [
  {
    sha: 'a1',
    message: `ir: Load\n\nSigned-off-by: ${author}`,
    diff: added('a.c', 'a();\nx = nir_op_infos[load->intrinsic];'),
  },
  { sha: 'b2', message: `/merge @all\n\nSigned-off-by: ${author}`, diff: diff('a.c', [' top();', '+more();'], 1) },
];
const tag = `Patch 2 is Acked-by: ${reviewer}`;
const identity = { name: 'Example Author', email: 'author@example.org', date: '2026-01-01T00:00:00Z' };

function github({ method, url, body }, posted) {
  const path = url.pathname.replace('/api/v3/repos/team/project', '');
  if (method === 'POST') return posted.push({ ...body, user: { login: 'bot' } }) && { status: 201 };
  const question = { user: { login: 'reviewer' }, body: 'Why?', path: 'a.c', line: 10, commit_id: 'a1' };
  const lists = {
    '/pulls/7/commits': commits.map(({ sha, message }) => ({
      sha,
      parents: [],
      commit: { message, author: identity },
    })),
    '/pulls/7/comments': [question, ...posted.filter((one) => one.path)],
    '/pulls/7/reviews': [{ user: { login: 'reviewer' }, body: tag }],
    '/issues/7/comments': posted.filter((one) => !one.path),
  };
  if (path === '/api/v3/users/reviewer') return { body: { name: 'Example Reviewer' } };
  if (path === '/pulls/7')
    return { body: { title: 'Loads', body: null, user: { login: 'author' }, head: { sha: 'b2' } } };
  return lists[path] ? paged(lists[path], url) : { body: commits.find(({ sha }) => path === `/commits/${sha}`).diff };
}

function gitlab({ method, url, body }, posted) {
  const path = url.pathname.replace('/api/v4/projects/team%2Fproject', '');
  if (method === 'POST') return posted.push({ ...body, author: { name: 'bot' } }) && { status: 201 };
  const question = {
    author: { name: 'reviewer' },
    body: 'Why?',
    position: { new_path: 'a.c', new_line: 10, head_sha: 'a1' },
  };
  const file = { old_path: 'a.c', new_path: 'a.c', new_file: false, renamed_file: false, deleted_file: false };
  const lists = {
    '/merge_requests/7/commits': commits
      .map(({ sha, message }) => ({ id: sha, message, author_name: identity.name, author_email: identity.email }))
      .reverse(),
    '/merge_requests/7/discussions': [question, { author: { name: 'Example Reviewer' }, body: tag }, ...posted].map(
      (note) => ({ notes: [note] }),
    ),
  };
  for (const { sha, diff } of commits)
    lists[`/repository/commits/${sha}/diff`] = [{ ...file, diff: diff.slice(diff.indexOf('@@')) }];
  const refs = { base_sha: '00', start_sha: '00', head_sha: 'b2' };
  return lists[path] ? paged(lists[path], url) : { body: { title: 'Loads', author: identity, diff_refs: refs } };
}

describe.each([
  ['/team/project/pull/7', github, { path: 'a.c', line: 12, commit_id: 'b2', side: 'RIGHT' }],
  [
    '/team/project/-/merge_requests/7',
    gitlab,
    { position: { new_path: 'a.c', old_path: 'a.c', new_line: 12, head_sha: 'b2' } },
  ],
])('%s', (page, forge, inline) => {
  const tokens = { github: 'placeholder', gitlab: 'placeholder' };

  test('is read through its pages, and answered once', async () => {
    const posted = [];
    const { origin, requests } = await serve((request) => forge(request, posted));
    const review = await reviewPatches([origin + page], { tokens });
    expect(review.report().patches).toMatchObject([
      {
        title: 'ir: Load',
        index: 1,
        total: 2,
        files: [{ added: 2 }],
        comments: [{ file: 'a.c', line: 10, text: 'Why?' }],
      },
      { title: '/merge @all', comments: [], lacks: [] },
    ]);
    expect(posted).toEqual([]);

    expect(await review.send()).toBe(2);
    expect(posted).toMatchObject([inline, { body: expect.stringContaining('subject-prefix') }]);
    expect(posted[1].body).not.toMatch(/^\/|@all/m);
    expect(await (await reviewPatches([origin + page], { tokens })).send()).toBe(0);
    expect(new Set(requests.map(({ headers }) => headers.authorization))).toEqual(new Set(['Bearer placeholder']));
  });

  test('gets a refused inline comment in the summary', async () => {
    const posted = [];
    const { origin } = await serve((request) =>
      request.body.path || request.body.position ? { status: 422 } : forge(request, posted),
    );
    await (await reviewPatches([origin + page], { tokens })).send();
    expect(posted).toMatchObject([{ body: expect.stringContaining('a.c line 11') }]);
  });
});

describe('the client', () => {
  async function waitsFor(...answers) {
    const waits = [];
    const { origin } = await serve(() => answers.shift() ?? { body: [] });
    await new RestClient(origin, undefined, async (time) => waits.push(time / 1000)).getAll('/list', z.unknown());
    return waits;
  }
  const inSeconds = (seconds) => Math.round(Date.now() / 1000) + seconds;

  test('waits as long as it is told to', async () => {
    expect(await waitsFor({ status: 429, headers: { 'retry-after': '7' } })).toEqual([7]);
    const exhausted = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': inSeconds(500) };
    expect(await waitsFor({ status: 403, headers: exhausted })).toEqual([expect.closeTo(500, -2)]);
    expect(await waitsFor(...Array(2).fill({ status: 403, body: 'secondary rate limit' }))).toEqual([60, 120]);
  });

  test('gives up on a long limit, and on a plain refusal', async () => {
    await expect(waitsFor({ status: 429, headers: { 'retry-after': '3600' } })).rejects.toThrow('60 more minutes');
    await expect(waitsFor({ status: 403 })).rejects.toThrow('403 (no token is set)');
  });

  test('follows no page to another server', async () => {
    const other = await serve(() => ({ body: [] }));
    await expect(waitsFor({ body: [], headers: { link: `<${other.origin}/x>; rel="next"` } })).rejects.toThrow(
      'another server',
    );
    expect(other.requests).toEqual([]);
  });

  test('says when an address is no request', async () => {
    const { origin } = await serve(() => undefined);
    await expect(openRequest(`${origin}/team/project`, {})).rejects.toThrow(
      'neither a merge request nor a pull request',
    );
  });
});
