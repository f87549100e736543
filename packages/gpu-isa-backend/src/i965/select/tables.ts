/** What the driver sets up for a stage: its pushed constants, binding table and samplers. Both widths share them. */
import type { CommonLaunch, PushedWord, SamplerState, Surface } from '../abi.js';

/** A list with no item twice. */
export class Table<Item> {
  readonly items: Item[] = [];
  private readonly indices = new Map<string, number>();

  indexOf(item: Item): number {
    const key = JSON.stringify(item);
    let index = this.indices.get(key);
    if (index === undefined) this.indices.set(key, (index = this.items.push(item) - 1));
    return index;
  }
}

const unused = -1;

export class Tables {
  readonly surfaces = new Table<Surface>();
  readonly samplers = new Table<SamplerState>();
  /** Every word that has been asked for. Elsewhere a word goes by its index here. */
  readonly words = new Table<PushedWord>();
  private readonly pushed: number[] = [];
  /** Where each word is first pushed. */
  private readonly places = new Map<number, number>();
  private readonly runs = new Map<string, number>();

  /** @param budget How many words may be pushed, besides those that cannot be had in another way. */
  constructor(private readonly budget: number) {}

  get pushRegisters(): number {
    return Math.ceil(this.pushed.length / 8);
  }

  /** The place of a word among the pushed ones, unless there is no room. */
  pushWord(word: number): number | undefined {
    return this.places.get(word) ?? (this.hasRoom([word]) ? this.append([word], 1) : undefined);
  }

  /** The place of an aligned row of four that has these words, and which of the four each is. */
  pushRow(words: readonly number[]): { row: number; channels: number[] } | undefined {
    const find = (row: number) => ({
      row,
      channels: words.map((word) => this.pushed.slice(row, row + 4).indexOf(word)),
    });
    for (let row = 0; row < this.pushed.length; row += 4) if (!find(row).channels.includes(-1)) return find(row);
    if (!this.hasRoom(words)) return undefined;
    const distinct = this.wholeRow(words) ?? [...new Set(words)];
    const fitsLastRow = (this.pushed.length % 4) + distinct.length <= 4;
    return find(this.append(distinct, fitsLastRow ? 1 : 4) & ~3);
  }

  /** The place of whole registers that have exactly these words. */
  pushRun(words: readonly number[]): number {
    const key = words.join();
    const place = this.runs.get(key) ?? this.append(words, 8);
    this.runs.set(key, place);
    return place;
  }

  /**
   * A register with a row for each of the two vertices, which an instruction of three sources can read. That saves
   * only a move, so it leaves the last third of the budget to the words that would otherwise need a message.
   */
  pushTwice(words: readonly number[]): { row: number; channels: number[] } | undefined {
    const row = this.wholeRow(words) ?? [0, 1, 2, 3].map((c) => words.at(c) ?? words[0]);
    if (!this.runs.has([...row, ...row].join()) && this.pushed.length > (2 * this.budget) / 3) return undefined;
    return { row: this.pushRun([...row, ...row]), channels: words.map((word) => row.indexOf(word)) };
  }

  launch(): Omit<CommonLaunch, 'kernels' | 'swizzles'> {
    const filler: PushedWord = { kind: 'constant', bits: 0 };
    const pushed = Array.from({ length: 8 * this.pushRegisters }, (_, i) => this.words.items[this.pushed[i]] ?? filler);
    return { pushed, surfaces: this.surfaces.items, samplers: this.samplers.items };
  }

  /** There is always room for what the driver computes, since no message can load that. */
  private hasRoom(words: readonly number[]): boolean {
    const { items } = this.words;
    return (
      this.pushed.length < this.budget ||
      words.every((word) => items[word].kind !== 'constant' && !('offset' in items[word]))
    );
  }

  /** If all are in one vector of a buffer, that vector, since its other words are likely to be wanted too. */
  private wholeRow(words: readonly number[]): number[] | undefined {
    const first = this.words.items[words[0]];
    if (!('offset' in first)) return undefined;
    const row = [0, 4, 8, 12].map((step) => this.words.indexOf({ ...first, offset: (first.offset & ~15) + step }));
    return words.every((word) => row.includes(word)) ? row : undefined;
  }

  private append(words: readonly number[], alignment: number): number {
    const { pushed, places } = this;
    while (pushed.length % alignment !== 0) pushed.push(unused);
    for (const word of words) {
      if (!places.has(word)) places.set(word, pushed.length);
      pushed.push(word);
    }
    return pushed.length - words.length;
  }
}
