/** The `tepui` command: arguments, files, progress and colour. Each command loads its packages when it runs. */
import { Command, CommanderError } from 'commander';
import { addCompileCommand } from './commands/compile.js';
import { addDbCommand } from './commands/db.js';
import { addExploreCommand } from './commands/explore.js';
import { addPassesCommand } from './commands/passes.js';
import { addReduceCommand } from './commands/reduce.js';
import { addReviewCommand } from './commands/review.js';
import { addTestCommand } from './commands/test.js';
import { ExitStatus } from './failure.js';
import { runCommand } from './run-command.js';
import { standardStream, tell } from './standard-streams.js';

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
export function main(args: readonly string[]): Promise<number> {
  return runCommand(args, (version) => runProgram(args, version));
}

async function runProgram(args: readonly string[], version: string): Promise<number> {
  const program = new Command('tepui').description('A GPU shader compiler').version(version).exitOverride();
  program.configureOutput({ writeOut: (text) => standardStream('stdout').write(text), writeErr: tell });
  // Otherwise `compile -V`, which glslang's users type from habit, would print the version and succeed.
  program.enablePositionalOptions();
  for (const add of commands) add(program);
  try {
    await program.parseAsync(args, { from: 'user' });
    return Number(process.exitCode ?? ExitStatus.success);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? ExitStatus.success : ExitStatus.usage;
    throw error;
  }
}
