/** The way from sources to code, with whichever front ends and targets the caller has loaded. */
import { CompileError, Pipeline, stages } from '@tepui/core';
import type { AnyShader, Catalogue, Diagnostic, FrontEnd, PipelineEnds, RunOptions, Step, Target } from '@tepui/core';
import { specialize } from '@tepui/lowering-passes';
import { linkProgram } from '@tepui/lowering-passes/linker';
import { nirIr, type Shader } from '@tepui/nir';
import { checkCompileOptions } from './check-options.js';
import { asText, compiledNir } from './compiled-text.js';
import { refusingDeepNesting } from './deep-nesting.js';
import { ignoredBy } from './ignored.js';
import { languageOf, type LanguageName } from './languages/detect.js';
import type { Language, Reading } from './languages/language.js';
import type { CompiledProgram, CompileOptions, Plugin, Source } from './options.js';
import { justRun, phaseRunner } from './phases.js';
import { placingErrors } from './place-errors.js';
import { specializationOf, unusedIds, valuesById } from './specialization.js';
import { checkTargetFacilities } from './target-facilities.js';
import { checkTargetStages } from './target-stages.js';
import { dropPrinting, passesSpirvThrough, refuseVerbatim } from './verbatim.js';

export interface Toolkit {
  readonly languages: Partial<Record<LanguageName, Language>>;
  readonly targets: readonly Target<Shader>[];
  /** The library of NIR passes, for pipeline text to name. */
  readonly catalogue: Catalogue;
  /** A toolkit without it takes no pipeline text, and a bundle of it is smaller. */
  readonly parsePipeline?: (text: string, catalogue: Catalogue) => Step[];
  /** Only a target that writes no SPIR-V needs it. */
  readonly throughSpirv?: (shader: Shader, options: CompileOptions, onWarning: (warning: Diagnostic) => void) => Shader;
}

export function compileWith(toolkit: Toolkit, options: CompileOptions): CompiledProgram {
  const target = checkCompileOptions(options, toolkit.targets);
  const { targetOptions = {}, stopAt, optimize = true, validate = false, locations } = options;
  const included = new Set<string>();
  const linked = readAndLink(toolkit, target, notingIncludes(options, included));
  const { pipeline, shaders, reflection, warnings, trees } = linked;
  const includedFiles = [...included];
  if (trees) return { reflection, warnings, includedFiles, shaders: trees };

  const generate = () => {
    pipeline.run(nirIr, shaders, runOptions(options), reflection);
    if (stopAt === 'nir') return shaders.map(compiledNir);
    const context = {
      reflection,
      optimize,
      validate,
      locations,
      ownsShaders: !showsNir(options),
      phase: phaseRunner(options),
    };
    return target.compile(shaders, targetOptions, context);
  };
  const compiled = placingErrors(shaders, () => refusingDeepNesting(shaders, generate));
  return { reflection, warnings, includedFiles, shaders: compiled };
}

/** Whether code of the caller's is given the shaders, and so may have kept them. */
function showsNir({ target, passes, beforeLink, plugins, aroundPass }: CompileOptions): boolean {
  const hasOwnPasses = typeof passes === 'object' || Boolean(beforeLink?.length) || Boolean(plugins?.length);
  return hasOwnPasses || typeof target === 'object' || aroundPass !== undefined;
}

function notingIncludes(options: CompileOptions, names: Set<string>): CompileOptions {
  const { include } = options;
  if (!include) return options;
  const noting: typeof include = (...request) => {
    const file = include(...request);
    if (file) names.add(file.name);
    return file;
  };
  return { ...options, include: noting };
}

/**
 * Compiles as far as linked NIR. The front ends' trees can be collected once this returns, unless `stopAt` wants them.
 */
