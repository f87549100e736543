import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { expect, onTestFinished, test } from 'vitest';
import { reviewPatches } from '../index.js';
import { added, commit, mail } from '../test-support/mail.js';
import { temporaryFile, temporaryFolder } from '../test-support/repository.js';
import { connectionOptions } from './smtp.js';

const patch = (id, more = {}) =>
  mail({
    subject: `[PATCH RFC 25.0] ir: Load ${id}`,
    id,
    body: commit(added(`src/${id}.c`, 'a();\nx = nir_op_infos[load->intrinsic];\nb();')),
    headers: ['To: list@example.org', 'Cc: copied@example.org, stable@example.org'],
    ...more,
  });

/** A server on loopback that offers no TLS. */
async function serve({ login = '', query = '' } = {}) {
  const seen = { mails: [], passwords: [], refused: new Set() };
  const server = new SMTPServer({
    authOptional: true,
    allowInsecureAuth: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    onAuth({ username, password }, _, done) {
      seen.passwords.push(password);
      done(null, { user: username });
    },
    onRcptTo: ({ address }, _, done) =>
      done(seen.refused.has(address) ? Object.assign(new Error('No such user'), { responseCode: 550 }) : null),
    async onData(stream, { envelope }, done) {
      seen.mails.push({ to: envelope.rcptTo.map(({ address }) => address), text: await text(stream) });
      done();
    },
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const smtp = `smtp://${login}127.0.0.1:${server.server.address().port}${query}`;
  return { ...seen, options: { smtp, from: 'Bot <bot@example.org>', sentLog: join(temporaryFolder(), 'state/sent') } };
}

test('a reply reaches the author and the list, once, and nobody who was copied', async () => {
  const { mails, options } = await serve();
  const review = await reviewPatches([temporaryFile(patch('a'))]);
  expect(mails).toEqual([]);
  expect([await review.send(options), await review.send(options)]).toEqual([1, 0]);
  expect(mails).toEqual([
    {
      to: ['author@example.org', 'list@example.org'],
      text: expect.stringContaining('Subject: Re: [PATCH RFC 25.0] ir: Load a'),
    },
  ]);
  await expect(review.send({})).rejects.toThrow('needs a server');
});

test('a refused address fails the run, holds up no other reply, and alone is tried again', async () => {
  const { mails, refused, options } = await serve();
  refused.add('author@example.org');
  const review = await reviewPatches([temporaryFile(patch('a') + patch('b', { from: 'other@example.org' }))]);
  for (let run = 0; run < 2; run++) {
    await expect(review.send(options)).rejects.toThrow(/refused author@example.org for .*Load a.*550 No such user/);
  }
  refused.clear();
  expect([await review.send(options), await review.send(options)]).toEqual([1, 0]);
  expect(mails.map(({ to }) => to.join())).toEqual([
    'list@example.org',
    'other@example.org,list@example.org',
    'author@example.org',
  ]);
});

test.each([
  ['smtp://bot:word@mail.example.org', true],
  ['smtp://bot:word@mail.example.org:25?requireTLS=false&ignoreTLS=true', true],
  ['smtp://bot:word@127.0.0.1.example.org', true],
  ['smtp://bot:word@localhost?service=other', true],
  ['smtp://bot:word@localhost', false],
  ['smtp://bot:word@[::1]:25', false],
  ['smtp://mail.example.org', false],
])('whether %s requires TLS', (url, required) => {
  expect(connectionOptions(url).requireTLS).toBe(required);
});

test('where TLS is required, a server without it gets no password', async () => {
  const review = await reviewPatches([temporaryFile(patch('a'))]);
  const strict = await serve({ login: 'bot:word@', query: '?requireTLS=true&ignoreTLS=true' });
  await expect(review.send(strict.options)).rejects.toThrow('only over TLS');
  const local = await serve({ login: 'bot:word@' });
  await review.send(local.options);
  expect([strict.passwords, strict.mails, local.passwords]).toEqual([[], [], ['word']]);
});
