import fc from 'fast-check';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { author, commit, diff, mail, quote, reportOf, resultOf, reviewer } from '../test-support/mail.js';
import { squeeze } from '../text.js';

const lines = [
  ' {',
  '    int width = shape->width;',
  ' ',
  '-   return width;',
  '+   int area = multiply_with_overflow_check(shape->width, shape->height, &overflowed);',
  '+',
  '+   if (width < limit && params)',
  '+      area = area + width - 1;',
  '+   return area;',
  ' }',
];
const stat = ' src/shape.c | 6 +++++-\n 1 file changed, 5 insertions(+), 1 deletion(-)\n\n';
const body = commit(stat + diff('src/shape.c', lines));
const subject = '[dev] [PATCH v2 3/7] shape: Compute the área';
const posted = mail({ subject, body, id: 'p' });
const [upper, lower] = body.split(/(?<=- 1;\n)/);
const attribution = `On Thu, Jan 1, 2026 at 9:05 AM, ${author} wrote:`;
const comment = 'Is this off by one?';
const answer = (damage) => `${attribution}\n${quote(damage(upper))}\n\n${comment}\n\n${quote(damage(lower))}\n`;
const page = (text) => `${subject}\nExample Reviewer\nreviewer at example.org\nThu Jan 1 10:00:00 UTC 2026\n${text}`;

const wrap = (text) =>
  text.replace(/^(.{40,68}) (?=.{8,})/gm, (line, start) => (line.startsWith('+') ? `${start}\n` : line));
const deindent = (text) => text.replace(/^ +/gm, '').replace(/ +/g, ' ');
const flatten = (text) => text.replace(/\s+/g, ' ');
const escape = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
const webMail = (render) =>
  `<div>${render(attribution)}<blockquote>${render(upper)}</blockquote><div>${comment}</div><blockquote>${render(lower)}</blockquote></div>`;

