/** Tells from the headers of a mail who wrote it, and which list it was sent to. */
import { addressParser, decodeWords } from 'postal-mime';
import type { Person } from '../model.js';
import { parsePerson } from './person.js';

/** Gives the values of a header, by its name in lower case. */
export type Headers = (name: string) => string[];

export function peopleIn(headers: Headers, ...names: string[]): { name: string; email: string }[] {
  const entries = names.flatMap(headers).flatMap((value) => addressParser(value, { flatten: true }));
  return entries.flatMap(({ name, address }) => (address ? [{ name: decodeWords(name), email: address }] : []));
}

const addressesIn = (headers: Headers, ...names: string[]): string[] =>
  peopleIn(headers, ...names).map(({ email }) => email.toLowerCase());

const listLike = /@(?:lists?|vger|googlegroups)\.|(?:^|-)(?:list|dev|devel|patches)@/;
const stableList = /(?:^|-)stable[@-]/;

/** The list that delivered the mail. A copy that came by no list has only its recipients to go by. */
export function listOf(headers: Headers): string | undefined {
  const posting = /<mailto:([^<>?\s]+)/i.exec(headers('list-post').join())?.[1];
  if (posting !== undefined) return posting.toLowerCase();
  const [to, cc] = ['to', 'cc'].map((name) => addressesIn(headers, name).filter((one) => !stableList.test(one)));
  const named = addressesIn(headers, 'x-mailing-list', 'x-beenthere').at(0);
  return named ?? [...to, ...cc].find((one) => listLike.test(one)) ?? (to.length === 1 ? to[0] : undefined);
}

/**
 * A list or a relay may not send under the author's domain. It then writes `Name via List <list>`, and moves the
 * author's address to another header. The list's address is never given as the author's.
 */
export function senderOf(headers: Headers): Person | undefined {
  const from = parsePerson(decodeWords(headers('from').at(0) ?? ''));
  if (!from?.email) return from;
  const relay = from.email.toLowerCase();
  const relayed = /^'?(.+?)'? \(?via \S/.exec(from.name)?.[1];
  const isList = headers('list-post').some((value) => value.toLowerCase().includes(`<mailto:${relay}>`));
  if (relayed === undefined && !isList) return from;

  const name = relayed ?? from.name;
  const others = (...names: string[]) =>
    peopleIn(headers, ...names).filter(({ email }) => ![relay, listOf(headers)].includes(email.toLowerCase()));
  const replyTo = others('reply-to');
  const original =
    others('x-original-from', 'x-original-sender').at(0) ??
    [...replyTo, ...others('cc')].find((one) => one.name === name) ??
    (replyTo.length === 1 && replyTo[0].name === '' ? replyTo[0] : undefined);
  return { name, email: original?.email };
}
