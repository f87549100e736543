import type { CompileOptions, Plugin } from '@tepui/compiler';
import { compileOnDemand } from '@tepui/compiler/on-demand';
import { CompileError, didYouMean } from '@tepui/core';
import { printDiagnostics } from '../failure.js';
import { toJson } from '../files.js';
import { write } from '../write/write.js';
import type { CompileFlags } from './flags.js';
import { readInputs, type Inputs } from './inputs.js';
import { writeProgram } from './outputs.js';
import { Timings } from './timings.js';

export async function runCompile(
  files: readonly string[],
  flags: CompileFlags,
  plugins: readonly Plugin[],
): Promise<void> {
  let inputs: Inputs | undefined;
  try {
    inputs = await readInputs(files, flags, plugins);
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
  const { printAfter = [] } = flags;
  const timings = flags.timePasses ? new Timings() : undefined;
  const passesRun = new Set<string>();
  const aroundPass: CompileOptions['aroundPass'] = ({ name, ir }, shaders, run) => {
    const changed = run();
    passesRun.add(name);
    if (printAfter.includes(name) || (changed && printAfter.includes('all'))) {
      const text = shaders.map((shader) => ir.print(shader)).join('\n');
      process.stderr.write(`// after ${name}${changed ? '' : ' (no change)'}\n${text}\n`);
    }
    return changed;
  };
  const runEveryPass = printAfter.some((name) => name !== 'all');
  const program = await compileOnDemand({ ...options, aroundPhase: timings?.measure, aroundPass, runEveryPass });

  const warnings = program.warnings.map(locate);
  for (const name of printAfter.filter((wanted) => wanted !== 'all' && !passesRun.has(wanted))) {
    const hint = didYouMean(name, passesRun);
    const notes = hint ? [{ message: hint }] : [];
    warnings.push({ severity: 'warning', cause: 'invalid', message: `--print-after: no pass '${name}' ran`, notes });
  }
  printDiagnostics(warnings);
  await writeProgram({ ...program, warnings }, flags);
  if (timings) process.stderr.write(timings.format());
}
