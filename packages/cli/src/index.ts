/** The `tepui` command: arguments, files, progress and colour. Each command loads its packages when it runs. */
import { Command, CommanderError } from 'commander';
import { readFileSync } from 'node:fs';
import { addCompileCommand } from './commands/compile.js';
import { addDbCommand } from './commands/db.js';
import { addExploreCommand } from './commands/explore.js';
import { addPassesCommand } from './commands/passes.js';
import { addReduceCommand } from './commands/reduce.js';
import { addReviewCommand } from './commands/review.js';
import { addTestCommand } from './commands/test.js';
import { ExitStatus, reportFailure } from './failure.js';
import { asFileError } from './files.js';

const commands = [
  addCompileCommand,
  addPassesCommand,
  addReduceCommand,
  addExploreCommand,
  addTestCommand,
  addDbCommand,
  addReviewCommand,
];

/** Runs one command line, and returns its exit status. */
export async function main(args: readonly string[]): Promise<number> {
  const { version } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8')) as {
    version: string;
  };
  const program = new Command('tepui').description('A GPU shader compiler').version(version).exitOverride();
  // Otherwise `compile -V`, which glslang's users type from habit, would print the version and succeed.
  program.enablePositionalOptions();
  for (const add of commands) add(program);
  // A reader such as `head` may stop early, which is no fault of ours.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE')
      process.exitCode = reportFailure(asFileError(error, '<stdout>') ?? error, args, version);
    process.exit();
  });
  process.stderr.on('error', () => undefined);
  try {
    await program.parseAsync(args, { from: 'user' });
    return Number(process.exitCode ?? ExitStatus.success);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? ExitStatus.success : ExitStatus.usage;
    return reportFailure(error, args, version);
  }
}
