import { CompileError } from '@tepui/core';
import { printDiagnostics } from '../failure.js';
import { toJson } from '../files.js';
import type { LoadedPlugins } from '../plugins.js';
import { tell } from '../standard-streams.js';
import { tuneJitForShortRuns } from '../tune-jit.js';
import { write } from '../write/write.js';
import type { CompileFlags } from './flags.js';
import { readInputs, type Follow, type Inputs } from './inputs.js';
import { formsFor, writeProgram } from './outputs.js';
import { plainProgram } from './plain-program.js';
import { printAfter } from './print-after.js';
import { Timings } from './timings.js';

export async function runCompile(
  files: readonly string[],
  flags: CompileFlags,
  { plugins }: LoadedPlugins,
  follow?: Follow,
): Promise<void> {
  let inputs: Inputs | undefined;
  try {
    inputs = await readInputs(files, flags, plugins, follow);
    if (flags.verify) (await import('./verify.js')).verifyOrThrow(inputs.options);
    if (flags.preprocess) await preprocessInputs(inputs, flags);
    else await compileInputs(inputs, flags);
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    const diagnostics = inputs ? error.diagnostics.map(inputs.locate) : error.diagnostics;
    if (flags.json) await write('-', toJson({ diagnostics }));
    throw new CompileError(diagnostics);
  }
}

async function preprocessInputs({ options }: Inputs, { output }: CompileFlags): Promise<void> {
  const { preprocess } = await import('@tepui/compiler');
  await write(output, options.sources.map((source) => preprocess(source, options)).join(''));
}

async function compileInputs({ options, locate }: Inputs, flags: CompileFlags): Promise<void> {
  const timings = flags.timePasses ? new Timings() : undefined;
  const printer = flags.printAfter && printAfter(flags.printAfter);
  // These ask to see the compiler at work.
  const cache = timings || printer || flags.validate ? undefined : flags.cache;
  const program = await plainProgram(options, formsFor(flags), cache, async (given) => {
    tuneJitForShortRuns();
    const { compileOnDemand } = await import('@tepui/compiler/on-demand');
    return compileOnDemand({ ...given, aroundPhase: timings?.measure, ...printer?.hooks });
  });

  const warnings = [...program.warnings.map(locate), ...(printer?.warnings() ?? [])];
  printDiagnostics(warnings);
  await writeProgram({ ...program, warnings }, flags);
  if (timings) tell(timings.format());
}
