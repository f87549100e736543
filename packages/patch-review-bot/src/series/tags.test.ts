import { expect, test } from 'vitest';
import { reviewer } from '../test-support/mail.js';
import { extractTags, inScope } from './tags.js';

const tag = `Reviewed-by: ${reviewer}`;
const tagsIn = (text) => extractTags(text.replace('TAG', tag).split('\n')).tags;

test.each([
  ['TAG', undefined],
  ['This is the best patch of the series, and this one is\nTAG', undefined],
  ['I ran 3 tests on 2 boards.\n\nTAG', undefined],
  ['Patches 1-3 are\n\nTAG', [1, 2, 3]],
  ['Patches 1, 2 and 5 are TAG', [1, 2, 5]],
  ['2 to 4 are:\nTAG', [2, 3, 4]],
  ['Patch 4 needs work, but patches 1-2 are\nTAG', [1, 2]],
  ['TAG # patches 2-3', [2, 3]],
  ['The first two patches are\nTAG', [1, 2]],
  ['For the series:\nTAG', [1, 2, 3, 4, 5]],
  ['TAG\n(for the series)', [1, 2, 3, 4, 5]],
  ['Except for patch 2, the series is\nTAG', [1, 3, 4, 5]],
])('the scope of %j', (text, expected) => {
  const [{ scope }] = tagsIn(text);
  expect(scope && [1, 2, 3, 4, 5].filter((index) => inScope(scope, index))).toEqual(expected);
});

test.each([
  'I want another look before giving an R-b.',
  'Please add my Reviewed-by: tag once it builds.',
  'Reviewed-by: tags are collected by the maintainer',
  "I can't give this a\nTAG",
  'Please drop this: TAG',
  'The last version had TAG on it',
  'Fixes: the crash that I saw',
])('%j is prose', (text) => {
  expect(tagsIn(text)).toEqual([]);
});

test('a tag keeps its condition, and its wrapped address', () => {
  expect(
    tagsIn("I'm not an expert. With that fixed,\nAcked-by: Example Reviewer\n<reviewer at example.org>"),
  ).toMatchObject([{ key: 'Acked-by', value: reviewer, condition: 'With that fixed' }]);
});
