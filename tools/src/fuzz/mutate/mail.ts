/** Mail for the review bot: one patch, as it was sent and in the forms from which it must be recovered. */
import { gzipSync } from 'node:zlib';
import type { Input } from './inputs.js';

const patch = `A negation of a negation is its operand.

Fixes: 0123456789ab ("nir: add negation")
Signed-off-by: Author <author@example.org>
---
 src/fold.c | 3 ++-
 1 file changed, 2 insertions(+), 1 deletion(-)

diff --git a/src/fold.c b/src/fold.c
index 1111111..2222222 100644
--- a/src/fold.c
+++ b/src/fold.c
@@ -10,4 +10,5 @@ fold(node *n)
 {
-   return n;
+   if (is_double_negation(n))
+      return n->operand->operand;
    /* nothing to fold */
 }
`;

const subject = '[PATCH v2 1/1] nir: fold double negation';
const date = 'Date: Mon, 6 Jan 2020 10:00:00 +0000';

const posting = `From author@example.org Mon Jan  6 10:00:00 2020
From: Author <author@example.org>
Subject: ${subject}
${date}
Message-ID: <1@example.org>
Content-Type: text/plain; charset=utf-8

${patch}
`;

const reply = `From reviewer@example.org Mon Jan  6 11:00:00 2020
From: Reviewer <reviewer@example.org>
Subject: Re: ${subject}
${date}
Message-ID: <2@example.org>
In-Reply-To: <1@example.org>
Content-Type: text/plain; charset=utf-8; format=flowed

On Mon, 6 Jan 2020, Author <author@example.org> wrote:
${patch.replace(/^/gm, '> ').replace('(n))\n', '(n))\n\nIs this exact for NaN?\n\n')}

Reviewed-by: Reviewer <reviewer@example.org>
`;

const attached = `From: =?utf-8?q?Auth=C3=B6r?= <author@example.org>
Subject: ${subject}
${date}
Content-Type: multipart/mixed; boundary="cut"

--cut
Content-Type: text/html; charset=iso-8859-1
Content-Transfer-Encoding: quoted-printable

<p>The patch is attach=E9d.</p><blockquote>Please send it.</blockquote>
--cut
Content-Type: text/x-patch; name="fold.patch"
Content-Transfer-Encoding: base64

${Buffer.from(patch).toString('base64').replace(/.{76}/g, '$&\n')}
--cut--
`;

const page = `<html><head><title>${subject}</title></head><body><h1>${subject}</h1>
<b>Author</b> <a href="mailto:x">author at example.org</a><br>
<i>Mon Jan 6 10:00:00 UTC 2020</i>
<ul><li>Next message: <a href="2.html">Re: ${subject}</a></li></ul>
<pre>${patch.replaceAll('<', '&lt;').replaceAll('>', '&gt;')}</pre></body></html>
`;

export function mailboxes(): Input[] {
  const savedAsText = reply.slice(reply.indexOf('On Mon'));
  const wrapped = posting.replace(/^([ +-].{20,}?) /gm, '$1\n');
  const flattened = savedAsText.replaceAll('\n', ' ');
  const contents = [
    posting,
    reply,
    posting + reply,
    savedAsText,
    wrapped,
    flattened,
    attached,
    page,
    gzipSync(posting),
  ];
  return contents.map((content) => ({ name: 'series.mbox', content }));
}
