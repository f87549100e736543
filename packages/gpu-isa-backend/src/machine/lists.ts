/** Edits of a block's list that make no new one, since most passes leave most blocks as they are. */

/** Removes the items that fail the test, which sees each once and in order. */
export function retain<Item>(list: Item[], test: (item: Item) => boolean): void {
  let kept = 0;
  for (let i = 0; i < list.length; i++) if (test(list[i])) list[kept++] = list[i];
  if (kept < list.length) list.length = kept;
}

/**
 * For a pass that only adds instructions: `rewritten`, unless it added none. Keeping the old list then lets the garbage
 * collector drop the new one while that is still cheap.
 */
export const ifLonger = <Item>(rewritten: Item[], original: Item[]): Item[] =>
  rewritten.length > original.length ? rewritten : original;
