/** A tag counts only if its sender is the person whom it names, and a comment tells little more than an account. */
import type { Person } from '../../model.js';
import { sameName } from '../person.js';
import type { ForgeComment } from './forge.js';
import { mayHoldTag } from './pushes.js';

/** Gives those who write tags the name and the public address in their profile. */
export async function withProfiles(
  comments: readonly ForgeComment[],
  profileOf: (account: string) => Promise<Person | undefined>,
): Promise<ForgeComment[]> {
  const people = new Map<string, Person>();
  for (const comment of comments) {
    if (!people.has(comment.account)) people.set(comment.account, comment.author);
  }
  for (const account of new Set(comments.filter(mayHoldTag).map((comment) => comment.account))) {
    const profile = await profileOf(account);
    if (profile) people.set(account, profile);
  }
  return comments.map((comment) => {
    const author = people.get(comment.account) ?? comment.author;
    // Anybody can take a name, whereas a forge shows only an address that it has verified.
    const isNamesake = ([account, other]: [string, Person]) => account !== comment.account && sameName(other, author);
    const isAmbiguous = author.email === undefined && mayHoldTag(comment) && [...people].some(isNamesake);
    const voided = isAmbiguous ? 'two accounts have that name, and this one shows no address' : undefined;
    return { ...comment, author, voided: comment.voided ?? voided };
  });
}
