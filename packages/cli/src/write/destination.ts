/** Finds out what an output's name stands for, and so how it must be written. */
import { accessSync, constants, fstatSync, lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import type { BigIntStats } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path';
import { fileError, isFolder } from '../files.js';

export type Destination = {
  /** Of the regular file that is there now, if any. */
  readonly identity?: string;
} & (
  | { readonly kind: 'standard'; readonly descriptor: 1 | 2 }
  /** A device, a FIFO or a descriptor that the command inherited. It can only be written in place. */
  | { readonly kind: 'stream' }
  /** `path` has no symbolic link in it, so that replacing the file keeps the links to it. */
  | { readonly kind: 'file'; readonly path: string; readonly old?: BigIntStats }
);

export interface WriteOptions {
  /** A folder that is missing is made, and is no error. */
  readonly makesFolders?: boolean;
}

/** The same for every name of one file, hard links too. */
export const identityOf = ({ dev, ino }: BigIntStats): string => `${dev}:${ino}`;

export const entryOf = (file: string | number): BigIntStats | undefined =>
  typeof file === 'number'
    ? fstatSync(file, { bigint: true })
    : statSync(file, { bigint: true, throwIfNoEntry: false });

const isOpenAs = (entry: BigIntStats | undefined, descriptor: number) =>
  entry !== undefined && identityOf(entry) === identityOf(fstatSync(descriptor, { bigint: true }));

export const isStandardOutput = (file: string): boolean => file === '-' || isOpenAs(entryOf(file), 1);

/** Whether the name is of something that takes data, and not a place among files. */
export function isStream(file: string): boolean {
  const entry = file === '-' ? undefined : entryOf(file);
  return isStandardOutput(file) || (entry !== undefined && !entry.isFile() && !entry.isDirectory());
}

/** The file that standard output adds to. One that was empty at the start, as after `>`, has nothing to lose. */
const atStart = fstatSync(1, { bigint: true });
const appendedTo = atStart.isFile() && atStart.size > 0 ? identityOf(atStart) : undefined;

/** Throws if it could not be written. */
export function destinationOf(file: string, { makesFolders = false }: WriteOptions): Destination {
  if (file === '-') return { kind: 'standard', descriptor: 1, identity: appendedTo };
  const old = entryOf(file);
  if (old?.isDirectory() || file.endsWith('/')) throw fileError(file, isFolder);
  const identity = old?.isFile() ? identityOf(old) : undefined;
  const descriptor = ([1, 2] as const).find((open) => isOpenAs(old, open));
  if (descriptor) return { kind: 'standard', descriptor, identity };

  if (old) accessSync(file, constants.W_OK);
  if (makesFolders && !entryOf(dirname(file))) return { kind: 'file', path: resolve(file) };
  const path = old && !old.isFile() ? undefined : followLinks(file);
  if (path === undefined) return { kind: 'stream', identity };
  accessSync(dirname(path), constants.W_OK);
  return { kind: 'file', path, old, identity };
}

/** Unlike `realpath`, it follows a link to a file that is not there yet. It gives nothing for an open descriptor. */
function followLinks(file: string): string | undefined {
  const folder = realpathSync.native(dirname(file));
  if (/^\/(dev|proc\/.*)\/fd$/.test(folder)) return undefined;
  const path = join(folder, basename(file));
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  const target = readlinkSync(path);
  return followLinks(isAbsolute(target) ? target : folder + sep + target);
}
