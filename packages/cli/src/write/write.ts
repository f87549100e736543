/**
 * Every output of a command is written here, and all of them or none. Each file is first written beside its place,
 * under another name, and only when all are whole do they take their places.
 */
import { closeSync, fchmodSync, fstatSync, mkdirSync, openSync, renameSync, rmSync } from 'node:fs';
import { unlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { naming } from '../files.js';
import { standardStream } from '../standard-streams.js';
import type { Destination, WriteOptions } from './destination.js';
import { checkOutputs } from './guard.js';

type Chunk = string | Uint8Array;

export interface Output {
  /** `-` is standard output. */
  readonly file: string;
  /** Whole, or in pieces that are made as they are written. */
  readonly data: Chunk | Iterable<Chunk> | AsyncIterable<Chunk>;
}

type Draft = Output & Extract<Destination, { kind: 'file' }> & { readonly draft: string };

export function write(file: string | undefined, data: Output['data']): Promise<void> {
  return writeAll([{ file: file ?? '-', data }]);
}

export async function writeAll(outputs: readonly Output[], options: WriteOptions = {}): Promise<void> {
  const destinations = checkOutputs(
    outputs.map(({ file }) => file),
    options,
  );
  const jobs = outputs.map((output, index) => ({ ...output, ...destinations[index] }));
  const drafts = jobs.filter((job) => job.kind === 'file').map((job) => ({ ...job, draft: nameBeside(job.path) }));
  for (const { path } of options.makesFolders ? drafts : []) mkdirSync(dirname(path), { recursive: true });
  try {
    for (const draft of drafts) await writeFile(draft, draft.draft, 'wx', draft.old?.mode);
    // What a stream has taken cannot be taken back, so streams come when little else can fail.
    for (const job of jobs) {
      if (job.kind === 'stream') await writeFile(job, job.file, 'a');
      if (job.kind === 'standard') await writeStandard(job.descriptor, job.data);
    }
    putInPlace(drafts);
  } catch (error) {
    for (const { draft } of drafts) rmSync(draft, { force: true });
    throw error;
  }
}

const nameBeside = (path: string) => join(dirname(path), `.tepui-${Math.random().toString(36).slice(2)}`);

const chunksOf = (data: Output['data']) => (typeof data === 'string' || data instanceof Uint8Array ? [data] : data);

async function writeFile({ file, data }: Output, path: string, flags: string, mode?: bigint): Promise<void> {
  const descriptor = naming(file, () => openSync(path, flags));
  try {
    if (mode !== undefined) naming(file, () => fchmodSync(descriptor, Number(mode) & 0o777));
    for await (const chunk of chunksOf(data)) naming(file, () => writeFileSync(descriptor, chunk));
  } finally {
    naming(file, () => closeSync(descriptor));
  }
}

async function writeStandard(descriptor: 1 | 2, data: Output['data']): Promise<void> {
  const name = descriptor === 1 ? 'stdout' : 'stderr';
  // If the descriptor is a file, Node's stream would not notice a short write, as on a full disk.
  const isFile = fstatSync(descriptor).isFile();
  for await (const chunk of chunksOf(data)) {
    if (isFile) naming(`<${name}>`, () => writeFileSync(descriptor, chunk));
    else await new Promise((sent) => standardStream(name).write(chunk, sent));
  }
}

/** A rename can fail too, as onto a mount point. So until the last has been made, the old files are only set aside. */
function putInPlace(drafts: readonly Draft[]): void {
  const done: (readonly [from: string, to: string])[] = [];
  const move = (file: string, from: string, to: string) => {
    naming(file, () => renameSync(from, to));
    done.push([from, to]);
    return to;
  };
  const setAside: string[] = [];
  try {
    for (const [index, { file, path, draft, old }] of drafts.entries()) {
      if (old && index < drafts.length - 1) setAside.push(move(file, path, nameBeside(path)));
      move(file, draft, path);
    }
  } catch (error) {
    for (const [from, to] of done.reverse()) renameSync(to, from);
    throw error;
  }
  for (const name of setAside) unlinkSync(name);
}
