import { detect } from 'chardet';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { inputError, reasonOf, unreadable } from '../errors.js';
import type { Message } from '../model.js';
import { readArchivePage } from './archive-page.js';
import { checkQuoteDepth, checkSize, mailboxLimit, messageLimit } from './limits.js';
import { looksLikeMail, readMailbox } from './mail.js';

/** Reads a file, every file in a folder (a maildir, or what `git format-patch` wrote), or `-` for standard input. */
export async function readPath(path: string): Promise<Message[]> {
  if (path === '-') return readBytes(await readStandardInput(), '<stdin>');
  const fail = unreadable(path);
  const entry = await stat(path).catch(fail);
  if (entry.isDirectory()) {
    const names = (await readdir(path).catch(fail)).filter((name) => !name.startsWith('.')).sort();
    const messages: Message[][] = [];
    for (const name of names) messages.push(await readPath(join(path, name)));
    return messages.flat();
  }
  checkSize(entry.size, mailboxLimit, path);
  return readBytes(await readFile(path).catch(fail), path);
}

async function readStandardInput(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    checkSize((size += chunk.length), mailboxLimit, '<stdin>');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export async function readBytes(file: Buffer, origin: string): Promise<Message[]> {
  // A web server may compress an archive a second time. More layers could go on for ever.
  const messages = await readPlain(decompress(decompress(file, origin), origin), origin);
  for (const { body } of messages) checkQuoteDepth(body, origin);
  return messages;
}

async function readPlain(bytes: Buffer, origin: string): Promise<Message[]> {
  const hasOnlyReturns = !bytes.includes('\n') && bytes.includes('\r');
  if (hasOnlyReturns) return readPlain(Buffer.from(bytes.toString('latin1').replaceAll('\r', '\n'), 'latin1'), origin);
  // Each message of a mailbox declares its own character set, so mail stays bytes.
  if (looksLikeMail(bytes.toString('latin1', 0, 65536))) return readMailbox(bytes, origin);

  checkSize(bytes.length, messageLimit, origin);
  const text = decode(bytes, origin).trimStart();
  return looksLikeMail(text) ? readMailbox(Buffer.from(text), origin) : [readArchivePage(text, origin)];
}

function decompress(bytes: Buffer, origin: string): Buffer {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    return gunzipSync(bytes, { maxOutputLength: mailboxLimit, chunkSize: 1 << 18 });
  } catch (error) {
    if (error instanceof RangeError) checkSize(Infinity, mailboxLimit, origin);
    throw inputError(origin, `cannot decompress it: ${reasonOf(error)}`);
  }
}

function decode(bytes: Buffer, origin: string): string {
  try {
    return new TextDecoder(detect(bytes) ?? undefined).decode(bytes);
  } catch (error) {
    throw inputError(origin, `it is not text: ${reasonOf(error)}`);
  }
}
