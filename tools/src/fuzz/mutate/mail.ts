/** Mail for the review bot: a patch with a reply, and the reply alone, from which the patch must be recovered. */
import { reviewPatches } from '@tepui/patch-review-bot';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Sample } from './samples.js';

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

export function mailboxes(): Sample[] {
  const savedAsText = reply.slice(reply.indexOf('On Mon'));
  return [posting, reply, posting + reply, savedAsText].map((content) => ({ name: 'series.mbox', content }));
}

export async function reviewMail({ name, content }: Sample): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'tepui-fuzz-'));
  try {
    writeFileSync(join(folder, name), content);
    const review = await reviewPatches([join(folder, name)]);
    const pieces: string[] = [];
    for (const format of ['text', 'json', 'sarif', 'mbox'] as const)
      for await (const piece of review.format(format)) pieces.push(piece);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
