import { describe, expect, test } from 'vitest';
import { added, author, commit, diff, mail, quote, reviewer } from '../test-support/mail.js';
import { temporaryFile } from '../test-support/repository.js';
import { day, post, posting, reviewOf, says } from '../test-support/series.js';

const series = posting();
const long = 'the lexer and the preprocessor, as well as for the changes to the table of keywords';
const all = [1, 2, 3, 4, 5];

describe('in an answer to patch 2', () => {
  const answer = (words) => reviewOf(series + says('a2', words));

  test.each([
    'TAG',
    'R-b: WHO',
    'Rb: WHO',
    'Reviewed by: WHO',
    '`TAG`',
    '```\nTAG\n```',
    'Reviewed-by: Example Reviewer\n<reviewer at example.org>',
    'Feel free to add TAG',
    'I have not read the rest of the series.\n\nTAG',
    'I have not read the rest of the series\n\nTAG',
    'Same trick as in patch 1.\n\nTAG',
    'Same trick as in patch 1:\nTAG',
    'Like patches 1, 3:\nTAG',
    'Thanks for the series,\nTAG',
    'Nice series:\nTAG',
    'The series looks good to me.\n\nTAG',
    'Series looks good\n\nTAG',
    'This is the best patch of the series, and this one is\nTAG',
    'I ran 3 tests on 2 boards.\n\nTAG',
    'For this patch:\nTAG',
    'The patch is\nTAG',
    "I'm no expert, but\nTAG",
    'It cannot hurt\n\nTAG',
    'It is odd, but does not matter much:\nTAG',
    'I checked the lanes, all\nTAG',
    'Works fine with my test case.\nTAG',
    'I tested v6.18 with it.\n\nTAG',
    'With or without that change, TAG',
    'If you like, rename it. Either way:\nTAG',
    'TAG\n\nFor patch 3:\nthe loop is wrong.',
    'TAG\n\nFor the series I have no time.',
    'TAG\n\nI will look at the whole series later.',
    "TAG\n\nDon't drop my R-b when you rebase.",
    'It is not a NAK.\n\nTAG',
  ])('%j is for that patch', async (words) => {
    expect(await answer(words)).toMatchObject({ tagged: [2], warnings: '' });
  });

  test.each([
    ['Patches 1-3 are\n\nTAG', [1, 2, 3]],
    ['Patches 1, 2 and 5 are TAG', [1, 2, 5]],
    ['Patches 2/3/5 are:\nTAG', [2, 3, 5]],
    ['For 1/5 and 2/5:\nTAG', [1, 2]],
    ['2 to 4 are:\nTAG', [2, 3, 4]],
    ['Patch 4 needs work, but patches 1-2 are\nTAG', [1, 2]],
    ['This and the previous patch are\nTAG', [1, 2]],
    ['This one and patch 4 are\nTAG', [2, 4]],
    ['TAG # patches 2-3', [2, 3]],
    ['The first two patches are\nTAG', [1, 2]],
    ['Up to here, the series is\nTAG', [1, 2]],
    ['Patches up to and including this one are\nTAG', [1, 2]],
    ['Patch 4 is wrong, but the series is\nTAG', [1, 2, 3, 5]],
    ['I doubt 4. Series is\nTAG', [1, 2, 3, 5]],
    ['Add to patch #2, #4 Acked-by: WHO\n\nAnd TAG to the rest.', [1, 3, 5]],
    ['Patch 1: TAG\nPatch 3: Acked-by: WHO', [1]],
    ['For the series:\nTAG', all],
    ['Series is R-b: WHO', all],
    ['The whole series looks good to me,\nTAG', all],
    ['All five patches are\nAcked-by: WHO\nTAG', all],
    ['TAG\n(for the series)', all],
    ['TAG for the whole series', all],
    ['Except for patch 2, the series is\nTAG', [1, 3, 4, 5]],
    ['The series, except the last patch, is\nTAG', [1, 2, 3, 4]],
    ['All but patch 3 are\nTAG', [1, 2, 4, 5]],
    ['For the series:\nTAG\nexcept patch 4.', [1, 2, 3, 5]],
    ['Patch 4 is broken.\n\nThe series is\nTAG', [1, 2, 3, 5]],
    ['Patches 1-2 are\nAcked-by: WHO\n\nThe rest of the series is\nTAG', [3, 4, 5]],
    ['Patch 4 is wrong.\n\nPatch 1 is\nAcked-by: WHO\n\nThe others are\nTAG', [2, 3, 5]],
    ['Patch 1 is\nTAG\n\nWith that fixed, patch 2 is\nTAG', [1]],
  ])('%j is for %j', async (words, tagged) => {
    expect((await answer(words)).tagged).toEqual(tagged);
  });

  test.each([
    ['With the overflow fixed:\n\nTAG', 'conditional: "With the overflow fixed"'],
    ['With that,\nTAG', 'conditional'],
    ['w/ the typo fixed, TAG', 'conditional'],
    ['Other than that,\nTAG', 'conditional'],
    ['Looks good if you rename it.\n\nTAG', 'conditional'],
    ['With these changes it looks fine. Thanks!\n\nTAG', 'conditional'],
    ['Fix that and you can add\nTAG', 'conditional'],
    ['Rename it, and this gets my\nTAG', 'conditional'],
    ['Should you add a test, this is\nTAG', 'conditional'],
    ['You can put this on the next version:\nTAG', 'conditional'],
    ['Conditional r-b, as the header must go upstream.\n\nTAG', 'conditional'],
    ['TAG\n\n(After sharing the table, as was suggested)', 'conditional'],
    ['Or is this one better\nTAG', 'talked about'],
    ['Tentatively\nTAG', 'conditional'],
    ['TAG\n\nBut please fix the leak first.', 'conditional'],
    ['This is not\nTAG', 'refused'],
    ['Where is this from?\n\n  TAG\n\nI never gave it.', 'withdrawn'],
    ['If CI passes:\nTAG', 'conditional'],
    ['With the comments below addressed:\n> +int v2;\nTAG', 'conditional'],
    ['TAG (with that fixed)', 'conditional'],
    ['TAG if the tests pass', 'conditional'],
    ['TAG\n\nprovided that you add a test.', 'conditional'],
    ['TAG\nbut only for the first hunk.', 'conditional'],
    ['TAG\n\nIf you fix the leak, that is.', 'conditional'],
    ['TAG\n\n> +int v2;\n\nMy R-b holds only if this is renamed.', 'only if this is renamed'],
    ['The series, except for the typo, is\nTAG', 'conditional'],
    ["I can't give this a\nTAG", 'refused'],
    ['Next time I will give it my\nTAG', 'refused'],
    ['The last version had TAG on it', 'talked about'],
    ['Did you mean to keep this? TAG', 'talked about'],
    ['Not-Reviewed-by: WHO', 'no known tag'],
    ['Looks fine, r-b', 'no name and address'],
    ['The remaining patches are\nTAG', 'not clear which'],
    ['The rest of the series is\nTAG', 'not clear which'],
    ['Patches 1-2 are\nAcked-by: WHO\nand TAG to the parser patches', 'not clear which'],
    ['Patches 4-9 are\nTAG', 'do not fit'],
    ['I tested the v3 series on two boards.\n\nTAG', 'speaks of v3'],
    ['For v2:\nTAG', 'speaks of v2'],
    ['Both patches are\nTAG', 'do not fit'],
    ['Patch 1 looks good.\n\nTAG', 'about other patches'],
    [`The log reads\n\n  TAG\n  Signed-off-by: ${author}`, 'copy of a commit message'],
    ['See below.\n\n-----Original Message-----\nFrom: Somebody\n\nTAG', 'another patch or mail'],
    ['TAG\n\n> +int v2;\n\nOn reflection, NAK.', 'withdrawn'],
  ])('%j is left out', async (words, reason) => {
    const { mbox, warnings } = await answer(words);
    expect(mbox).not.toMatch(/reviewed-by/i);
    expect(warnings).toContain(reason);
  });

  test.each([
    'I want another look before giving an R-b.',
    'Reviewed-by: tags are collected by the maintainer',
    'Fixes: the crash that I saw',
    ' > TAG',
  ])('%j is prose', async (words) => {
    const [, second] = (await answer(words)).review.report().patches;
    expect([second.trailers.slice(1), second.ignoredTrailers]).toEqual([[], []]);
  });

  test.each([
    ['Acked-by: WHO (docs)', '(docs)'],
    ['Acked-by: WHO # for the parser', '# for the parser'],
    ['Acked-by: WHO for the build changes.', '# for the build changes'],
    ['For the docs:\nAcked-by: WHO', '# for the docs'],
    ['For the parts that I know:\nAcked-by: WHO', '# for the parts that I know'],
    [`For ${long}:\nAcked-by: WHO`, `# for ${long}`],
    ['The maths itself is:\nAcked-by: WHO', '# for the maths itself'],
    ['The build parts are\nAcked-by: WHO', '# for the build parts'],
  ])('%j keeps its scope', async (words, note) => {
    expect((await answer(words)).mbox.match(/^Acked-by.*/gm)).toEqual([`Acked-by: ${reviewer} ${note}`]);
  });
});

