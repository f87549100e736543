/** Edits of a block's list that make no new one, since most passes leave most blocks as they are. */

/** Removes the items that fail the test, which sees each once and in order. */
export function retain<Item>(list: Item[], test: (item: Item) => boolean): void {
  let kept = 0;
  for (let i = 0; i < list.length; i++) if (test(list[i])) list[kept++] = list[i];
  truncate(list, kept);
}

/** Assigning to `length` is a call into V8's runtime, which costs as much as dozens of pops. */
export function truncate(list: unknown[], length: number): void {
  while (list.length > length) list.pop();
}

/** A list that has grown has spare slots, which this copy lacks. Where short lists are many, those would be most of them. */
export const tight = <Item>(list: readonly Item[]): Item[] => list.slice();

/**
 * A copy that V8 keeps as small integers without holes, as it does a literal. What `map`, `with` or a rest parameter
 * gives is of another kind, and one such list of operands makes every pass check the kind of each.
 */
export function packed(numbers: readonly number[]): number[] {
  const copy: number[] = [];
  for (let i = 0; i < numbers.length; i++) copy.push(numbers[i] | 0);
  return copy.slice();
}

/**
 * For a pass that only adds instructions. It notes what goes before which, and the block's instructions are moved
 * once, and only if there was anything.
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

  /** Puts into the list all that has been added, which is then forgotten. Returns the list. */
  applyTo(list: Item[]): Item[] {
    const { items, places } = this;
    if (items.length === 0) return list;
    let from = list.length - 1;
    for (const item of items) list.push(item);
    for (let added = items.length; added > 0;) {
      const to = from + added;
      list[to] = places[added - 1] > from ? items[--added] : list[from--];
    }
    truncate(items, 0);
    truncate(places, 0);
    return list;
  }
}
