import { readFileSync } from 'node:fs';
import { reportFailure } from './failure.js';
import { asFileError } from './files.js';
import { whenOutputFails } from './standard-streams.js';

/** Runs a command, reports whatever it throws, and returns its exit status. */
export async function runCommand(args: readonly string[], run: (version: string) => Promise<number>): Promise<number> {
  const { version } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8')) as {
    version: string;
  };
  // A reader such as `head` may stop early, which is no fault of ours.
  whenOutputFails((error) => {
    if (error.code !== 'EPIPE')
      process.exitCode = reportFailure(asFileError(error, '<stdout>') ?? error, args, version);
    process.exit();
  });
  try {
    return await run(version);
  } catch (error) {
    return reportFailure(error, args, version);
  }
}
