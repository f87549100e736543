/** The way from the settings of `tepui-glslc` and `tepui-glslang` to the compiler, and back. */
import type { CompileOptions, Source } from '@tepui/compiler';
import type { GlslToSpirvOptions } from '@tepui/compiler/glsl-to-spirv';
import { includeFrom } from '@tepui/compiler/node';
import { CompileError, type Api, type Diagnostic, type Stage } from '@tepui/core';
import { cacheSettings, type CacheSettings } from '../cache/settings.js';
import { plainProgram, type PlainShader } from '../compile/plain-program.js';
import { decodeText, displayName, fileError, readBytes, readText } from '../files.js';
import { tuneJitForShortRuns } from '../tune-jit.js';
import type { Settings } from './settings.js';

export function readSource(file: string, stage: Stage | undefined): Source {
  if (/\.(hlsl|spv|spvasm|nir)$/i.test(file)) throw fileError(file, 'this command compiles only GLSL');
  return { name: displayName(file), text: decodeText(readBytes(file)), stage };
}

/** Data alone, as is its `Translation`, so that a worker thread can take it. */
export interface Job {
  readonly options: Omit<GlslToSpirvOptions, 'include'>;
  readonly folders: readonly string[];
  /** It only preprocesses, and gives text. */
  readonly preprocess: boolean;
  readonly assembly: boolean;
  readonly warnings: boolean;
  readonly cache?: CacheSettings;
}

export interface Translation {
  /** Absent after an error. */
  readonly result?: { readonly text: string; readonly shaders: readonly PlainShader[] };
  readonly diagnostics: readonly Diagnostic[];
  readonly included: readonly string[];
}

/** Each stage of the sources is compiled on its own. Given an API to preprocess for, they are only preprocessed. */
export function jobFor(sources: Source[], settings: Settings, preprocessFor?: Api): Job {
  const { spirvVersion, debugInfo, optimize, entryPoint, folders, assembly, warnings } = settings;
  // A version of SPIR-V on its own implies a Vulkan that takes it.
  const env = settings.env ?? (spirvVersion ? undefined : 'vulkan1.0');
  const targetOptions = { env, spirvVersion, debugInfo };
  const [api, defines] = [preprocessFor ?? 'vulkan', Object.fromEntries(settings.defines)];
  const options = { sources, api, defines, separable: true, optimize, entryPoint, targetOptions };
  const preprocess = preprocessFor !== undefined;
  return { options, folders, preprocess, assembly, warnings, cache: cacheSettings(settings) };
}

export function readOptions({ options: { api, defines }, folders }: Job, read = readText) {
  return { api, defines, include: includeFrom(folders, { read }) };
}

async function loadAndCompile(options: CompileOptions) {
  tuneJitForShortRuns();
  return (await import('@tepui/compiler/glsl-to-spirv')).glslToSpirv(options as GlslToSpirvOptions);
}

const notInCache = new Error('not in the cache');

/** What `translate(job)` would give, if that takes no compiler. */
export async function translateFromCache(job: Job): Promise<Translation | undefined> {
  if (!job.cache || job.preprocess) return undefined;
  return translate(job, () => Promise.reject(notInCache)).catch((error: unknown) => {
    if (error !== notInCache) throw error;
    return undefined;
  });
}

export async function translate(job: Job, compile = loadAndCompile): Promise<Translation> {
  const read = new Set<string>();
  const options = readOptions(job, (file) => {
    read.add(file);
    return readText(file);
  });
  const conclude = (
    diagnostics: readonly Diagnostic[],
    included: Iterable<string>,
    result?: Translation['result'],
  ) => ({
    result,
    diagnostics: diagnostics
      .filter((each) => each.severity === 'error' || (job.warnings && isWorthAWarning(each)))
      .map(reword),
    included: [...included].sort(),
  });
  try {
    if (job.preprocess) {
      const { preprocess } = await import('./front-end.js');
      const text = job.options.sources.map((source) => preprocess(source, options)).join('');
      return conclude([], read, { text, shaders: [] });
    }
    const all = { ...job.options, ...options, target: 'spirv' };
    const { warnings, shaders, includedFiles } = await plainProgram(
      all,
      { assembly: job.assembly },
      job.cache,
      compile,
    );
    // The cache may also have read files that were included last time.
    return conclude(warnings, includedFiles, { text: '', shaders });
  } catch (error) {
    if (error instanceof CompileError) return conclude(error.diagnostics, read);
    throw error;
  }
}

/** The extension that an `#extension` asked for in vain. */
function refusedExtension({ message, location }: Diagnostic): string | undefined {
  return /#\s*extension\b/.test(location?.lineText ?? '') ? /^extension '(\w+)'/.exec(message)?.[1] : undefined;
}

/**
 * Some builds fail on any text from the compiler, so we must not warn of breaches that glslang lets by in silence.
 * That leaves a refused extension, and whatever we read and then ignore.
 */
function isWorthAWarning(warning: Diagnostic): boolean {
  const isOverriddenStage = /#\s*pragma\s+shader_stage\b/.test(warning.location?.lineText ?? '');
  return warning.cause === 'invalid' ? refusedExtension(warning) !== undefined : !isOverriddenStage;
}

/** Builds probe for an extension by looking for glslang's words. */
function reword(diagnostic: Diagnostic): Diagnostic {
  const extension = refusedExtension(diagnostic);
  const { message, notes = [] } = diagnostic;
  if (extension === undefined) {
    // A hint that names a flag of `tepui compile` would mislead.
    return { ...diagnostic, notes: notes.filter((note) => !/ --(stage|api)\b/.test(note.message)) };
  }
  const reason = message.endsWith(' is not supported') ? [] : [{ message }];
  return {
    ...diagnostic,
    message: `'#extension' : extension not supported: ${extension}`,
    notes: [...reason, ...notes],
  };
}
