import { detect } from 'chardet';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { inputError, reasonOf, unreadable } from '../errors.js';
import type { Message } from '../model.js';
import { readArchivePage } from './archive-page.js';
import { looksLikeMail, readMailbox } from './mail.js';

const mebibyte = 2 ** 20;
const mailboxLimit = 512 * mebibyte;
const pageLimit = 16 * mebibyte;

/** Reads a file, every file in a folder (a maildir, or what `git format-patch` wrote), or `-` for standard input. */
export async function readPath(path: string): Promise<Message[]> {
  if (path === '-') return readBytes(await buffer(process.stdin), '<stdin>');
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

function checkSize(size: number, limit: number, origin: string): void {
  if (size > limit) throw inputError(origin, `it is larger than the limit of ${limit / mebibyte} MiB`, 'limit');
}

export async function readBytes(bytes: Buffer, origin: string): Promise<Message[]> {
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) return readBytes(decompress(bytes, origin), origin);
  const hasOnlyReturns = !bytes.includes('\n') && bytes.includes('\r');
  if (hasOnlyReturns) return readBytes(Buffer.from(bytes.toString('latin1').replaceAll('\r', '\n'), 'latin1'), origin);
  // Each message of a mailbox declares its own character set, so mail stays bytes.
  if (looksLikeMail(bytes.toString('latin1', 0, 65536))) return readMailbox(bytes, origin);

  checkSize(bytes.length, pageLimit, origin);
  const text = decode(bytes, origin).trimStart();
  return looksLikeMail(text) ? readMailbox(Buffer.from(text), origin) : [readArchivePage(text, origin)];
}

function decompress(bytes: Buffer, origin: string): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: mailboxLimit });
  } catch (error) {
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
