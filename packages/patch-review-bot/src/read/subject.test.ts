import { expect, test } from 'vitest';
import { parsePerson, samePerson } from './person.js';
import { parseSubject } from './subject.js';

test.each([
  [
    '[dev] [PATCH v4 (part3) 07/20] ir: Fold',
    { list: 'dev', version: 4, part: 3, index: 7, total: 20, title: 'ir: Fold' },
  ],
  ['Re: [dev] Re: [PATCHv2] ir: [x] Fold', { isReply: true, version: 2, title: 'ir: [x] Fold' }],
  ['[RFC 2 of 3]: Fold\n more', { index: 2, total: 3, title: 'Fold more', isPatch: true }],
  ['[RESEND][tree,V3,1/2] Fold', { resend: true, version: 3, index: 1 }],
  ['[dev] A question', { isPatch: false, title: 'A question' }],
])('subject %j', (text, expected) => {
  expect(parseSubject(text)).toMatchObject(expected);
});

test.each([
  '"Example Author" <author@example.org>',
  'author at example.org (Example Author)',
  'Example Author <author at example.org>',
  'Example Author <author@example.org<mailto:author@example.org>>',
])('person %j', (text) => {
  expect(parsePerson(text)).toEqual({ name: 'Example Author', email: 'author@example.org' });
});

test('a person is known by address or by name', () => {
  const same = (a, b) => samePerson(parsePerson(a), parsePerson(b));
  expect(same('Example Author <a@example.org>', 'Author, Éxample (Firm) <b@example.org>')).toBe(true);
  expect(same('Example Author <a@example.org>', 'Nickname <A@example.org>')).toBe(true);
  expect(same('Example Author <a@example.org>', 'Example <b@example.org>')).toBe(false);
});
