/**
 * Which build of the compiler this is, for cache keys. The build replaces this file with its result. So the code here
 * runs only in a clone, under Node, which it reaches without an import that would stop a bundler.
 */
import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';

interface FileSystem {
  readdirSync(folder: URL, options: { recursive: true }): string[];
  readFileSync(file: URL, encoding: 'utf8'): string;
}

interface Manifest {
  readonly version: string;
  readonly dependencies?: object;
  readonly peerDependencies?: object;
}

declare const process: { getBuiltinModule(name: 'node:fs'): FileSystem };

let id: string | undefined;

/** A digest of the compiler's source, which goes into `cacheKey()`. */
export const buildId = (): string => (id ??= digestOfClone(new URL('../../../', import.meta.url)));

/** A SHA-256 of the source of a package, of ours that it uses, and of the build, wherever the clone is. */
export function digestOfClone(root: URL, top = 'compiler'): string {
  const fs = process.getBuiltinModule('node:fs');
  // Git may check files out with either line ending.
  const read = (path: string) => fs.readFileSync(new URL(path, root), 'utf8').replaceAll('\r\n', '\n');
  const hash = sha256.create();
  const addFolder = (folder: string) => {
    const paths = fs
      .readdirSync(new URL(folder, root), { recursive: true })
      .map((name) => folder + name.replaceAll('\\', '/'));
    for (const path of paths.sort()) {
      if (path.endsWith('.ts') && !/\.test\.ts$|\/test-support\//.test(path)) hash.update(`${path}\0${read(path)}\0`);
    }
  };

  addFolder('tools/src/build/');
  const packages = new Set([top]);
  for (const name of packages) {
    const { version, dependencies, peerDependencies } = JSON.parse(read(`packages/${name}/package.json`)) as Manifest;
    hash.update(version);
    addFolder(`packages/${name}/src/`);
    for (const used of Object.keys({ ...dependencies, ...peerDependencies }).sort()) {
      if (used.startsWith('@tepui/')) packages.add(used.slice('@tepui/'.length));
    }
  }
  return bytesToHex(hash.digest());
}
