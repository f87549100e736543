/** `tepui-glslang`: the command line of glslang, which was once called glslangValidator. */
import { CompileError, formatDiagnostic, stages, type Diagnostic, type Stage } from '@tepui/core';
import { stageSuffixes } from '../compile/stage-suffixes.js';
import { runCommand } from '../run-command.js';
import { tell } from '../standard-streams.js';
import { isStandardOutput } from '../write/destination.js';
import { write, writeAll, type Output } from '../write/write.js';
import { choose, readCommandLine, usageError, type Flag } from './command-line.js';
import { escapeForMake, hexWords, makeRule } from './formats.js';
import { commonFlags, define, parseEnv, parseSpirvVersion, Settings } from './settings.js';
import { jobFor, readOptions, readSource, translate, type Job } from './translate.js';

/** Wrong usage, and a file that cannot be read or written, are thrown, and so have the status 1. */
const Status = { success: 0, compileFailed: 2, linkFailed: 3 } as const;

const stagesBySuffix = Object.fromEntries(stages.map((stage) => [stageSuffixes[stage], stage]));

class GlslangSettings extends Settings {
  readonly files: string[] = [];
  stage?: Stage;
  vulkan = false;
  preprocess = false;
  hex = false;
  variable?: string;
  ruleFile?: string;
  quiet = false;
  silent = false;
}

function flagsFor(s: GlslangSettings): Flag[] {
  const setTarget = (name: string) => {
    if (name.startsWith('spirv')) s.spirvVersion = parseSpirvVersion(name, 'spirv');
    else [s.env, s.vulkan] = [parseEnv(name), true];
  };
  return [
    ['-V, -V100', "compile to Vulkan's SPIR-V, as STAGE.spv", () => (s.vulkan = true)],
    ['--client <client>', 'vulkan100 is -V', (name) => (s.vulkan = choose('client', name, { vulkan100: true }))],
    ['--target-env <env>', 'vulkan1.0 to vulkan1.4, which imply -V, or spirv1.0 to spirv1.6', setTarget],
    ['-E', 'only preprocess, to standard output', () => (s.preprocess = true)],
    ...commonFlags(s),
    ['--define-macro <name[=value]>, --D <name[=value]>', 'as -D', (text) => define(s, text)],
    ['--undef-macro <name>, --U <name>', 'as -U', (name) => s.defines.delete(name)],
    ['--suppress-warnings', 'as -w', () => (s.warnings = false)],
    ['-Os', 'optimise', () => (s.optimize = true)],
    ['-Od', 'do not optimise (the default)', () => (s.optimize = false)],
    ['-S <stage>', 'the stage of all files', (name) => (s.stage = choose('stage', name, stagesBySuffix))],
    ['--stdin', 'read standard input; needs -S', () => s.files.push('-')],
    ['-e <name>, --entry-point <name>', 'only main', (name) => (s.entryPoint = name)],
    ['-l', 'link the files of a stage, as -V does anyway', () => undefined],
    ['-x', 'write the module as hexadecimal numbers', () => (s.hex = true)],
    ['--vn <name>, --variable-name <name>', 'write a C header with this array', (name) => (s.variable = name)],
    ['--depfile <file>', 'also write a rule for Make', (file) => (s.ruleFile = file)],
    ['--quiet', "do not print the files' names", () => (s.quiet = true)],
    ['-s', 'print no diagnostics either', () => (s.quiet = s.silent = true)],
  ];
}

function checkSettings(s: GlslangSettings): void {
  if (s.files.length === 0) throw usageError('no input files');
  if (!s.vulkan && !s.preprocess) throw usageError('give -V to compile, or -E to preprocess');
  if (s.preprocess && (s.hex || (s.variable ?? s.ruleFile) !== undefined))
    throw usageError('-E cannot go with -x, --vn or --depfile');
  if (s.variable !== undefined && !/^[a-z_]\w*$/i.test(s.variable))
    throw usageError(`'${s.variable}' cannot be the name of an array in C`);
}

function stageOf(file: string): Stage {
  const suffix = /\.(\w+?)(?:\.glsl|\.hlsl)?$/.exec(file)?.[1] ?? '';
  if (Object.hasOwn(stagesBySuffix, suffix)) return stagesBySuffix[suffix];
  const hint = `end its name in one of these, or give one with -S: ${Object.keys(stagesBySuffix).join(', ')}`;
  throw usageError(`cannot tell which stage '${file}' is for`, hint);
}

function formatted(code: Uint8Array, { variable, hex }: GlslangSettings): Output['data'] {
  if (variable !== undefined) return `#pragma once\nconst uint32_t ${variable}[] = {\n${hexWords(code, 8, '\t')}\n};\n`;
  return hex ? `${hexWords(code, 8, '\t')}\n` : code;
}

/** With the severity first and in capitals, which is what editors and scripts look for. */
function formatMessage(diagnostic: Diagnostic): string {
  const { severity } = diagnostic;
  return `${severity.toUpperCase()}: ${formatDiagnostic(diagnostic).replace(`${severity}: `, '')}`;
}

async function failureStatus(job: Job): Promise<number> {
  if (job.preprocess) return Status.compileFailed;
  const { checkGlsl } = await import('./front-end.js');
  try {
    for (const source of job.options.sources) checkGlsl(source, readOptions(job));
    return Status.linkFailed;
  } catch (error) {
    if (error instanceof CompileError) return Status.compileFailed;
    throw error;
  }
}

async function run(s: GlslangSettings): Promise<number> {
  const sources = s.files.map((file) => readSource(file, s.stage ?? stageOf(file)));
  const api = s.vulkan ? 'vulkan' : 'opengl';
  const job = jobFor(sources, s, s.preprocess ? api : undefined);
  const { result, diagnostics, included } = await translate(job);

  const names = s.quiet || s.preprocess ? [] : sources.map(({ name }) => name);
  const report = [...names, ...(s.silent ? [] : diagnostics.map(formatMessage))].map((line) => `${line}\n`).join('');
  // glslang reports on standard output. That must not get into the midst of data.
  if (s.preprocess || (s.output !== undefined && isStandardOutput(s.output))) tell(report);
  else await write('-', report);
  if (!result) return failureStatus(job);
  if (s.preprocess) {
    await write(s.output, result.text);
    return Status.success;
  }

  if (s.output !== undefined && result.shaders.length > 1) throw usageError('-o takes the files of only one stage');
  const outputs: Output[] = result.shaders.map(({ stage, code }) => ({
    file: s.output ?? `${stageSuffixes[stage]}.spv`,
    data: formatted(code, s),
  }));
  if (s.ruleFile !== undefined) {
    const dependencies = [...s.files.filter((file) => file !== '-'), ...included];
    outputs.push({ file: s.ruleFile, data: outputs.map(({ file }) => makeRule(escapeForMake(file), dependencies)) });
  }
  await writeAll(outputs);
  return Status.success;
}

/** Runs one command line, and returns its exit status. */
export function glslang(args: readonly string[]): Promise<number> {
  return runCommand(args, async (version) => {
    const settings = new GlslangSettings();
    const addFile = (file: string) => settings.files.push(file);
    if (!(await readCommandLine({ name: 'tepui-glslang', flags: flagsFor(settings), addFile }, args, version)))
      return Status.success;
    checkSettings(settings);
    return run(settings);
  });
}
