/** Edits of a block's list that make no new one, since most passes leave most blocks as they are. */

/** Removes the items that fail the test, which sees each once and in order. */
export function retain<Item>(list: Item[], test: (item: Item) => boolean): void {
  let kept = 0;
  for (let i = 0; i < list.length; i++) if (test(list[i])) list[kept++] = list[i];
  if (kept < list.length) list.length = kept;
}

/**
 * For a pass that only adds instructions. It notes what goes before which, and the block's list is rebuilt once, at its
 * final size, and only if there was anything.
 */
export class Insertions<Item> {
  private readonly items: Item[] = [];
  private readonly places: number[] = [];

  get length(): number {
    return this.items.length;
  }

  /** `index` is in the original list, and is no lower than the last one. */
  addBefore(index: number, item: Item): void {
    this.items.push(item);
    this.places.push(index);
  }

  /** Returns the list with all that has been added, which is then forgotten. */
  applyTo(list: Item[]): Item[] {
    const { items, places } = this;
    if (items.length === 0) return list;
    const merged = list.concat(items);
    for (let from = list.length - 1, added = items.length; added > 0;) {
      const to = from + added;
      merged[to] = places[added - 1] > from ? items[--added] : list[from--];
    }
    items.length = places.length = 0;
    return merged;
  }
}
