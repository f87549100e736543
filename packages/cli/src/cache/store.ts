/**
 * Values by key, in a folder that processes share. cacache needs no lock to write one, and checks it when it is read,
 * but has no size limit. So there are generations, each a cacache folder with a number for its name. When the newest
 * holds half of the limit another begins, and all before those two go. What is found in the older moves to the newer.
 */
import cacache from 'cacache';
import { appendFileSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { unlessItFails } from '../unless-it-fails.js';
import type { CacheSettings } from './settings.js';

/** Has the format's version. Nothing outside it is ever removed, whatever folder the user names. */
const ownFolder = 'tepui-1';
const blockBytes = 4096;
/** Those of a generation's own folders and its file `blocks`. */
const blocksWhenEmpty = 4;
/** An entry may take two new folders. */
const blocksForFolders = 2;
/** A value is the metadata of an index entry, with no file of content, which halves the work of a hit. */
const noContent = 'sha1-2jmj7l5rSw0yVb/vlWAYkK/YBwk=';

export class Store {
  private readonly folder: string;
  private readonly blocksInGeneration: number;

  constructor({ folder, mostBytes }: CacheSettings) {
    this.folder = join(folder, ownFolder);
    this.blocksInGeneration = mostBytes / 2 / blockBytes - blocksWhenEmpty;
  }

  /** Nothing for an entry that is absent or damaged. */
  async get(key: string): Promise<unknown> {
    for (const [age, generation] of this.generations().entries()) {
      const value = await read(this.pathOf(generation), key).catch(() => undefined);
      if (value === undefined) continue;
      if (age > 0) await this.put(key, value);
      return value;
    }
    return undefined;
  }

  /** Keeps nothing if the disk is full or read-only, or the value too large: a build goes on without its cache. */
  async put(key: string, value: unknown): Promise<void> {
    try {
      const metadata = serialize(value).toString('base64');
      const blocks = Math.ceil(metadata.length / blockBytes) + blocksForFolders;
      if (blocks > this.blocksInGeneration) return;
      await cacache.index.insert(this.reserve(blocks), key, noContent, { metadata });
    } catch {
      return;
    }
  }

  /** The newest first. */
  private generations(): number[] {
    const names = unlessItFails(() => readdirSync(this.folder)) ?? [];
    const numbers = names.filter((name) => /^\d+$/.test(name)).map(Number);
    return numbers.sort((a, b) => b - a);
  }

  private pathOf(generation: number): string {
    return join(this.folder, String(generation));
  }

  /** Gives the generation that has the room. Its file `blocks` has a byte for each block, since appends need no lock. */
  private reserve(blocks: number): string {
    const generations = this.generations();
    const [newest = 0] = generations;
    const used = statSync(join(this.pathOf(newest), 'blocks'), { throwIfNoEntry: false })?.size ?? 0;
    const current = used + blocks > this.blocksInGeneration ? newest + 1 : newest;
    for (const old of generations.filter((generation) => generation < current - 1)) {
      rmSync(this.pathOf(old), { recursive: true, force: true });
    }
    mkdirSync(this.pathOf(current), { recursive: true });
    appendFileSync(join(this.pathOf(current), 'blocks'), new Uint8Array(blocks));
    return this.pathOf(current);
  }
}

async function read(generation: string, key: string): Promise<unknown> {
  const entry = await cacache.get.info(generation, key);
  return entry ? deserialize(Buffer.from(entry.metadata as string, 'base64')) : undefined;
}
