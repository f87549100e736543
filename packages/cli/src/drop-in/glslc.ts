/** `tepui-glslc`: the command line of shaderc's glslc. Every failure has the exit status 1. */
import { CompileError, stages, type Stage } from '@tepui/core';
import { basename, extname } from 'node:path';
import { stageSuffixes } from '../compile/stage-suffixes.js';
import { ExitStatus, printDiagnostics } from '../failure.js';
import { runCommand } from '../run-command.js';
import { protectInputs } from '../write/guard.js';
import { writeAll, type Output } from '../write/write.js';
import { choose, readCommandLine, usageError, type Flag } from './command-line.js';
import { escapeForMake, hexWords, makeRule } from './formats.js';
import { translateAll } from './many-files.js';
import { commonFlags, parseEnv, parseSpirvVersion, Settings } from './settings.js';
import { jobFor, readSource, type Translation } from './translate.js';

type Format = (code: Uint8Array) => Output['data'];

const formats: Record<string, Format> = {
  bin: (code) => code,
  c: (code) => `{${hexWords(code, 4)}}\n`,
  num: (code) => `${hexWords(code, 4)}\n`,
};

const stagesByName = Object.fromEntries(
  stages.flatMap((stage) => [stage.replace('-', ''), stageSuffixes[stage]].map((name) => [name, stage])),
);

interface Input {
  readonly file: string;
  readonly stage?: Stage;
}

class GlslcSettings extends Settings {
  readonly inputs: Input[] = [];
  /** For the files that follow. */
  stage?: Stage;
  /** Each input has an output of its own. */
  apart = false;
  preprocess = false;
  format?: Format;
  warningsAreErrors = false;
  rule?: 'instead' | 'too';
  ruleFile?: string;
  ruleTarget?: string;
  threads?: number;
}

function flagsFor(s: GlslcSettings): Flag[] {
  return [
    ['-c', 'compile each file to NAME.spv', () => (s.apart = true)],
    ['-S', 'compile each file to assembly, NAME.spvasm', () => (s.apart = s.assembly = true)],
    ['-E', 'only preprocess, to standard output', () => (s.apart = s.preprocess = true)],
    ...commonFlags(s),
    ['-O, -Os', 'optimise', () => (s.optimize = true)],
    ['-O0', 'do not optimise (the default)', () => (s.optimize = false)],
    ['-Werror', 'make errors of warnings', () => (s.warningsAreErrors = true)],
    ['-fshader-stage=<stage>', 'for the files that follow', (name) => (s.stage = choose('stage', name, stagesByName))],
    ['-fentry-point=<name>', 'only main', (name) => (s.entryPoint = name)],
    ['-x <language>', 'only glsl', (name) => choose('language', name, { glsl: true })],
    ['--target-env=<env>', 'vulkan1.0 (the default) to vulkan1.4', (name) => (s.env = parseEnv(name))],
    ['--target-spv=<version>', 'spv1.0 to spv1.6', (name) => (s.spirvVersion = parseSpirvVersion(name, 'spv'))],
    ['-mfmt=<format>', 'bin, c or num', (name) => (s.format = choose('format', name, formats))],
    ['-M, -MM', 'print a rule for Make, and do not compile', () => (s.rule = 'instead')],
    ['-MD', 'also write a rule for Make, to OUTPUT.d', () => (s.rule ??= 'too')],
    ['-MF <file>', 'where to write the rule', (file) => (s.ruleFile = file)],
    ['-MT <target>', "the rule's target", (target) => (s.ruleTarget = target)],
    ['-j <count>', 'threads for many files (default: as many as pay)', (count) => (s.threads = parseThreads(count))],
  ];
}

function parseThreads(text: string): number {
  if (!/^[1-9]\d{0,2}$/.test(text)) throw usageError(`-j takes a whole number from 1 to 999, and not '${text}'`);
  return Number(text);
}

