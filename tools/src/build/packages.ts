/** The packages of the workspace, as their manifests describe them. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const root = join(import.meta.dirname, '../../..');

export interface Package {
  readonly name: string;
  readonly folder: string;
  /** The source file of each export. */
  readonly entries: readonly string[];
  /** Whether its exports have the condition `module`, which bundlers follow and Node does not. */
  readonly hasModules: boolean;
  /** The built declarations of each export, by its subpath. */
  readonly types: ReadonlyMap<string, string>;
}

interface Manifest {
  name: string;
  exports: Record<string, Record<string, string>>;
}

export function readPackages(): Package[] {
  return readdirSync(join(root, 'packages')).map((child) => {
    const folder = join(root, 'packages', child);
    const { name, exports } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Manifest;
    const entries = Object.values(exports).map((conditions) => join(folder, conditions['@tepui/source']));
    const types = new Map(Object.entries(exports).map(([subpath, { types }]) => [subpath, join(folder, types)]));
    const hasModules = Object.values(exports).some((conditions) => 'module' in conditions);
    return { name, folder, entries, types, hasModules };
  });
}
