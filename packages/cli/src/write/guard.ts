/**
 * Keeps a command's outputs off its inputs, and off each other. Files are compared by identity and not by name.
 * What goes through `readBytes` is guarded already. A command names the rest, which a library or a worker reads.
 */
import { readdirSync } from 'node:fs';
import { sep } from 'node:path';
import { fileError, filesRead, naming } from '../files.js';
import { unlessItFails } from '../unless-it-fails.js';
import { destinationOf, entryOf, identityOf, type Destination, type WriteOptions } from './destination.js';

const inputs = new Set<string>();
/** The names of the outputs that have been checked, by identity. An input may turn up after them. */
const outputs = new Map<string, string>();

const overwritten = (file: string) =>
  fileError(file === '-' ? '<stdout>' : file, 'this is an input, and would be overwritten');

/** Marks files, everything below folders, and `-` for standard input as inputs. It ignores what is none of these. */
export function protectInputs(paths: Iterable<string | undefined>): void {
  for (const path of paths) {
    if (path === undefined) continue;
    // Whoever reads an input reports what is wrong with it.
    const entry = unlessItFails(() => entryOf(path === '-' ? 0 : path));
    if (!entry || inputs.has(identityOf(entry))) continue;
    const output = outputs.get(identityOf(entry));
    if (output !== undefined) throw overwritten(output);
    inputs.add(identityOf(entry));
    if (entry.isDirectory())
      protectInputs(unlessItFails(() => readdirSync(path).map((name) => path + sep + name)) ?? []);
  }
}

/** For a command that starts over. The identity of a file that has gone may be given to a new one. */
export function forgetFiles(): void {
  for (const known of [filesRead, inputs, outputs]) known.clear();
}

/** Fails now if writing these files would fail later, so that no long run is lost. */
export function checkOutputs(files: readonly string[], options: WriteOptions = {}): Destination[] {
  protectInputs(filesRead.keys());
  const taken = new Map<string, string>();
  return files.map((file) => {
    const destination = naming(file, () => destinationOf(file, options));
    const { identity } = destination;
    if (identity !== undefined) {
      if (inputs.has(identity)) throw overwritten(file);
      outputs.set(identity, file);
    }
    if (destination.kind === 'file') {
      const other = taken.get(identity ?? destination.path);
      if (other !== undefined)
        throw fileError(file, `two outputs would go to this file${other === file ? '' : `, which is also '${other}'`}`);
      taken.set(identity ?? destination.path, file);
    }
    return destination;
  });
}