function checkSettings(s: GlslcSettings): void {
  const several = s.inputs.length > 1;
  const shapesRule = (s.ruleFile ?? s.ruleTarget) !== undefined;
  const onlyRule = s.rule === 'instead';
  if (s.inputs.length === 0) throw usageError('no input files');
  if (several && !s.apart && !onlyRule)
    throw usageError('several files cannot be linked', 'compile them apart with -c');
  if (several && s.output !== undefined) throw usageError('-o takes only one input file');
  if (several && shapesRule) throw usageError('-MF and -MT take only one input file');
  if (shapesRule && !s.rule) throw usageError('-MF and -MT need -M or -MD');
  if (s.format && (s.assembly || s.preprocess || onlyRule)) throw usageError('-mfmt cannot go with -S, -E or -M');
}

/** In the working folder. As in glslc, only these extensions stay in the name. */
function derivedName(file: string, { assembly }: GlslcSettings): string {
  const name = file === '-' ? 'a' : basename(file);
  const stem = /\.(vert|tesc|tese|geom|frag|comp)$/.test(name) ? name : basename(name, extname(name));
  return stem + (assembly ? '.spvasm' : '.spv');
}

/** What one input gives, or nothing if it fails. */
function outputsOf(file: string, translation: Translation, s: GlslcSettings): Output[] | undefined {
  const { result, diagnostics, included } = translation;
  printDiagnostics(s.warningsAreErrors ? diagnostics.map((each) => ({ ...each, severity: 'error' })) : diagnostics);
  if (!result || (s.warningsAreErrors && diagnostics.length > 0)) return undefined;

  const derived = derivedName(file, s);
  const dependencies = file === '-' ? included : [file, ...included];
  const ruleFor = (target: string) => makeRule(s.ruleTarget ?? escapeForMake(target), dependencies);
  if (s.rule === 'instead') return [{ file: s.ruleFile ?? s.output ?? '-', data: ruleFor(derived) }];

  const target = s.output ?? derived;
  const rules = s.rule ? [{ file: s.ruleFile ?? `${target}.d`, data: ruleFor(target) }] : [];
  if (s.preprocess) return [{ file: s.output ?? '-', data: result.text }, ...rules];
  const [shader] = result.shaders;
  const data = s.assembly ? `${shader.assembly.trimEnd()}\n` : (s.format ?? formats.bin)(shader.code);
  return [{ file: s.output ?? (s.apart ? derived : 'a.spv'), data }, ...rules];
}

async function run(s: GlslcSettings): Promise<number> {
  const sources = s.inputs.map(({ file, stage }) => reportingFaults(() => ({ file, source: readSource(file, stage) })));
  const readable = sources.filter((each) => each !== undefined);
  const preprocessFor = s.preprocess || s.rule === 'instead' ? 'vulkan' : undefined;
  const jobs = readable.map(({ source }) => jobFor([source], s, preprocessFor));
  const translations = await translateAll(jobs, s.threads);
  const results = readable.map(({ file }, index) => reportingFaults(() => outputsOf(file, translations[index], s)));
  // Only now are all the inputs known, which no output may replace. Some were read by other threads.
  protectInputs(new Set(translations.flatMap(({ included }) => included)));
  await writeAll(results.flatMap((outputs) => outputs ?? []));
  return sources.includes(undefined) || results.includes(undefined) ? ExitStatus.fault : ExitStatus.success;
}

/** Runs one command line, and returns its exit status. */
export function glslc(args: readonly string[]): Promise<number> {
  return runCommand(args, async (version) => {
    const settings = new GlslcSettings();
    const addFile = (file: string) => settings.inputs.push({ file, stage: settings.stage });
    if (!(await readCommandLine({ name: 'tepui-glslc', flags: flagsFor(settings), addFile }, args, version)))
      return ExitStatus.success;
    checkSettings(settings);
    return run(settings);
  });
}

/** A fault in one file does not stop the others. */
function reportingFaults<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    printDiagnostics(error.diagnostics);
    return undefined;
  }
}
