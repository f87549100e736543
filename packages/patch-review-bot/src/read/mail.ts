import { CompileError } from '@tepui/core';
import PostalMime, { type Attachment } from 'postal-mime';
import { inputError, reasonOf } from '../errors.js';
import type { Damage, Message } from '../model.js';
import { parseDate } from './date.js';
import { htmlToText } from './html.js';
import { checkSize, messageLimit } from './limits.js';
import { listOf, peopleIn, senderOf } from './sender.js';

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
  let count = 0;
  for (const entry of splitMailbox(bytes)) {
    checkSize(entry.length, messageLimit, origin, `message ${++count}`);
    try {
      for (const message of await readMail(entry, origin)) messages.push(message);
    } catch (error) {
      if (error instanceof CompileError) throw error;
      throw inputError(origin, `cannot read message ${count}: ${reasonOf(error)}`);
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

/** How `git format-patch` starts a file. */
const formatted = /^From [\da-f]{40,64} Mon Sep 17 00:00:00 2001\r?\n/;

/** Gives the mail, and after it the files from `git format-patch` that are attached to it, if there are several. */
async function readMail(entry: Buffer, origin: string): Promise<Message[]> {
  const start = entry.toString('latin1', 0, 100);
  const enveloped = start.startsWith('From ');
  const bytes = enveloped ? entry.subarray(entry.indexOf('\n') + 1) : entry;
  const mail = await PostalMime.parse(unflowed(bytes), { attachmentEncoding: 'utf8' });
  const header = (name: string) => mail.headers.filter(({ key }) => key === name).map(({ value }) => value);
  const ids = (name: string) => messageIdsIn(header(name).join(''));

  const text = mail.text ?? htmlToText(mail.html ?? '', origin);
  const attached = mail.attachments.flatMap(attachedPatch);
  const commits = attached.flatMap((file) => file.split(/^(?=From [\da-f]{40,64} Mon )/m));
  const isSeries = commits.length > 1 && commits.every((commit) => formatted.test(commit));
  const whole = [text, ...(isSeries ? [] : attached)].join('\n');
  const message: Message = {
    origin,
    id: ids('message-id').at(0),
    references: [...new Set([...ids('in-reply-to'), ...ids('references').reverse()])],
    from: senderOf(header),
    recipients: [listOf(header) ?? []].flat(),
    addressees: peopleIn(header, 'to', 'cc'),
    date: parseDate(mail.date),
    dateText: header('date').at(0),
    subject: mail.subject ?? '',
    body: enveloped ? whole.replace(/^>(>*From )/gm, '$1') : whole,
    damage: damageTo(whole),
    isFormatted: formatted.test(start),
    answered: header(answeredHeader.toLowerCase()).at(0)?.split(/\s+/),
  };
  if (!isSeries) return [message];
  const references = [message.id ?? [], message.references].flat();
  const members = commits.map((body, at) => {
    const subject = `[PATCH ${at + 1}/${commits.length}]`;
    return { ...message, id: undefined, references, subject, body, damage: damageTo(body) };
  });
  return [message, ...members];
}

const undecodable: Damage = {
  kind: 'encoding',
  message: 'some bytes are not in the character set that the message declares',
  lossy: true,
};

const damageTo = (text: string): Damage[] => (text.includes('\ufffd') ? [undecodable] : []);

function attachedPatch({ mimeType, filename, content }: Attachment): string[] {
  const isPatch = /patch|diff/.test(mimeType) || /\.(?:patch|diff|txt)$/.test(filename ?? '');
  return isPatch && typeof content === 'string' ? [content] : [];
}
