/** The packages of the workspace, as their manifests describe them. */
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';

export const root = join(import.meta.dirname, '../../..');

/** One export of a package. */
export interface Entry {
  /** What a program imports, such as `@tepui/nir/math`. */
  readonly specifier: string;
  readonly source: string;
  readonly bundle: string;
}

export interface Package {
  readonly name: string;
  readonly folder: string;
  /** The source file of each export. */
  readonly entries: readonly string[];
  /** Each stable entry that has an unstable one, which exports all the same and more: `/X` and `/unstable/X`. */
  readonly pairs: readonly { readonly stable: Entry; readonly unstable: Entry }[];
  /** Whether its exports have the condition `module`, which bundlers follow and Node does not. */
  readonly hasModules: boolean;
  /** The built declarations of each export, by its subpath. */
  readonly types: ReadonlyMap<string, string>;
}

interface Manifest {
  name: string;
  exports: Record<string, Record<string, string>>;
}

export const isUnstable = (subpath: string) => subpath.startsWith('./unstable');

export function readPackages(): Package[] {
  return readdirSync(join(root, 'packages')).map((child) => {
    const folder = join(root, 'packages', child);
    const { name, exports } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Manifest;
    const entries = Object.values(exports).map((conditions) => join(folder, conditions['@tepui/source']));
    const types = new Map(Object.entries(exports).map(([subpath, { types }]) => [subpath, join(folder, types)]));
    const hasModules = Object.values(exports).some((conditions) => 'module' in conditions);
    const entryAt = (subpath: string): Entry => ({
      specifier: posix.join(name, subpath),
      source: join(folder, exports[subpath]['@tepui/source']),
      bundle: join(folder, exports[subpath].default),
    });
    const pairs = Object.keys(exports)
      .filter(isUnstable)
      .map((subpath) => ({ stable: entryAt(subpath.replace('/unstable', '')), unstable: entryAt(subpath) }));
    return { name, folder, entries, pairs, types, hasModules };
  });
}
