/**
 * `compile()` for a short-lived process or a web page: it loads only the front ends and the target that a call uses.
 */
import type { Target } from '@tepui/core';
import { parsePipeline } from '@tepui/core/unstable';
import { catalogue } from '@tepui/lowering-passes/unstable';
import type { Shader } from '@tepui/nir';
import { compileWith } from './driver.js';
import { languageOf, type LanguageName } from './languages/detect.js';
import type { Language } from './languages/language.js';
import { nirTarget } from './nir-target.js';
import type { CompiledProgram, CompileOptions } from './options.js';
import type { CompileOptionsFor } from './target-options.js';

const languageLoaders = new Map<LanguageName, () => Promise<Language>>([
  ['glsl', async () => (await import('./languages/glsl.js')).glslLanguage],
  ['spirv', async () => (await import('./languages/spirv.js')).spirvLanguage],
]);

const targetLoaders = new Map<CompileOptions['target'], () => Promise<Target<Shader>>>([
  ['rdna3', async () => (await import('@tepui/gpu-isa-backend/rdna3')).rdna3],
  ['vc4', async () => (await import('@tepui/gpu-isa-backend/vc4')).vc4],
  ['i965', async () => (await import('@tepui/gpu-isa-backend/i965')).i965],
  ['spirv', async () => (await import('@tepui/spirv-backend')).spirvTarget],
  ['nir', () => Promise.resolve(nirTarget)],
]);

/** Only translation shows that a source needs the SPIR-V front end and back end too. */
class NeedsSpirv extends Error {}

function throughSpirv(): never {
  throw new NeedsSpirv();
}

/** None for sources that are malformed: `compile()` says what is wrong with those. */
function languagesOf(options: CompileOptions): LanguageName[] {
  try {
    return [...new Set(options.sources.map(languageOf))];
  } catch {
    return [];
  }
}

/** Gives what `compile(options)` does, and rejects with what it throws. */
export async function compileOnDemand<Chosen extends CompileOptions['target'] = 'rdna3'>(
  options: CompileOptionsFor<Chosen>,
): Promise<CompiledProgram> {
  const names = languagesOf(options);
  const loadLanguage = names.length === 1 ? languageLoaders.get(names[0]) : undefined;
  const loadTarget = loadLanguage && targetLoaders.get(options.target ?? 'rdna3');
  if (!loadTarget) return (await import('./compile.js')).compile(options);
  const [language, target] = await Promise.all([loadLanguage(), loadTarget()]);
  const languages = { [names[0]]: language };
  // Whatever the sources are, a pipeline of the caller's may name a pass on GLSL IR.
  if (options.passes !== undefined) languages.glsl = (await import('./languages/glsl-with-passes.js')).glslWithPasses;
  try {
    return compileWith({ languages, targets: [target], catalogue, parsePipeline, throughSpirv }, options);
  } catch (error) {
    if (!(error instanceof NeedsSpirv)) throw error;
    return (await import('./compile.js')).compile(options);
  }
}
