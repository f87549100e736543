/** `tepui compile --watch`: compiles again, in the same process, whenever a file that could change the result does. */
import { CompileError } from '@tepui/core';
import { unwatchFile, watchFile, type Stats } from 'node:fs';
import { printDiagnostics } from '../failure.js';
import type { LoadedPlugins } from '../plugins.js';
import { tell } from '../standard-streams.js';
import { forgetFiles, protectInputs } from '../write/guard.js';
import type { CompileFlags } from './flags.js';
import { runCompile } from './run.js';

/** Polling by name sees a file that is replaced, or is yet to be made, or is behind a link or on another machine. */
const pollMilliseconds = 100;

export async function runWatch(files: readonly string[], flags: CompileFlags, loaded: LoadedPlugins): Promise<never> {
  const watched = new Set<string>();
  let wake = (): void => undefined;
  // Node also calls once for a file that is absent from the start.
  const onChange = (now: Stats, before: Stats) => (now.ctimeMs > 0 || before.ctimeMs > 0) && wake();
  try {
    for (;;) {
      const changed = new Promise<void>((resolve) => (wake = resolve));
      const unused = new Set(watched);
      const follow = (file: string) => {
        if (!watched.has(file)) watchFile(file, { interval: pollMilliseconds }, onChange);
        watched.add(file);
        unused.delete(file);
      };
      for (const file of [...files, flags.targetOptions]) if (file !== undefined) follow(file);
      forgetFiles();
      protectInputs(loaded.files);
      const outcome = await runCompile(files, flags, loaded, follow).then(() => 'compiled', reportFault);
      for (const file of unused) if (watched.delete(file)) unwatchFile(file);
      tell(`${outcome}; watching for changes\n`);
      await changed;
    }
  } finally {
    for (const file of watched) unwatchFile(file);
  }
}

function reportFault(error: unknown): string {
  if (!(error instanceof CompileError)) throw error;
  printDiagnostics(error.diagnostics);
  return 'failed';
}
