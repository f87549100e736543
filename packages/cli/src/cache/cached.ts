/**
 * The cache on disk. Its key covers what `cacheKey()` does, but that needs the preprocessor to learn what a source
 * includes, and a hit must load no compiler. So an entry for a source with includes lists what the preprocessor asked
 * for. A lookup asks for the same again, and finds the result under a second key, which covers the answers too. That
 * also notices a new header which hides the old one.
 */
import type { CompileOptions } from '@tepui/compiler';
import { buildId as compilerBuildId } from '@tepui/compiler/node';
import { buildId as coreBuildId } from '@tepui/core/unstable';
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { buildId } from '../build-id.js';
import { unlessItFails } from '../unless-it-fails.js';
import type { CacheSettings } from './settings.js';
import { Store } from './store.js';

type Include = NonNullable<CompileOptions['include']>;
type Request = Parameters<Include>;
type Answer = ReturnType<Include>;

/** Has one or the other. */
interface Entry {
  readonly result?: unknown;
  readonly requests?: readonly Request[];
}

/**
 * Gives what `compile(options)` does, which must be data. A failure is not kept.
 * @param options Has no callback but `include`, and no pass or target but by name.
 * @param variant Whatever else decides the result.
 */
export async function cached<Result>(
  settings: CacheSettings,
  options: CompileOptions,
  variant: object,
  compile: (options: CompileOptions) => Promise<Result>,
): Promise<Result> {
  const { include, plugins = [], ...data } = options;
  if (plugins.some(({ version }) => version === undefined)) return compile(options);
  const builds = [buildId(), compilerBuildId(), coreBuildId(), plugins.map(({ name, version }) => [name, version])];
  const key = digestOf([builds, settings.salt, data, include !== undefined, variant]);
  const store = new Store(settings);
  const entry = (await store.get(key)) as Entry | undefined;
  const found = entry?.requests ? await findByIncludes(store, key, entry.requests, include) : entry;
  if (found) return found.result as Result;

  const requests: Request[] = [];
  const answers: Answer[] = [];
  const recording: Include = (...request) => {
    requests.push(request);
    answers.push(include?.(...request));
    return answers.at(-1);
  };
  const result = await compile({ ...options, include: include && recording });
  await store.put(requests.length > 0 ? keyWithIncludes(key, requests, answers) : key, { result });
  if (requests.length > 0 && !isDeepStrictEqual(requests, entry?.requests)) await store.put(key, { requests });
  return result;
}

async function findByIncludes(store: Store, key: string, requests: readonly Request[], include?: Include) {
  // If a file cannot be read and is still wanted, the compiler will say so.
  const answers = unlessItFails(() => requests.map((request) => include?.(...request)));
  return answers && ((await store.get(keyWithIncludes(key, requests, answers))) as Entry | undefined);
}

/** An id may be an inode's number, which a checkout changes. So only which files share one counts. */
function keyWithIncludes(key: string, requests: readonly Request[], answers: readonly Answer[]): string {
  const firstWithId = new Map<string | undefined, number>();
  const files = answers.map((file, index) => {
    if (!firstWithId.has(file?.id)) firstWithId.set(file?.id, index);
    return file && [file.name, digestOf(file.text), firstWithId.get(file.id)];
  });
  return digestOf([key, requests, files]);
}

const sha256 = (data: string | Uint8Array) => createHash('sha256').update(data).digest('hex');

/** Each value is marked with its type, since JSON alone would confuse `-0` with 0 and NaN with null. */
function digestOf(data: unknown): string {
  function mark(this: Record<string, unknown>, field: string, value: unknown): unknown {
    const original = this[field];
    if (original instanceof Uint8Array) return `bytes ${sha256(original)}`;
    if (typeof value === 'function') throw new Error(`the callback '${field}' cannot go into a cache key`);
    const isScalar = typeof value === 'string' || typeof value === 'number' || typeof value === 'bigint';
    return isScalar ? `${typeof value} ${Object.is(value, -0) ? '-0' : String(value)}` : value;
  }
  return sha256(JSON.stringify(data, mark));
}
