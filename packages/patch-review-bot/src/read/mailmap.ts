/** Reads git's `.mailmap`, in which a line with two addresses says that both belong to one person. */
import { inputError } from '../errors.js';
import type { Message } from '../model.js';

const entry = /^[^<>]*<([^<>]*)>(?:[^<>]*<([^<>]*)>)?/;

/** Returns a function that gives the sender of a message all of that person's addresses. */
export function parseMailmap(text: string, origin: string): (message: Message) => Message {
  const groups = new Map<string, Set<string>>();
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (/^\s*(?:#|$)/.test(line)) continue;
    const found = entry.exec(line.toLowerCase().replace(/\s#.*/, ''));
    if (!found) throw inputError(origin, `line ${index + 1} has no <address>`);
    const addresses = [found[1], found.at(2) ?? found[1]];
    const group = new Set(addresses.flatMap((address) => [...(groups.get(address) ?? [address])]));
    for (const address of group) groups.set(address, group);
  }
  return (message) => {
    const aliases = groups.get(message.from?.email?.toLowerCase() ?? '');
    return message.from && aliases ? { ...message, from: { ...message.from, aliases: [...aliases] } } : message;
  };
}
