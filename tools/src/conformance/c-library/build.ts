import { execFileSync } from 'node:child_process';
import { basename, join } from 'node:path';
import { root } from '../../build/packages.js';

/** Builds a program of the repository against the C library, with sanitizers, and returns its path. */
export function buildWithCLibrary(source: string, folder: string): string {
  const library = join(root, 'packages/cli/c');
  const program = join(folder, basename(source, '.c'));
  const flags = ['-Wall', '-Wextra', '-Werror', '-fsanitize=address,undefined', '-I', library, '-o', program];
  execFileSync('cc', [...flags, join(root, source), join(library, 'tepui.c'), '-ljansson', '-lresolv', '-pthread']);
  return program;
}
