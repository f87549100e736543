/** Hands mail to a server, and keeps the list of what has reached whom. */
import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { createTransport, type SendMailOptions } from 'nodemailer';
import { parseConnectionUrl } from 'nodemailer/lib/shared';
import { inputError, reasonOf } from '../errors.js';
import { oneLine } from '../text.js';

const loopback = /^(?:localhost|127(?:\.\d{1,3}){3}|\[?::1\]?)$/i;

/** A password leaves this machine only under TLS, whatever else the address asks for. */
export function connectionOptions(smtp: string) {
  if (!/^smtps?:\/\/[^/]/.test(smtp)) throw inputError('--smtp', 'expected smtp://HOST:PORT or smtps://HOST:PORT');
  const options = parseConnectionUrl(smtp);
  // A service stands for a host of its own.
  const staysHere = loopback.test(options.host ?? '') && !options.service && !options.proxy;
  const requireTLS = Boolean(options.requireTLS) || (options.auth !== undefined && !staysHere);
  return { ...options, url: undefined, requireTLS };
}

/** Sends a mail to these recipients, and gives the server's words for each that it refuses. */
export type Deliver = (mail: SendMailOptions, to: string[]) => Promise<Map<string, string>>;

interface Refusals {
  readonly code?: string;
  readonly rejectedErrors?: readonly { readonly recipient?: string; readonly response?: string }[];
}

export function connect(smtp: string): Deliver {
  const transport = createTransport(connectionOptions(smtp));
  return async (mail, to) => {
    const outcome: Refusals = await transport
      .sendMail({ ...mail, envelope: { from: mail.from, to } })
      .catch((error: unknown) => {
        const failure = error as Refusals;
        if (failure.rejectedErrors) return failure;
        const hint = failure.code === 'ETLS' ? '; a password is sent only over TLS' : '';
        throw inputError('--smtp', `cannot send "${mail.subject ?? ''}": ${oneLine(reasonOf(error))}${hint}`);
      });
    return new Map(outcome.rejectedErrors?.map(({ recipient = '', response = '' }) => [recipient, oneLine(response)]));
  };
}

const logHeading = 'tepui-review-sent 1';

/** A line for each point that was made. While some recipient lacks it, there is a line for each of those who have it. */
export class SentLog {
  private constructor(
    private readonly path: string,
    private readonly lines: ReadonlySet<string>,
  ) {}

  static async open(path: string): Promise<SentLog> {
    try {
      await mkdir(dirname(path), { recursive: true });
      const text = await readFile(path, { encoding: 'utf8', flag: 'a+' });
      if (text === '') await appendFile(path, `${logHeading}\n`);
      else if (!text.startsWith(logHeading)) throw new Error(`it does not start with "${logHeading}"`);
      return new SentLog(path, new Set(text.split(/\r?\n/)));
    } catch (error) {
      throw inputError(path, `cannot keep the list of sent replies here: ${reasonOf(error)}`);
    }
  }

  has(entry: string, recipient?: string): boolean {
    return this.lines.has(entry) || (recipient !== undefined && this.lines.has(`${entry} to ${recipient}`));
  }

  /** With no recipients, the points have reached all of theirs. */
  async add(entries: readonly string[], recipients?: readonly string[]): Promise<void> {
    const lines = entries.flatMap((entry) => recipients?.map((one) => `${entry} to ${one}`) ?? entry);
    await appendFile(this.path, lines.map((line) => `${line}\n`).join(''));
  }
}
