import type { CompileOptions, Plugin, Source } from '@tepui/compiler';
import { includeFrom } from '@tepui/compiler/node';
import type { Diagnostic, Stage } from '@tepui/core';
import { dirname, isAbsolute, sep } from 'node:path';
import { decodeText, displayName, readBytes, readText } from '../files.js';
import { readTargetOptions } from '../target-options.js';
import type { CompileFlags } from './flags.js';

export interface Inputs {
  readonly options: CompileOptions;
  /** Moves a diagnostic about a section of a `.shader_test` file to that file's own lines. */
  readonly locate: (diagnostic: Diagnostic) => Diagnostic;
}

/** The compiler takes the bytes if they are SPIR-V, and otherwise the text. */
function readSource(file: string, stage: Stage | undefined): Source {
  const bytes = readBytes(file);
  return { name: displayName(file), bytes, text: decodeText(bytes), stage };
}

function targetOptionsOf({ targetOptions, targetEnv, debugInfo }: CompileFlags): object {
  const fromFile = readTargetOptions(targetOptions);
  return { ...fromFile, ...(targetEnv && { env: targetEnv }), ...(debugInfo && { debugInfo }) };
}

async function readTest(file: string) {
  const { parseShaderTest } = await import('@tepui/compiler/piglit');
  return parseShaderTest(readText(file), file);
}

/** Is told of a file before it is read or looked for. */
export type Follow = (file: string) => void;

/** Every place where a file could be counts, since a new one may hide the one that is found now. */
function following(follow: Follow, folders: readonly string[] = []): CompileOptions['include'] {
  const include = includeFrom(folders, { read: readText });
  return (path, from, angled) => {
    for (const folder of [dirname(from), ...folders]) follow(isAbsolute(path) ? path : (folder || '.') + sep + path);
    return include(path, from, angled);
  };
}

export async function readInputs(
  files: readonly string[],
  flags: CompileFlags,
  plugins: readonly Plugin[],
  follow: Follow = () => undefined,
): Promise<Inputs> {
  const isTest = (file: string) => /\.shader_test$/i.test(file);
  const tests = await Promise.all(files.filter(isTest).map(readTest));
  const plain = files.filter((file) => !isTest(file)).map((file) => readSource(file, flags.stage));
  const options: CompileOptions = {
    sources: [...tests.flatMap(({ sources }) => sources), ...plain],
    plugins,
    target: flags.target,
    targetOptions: targetOptionsOf(flags),
    api: flags.api ?? (tests.length > 0 ? 'opengl' : undefined),
    // One stage on its own is a request to compile that stage, not a program with the others missing.
    separable: tests.some(({ separable }) => separable) || (tests.length === 0 && plain.length === 1),
    defines: flags.define,
    include: following(follow, flags.include),
    entryPoint: flags.entry,
    specialization: flags.spec,
    passes: flags.passes,
    optimize: flags.optimize !== '0',
    fastMath: flags.fastMath,
    stopAt: flags.emit === 'nir' || flags.emit === 'glsl-ir' ? flags.emit : undefined,
    validate: flags.validate,
  };
  return { options, locate: (diagnostic) => tests.reduce((moved, test) => test.locate(moved), diagnostic) };
}
