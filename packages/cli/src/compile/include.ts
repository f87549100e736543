/** Where `#include` looks: beside the includer, unless the path is in angle brackets, and then in each folder. */
import type { CompileOptions } from '@tepui/compiler';
import { readFileSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, normalize, relative, sep } from 'node:path';
import { decodeText, naming, readText, unlessItFails } from '../files.js';
import { entryOf, identityOf } from '../write/destination.js';

type Resolver = NonNullable<CompileOptions['include']>;

/** For a command line, whose user may include any file. */
export const includeFrom = (folders: readonly string[]): Resolver => resolver(folders, () => true, readText);

/** For a request. A file that is not below one of the folders, once every link is followed, is as good as absent. */
export function includeOnlyFrom(folders: readonly string[]): Resolver {
  const roots = folders.flatMap((folder) => realPathOf(folder) ?? []);
  const isInside = (path: string) => roots.some((root) => isBelow(root, realPathOf(path)));
  return resolver(folders, isInside, (name) => naming(name, () => decodeText(readFileSync(name))));
}

const realPathOf = (path: string) => unlessItFails(() => realpathSync.native(path));

function isBelow(root: string, path: string | undefined): boolean {
  const way = path === undefined ? '..' : relative(root, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

function fileIdentity(path: string): string | undefined {
  const entry = unlessItFails(() => entryOf(path));
  return entry?.isFile() ? identityOf(entry) : undefined;
}

function resolver(
  folders: readonly string[],
  isAllowed: (path: string) => boolean,
  read: (name: string) => string,
): Resolver {
  return (path, from, angled) => {
    const searched = angled ? folders : [dirname(from), ...folders];
    for (const candidate of isAbsolute(path) ? [path] : searched.map((folder) => (folder || '.') + sep + path)) {
      const id = fileIdentity(candidate);
      if (id === undefined || !isAllowed(candidate)) continue;
      // After a link to a folder, `..` does not lead back to where the link is, so the tidy name may be another file's.
      const tidy = normalize(candidate);
      const name = realPathOf(tidy) === realPathOf(candidate) ? tidy : candidate;
      return { name, id, text: read(name) };
    }
    return undefined;
  };
}