function readAndLink(toolkit: Toolkit, target: Target<Shader>, options: CompileOptions) {
  const { stopAt, aroundPhase: phase = justRun } = options;
  const readings = phase('front end', () => read(toolkit, target, options));
  const frontEnd = joinFrontEnds(readings.map((reading) => reading.frontEnd));
  if (stopAt === 'glsl-ir' && frontEnd.ir === nirIr) throw CompileError.of('invalid', 'only GLSL sources have GLSL IR');
  const passes = options.passes ?? readings[0].pipeline;
  const pipeline = phase('pipeline check', () => pipelineFor(toolkit, target, frontEnd, passes, options));

  const early = frontEnd.ir === nirIr ? [] : readings[0].shaders;
  if (early.length > 0) pipeline.run(frontEnd.ir, early, runOptions(options));
  const warnings: Diagnostic[] = [];
  for (const reading of readings) for (const warning of reading.warnings) warnings.push(warning);
  const resolve = (shader: Shader): Shader => {
    if (!toolkit.throughSpirv || passesSpirvThrough(target)) return shader;
    if (pipeline.steps.some((step) => 'ir' in step && step.ir !== nirIr)) {
      const message = "passes on GLSL IR are not supported with SPIR-V intrinsics or a vendor's extension";
      throw CompileError.of('unsupported', message);
    }
    return toolkit.throughSpirv(shader, options, (warning) => warnings.push(warning));
  };
  const shaders = phase('to NIR', () => toNir(readings, resolve));
  if (!stopAt) placingErrors(shaders, () => checkTargetStages(target, shaders));
  for (const shader of stopAt ? [] : shaders) {
    if (shader.info.spirv && !passesSpirvThrough(target)) refuseVerbatim(target, shader);
    warnings.push(...dropPrinting(target, shader));
  }
  if (!stopAt) placingErrors(shaders, () => checkTargetFacilities(target, shaders));
  const reflection = phase('link', () => link(shaders, readings, options));

  warnings.push(...unusedIds(shaders, readings, options));
  if (!stopAt) warnings.push(...ignoredBy(target, shaders));
  const asTree = (shader: AnyShader) => asText(shader.stage, () => frontEnd.ir.print(shader));
  return { pipeline, shaders, reflection, warnings, trees: stopAt === 'glsl-ir' ? early.map(asTree) : undefined };
}

/** In pipeline order. `resolve` is for a shader in which GLSL has left verbatim SPIR-V. */
function toNir(readings: readonly Reading[], resolve: (shader: Shader) => Shader): Shader[] {
  const shaders: Shader[] = [];
  for (const reading of readings) {
    const isGlsl = reading.frontEnd.ir !== nirIr;
    for (const shader of reading.toNir()) shaders.push(isGlsl && shader.info.spirv ? resolve(shader) : shader);
  }
  const order = (a: Shader, b: Shader) => stages.indexOf(a.stage) - stages.indexOf(b.stage);
  return shaders.every((shader, i) => i === 0 || order(shaders[i - 1], shader) <= 0) ? shaders : shaders.sort(order);
}

/** Every pass and preset that pipeline text can name, but for `default`. */
export function catalogueOf({ languages, targets, catalogue }: Toolkit, plugins: readonly Plugin[] = []): Catalogue {
  const early = Object.values(languages);
  const owners = [...plugins, ...early, catalogue, ...targets, ...plugins.flatMap((plugin) => plugin.targets ?? [])];
  return {
    passes: [...new Set(owners.flatMap(({ passes = [] }) => passes))],
    presets: new Map([
      ...early.flatMap(({ presets }) => [...(presets ?? [])]),
      ...catalogue.presets,
      ...plugins.flatMap(({ presets = {} }) => Object.entries(presets)),
    ]),
  };
}

function read({ languages }: Toolkit, target: Target<Shader>, options: CompileOptions): Reading[] {
  if (options.sources.length === 0) throw CompileError.of('invalid', 'there are no sources to compile');
  const names = options.sources.map(languageOf);
  if (names.every((name) => name === 'glsl')) checkGlslEntryPoint(options.entryPoint);
  options.sources.forEach(({ entryPoint }, index) => names[index] === 'glsl' && checkGlslEntryPoint(entryPoint));
  return [...new Set(names)].map((name) => {
    const sources = options.sources.filter((_, index) => names[index] === name);
    const language = languages[name];
    if (!language) {
      const location = { file: sources[0].name, line: 0, column: 0 };
      throw CompileError.of('unsupported', `no ${name} front end is loaded`, location);
    }
    // If another language supplies some stages, link these as separable, so that those are not reported as missing.
    return language.read(sources, sources.length < names.length ? { ...options, separable: true } : options, target);
  });
}

