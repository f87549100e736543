import type { Person } from '../model.js';

/** An address, as written or as archives disguise it: `name at example.org`. */
const address = /([\w.+'=%-]{1,64})(?:@| at )([\w-]+(?:\.[\w-]+)+|[\w.-]*\.\.\.|localhost)/;

/** Reads `Name <address>`, `address (Name)`, or either alone. */
export function parsePerson(text: string): Person | undefined {
  const plain = text.slice(0, 500).replace(/\s*<mailto:[^<>]*>/g, '');
  const bracket = plain.indexOf('<');
  const found = address.exec(plain.slice(Math.max(bracket, 0)));
  const email = found ? `${found[1]}@${found[2]}` : undefined;
  const rest = bracket >= 0 ? plain.slice(0, bracket) : plain.replace(address, '');
  const name = rest
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^\((.*)\)$/, '$1')
    .replace(/^"(.*)"$/, '$1')
    .replace(/\\(["\\])/g, '$1');
  if (name) return { name, email };
  return email === undefined ? undefined : { name: email, email };
}

export const hasAddress = (text: string): boolean => address.test(text);

export function formatPerson({ name, email }: Person): string {
  return email === undefined || email === name ? name : `${name} <${email}>`;
}

function nameWords({ name }: Person): string[] {
  const bare = name.replace(/\(.*\)|\[.*\]| via .*/g, '').normalize('NFD');
  return (
    bare
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[\p{L}\d]+/gu) ?? []
  );
}

/** People change employer, and shorten their names, so either the address or the name will do. */
export function samePerson(a: Person, b: Person): boolean {
  if (a.email !== undefined && a.email.toLowerCase() === b.email?.toLowerCase()) return true;
  const [shorter, longer] = [nameWords(a), nameWords(b)].sort((x, y) => x.length - y.length);
  const enough = a.email !== undefined && b.email !== undefined ? Math.min(2, longer.length) : 1;
  return shorter.length >= Math.max(enough, 1) && shorter.every((word) => longer.includes(word));
}

/** `name+list@example.org` is delivered to `name@example.org`. */
const mailbox = (email: string): string => email.toLowerCase().replace(/\+[^@]*/, '');

/** Whether one may act for the other. Names count only where there is no whole address, as on a forge or in an archive. */
export function sameAddress(a: Person, b: Person): boolean {
  const [ours, theirs] = [a, b].map(({ email, aliases }) =>
    email === undefined || email.endsWith('...') ? undefined : (aliases ?? [email]).map(mailbox),
  );
  return ours && theirs ? ours.some((one) => theirs.includes(one)) : sameName(a, b);
}

/** A middle name may be left out, but a first name alone is not enough. */
export function sameName(a: Person, b: Person): boolean {
  const [shorter, longer] = [nameWords(a), nameWords(b)].sort((x, y) => x.length - y.length);
  return shorter.length >= Math.max(1, Math.min(2, longer.length)) && shorter.every((word) => longer.includes(word));
}
