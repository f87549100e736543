import { expect, test } from 'vitest';
import { z } from 'zod';
import { skipPauses } from '../../test-support/no-waiting.js';
import { serve } from '../../test-support/server.js';
import { RestClient } from './client.js';
import { openRequest } from './open.js';

const waits = skipPauses();

async function listAfter(...answers) {
  const { origin } = await serve(() => answers.shift() ?? { body: ['item'] });
  return new RestClient(origin, undefined).getAll('/list', z.string());
}
const inSeconds = (seconds) => Math.round(Date.now() / 1000) + seconds;

test.each([
  [[{ status: 429, headers: { 'retry-after': '7' } }], [7]],
  [[{ status: 503, headers: { 'retry-after': '9' } }], [9]],
  [
    [{ status: 429, headers: { 'retry-after': new Date(inSeconds(500) * 1000).toUTCString() } }],
    [expect.closeTo(500, -2)],
  ],
  [
    [{ status: 403, headers: { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': inSeconds(500) } }],
    [expect.closeTo(500, -2)],
  ],
  [Array(2).fill({ status: 403, body: 'secondary rate limit' }), [60, 120]],
  [[{ status: 502 }, 'hang up', { status: 500 }, { status: 504 }], []],
])('it tries again after %j', async (answers, seconds) => {
  expect([await listAfter(...answers), waits]).toEqual([['item'], seconds]);
});

test.each([
  [[{ status: 429, headers: { 'retry-after': '3600' } }], '60 more minutes'],
  [[{ status: 403 }], '403 (no token is set)'],
  [Array(5).fill({ status: 502 }), 'answered 502'],
  [Array(5).fill('hang up'), 'did not answer'],
  [Array(5).fill({ status: 429 }), 'the rate limit still holds'],
])('it gives up after %j', async (answers, message) => {
  await expect(listAfter(...answers)).rejects.toThrow(message);
});

test('it waits out a rate limit that GraphQL reports with status 200', async () => {
  const answers = [{ body: { errors: [{ message: 'API rate limit exceeded' }] } }, { body: { data: 1 } }];
  const { origin } = await serve(() => answers.shift());
  const data = await new RestClient(origin, undefined).graphql(`${origin}/graphql`, 'query', {}, z.number());
  expect([data, waits]).toEqual([1, [60]]);
});

test('a comment that a redirection turns into a read does not count as posted', async () => {
  const { origin } = await serve(({ method }) =>
    method === 'POST' ? { status: 301, headers: { location: '/new' } } : {},
  );
  await expect(new RestClient(origin, undefined).create('/old', {}, async () => false)).rejects.toThrow('did not take');
});

test('it follows no page to another server', async () => {
  const other = await serve(() => ({ body: [] }));
  await expect(listAfter({ body: [], headers: { link: `<${other.origin}/x>; rel="next"` } })).rejects.toThrow(
    'another server',
  );
  expect(other.requests).toEqual([]);
});

test.each([
  ['/team/project', {}, 'neither a merge request nor a pull request'],
  ['/a/b/c/-/merge_requests/1', {}, 'answered 404 (no token is set)'],
  ['/a/b/pull/1', { github: 'two\nlines' }, 'characters that no token has'],
])('%s is refused', async (path, tokens, message) => {
  const { origin } = await serve(() => undefined);
  await expect(openRequest(origin + path, tokens)).rejects.toThrow(message);
});
