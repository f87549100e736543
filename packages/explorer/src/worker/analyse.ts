/** Compiles a job, and reports all that the page shows of it but what a run gives. */
import { compile, passCatalogue } from '@tepui/compiler';
import { CompileError, type Diagnostic, type Note, type SourceLocation } from '@tepui/core';
import { glslIr } from '@tepui/glsl-ir/unstable';
import { nirIr } from '@tepui/nir';
import { isGlsl, rootsOf } from '../state/files.js';
import type { Job } from '../state/state.js';
import { codeOf } from './code.js';
import { readingOf, withAdvice } from './dialects.js';
import type { Report, RunResult } from './report.js';
import { Inputs } from './run/inputs.js';
import { run } from './run/run.js';
import { passInfos, Standard } from './steps.js';
import { targets } from './targets.js';
import { Tracer } from './tracer.js';
import { parseMacros, parseTargetOptions } from './typed-options.js';

export interface Analysis {
  readonly report: Report;
  readonly run: () => RunResult;
}

export function analyse(job: Job, pictureSize = 224): Analysis {
  const row = targets[job.target];
  const optimize = !job.unoptimized;
  const level = { optimize, ir: rootsOf(job.sources).every(isGlsl) ? glslIr : nirIr };
  const catalogue = passCatalogue();
  const { options, remark } = readingOf(job.sources);
  const tracer = new Tracer();
  // Faulty options must not empty the list of passes.
  let standard = new Standard(row.target.pipeline({}, level), catalogue);
  const reportOf = (outcome: Partial<Report>): Report => ({
    standard: standard.entries,
    passes: passInfos(catalogue),
    exampleOptions: row.exampleOptions,
    remark,
    diagnostics: [],
    traces: tracer.traces(),
    code: [],
    fields: [],
    ...outcome,
  });

  const progress = { phase: 'options' };
  try {
    const targetOptions = parseTargetOptions(job.options);
    row.target.checkOptions?.(targetOptions);
    standard = new Standard(row.target.pipeline(targetOptions, level), catalogue);
    // Reading the entries is part of the check.
    progress.phase = 'pipeline check';
    const { steps, entryIds } = standard.stepsOf(job.pipeline ?? standard.entries);
    progress.phase = 'options';
    const program = compile({
      ...options,
      optimize,
      target: row.target,
      targetOptions,
      defines: parseMacros(job.macros),
      fastMath: job.fastMath ? true : undefined,
      passes: steps,
      // Nobody has tested the order that the user made.
      validate: job.pipeline !== undefined,
      locations: true,
      runEveryPass: true,
      aroundPass: (pass, shaders, runPass) => tracer.aroundPass(entryIds.get(pass) ?? '', pass, shaders, runPass),
      afterPhase: (phase) => tracer.afterPhase(phase),
      aroundPhase(name, runPhase) {
        progress.phase = name;
        return runPhase();
      },
    });
    const inputs = new Inputs(program.reflection, job.values, pictureSize);
    const code = program.shaders.flatMap((shader) => codeOf(shader, row, program.reflection));
    return {
      report: reportOf({ diagnostics: program.warnings.map(plain), code, fields: inputs.fields }),
      run: () => run(row, targetOptions, program, inputs),
    };
  } catch (error) {
    const diagnostics = diagnosticsOf(error, progress.phase).map(withAdvice).map(plain);
    // A need that the pipeline leaves unmet shows only once the program is linked.
    const isRefusal = progress.phase === 'pipeline check' || diagnostics[0].message.startsWith('impossible pipeline');
    return {
      report: reportOf(isRefusal ? { refusal: diagnostics[0] } : { diagnostics, failedAt: tracer.running }),
      run: () => ({ reason: 'There is no code to run.' }),
    };
  }
}

function diagnosticsOf(error: unknown, phase: string): readonly Diagnostic[] {
  if (error instanceof CompileError) return error.diagnostics;
  const message = `internal error in '${phase}': ${error instanceof Error ? error.message : String(error)}`;
  const hint = 'this is a bug in Tepui; please report it with the link to this page';
  return CompileError.of('invalid', message, undefined, hint).diagnostics;
}

/** A location may be a token, whose line is a getter. That would not survive the way to the page. */
function plain(diagnostic: Diagnostic): Diagnostic {
  const placeOf = ({ file, line, column }: SourceLocation) => ({ file, line, column });
  const noteOf = ({ message, location }: Note) => ({ message, location: location && placeOf(location) });
  return { ...diagnostic, ...noteOf(diagnostic), notes: diagnostic.notes?.map(noteOf) };
}
