import { describe, expect, test } from 'vitest';
import { serveRequest } from '../../test-support/forges.js';
import { added, reviewer } from '../../test-support/mail.js';
import { skipPauses } from '../../test-support/no-waiting.js';

skipPauses();

const tag = `Reviewed-by: ${reviewer}`;
const [one, two, three] = ['one', 'two', 'three'].map((name) => [`ir: Add ${name}`, added(`${name}.c`, `${name}();`)]);

const patchesOf = async (request) => (await request.review()).report().patches;
const tagged = async (request) =>
  (await patchesOf(request))
    .filter(({ trailers }) => trailers.some(({ key }) => key === 'Reviewed-by'))
    .map(({ index }) => index);
const reasons = async (request) =>
  (await patchesOf(request)).map(({ ignoredTrailers }) => ignoredTrailers.at(0)?.reason);
const rulesOf = (patches) => patches.map(({ findings }) => findings.map(({ rule, file }) => `${rule} ${file}`));

describe.each(['GitHub', 'GitLab'])('on %s', (forge) => {
  test('commits and comments are read through their pages', async () => {
    const request = await serveRequest(forge);
    request.push(one, ['[RFC v2] Re: two', two[1]]);
    request.say('reviewer', 'Why?', { file: 'one.c', line: 10 });
    expect(await patchesOf(request)).toMatchObject([
      {
        title: 'ir: Add one',
        index: 1,
        total: 2,
        files: [{ added: 1 }],
        comments: [{ file: 'one.c', line: 10, text: 'Why?' }],
      },
      { title: '[RFC v2] Re: two', index: 2, comments: [] },
    ]);
  });

  test.each([
    ['added', [one, two, three], [1, 2]],
    ['amended', [one, [two[0], added('two.c', 'other();')]], [1]],
    ['reordered', [two, one], []],
  ])('a tag does not cover a commit that was %s after it', async (_, commits, expected) => {
    const request = await serveRequest(forge);
    request.push(one, two);
    request.say('reviewer', tag);
    expect(await tagged(request)).toEqual([1, 2]);
    request.push(...commits);
    expect(await tagged(request)).toEqual(expected);
    expect((await reasons(request)).at(-1)).toBe('this commit was pushed after it was given');
    request.say('reviewer', tag);
    expect(await tagged(request)).toHaveLength(commits.length);
  });

  test.each([
    [`\`${tag}\``, [1, 2, 3]],
    [`\`\`\`\r\n${tag}\r\n\`\`\``, [1, 2, 3]],
    [tag.replace('<', '&lt;').replace('>', '&gt;'), [1, 2, 3]],
    [`SECOND is \`${tag}\``, [2]],
    [`Commit \`SECOND\` is\n\n${tag}`, [2]],
    [`For SECOND ("ir: Add two"):\n${tag}`, [2]],
    [`https://forge.example/team/project/-/commit/SECOND is ${tag}`, [2]],
    [`"ir: Add one" and \`ir: Add three\` are ${tag}`, [1, 3]],
    [`Patch 2 is ${tag}`, [2]],
    [`The series, except SECOND, is ${tag}`, [1, 3]],
    [`SECOND needs work.\n\n${tag}`, []],
    [`0123abc is ${tag}`, []],
    [`With the leak fixed, ${tag}`, []],
    [`~~${tag}~~`, []],
    [`<!--\n${tag}\n-->`, []],
  ])('%j covers %j', async (body, expected) => {
    const request = await serveRequest(forge);
    const hashes = request.push(one, two, three);
    request.say('reviewer', body.replace('SECOND', hashes[1].slice(0, 9)));
    expect(await tagged(request)).toEqual(expected);
  });

  test('a tag counts only from its giver, who can take it back', async () => {
    const request = await serveRequest(forge);
    request.push(one, two);
    request.say('author', tag);
    expect(await tagged(request)).toEqual([]);
    request.say('reviewer', tag);
    request.say('reviewer', 'I withdraw my Reviewed-by.');
    expect(await reasons(request)).toEqual(Array(2).fill(expect.stringContaining('withdrawn')));
  });

  test.each([
    [{}, 'namesake', []],
    [{ namesake: 'other@example.org' }, 'namesake', []],
    [{ reviewer: 'reviewer@example.org' }, 'reviewer', [1]],
  ])('of two accounts with one name and the addresses %j, a tag from %s covers %j', async (addresses, by, expected) => {
    const request = Object.assign(await serveRequest(forge), { addresses });
    request.push(one);
    for (const login of ['reviewer', 'namesake']) request.say(login, login === by ? tag : 'No Acked-by from me yet.');
    expect(await tagged(request)).toEqual(expected);
  });

  test('a tag on a line covers the one commit that changed its file', async () => {
    const request = await serveRequest(forge);
    request.push(one, two, ['ir: Add more', added('two.c', 'more();')]);
    request.say('reviewer', tag, { file: 'one.c', line: 10 });
    request.say('reviewer', tag, { file: 'two.c', line: 10 });
    expect(await tagged(request)).toEqual([1]);
  });

  test('with no record of pushes, a tag is left out', async () => {
    const request = await serveRequest(forge);
    request.push(one);
    request.say('reviewer', tag);
    request.intercept = ({ url }) => (/activity|versions/.test(url.pathname) ? { status: 404 } : undefined);
    expect(await reasons(request)).toEqual(['the forge does not tell which commits its giver saw']);
  });

  test('one 502 on each request costs nothing', async () => {
    const request = await serveRequest(forge);
    request.push(one, two);
    request.say('reviewer', tag);
    request.intercept = () => (request.requests.length % 2 === 1 ? { status: 502 } : undefined);
    expect(await tagged(request)).toEqual([1, 2]);
  });

  test('a file that is too large costs only that file, and fails the review', async () => {
    const request = await serveRequest(forge);
    request.push(['ir: Add tables', added('table.c', 't();') + added('a.c', '\ta();')], two);
    request.tooLarge.push('table.c');
    const review = await request.review();
    expect(rulesOf(review.report().patches)).toEqual([['not-reviewed table.c', 'indentation a.c'], []]);
    expect(review.hasFindings('error')).toBe(true);
  });

  test('a diff that cannot be read costs only its commit', async () => {
    const request = await serveRequest(forge);
    const [first] = request.push(one, ['ir: Load', added('a.c', '\ta();')]);
    request.intercept = ({ url }) => (url.pathname.includes(first) ? { status: 500 } : undefined);
    const patches = await patchesOf(request);
    expect(rulesOf(patches)).toEqual([['not-reviewed null'], ['indentation a.c']]);
    expect(patches[0].findings[0].message).toContain('answered 500');
  });
});

