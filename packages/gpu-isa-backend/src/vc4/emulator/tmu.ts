import { EmulationError, laneCount, Row } from './lanes.js';

/** A request to sample. `config` holds a word from the uniform stream for each coordinate that was written. */
export interface Lookup {
  readonly config: readonly number[];
  readonly s: Row;
  readonly t: Row;
  readonly r: Row | undefined;
  readonly b: Row | undefined;
}

/** What lies outside the QPU. */
export interface Host {
  /** Throws if nothing is at the address. */
  readWord(address: number): number;
  /** Gives each lane its texel, as four bytes with red the lowest. */
  sample(lookup: Lookup, texels: Row): void;
}

const requestPlaces = 8;
const resultPlaces = 4;

/** The queues between a QPU and its texture and memory unit. */
export class Tmu {
  private coordinates: Partial<Record<string, Row>> = {};
  private config: number[] = [];
  private readonly results: { readonly words: Row; readonly places: number }[] = [];

  /** How many of the results were asked for before the latest thread switch. */
  private due = 0;

  /** @param threads How many threads share the queues, which know nothing of that. */
  constructor(
    private readonly host: Host,
    private readonly threads: number,
  ) {}

  get isIdle(): boolean {
    return this.results.length + this.config.length === 0;
  }

  /** `s` alone is an address, and takes no uniform. */
  write(name: string, value: Row, nextUniform: () => number): void {
    if (this.coordinates[name]) throw new EmulationError(`the TMU's '${name}' is written twice for one lookup`);
    const isDirect = name === 's' && this.config.length === 0;
    if (!isDirect) this.config.push(nextUniform());
    const places = this.config.length || 1;
    if (this.results.reduce((sum, result) => sum + result.places, places) > requestPlaces / this.threads) {
      throw new EmulationError("the TMU's request queue overflows");
    }
    const row = new Row();
    if (name !== 's') {
      (this.coordinates[name] = row).copy(value);
      return;
    }
    const { t, r, b } = this.coordinates;
    if (isDirect) for (let i = 0; i < laneCount; i++) row.ints[i] = this.host.readWord(value.ints[i] & ~3);
    else if (t) this.host.sample({ config: this.config, s: value, t, r, b }, row);
    else throw new EmulationError("a texture lookup has no 't'");
    if (this.results.push({ words: row, places }) > resultPlaces / this.threads)
      throw new EmulationError("the TMU's results overflow");
    this.coordinates = {};
    this.config = [];
  }

  load(): Row {
    const result = this.results.shift();
    if (!result) throw new EmulationError('it waits for a TMU result that nothing asked for');
    if (this.threads > 1 && this.due-- === 0)
      throw new EmulationError("it loads what may be the other thread's result");
    return result.words;
  }

  switchThreads(): void {
    if (this.config.length > 0) throw new EmulationError('the threads switch within a lookup');
    if (this.due > 0) throw new EmulationError('the threads switch with a result left from before the last switch');
    this.due = this.results.length;
  }
}
