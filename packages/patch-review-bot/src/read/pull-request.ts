import type { Message, PullRequest } from '../model.js';
import { parseSubject } from './subject.js';

const announcement =
  /^(?:are )?available in the git repository at:\s+(\w[\w+.-]*(?::\/\/|@)\S+)(?:[ \t]*\n?[ \t]*(\S+))?/im;

/** Recognises what `git request-pull` writes. It is listed, not fetched. */
export function readPullRequest({ subject, from, body }: Message): PullRequest | undefined {
  const found = announcement.exec(body);
  return found ? { title: parseSubject(subject).title, author: from, url: found[1], ref: found.at(2) } : undefined;
}
