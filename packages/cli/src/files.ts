/** Reads a command's files, and words what goes wrong with any file. The name `-` is standard input. */
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { CompileError } from '@tepui/core';
import { readFileSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';

export const isFolder = 'this is a folder, not a file';

/** What has been read, by name. It goes into a reproducer, and is never overwritten. */
export const filesRead = new Map<string, Uint8Array>();

export const displayName = (file: string): string => (file === '-' ? '<stdin>' : file);

export function fileError(file: string, message: string): CompileError {
  return CompileError.of('invalid', message, { file, line: 0, column: 0 });
}

/** What the operating system refused, as a diagnostic about the file. */
export function asFileError(error: unknown, file?: string): CompileError | undefined {
  if (!(error instanceof Error) || !('errno' in error) || typeof error.errno !== 'number') return undefined;
  const path = file ?? ('path' in error ? String(error.path) : undefined);
  const reason = 'code' in error && error.code === 'EISDIR' ? isFolder : getSystemErrorMap().get(error.errno)?.[1];
  return path === undefined ? CompileError.of('invalid', error.message) : fileError(path, reason ?? error.message);
}

/** Runs `work`, and blames `file` for whatever the operating system refuses. */
export function naming<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw asFileError(error, file) ?? error;
  }
}

export function readBytes(file: string): Uint8Array {
  const bytes = naming(displayName(file), () => readFileSync(file === '-' ? 0 : file));
  filesRead.set(file, bytes);
  return bytes;
}

/** UTF-8, or UTF-16 with a byte-order mark. */
export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes);

export const readText = (file: string): string => decodeText(readBytes(file));

export const toJson = (data: unknown): string => `${JSON.stringify(data, null, 2)}\n`;
