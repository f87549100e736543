import { checkOptions, CompileError, stages, type Api, type Diagnostic, type Stage } from '@tepui/core';
import { withinStack } from '@tepui/core/unstable';
import { optionShapes, programOptionShapes, sourceShapes } from './check-options.js';
import { Context } from './checker/context.js';
import { readForEither, readProgramForEither, type GlslGuessOptions } from './guess-api.js';
import { linkUnits, type GlslLinkOptions, type GlslProgram } from './link/link.js';
import type { GlslOptions, GlslSource, ReadSettings } from './options.js';
import { parseUnit } from './parser/declarations.js';
import { Parser } from './parser/parser.js';
import { preprocess } from './preprocessor/preprocessor.js';
import { printTokens } from './preprocessor/print.js';
import { stageOfPragma } from './preprocessor/stage-pragma.js';
import { blameLacking } from './language/lacking.js';
import { Reporter } from './source/reporter.js';
import { stageOfFileName } from './source/stage-of-file.js';
import type { GlslUnit } from './unit.js';

/** The source with its directives obeyed and its macros expanded. `#version`, `#extension` and `#pragma` stay. */
export function preprocessGlsl(source: GlslSource, options: GlslOptions = {}): string {
  checkOptions(source, sourceShapes, 'source');
  checkOptions(options, optionShapes);
  const { reporter, preprocessed } = preprocessForItsStage(source, options.api ?? 'opengl', options);
  reporter.conclude();
  return printTokens(preprocessed);
}

/** Compiles one source, or throws a `CompileError` with every error that was found in it. */
export function compileGlsl(source: GlslSource, options: GlslOptions = {}): GlslUnit {
  checkOptions(source, sourceShapes, 'source');
  checkOptions(options, optionShapes);
  const read = (api: Api, settings: ReadSettings) => compileFor(api, source, settings);
  return options.api
    ? read(options.api, options)
    : readForEither([source], options, read, ({ contents }) => contents.variables);
}

/** Compiles and links sources. If no API is given and one of them is Vulkan's, all are. */
export function compileGlslProgram(
  sources: readonly GlslSource[],
  options: GlslOptions & GlslLinkOptions & GlslGuessOptions = {},
): GlslProgram {
  checkOptions(sources, [sourceShapes], 'sources');
  checkOptions(options, programOptionShapes);
  const { api, separable } = options;
  const read = (api: Api, settings: ReadSettings) => linkUnits(compileAll(api, sources, settings), { separable }, true);
  return api ? read(api, options) : readProgramForEither(sources, options, read);
}

/** Goes on after a source with errors, so as to report those of all. */
function compileAll(api: Api, sources: readonly GlslSource[], options: ReadSettings): GlslUnit[] {
  const units: GlslUnit[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const source of sources) {
    try {
      units.push(compileFor(api, source, options));
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      diagnostics.push(...error.diagnostics);
    }
  }
  if (diagnostics.length > 0) throw new CompileError(diagnostics);
  return units;
}

function compileFor(api: Api, source: GlslSource, options: ReadSettings, lenient = false): GlslUnit {
  const { stage = refuseStage(source.name), reporter, preprocessed } = preprocessForItsStage(source, api, options);
  const { language } = preprocessed;
  const context = new Context(language, options, reporter, lenient);
  try {
    // After a faulty directive the tokens are not what the author meant, and further errors would mislead.
    reporter.conclude();
    withinStack(() => parseUnit(new Parser(context, preprocessed)));
    return { name: source.name, stage, language, warnings: reporter.conclude(), contents: context.unit };
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    const isInvalid = error.diagnostics.every(({ cause }) => cause === 'invalid');
    if (isInvalid && !lenient && context.callsEarlyIntegerOverloads) return compileFor(api, source, options, true);
    throw api === 'vulkan' ? blameLacking(error, preprocessed.directives) : error;
  }
}

/** A stage that is given overrides a pragma, and that overrides the name. Predefined macros depend on the stage. */
function preprocessForItsStage(source: GlslSource, api: Api, options: GlslOptions) {
  const run = (stage: Stage | undefined) => {
    const reporter = new Reporter(options.strict);
    return { stage, reporter, preprocessed: preprocess(source, stage ?? 'vertex', api, options, reporter) };
  };
  const given = source.stage ?? options.stage;
  const first = run(given ?? stageOfFileName(source.name));
  const declared = given ? undefined : stageOfPragma(first.preprocessed, first.reporter);
  return declared && declared !== first.stage ? run(declared) : first;
}

function refuseStage(file: string): never {
  throw CompileError.of(
    'invalid',
    'cannot tell which stage this shader is for',
    { file, line: 0, column: 0 },
    'name it .vert, .tesc, .tese, .geom, .frag, .comp, .mesh, .rgen or the like, or start it with #pragma shader_stage(STAGE)',
    `or give the stage with --stage (the option 'stage'): ${stages.join(', ')}`,
  );
}
