import type { SendMailOptions } from 'nodemailer';
import addressparser from 'nodemailer/lib/addressparser';
import MailComposer from 'nodemailer/lib/mail-composer';
import { inputError } from '../errors.js';
import type { Patch } from '../model.js';
import { answeredHeader } from '../read/mail.js';
import { latestSeries, type Result } from '../result.js';
import { oneLine } from '../text.js';
import { envelope } from './mbox.js';
import { formatSubject, pointsToPost, type Point } from './points.js';
import { replyText } from './reply.js';
import { connect, SentLog } from './smtp.js';

/** Who the bot's replies are from and to, and how they are sent. */
export interface MailOptions {
  readonly from?: string;
  /** Replaces the patch's sender and its list. */
  readonly to?: readonly string[];
  /** The server, as `smtp://user:password@host:port` or `smtps://...`. */
  readonly smtp?: string;
  /** The file that lists what has been sent. */
  readonly sentLog?: string;
}

const isAddress = (text: string | undefined): text is string => /^[\w.+'=%-]+@[\w-]+(?:\.[\w-]+)*$/.test(text ?? '');

/** A server's refusal names the address with its domain in lower case. */
const normal = (address: string): string => address.replace(/@.*/, (domain) => domain.toLowerCase());

/** The points to make on each patch, but for those that an earlier reply in its thread has made. */
function unanswered(result: Result, isWanted: (origin: string) => boolean): Map<Patch, Point[]> {
  const byPatch = new Map<Patch, Point[]>();
  for (const series of latestSeries(result)) {
    for (const point of pointsToPost(result, series)) {
      const { patch, fingerprint } = point;
      const wasMade = patch.replies.some(({ answered }) => answered?.includes(fingerprint));
      if (!wasMade && isWanted(patch.message.origin)) byPatch.set(patch, [...(byPatch.get(patch) ?? []), point]);
    }
  }
  return byPatch;
}

function compose(patch: Patch, points: readonly Point[], { from, to }: MailOptions) {
  const { id, references, recipients, subject, commit } = patch.message;
  const isAsMailed = id !== undefined && !commit && !patch.recovered;
  const thread = [...references.toReversed(), id ?? '']
    .filter((one) => /^[!-~]+@[!-~]+$/.test(one))
    .map((one) => `<${one}>`);
  return {
    from,
    to: [...(to ?? [patch.submitter?.email ?? patch.author?.email].filter(isAddress))],
    cc: to ? [] : recipients.filter(isAddress),
    subject: `Re: ${isAsMailed ? oneLine(subject) : formatSubject(patch)}`,
    inReplyTo: thread.at(-1),
    references: thread,
    headers: {
      [answeredHeader]: points.map(({ fingerprint }) => fingerprint).join(' '),
      'Auto-Submitted': 'auto-generated',
    },
    text: replyText(patch, points),
  } satisfies SendMailOptions;
}

/** The replies as a mailbox, to be read or sent by hand. */
export async function* formatReplies(result: Result, options: MailOptions): AsyncGenerator<string> {
  for (const [patch, points] of unanswered(result, () => true)) {
    const { text, ...fields } = compose(patch, points, options);
    // The body is left unencoded, so that it can be read as it stands.
    const mail = await new MailComposer({ ...fields, text: '.' }).compile().build();
    const headers = mail
      .toString()
      .split('\r\n\r\n')[0]
      .replaceAll('\r\n', '\n')
      .replace(/^(Content-Transfer-Encoding:).*/m, '$1 8bit');
    yield `${envelope}\n${headers}\n\n${text.replace(/^(?=From )/gm, '>')}\n`;
  }
}

/** Sends a reply for each patch that is not on a forge and has something new to say. Returns how many. */
export async function sendReplies(result: Result, options: MailOptions): Promise<number> {
  const pending = unanswered(result, (origin) => !result.requests.some(({ url }) => url === origin));
  if (pending.size === 0) return 0;
  const { smtp, from, sentLog } = options;
  if (!smtp || !from) throw inputError('--send', 'a reply by mail needs a server (--smtp) and a sender (--from)');
  if (!sentLog) throw inputError('--send', 'a reply by mail needs a file in which to list it (--sent-log)');
  const deliver = connect(smtp);

  const log = await SentLog.open(sentLog);
  const entry = ({ patch, fingerprint }: Point) =>
    `${fingerprint} ${oneLine(patch.message.id ?? formatSubject(patch))}`;
  const replies = [...pending].flatMap(([patch, all]) => {
    const points = all.filter((point) => !log.has(entry(point)));
    const mail = compose(patch, points, options);
    if (mail.to.length === 0)
      throw inputError(patch.message.origin, "the patch's sender has no address; give one with --to");
    return points.length > 0 ? [{ entries: points.map(entry), mail }] : [];
  });

  // One refused address holds up no other reply, and a rerun tries only that address.
  const refusals: string[] = [];
  let sent = 0;
  for (const { entries, mail } of replies) {
    const all = new Set(
      addressparser([...mail.to, ...mail.cc].join(), { flatten: true }).map(({ address }) => normal(address)),
    );
    const waiting = [...all].filter((recipient) => !entries.every((one) => log.has(one, recipient)));
    if (waiting.length === 0) continue;
    const refused = await deliver(mail, waiting);
    const reached = waiting.filter((recipient) => !refused.has(recipient));
    await log.add(entries, refused.size > 0 ? reached : undefined);
    if (reached.length > 0) sent++;
    for (const [recipient, words] of refused) refusals.push(`${recipient} for "${mail.subject}" (${words})`);
  }
  if (refusals.length > 0) throw inputError('--smtp', `the server refused ${refusals.join(', and ')}`);
  return sent;
}