test.each([
  ['TAG', all],
  ['Thanks, this works well.\n\nTAG', all],
  ['Series is R-b: WHO', all],
  ['Patches 1-3 look good to me.\n\nTAG', [1, 2, 3]],
  ['TAG\nfor patches 1 and 2', [1, 2]],
  ['Patch 1 and 2 are:\nTAG\n\nThe others are:\nAcked-by: WHO', [1, 2]],
  ['I only looked at the first patch.\n\nTAG', []],
  ['I have not read the rest.\n\nTAG', []],
  ['Patch 3 is wrong.\n\nTAG', []],
  ["I can't judge the parser, but\nTAG", []],
  ['TAG\n\nThat excludes the fourth.', []],
  ['For the parser parts:\nTAG', []],
  ['The ir patches are\nTAG', []],
  ['For this patch:\nTAG', []],
  ['TAG # docs', []],
])('%j in an answer to the cover letter is for %j', async (words, expected) => {
  const { tagged, warnings } = await reviewOf(series + says('a0', words));
  expect(tagged).toEqual(expected);
  if (expected.length === 0) expect(warnings).toContain('left out Reviewed-by');
});

test('a reference goes on one patch only, with its wrapped title', async () => {
  const fixes = 'Fixes: 0123456789ab ("ir: Add the\nsteps")';
  expect((await reviewOf(series + says('a2', fixes))).mbox).toContain(fixes.replace('\n', ' '));
  expect((await reviewOf(series + says('a0', fixes))).mbox).not.toContain('Fixes');
});

