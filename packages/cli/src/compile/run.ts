import { compile, preprocess, type CompileOptions, type Plugin } from '@tepui/compiler';
import { CompileError, nearestName } from '@tepui/core';
import { printDiagnostics } from '../failure.js';
import type { CompileFlags } from './flags.js';
import { readInputs, type Inputs } from './inputs.js';
import { toJson, write, writeProgram } from './outputs.js';
import { Timings } from './timings.js';

export function runCompile(files: readonly string[], flags: CompileFlags, plugins: readonly Plugin[]): void {
  let inputs: Inputs | undefined;
  try {
    inputs = readInputs(files, flags, plugins);
    if (flags.preprocess) preprocessInputs(inputs, flags);
    else compileInputs(inputs, flags);
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    const diagnostics = inputs ? error.diagnostics.map(inputs.locate) : error.diagnostics;
    if (flags.json) process.stdout.write(toJson({ diagnostics }));
    throw new CompileError(diagnostics);
  }
}

function preprocessInputs({ options }: Inputs, { output }: CompileFlags): void {
  write(output, options.sources.map((source) => preprocess(source, options)).join(''));
}

function compileInputs({ options, locate }: Inputs, flags: CompileFlags): void {
  const { printAfter = [] } = flags;
  const timings = flags.timePasses ? new Timings() : undefined;
  const passesRun = new Set<string>();
  const afterPass: CompileOptions['afterPass'] = (name, changed, print) => {
    passesRun.add(name);
    if (printAfter.includes(name) || (changed && printAfter.includes('all'))) {
      process.stderr.write(`// after ${name}${changed ? '' : ' (no change)'}\n${print()}\n`);
    }
  };
  const program = compile({ ...options, aroundPhase: timings?.measure, afterPass });

  const warnings = program.warnings.map(locate);
  for (const name of printAfter.filter((wanted) => wanted !== 'all' && !passesRun.has(wanted))) {
    const near = nearestName(name, passesRun);
    const notes = near ? [{ message: `did you mean '${near}'?` }] : [];
    warnings.push({ severity: 'warning', cause: 'invalid', message: `--print-after: no pass '${name}' ran`, notes });
  }
  printDiagnostics(warnings);
  writeProgram({ ...program, warnings }, flags);
  if (timings) process.stderr.write(timings.format());
}
