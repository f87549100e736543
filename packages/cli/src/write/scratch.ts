/** For outputs that a library or a worker writes by itself: they go to a scratch folder, and from there to `writeAll`. */
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export async function withScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'tepui-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Read only when its turn comes, so that many files are never in memory at once. */
export function* contentsOf(path: string): Iterable<Uint8Array> {
  yield readFileSync(path);
}