test.each([
  ['That is the wrong commit. It should be:', ['bbbbbbbbbbbb']],
  ['And also:', ['aaaaaaaaaaaa', 'bbbbbbbbbbbb']],
])('a second reference after %j leaves %j', async (words, expected) => {
  const first = says('a2', 'Fixes: aaaaaaaaaaaa ("ir: One")', { id: 'r' });
  const second = says('r', `${words}\nFixes: bbbbbbbbbbbb ("ir: Two")`, { id: 's', minute: 2 * day });
  expect((await reviewOf(series + first + second)).mbox.match(/(?<=^Fixes: )\w+/gm)).toEqual(expected);
});

test.each([
  ['Example Reviewer <home+ir@example.org>', [2]],
  ['Another Person <home@example.org>', []],
  [reviewer, []],
])('a patch that is copied to %s lets a reviewer write from home, for %j', async (copied, expected) => {
  const input =
    posting({ headers: [`Cc: ${copied}`] }) + says('a2', 'TAG', { from: 'Example Reviewer <home@example.org>' });
  expect((await reviewOf(input)).tagged).toEqual(expected);
});

describe('a tag is withdrawn', () => {
  const given = series + says('a0', 'TAG', { id: 'r' });
  const later = (parent, words, more = {}) => says(parent, words, { minute: 2 * day, ...more });

  test.each([
    'I withdraw my Reviewed-by: this hangs the GPU.',
    "I'd like to retract my R-b.",
    'Please drop my tag.',
    'Please drop this: TAG',
    'Please remove my\nTAG',
    'I take that back.',
    'My review no longer stands.',
    "Please don't apply this yet.",
    'NAK.',
    'Nacked-by: WHO',
    'Actually this breaks the build.',
    'Sorry, wrong patch.',
    'Please ignore my previous mail.',
    'I no longer think that this is right.',
    'That R-b was meant for patch 3.',
    'Make that an Acked-by.',
    'Sorry, I meant\nTested-by: WHO',
  ])('by %j', async (words) => {
    const { tagged, warnings } = await reviewOf(given + later('a2', words));
    expect(tagged).toEqual([1, 3, 4, 5]);
    expect(warnings).toMatch(/patch 2: left out Reviewed-by.*(withdrawn|second thoughts|corrected)/);
  });

  test.each([
    ['r', 'I withdraw my tag.', {}, []],
    ['r', 'Please drop my R-b from patch 3.', {}, [1, 2, 4, 5]],
    ['a2', 'I withdraw my tag for the series.', {}, []],
    ['a2', 'I withdraw my Tested-by.', {}, all],
    ['r', 'Sorry, I meant R-b.', {}, all],
    ['a2', 'Why did you drop my tag?', {}, all],
    ['a2', 'NAK. I withdraw my tag.', { from: 'Another Person <another@example.org>' }, all],
    ['a2', '> I withdraw my tag.\n\nNever said that.', {}, all],
  ])('as far as an answer to %s with %j reaches', async (parent, words, more, expected) => {
    expect((await reviewOf(given + later(parent, words, more))).tagged).toEqual(expected);
  });

  test.each(['I withdraw my tag.', 'Sorry, wrong thread.'])(
    'by %j from every patch that it had reached',
    async (words) => {
      const thread = says('a2', 'For the series:\nTAG', { id: 'r' }) + later('r', words);
      expect((await reviewOf(series + thread)).tagged).toEqual([]);
    },
  );

  test('from the commit message of a later version, until it is given again', async () => {
    const next = posting({
      name: 'b',
      marks: 'v2',
      at: day + 60,
      changed: { 2: { message: `Why.\n\nReviewed-by: ${reviewer}` } },
    });
    const withdrawn = given + next + later('a2', 'I withdraw my tag.');
    expect((await reviewOf(withdrawn)).tagged).toEqual([1, 3, 4, 5]);
    expect(await reviewOf(withdrawn + later('b2', 'TAG', { minute: 3 * day }))).toMatchObject({
      tagged: all,
      warnings: '',
    });
  });
});