describe('a reply gives back the patch that it quotes', () => {
  test.each([
    ['quoted', page(answer((text) => text)), []],
    ['wrapped', page(answer(wrap)), ['wrapped']],
    [
      'wrapped without quote marks',
      page(answer(wrap).replace('> shape->height', 'shape->height').replace('> &over', '&over')),
      ['wrapped'],
    ],
    ['de-indented', page(answer(deindent)), ['indentation-lost']],
    ['wrapped and de-indented', page(answer((text) => deindent(wrap(text)))), ['wrapped', 'indentation-lost']],
    ['space-stuffed', page(answer((text) => text.replace(/^ /gm, '  '))), ['space-stuffed']],
    ['with CRLF', page(answer((text) => text)).replaceAll('\n', '\r\n'), []],
    ['in colour', page(answer((text) => text.replace(/^\+.*/gm, '\x1b[32m$&\x1b[m'))), []],
    ['flattened, with no-break spaces', webMail(flatten).replaceAll(' ', '\u00a0'), ['flattened']],
    ['in an HTML archive', `<html><h1>${subject}</h1><pre>${escape(answer((text) => text))}</pre>`, []],
    ['in web mail', webMail((text) => escape(text).replaceAll(' ', '&nbsp;').replaceAll('\n', '<br>\n')), []],
    ['flattened, with its quotation marks', flatten(page(answer((text) => text))), ['flattened']],
    ['flattened, with its entities decoded', webMail(flatten), ['flattened']],
    [
      'as format=flowed',
      mail({
        subject: `Re: ${subject}`,
        from: reviewer,
        body: answer((text) => text),
        headers: ['Content-Type: text/plain; charset=utf-8; format=flowed'],
      }),
      [],
    ],
  ])('%s', async (_, input, damage) => {
    const [patch] = (await resultOf(input)).series[0].patches;
    const changes = patch.files[0].hunks[0].lines.filter(({ marker }) => marker !== ' ');
    expect(changes.map(({ marker, text }) => squeeze(marker + text))).toEqual(lines.slice(3, -1).map(squeeze));
    expect(patch.author.name).toBe('Example Author');
    expect(patch.comments).toMatchObject([{ file: 'src/shape.c', line: 16, text: comment }]);
    expect(patch.trailers).toMatchObject([{ key: 'Signed-off-by', source: 'quoted' }]);
    expect(patch.damage.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['quoted', ...damage]));
    expect(patch.damage.map(({ kind }) => kind)).not.toContain('diffstat-mismatch');
  });

  test('and says what a trimmed quotation lacks', async () => {
    const [patch] = (await reportOf(page(`${attribution}\n${quote(upper)}\n${comment}`))).patches;
    expect(patch.damage.map(({ message }) => message)).toEqual(
      expect.arrayContaining([
        'src/shape.c: the hunk at line 10 has 1 old line too few and 2 new lines too few',
        'the diffstat says +5 -1, but +4 -1 were found; src/shape.c has 5 of 6 changed lines',
      ]),
    );
    expect(patch).toMatchObject({ version: 2, index: 3, total: 7, sender: { email: 'reviewer@example.org' } });
    expect(patch.comments).toMatchObject([{ line: 16, approximate: true }]);
  });

  test('wherever reviewers break into it', async () => {
    const line = fc.tuple(
      fc.constantFrom('+', '-', ' '),
      fc.constantFrom('', '   a = b - c;', '   - d);', '}', '   call(e,'),
    );
    const hunks = fc.array(
      line.map((parts) => parts.join('')),
      { minLength: 1, maxLength: 30 },
    );
    const property = fc.asyncProperty(hunks, fc.nat(), async (hunk, cut) => {
      const text = quote(`${diff('a.c', hunk)}-- `).split('\n');
      text.splice(5 + (cut % hunk.length), 0, '', comment, '');
      const [patch] = (await resultOf(page(text.join('\n')))).series[0].patches;
      expect(patch.files[0].hunks[0].lines.map(({ marker, text }) => marker + text)).toEqual(hunk);
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

test.each([
  ['CRLF', Buffer.from(posted.replaceAll('\n', '\r\n'))],
  ['CR', Buffer.from(posted.replaceAll('\n', '\r'))],
  ['a byte order mark', Buffer.from(`\ufeff${posted}`)],
  ['UTF-16', Buffer.from(`\ufeff${posted}`, 'utf16le')],
  ['coloured changes', Buffer.from(mail({ subject, body: body.replace(/^[+-] .*/gm, '\x1b[32m$&\x1b[m'), id: 'p' }))],
  ['gzip', gzipSync(posted)],
  ['no envelope', Buffer.from(posted.replace(/.*\n/, ''))],
])('a mailbox with %s reads the same', async (_, bytes) => {
  expect(await reportOf(bytes)).toEqual(await reportOf(posted));
});

test('a signature whose dashes are padded with spaces is no part of the last hunk', async () => {
  const signed = (dashes) => mail({ subject, body: `${diff('src/shape.c', lines)}${dashes}\n2.43.0\n` });
  const filesOf = async (dashes) => (await resultOf(signed(dashes))).series[0].patches[0].files;
  expect(await filesOf('--   ')).toEqual(await filesOf('-- '));
});

test('a patch may come as an attachment, or after scissors with its own author', async () => {
  const parts = [
    '--b',
    '',
    'See the file.',
    '--b',
    'Content-Type: text/x-patch',
    'Content-Transfer-Encoding: base64',
    '',
    btoa(body),
    '--b--',
  ];
  const attached = mail({ subject, body: parts.join('\n'), headers: ['Content-Type: multipart/mixed; boundary=b'] });
  expect((await reportOf(attached)).patches[0].files).toMatchObject([{ added: 5, removed: 1 }]);

  const cut = mail({
    subject: 'Try this',
    body: `Untested.\n-- >8 --\nFrom: ${reviewer}\nSubject: [PATCH] shape: Fix\n\n${body}`,
  });
  expect((await reportOf(cut)).patches).toMatchObject([{ title: 'shape: Fix', author: { name: 'Example Reviewer' } }]);
});

test('file headers give renames, deletions, binaries and quoted paths', async () => {
  const headers = [
    'diff --git a/old name b/new name\nsimilarity index 100%\nrename from old name\nrename to new name',
    'diff --git a/gone b/gone\ndeleted file mode 100644\n--- a/gone\n+++ /dev/null\n@@ -1 +0,0 @@\n--- a/not a header',
    'diff --git "a/\\303\\251.png" "b/\\303\\251.png"\nnew file mode 100644\nBinary files /dev/null and b/x differ\n',
  ];
  expect((await reportOf(mail({ subject, body: commit(headers.join('\n')) }))).patches[0].files).toMatchObject([
    { path: 'new name', oldPath: 'old name', status: 'renamed' },
    { path: 'gone', status: 'deleted', removed: 1 },
    { path: 'é.png', status: 'added', binary: true },
  ]);
});

test('a pull request is listed, and is no patch', async () => {
  const body =
    'These changes\n\nare available in the Git repository at:\n\n  https://example.org/tree.git\ntags/next\n';
  expect(await reportOf(mail({ subject: '[PULL] next', body }))).toMatchObject({
    patches: [],
    pullRequests: [{ url: 'https://example.org/tree.git', ref: 'tags/next' }],
  });
});
