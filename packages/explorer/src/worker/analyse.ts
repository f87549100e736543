/** Compiles a job, and reports all that the page shows of it but the picture. */
import { compile, passCatalogue, type CompiledProgram } from '@tepui/compiler';
import { CompileError, type CompiledShader, type Diagnostic } from '@tepui/core';
import { rdna3 } from '@tepui/gpu-isa-backend/rdna3';
import { vc4 } from '@tepui/gpu-isa-backend/vc4';
import { spirvTarget } from '@tepui/spirv-backend';
import type { Job } from '../state/state.js';
import type { Code, Report } from './report.js';
import { entriesOf, stepsOf } from './steps.js';
import { Tracer } from './tracer.js';

const targets = { rdna3, vc4, spirv: spirvTarget };

export function analyse({ sources, target, pipeline }: Job): { report: Report; program?: CompiledProgram } {
  const catalogue = passCatalogue();
  const standard = entriesOf(targets[target].pipeline({}, { optimize: true }), catalogue);
  const summaries = new Map(catalogue.passes.map(({ passName, summary }) => [passName, summary]));
  const tracer = new Tracer();
  const reportOf = (outcome: Partial<Report>): Report => ({
    standard,
    summaries,
    diagnostics: [],
    traces: tracer.traces(),
    code: [],
    ...outcome,
  });

  // Reading the entries is part of the check.
  const progress = { phase: 'pipeline check' };
  try {
    const { steps, entryIds } = stepsOf(pipeline ?? standard, catalogue);
    const program = compile({
      sources,
      target,
      passes: steps,
      separable: sources.length === 1,
      // Nobody has tested the order that the user made.
      validate: pipeline !== undefined,
      runEveryPass: true,
      aroundPass: (pass, shaders, run) => tracer.aroundPass(entryIds.get(pass) ?? -1, pass, shaders, run),
      afterPhase: (phase) => tracer.afterPhase(phase),
      aroundPhase(name, run) {
        progress.phase = name;
        return run();
      },
    });
    return { program, report: reportOf({ diagnostics: program.warnings, code: program.shaders.flatMap(codeOf) }) };
  } catch (error) {
    const diagnostics = diagnosticsOf(error, progress.phase);
    return { report: reportOf(progress.phase === 'pipeline check' ? { refusal: diagnostics[0] } : { diagnostics }) };
  }
}

/** Stages that are merged each show the code that they share. */
function codeOf(shader: CompiledShader): Code[] {
  const code = { statistics: shader.statistics, assembly: shader.assembly(), liveRegisters: shader.liveRegisters?.() };
  return [...(shader.mergedStages ?? []), shader.stage].map((stage) => ({ stage, ...code }));
}

function diagnosticsOf(error: unknown, phase: string): readonly Diagnostic[] {
  if (error instanceof CompileError) return error.diagnostics;
  const message = `internal error in '${phase}': ${error instanceof Error ? error.message : String(error)}`;
  const hint = 'this is a bug in Tepui; please report it with the link to this page';
  return CompileError.of('invalid', message, undefined, hint).diagnostics;
}