test.each(['Example <stranger@example.org>', 'Example Reviewer <stranger@example.org>'])(
  '%s cannot give the tag of another address, unless a mailmap joins the two',
  async (from) => {
    const input = series + says('a2', 'TAG', { from });
    expect(await reviewOf(input)).toMatchObject({ tagged: [], warnings: expect.stringContaining(`sent by ${from}`) });
    const mailmap = temporaryFile(`# People\n${reviewer} <Stranger@example.org>\n`);
    expect((await reviewOf(input, { mailmap })).tagged).toEqual([2]);
  },
);

describe('a tag covers only code that its giver saw', () => {
  const resent = (more) => post(2, { name: 'b', marks: 'v2', parent: 'a2', at: 2 * day, ...more });

  test('and so not a patch that is rewritten after it', async () => {
    const { tagged, warnings } = await reviewOf(series + says('a0', 'TAG') + resent({ code: 'int rewritten;' }));
    expect(tagged).toEqual([1, 3, 4, 5]);
    expect(warnings).toContain('the code has changed');
  });

  test('nor one that is added after it', async () => {
    const extra = post(6, { at: 2 * day });
    expect(await reviewOf(series + says('a0', 'TAG') + extra)).toMatchObject({
      code: 'v1 v2 v3 v4 v5 v6',
      tagged: all,
    });
  });

  test('nor the patch, when it answers a suggested diff', async () => {
    const suggestion = says('a2', `Try this.\n\n${added('f2.c', 'int other;')}`, { id: 's', from: author });
    const { tagged, warnings } = await reviewOf(series + suggestion + says('s', 'TAG', { minute: 2 * day }));
    expect(tagged).toEqual([]);
    expect(warnings).toMatch(/diff of its own[^]*taken as a suggestion/);
  });

  test.each(['Re: [PATCH v2 2/5] ir: Step 2', 'Re: [PATCH 2/5] ir: Step 2', 'Re: [PATCH] ir: Other'])(
    'nor another patch, when %j answers one that is not at hand',
    async (subject) => {
      const headers = subject.includes('PATCH 2/5')
        ? []
        : ['References: <a0@example.org> <a2@example.org> <lost@example.org>'];
      expect(
        (await reviewOf(series + says('lost', 'TAG', { subject, headers }))).tagged.filter((at) => at <= 5),
      ).toEqual([]);
    },
  );

  test.each([
    ['rebased', [' other();', '+unlock();', ' use();'], [1]],
    ['moved', [' use();', '+unlock();', ' done();'], []],
  ])('and so a change that is %s', async (_, lines, expected) => {
    const version = (marks, id, minute, hunk) =>
      mail({ subject: `[PATCH ${marks}] ir: Unlock`, id, minute, body: commit(diff('a.c', hunk, 10 + minute)) });
    const input =
      version('', 'a', 0, [' lock();', '+unlock();', ' use();']) +
      says('a', 'TAG') +
      version('v2', 'b', 2 * day, lines);
    expect((await reviewOf(input)).tagged).toEqual(expected);
  });

  test("and a quotation by a stranger is nobody's new version", async () => {
    const forged = `${author} wrote:\n${quote(commit(added('f2.c', 'int forged;')))}`;
    const input = series + says('a2', forged, { subject: 'Re: [PATCH v2 2/5] ir: Step 2' });
    expect((await reviewOf(input)).code).toMatch(/^v1 v2 v3 v4 v5/);
  });
});
