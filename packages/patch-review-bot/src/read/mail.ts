import { CompileError } from '@tepui/core';
import PostalMime, { decodeWords, type Address, type Attachment } from 'postal-mime';
import { inputError, reasonOf } from '../errors.js';
import type { Damage, Message } from '../model.js';
import { htmlToText } from './html.js';
import { checkSize, messageLimit } from './limits.js';
import { parsePerson } from './person.js';

/** Carries the fingerprints of the findings in one of the bot's replies. */
export const answeredHeader = 'X-Tepui-Findings';

const envelope = /^From \S.* \d{1,2}:\d\d(?::\d\d)? .*\d{4}.*\r?\n>?[\w-]+:/;

/** Whether the text starts with an mbox envelope, or with a block of headers that names a sender or a subject. */
export function looksLikeMail(start: string): boolean {
  if (envelope.test(start)) return true;
  const headers = start.split(/\r?\n\r?\n/, 1)[0];
  return /^(?:From \S.*\r?\n)?[\w-]+:/.test(headers) && /^(?:From|Subject):/im.test(headers);
}

/** Git does not escape `From ` in a body, so a line starts a message only if it has a date and headers follow. */
function* splitMailbox(bytes: Buffer): Generator<Buffer> {
  let start = 0;
  for (let at = bytes.indexOf('\nFrom '); at >= 0; at = bytes.indexOf('\nFrom ', at + 1)) {
    if (!envelope.test(bytes.toString('latin1', at + 1, at + 400))) continue;
    yield bytes.subarray(start, at + 1);
    start = at + 1;
  }
  yield bytes.subarray(start);
}

export async function readMailbox(bytes: Buffer, origin: string): Promise<Message[]> {
  const messages: Message[] = [];
  for (const entry of splitMailbox(bytes)) {
    checkSize(entry.length, messageLimit, origin, `message ${messages.length + 1}`);
    const enveloped = entry.toString('latin1', 0, 5) === 'From ';
    try {
      messages.push(await readMail(enveloped ? entry.subarray(entry.indexOf('\n') + 1) : entry, origin, enveloped));
    } catch (error) {
      if (error instanceof CompileError) throw error;
      throw inputError(origin, `cannot read message ${messages.length + 1}: ${reasonOf(error)}`);
    }
  }
  return messages;
}

/** In `format=flowed` a line that ends in a space goes on in the next, which would swallow lines of a diff. */
function unflowed(bytes: Buffer): Buffer {
  if (!bytes.includes('flowed')) return bytes;
  const declaration = /^(Content-Type:(?:.|\r?\n[ \t]){0,200}?format="?)flowed/gim;
  return Buffer.from(bytes.toString('latin1').replace(declaration, '$1fixed'), 'latin1');
}

const messageIdsIn = (text: string): string[] => Array.from(text.matchAll(/<([^<>\s]+)>/g), ([, id]) => id);

async function readMail(bytes: Buffer, origin: string, escaped: boolean): Promise<Message> {
  const mail = await PostalMime.parse(unflowed(bytes), { attachmentEncoding: 'utf8' });
  const header = (name: string) => mail.headers.filter(({ key }) => key === name).map(({ value }) => value);
  const ids = (name: string) => messageIdsIn(header(name).join(''));

  const text = mail.text ?? htmlToText(mail.html ?? '', origin);
  const whole = [text, ...mail.attachments.flatMap(attachedPatch)].join('\n');
  const date = new Date(mail.date ?? NaN);
  return {
    origin,
    id: ids('message-id').at(0),
    references: [...new Set([...ids('in-reply-to'), ...ids('references').reverse()])],
    from: parsePerson(decodeWords(header('from').at(0) ?? '')),
    recipients: [...(mail.to ?? []), ...(mail.cc ?? [])].flatMap(addresses),
    date: Number.isNaN(date.getTime()) ? undefined : date,
    subject: mail.subject ?? '',
    body: escaped ? whole.replace(/^>(>*From )/gm, '$1') : whole,
    damage: whole.includes('\ufffd') ? [undecodable] : [],
    answered: header(answeredHeader.toLowerCase()).at(0)?.split(/\s+/),
  };
}

const undecodable: Damage = {
  kind: 'encoding',
  message: 'some bytes are not in the character set that the message declares',
  lossy: true,
};

const addresses = (entry: Address): string[] => (entry.group ?? [entry]).map(({ address }) => address);

function attachedPatch({ mimeType, filename, content }: Attachment): string[] {
  const isPatch = /patch|diff/.test(mimeType) || /\.(?:patch|diff|txt)$/.test(filename ?? '');
  return isPatch && typeof content === 'string' ? [content] : [];
}
