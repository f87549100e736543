import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { readBytes } from './files.js';

const mail = (body, type = 'text/plain') =>
  Buffer.from(`From: a@example.org\nSubject: Re: [PATCH] a\nContent-Type: ${type}\n\n${body}\n`);

describe('the limits on mail', () => {
  it.each([
    ['message 1 is larger than the limit of 16 MiB', mail('text\n'.repeat(2 ** 22))],
    ['quotations nest deeper than the limit of 1000', mail('> '.repeat(1001))],
    ['HTML elements nest deeper than the limit of 2000', Buffer.from(`<html>${'<div>'.repeat(2001)}`)],
    ['HTML elements nest deeper than the limit of 2000', mail('<div>'.repeat(2001), 'text/html')],
  ])('refuse it when %s', async (message, bytes) => {
    await expect(readBytes(bytes, 'a.mbox')).rejects.toMatchObject({ diagnostics: [{ cause: 'limit', message }] });
  });

  it('admit a quotation at the limit, compressed twice', async () => {
    const [{ body }] = await readBytes(gzipSync(gzipSync(mail('>'.repeat(1000)))), 'a.mbox.gz');
    expect(body.trim()).toBe('>'.repeat(1000));
  });
});
