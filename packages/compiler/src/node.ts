/// <reference types="node" />
/** What needs a file system, and so cannot run in a browser. */
import { checkOptions, CompileError, type OptionShapes } from '@tepui/core';
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, normalize, relative, sep } from 'node:path';
import type { CompileOptions } from './options.js';

export { buildId } from './build-id.js';

/** For `includeFrom()`. */
export interface IncludeOptions {
  /** A file that is not below one of the folders, once every link is followed, is as good as absent. */
  readonly confined?: boolean;
  /** Gives the text of a file that was found. By default it is read as UTF-8, or as UTF-16 with a byte-order mark. */
  readonly read?: (file: string) => string;
}

const optionShapes: OptionShapes<IncludeOptions> = { 'confined?': 'boolean', 'read?': 'function' };

/** An `include` that looks beside the includer, unless the path is in angle brackets, and then in each folder. */
export function includeFrom(
  folders: readonly string[] = [],
  options: IncludeOptions = {},
): NonNullable<CompileOptions['include']> {
  checkOptions(folders, ['string'], 'folders');
  checkOptions(options, optionShapes);
  const { confined = false, read = readText } = options;
  const roots = confined ? folders.flatMap((folder) => realPathOf(folder) ?? []) : [];
  const isAllowed = (path: string) => !confined || roots.some((root) => isBelow(root, realPathOf(path)));
  return (path, from, angled) => {
    const searched = angled ? folders : [dirname(from), ...folders];
    for (const candidate of isAbsolute(path) ? [path] : searched.map((folder) => (folder || '.') + sep + path)) {
      const entry = unlessItFails(() => statSync(candidate, { bigint: true, throwIfNoEntry: false }));
      if (!entry?.isFile() || !isAllowed(candidate)) continue;
      // After a link to a folder, `..` does not lead back to where the link is, so the tidy name may be another file's.
      const tidy = normalize(candidate);
      const name = realPathOf(tidy) === realPathOf(candidate) ? tidy : candidate;
      return { name, id: `${entry.dev}:${entry.ino}`, text: read(name) };
    }
    return undefined;
  };
}

const encodingsByMark: Partial<Record<string, string>> = { fffe: 'utf-16le', feff: 'utf-16be' };

function readText(file: string): string {
  try {
    const bytes = readFileSync(file);
    return new TextDecoder(encodingsByMark[bytes.toString('hex', 0, 2)]).decode(bytes);
  } catch (error) {
    throw CompileError.of('invalid', (error as Error).message, { file, line: 0, column: 0 });
  }
}

/** For a look at a path that may lead nowhere, in any of the many ways. */
function unlessItFails<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

const realPathOf = (path: string) => unlessItFails(() => realpathSync.native(path));

function isBelow(root: string, path: string | undefined): boolean {
  const way = path === undefined ? '..' : relative(root, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}
