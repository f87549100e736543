import { text } from 'node:stream/consumers';
import { reviewPatches } from '../index.js';
import { added, commit, mail, reply, reviewer } from './mail.js';
import { temporaryFile } from './repository.js';

export const day = 24 * 60;

/** Patch `index` of a series, or its cover letter. Its id is the name of the posting, and then the index. */
export function post(
  index,
  { name = 'a', total = 5, marks = '', code = `int v${index};`, title, at = 0, message, ...more } = {},
) {
  return mail({
    subject: `[PATCH ${marks} ${index}/${total}] ${title ?? (index > 0 ? `ir: Step ${index}` : 'ir: Steps')}`,
    id: `${name}${index}`,
    parent: index > 0 && `${name}0`,
    minute: at + index,
    body: index > 0 ? commit(added(`f${index}.c`, code), message) : 'The cover letter.',
    ...more,
  });
}

/** A whole series. `changed` has further options for some of its patches, by index. */
export const posting = ({ changed = {}, ...options } = {}) =>
  Array.from({ length: (options.total ?? 5) + 1 }, (_, index) => post(index, { ...options, ...changed[index] })).join(
    '',
  );

/** A reply in which TAG stands for the reviewer's `Reviewed-by`. */
export const says = (parent, words, more = {}) =>
  reply(parent, words.replaceAll('TAG', `Reviewed-by: ${reviewer}`).replaceAll('WHO', reviewer), {
    minute: day,
    ...more,
  });

export async function reviewOf(input, options = {}) {
  const review = await reviewPatches([temporaryFile(input)], options);
  const mbox = await text(review.format('mbox'));
  const commits = mbox.split(/^From tepui .*\n/m).slice(1);
  return {
    review,
    mbox,
    warnings: review.mboxWarnings().join('\n'),
    /** The places in the mbox, from 1, of the commits that have the reviewer's tag. */
    tagged: commits.flatMap((one, at) => (one.includes(`Reviewed-by: ${reviewer}`) ? [at + 1] : [])),
    /** What each commit adds. */
    code: commits.map((one) => /^\+int (\w+)/m.exec(one)?.[1]).join(' '),
  };
}
