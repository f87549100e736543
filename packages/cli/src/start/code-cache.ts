/**
 * Keeps the bytecode of scripts between processes. It suits only one build of V8, so it is made where it is used.
 * V8 runs such data unchecked, so a file counts only if it is whole, is of this very source, and nobody else could
 * have written it.
 */
import envPaths from 'env-paths';
import { closeSync, fstatSync, mkdirSync, openSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { statSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { cachedDataVersionTag, setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';
import { unlessItFails } from '../unless-it-fails.js';
import { isOursAlone, isPrivateFolder } from './private-files.js';

/** Room for several versions of Tepui and of Node. */
const mostBytes = 64 * 2 ** 20;
const checksumBytes = 4;
const extension = '.bytecode';

function usersFolder(): string {
  return resolve(envPaths('tepui', { suffix: '' }).cache, 'v8');
}

/** Whatever fails, as on a disk that is full or read-only, the script is compiled in the ordinary way. */
export class CodeCache {
  private readonly folder: string | undefined;
  private readonly isReadOnly: boolean;
  private isPrepared = false;

  constructor({ folder = unlessItFails(usersFolder), isReadOnly = false } = {}) {
    this.folder = folder && unlessItFails(() => isPrivateFolder(folder)) ? folder : undefined;
    this.isReadOnly = isReadOnly;
  }

  /** `filename` is of a script in ASCII. */
  compile(filename: string): Script {
    const bytes = readFileSync(filename);
    const source = bytes.toString('latin1');
    if (this.folder === undefined) return new Script(source, { filename });

    // Bytecode keeps the script's path. The tag stands for V8's version, its flags and the processor's features.
    const name = [
      basename(filename),
      crc32(bytes, crc32(filename)),
      process.version,
      process.arch,
      cachedDataVersionTag(),
    ].join('-');
    const path = join(this.folder, name + extension);
    const cachedData = unlessItFails(() => read(path));
    const cached = cachedData && new Script(source, { filename, cachedData });
    if (cached && !cached.cachedDataRejected) return cached;
    const saved = this.isReadOnly ? undefined : unlessItFails(() => this.compileAndSave(path, source, filename));
    return saved ?? new Script(source, { filename });
  }

  /** The file is opened first, so that no time goes into what cannot be kept. A reader that comes too soon misses. */
  private compileAndSave(path: string, source: string, filename: string): Script {
    if (!this.isPrepared) prepare(resolve(path, '..'));
    this.isPrepared = true;
    rmSync(path, { force: true });
    return withFile(path, 'wx', (file) => {
      const script = compileEveryFunction(source, filename);
      const data = script.createCachedData();
      const checksum = Buffer.alloc(checksumBytes);
      checksum.writeUInt32LE(checksumOf(path, data));
      writeFileSync(file, Buffer.concat([checksum, data]));
      return script;
    });
  }
}

function read(path: string): Buffer | undefined {
  const contents = withFile(path, 'r', (file) => (isOursAlone(fstatSync(file)) ? readFileSync(file) : undefined));
  const data = contents?.subarray(checksumBytes);
  return data && contents?.readUInt32LE() === checksumOf(path, data) ? data : undefined;
}

/** Makes the folder, and removes the oldest files that are past the limit. */
function prepare(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const files = readdirSync(folder).flatMap((name) => {
    const entry = name.endsWith(extension) ? statSync(join(folder, name), { throwIfNoEntry: false }) : undefined;
    return entry ? [{ name, size: entry.size, time: entry.mtimeMs }] : [];
  });
  let total = 0;
  for (const { name, size } of files.sort((a, b) => b.time - a.time)) {
    if ((total += size) > mostBytes) rmSync(join(folder, name), { force: true });
  }
}

/** V8 otherwise compiles a function at its first call, and the cache would hold only the top level. */
function compileEveryFunction(source: string, filename: string): Script {
  setFlagsFromString('--no-lazy');
  try {
    return new Script(source, { filename });
  } finally {
    setFlagsFromString('--lazy');
  }
}

const checksumOf = (path: string, data: Uint8Array) => crc32(data, crc32(basename(path)));

function withFile<T>(path: string, flags: string, use: (file: number) => T): T {
  const file = openSync(path, flags, 0o600);
  try {
    return use(file);
  } finally {
    closeSync(file);
  }
}