test('on GitHub a review covers the commit that was on show, unless it was dismissed or never sent', async () => {
  const request = await serveRequest('GitHub');
  const [first] = request.push(one, two);
  request.say('reviewer', tag, { review: 'DISMISSED' });
  request.say('reviewer', tag, { review: 'PENDING' });
  expect(await tagged(request)).toEqual([]);
  request.say('reviewer', tag, { review: 'APPROVED', head: first });
  expect(await tagged(request)).toEqual([1]);
});

test('on GitLab a comment on one commit covers that commit', async () => {
  const request = await serveRequest('GitLab');
  const hashes = request.push(one, two, three);
  request.say('reviewer', tag, { commit: hashes[1] });
  expect(await tagged(request)).toEqual([2]);
});

test.each(['/gitlab', '/tools/git'])('GitLab is found under %s', async (root) => {
  const request = await serveRequest('GitLab', root);
  request.push(['ir: Load', added('a.c', '\ta();')]);
  expect(await request.answer()).toBe(2);
});

test.each([
  [3, 1],
  [Infinity, 0],
])('a merge request with no diff_refs for %d requests gets %d threads, and its summary', async (count, threads) => {
  const request = await serveRequest('GitLab');
  request.push(['ir: Load', added('a.c', '\ta();')]);
  let asked = 0;
  request.intercept = ({ url }, usual) =>
    url.pathname.endsWith('/7') && asked++ < count ? { body: { ...usual().body, diff_refs: null } } : undefined;
  await request.answer();
  expect([request.threads.length, request.summaries.length]).toEqual([threads, 1]);
});

test.each([
  [0, 0, []],
  [9000, 0, ['not-reviewed one.c']],
  [0, 9000, ['not-reviewed one.c']],
])('an empty diff from GitLab, of a commit with +%d -%d lines, gives %j', async (additions, deletions, expected) => {
  const request = await serveRequest('GitLab');
  const [hash] = request.push(one);
  request.intercept = ({ url }, usual) => {
    if (url.pathname.endsWith(hash)) return { body: { stats: { additions, deletions } } };
    return url.pathname.endsWith('/diff')
      ? { body: [{ ...usual().body[0], diff: '', too_large: undefined }] }
      : undefined;
  };
  expect(rulesOf(await patchesOf(request))).toEqual([expected]);
});