function checkGlslEntryPoint(entryPoint = 'main'): void {
  if (entryPoint === 'main') return;
  const hint = 'only a SPIR-V module has entry points to choose from';
  throw CompileError.of('invalid', `a GLSL shader starts at 'main', and not at '${entryPoint}'`, undefined, hint);
}

/** A program in several languages has only NIR in common. */
function joinFrontEnds(frontEnds: readonly FrontEnd[]): FrontEnd {
  if (frontEnds.length === 1) return frontEnds[0];
  const name = frontEnds.map((frontEnd) => frontEnd.name).join(' and ');
  return { name, ir: nirIr, mayProduce: (feature) => frontEnds.some((frontEnd) => frontEnd.mayProduce(feature)) };
}

function pipelineFor(
  toolkit: Toolkit,
  target: Target<Shader>,
  frontEnd: FrontEnd,
  passes: CompileOptions['passes'],
  options: CompileOptions,
): Pipeline {
  const { targetOptions = {}, optimize = true, stopAt } = options;
  const standard = () => target.pipeline(targetOptions, { optimize, ir: frontEnd.ir });
  const known = () => catalogueOf({ ...toolkit, targets: [target] }, options.plugins);
  const parse = (text: string, { passes, presets }: Catalogue) => {
    if (!toolkit.parsePipeline) throw CompileError.of('invalid', "only 'compile()' takes pipeline text");
    return toolkit.parsePipeline(text, { passes, presets: new Map([...presets, ['default', standard]]) });
  };
  const steps: readonly Step[] = typeof passes === 'string' ? parse(passes, known()) : (passes ?? standard());
  return checkedPipeline(steps, { frontEnd, target: stopAt ? undefined : target, known: () => known().passes });
}

/**
 * A driver compiles one program after another with the same steps, which need checking only once. The key is weak
 * because the front end of a NIR source holds its shaders.
 */
const lastChecked = new WeakMap<FrontEnd, { pipeline: Pipeline; target: PipelineEnds['target'] }>();

function checkedPipeline(steps: readonly Step[], ends: PipelineEnds): Pipeline {
  const { frontEnd, target } = ends;
  const last = lastChecked.get(frontEnd);
  if (last && last.target === target) {
    const { pipeline } = last;
    if (pipeline.steps.length === steps.length && pipeline.steps.every((step, i) => step === steps[i])) return pipeline;
  }
  const pipeline = new Pipeline([...steps], ends);
  lastChecked.set(frontEnd, { pipeline, target });
  return pipeline;
}

function runOptions({ validate, aroundPhase, aroundPass, runEveryPass }: CompileOptions): RunOptions {
  if (!aroundPhase) return { validate, runEveryPass, around: aroundPass };
  const around: RunOptions['around'] = (pass, shaders, run) => {
    const timed = () => aroundPhase(pass.name, run);
    return aroundPass ? aroundPass(pass, shaders, timed) : timed();
  };
  return { validate, runEveryPass, around };
}

const asksForSubgroups = ({ subgroupSize, fullSubgroups }: Source) => subgroupSize !== undefined || fullSubgroups;

function requireSubgroups({ stage, info }: Shader, reading: Reading): void {
  for (const { subgroupSize, fullSubgroups } of reading.sourcesOf(stage)) {
    if (subgroupSize !== undefined) info.subgroupSize = subgroupSize;
    if (fullSubgroups) info.fullSubgroups = true;
  }
}

function link(shaders: readonly Shader[], readings: readonly Reading[], options: CompileOptions) {
  const context = { isLegal: () => true };
  for (const shader of shaders) {
    if (options.fastMath !== undefined) shader.info.fastMath = options.fastMath || undefined;
    if (options.sources.some(asksForSubgroups)) for (const reading of readings) requireSubgroups(shader, reading);
    const given = specializationOf(shader, readings, options);
    if (given) specialize({ values: valuesById(given) }).run([shader], context);
  }
  for (const pass of options.beforeLink ?? []) pass.run(shaders, context);
  return linkProgram(shaders, { resourceLimits: options.resourceLimits, separable: Boolean(options.separable) });
}
