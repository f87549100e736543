/**
 * Which API a program is for, when the caller does not say.
 *
 * It is read for OpenGL, and for Vulkan if that fails where Vulkan's rules do not. Many programs are valid for both.
 * Such a *portable* program stays OpenGL's, so an OpenGL driver finds all that it expects, but it keeps the bindings,
 * locations and buffer layouts that a Vulkan driver expects.
 */
import { CompileError, withoutArrays, type Api, type Diagnostic } from '@tepui/core';
import { isDescriptor } from '@tepui/core/unstable';
import { NeedsVulkan } from './checker/context.js';
import type { GlslShader, Variable } from './ir/index.js';
import { treeOf } from './ir/shader.js';
import type { GlslProgram } from './link/link.js';
import type { GlslOptions, GlslSource, ReadSettings } from './options.js';
import { noteAt, Reporter } from './source/reporter.js';

/** For `compileGlslProgram`. */
export interface GlslGuessOptions {
  /** The API to assume, with no `api`, for a program that serves both by testing `VULKAN`. By default OpenGL. */
  readonly likelyApi?: Api;
}

type Reader<T> = (api: Api, settings: ReadSettings) => T;

const isResource = ({ storage }: Variable) => storage === 'uniform' || storage === 'buffer';
const variablesOf = ({ shaders }: GlslProgram) => shaders.flatMap((shader) => treeOf(shader).variables);
const askForApi = "say which API it is for, with --api (the option 'api')";

/** Reads for OpenGL, unless only Vulkan's rules allow it. `declared` lists the variables of a result. */
export function readForEither<T>(
  sources: readonly GlslSource[],
  options: GlslOptions,
  read: Reader<T>,
  declared: (result: T) => readonly Variable[],
): T {
  try {
    return read('opengl', options);
  } catch (error) {
    if (error instanceof NeedsVulkan) return read('vulkan', options);
    const isInvalid = error instanceof CompileError && error.diagnostics.every(({ cause }) => cause !== 'limit');
    const result = isInvalid ? tryVulkan(sources, options, read, declared) : undefined;
    if (!result) throw error;
    return result;
  }
}

/**
 * Reads the sources for Vulkan. Our Vulkan rules are lenient, and would accept many a faulty OpenGL shader. So the
 * result counts only if every source has a `#version`, and there are resources, each with a binding.
 */
function tryVulkan<T>(...[sources, options, read, declared]: Parameters<typeof readForEither<T>>): T | undefined {
  if (!sources.every(({ text }) => /#\s*version\b/.test(text))) return undefined;
  try {
    const result = read('vulkan', options);
    const resources = declared(result).filter(isResource);
    return resources.length > 0 && resources.every(({ layout }) => layout.binding !== undefined) ? result : undefined;
  } catch (error) {
    if (error instanceof CompileError) return undefined;
    throw error;
  }
}

/** Like `readForEither`, and it also marks a portable program, and warns where the guess decides the bindings. */
export function readProgramForEither(
  sources: readonly GlslSource[],
  options: GlslOptions & GlslGuessOptions,
  read: Reader<GlslProgram>,
): GlslProgram {
  const texts = sources.map(({ text }) => text);
  const include: GlslOptions['include'] = (...request) => {
    const file = options.include?.(...request);
    if (file) texts.push(file.text);
    return file;
  };
  let program = readForEither(sources, options.include ? { ...options, include } : options, read, variablesOf);
  if (treeOf(program.shaders[0]).language.api === 'vulkan') return program;

  const reporter = new Reporter();
  const isPortable = program.shaders.map(treeOf).every(suitsVulkan) && !sharesBinding(program, reporter);
  if (isPortable && variablesOf(program).some(dependsOnDefaultPacking)) {
    program = read('opengl', { ...options, bufferPacking: 'std430' });
  }
  for (const shader of program.shaders) treeOf(shader).portable = isPortable;

  const testsMacro = texts.some((text) => text.includes('VULKAN'));
  const other = testsMacro ? tryVulkan(sources, options, read, variablesOf) : undefined;
  if (other && !(isPortable && bindingsOf(other) === bindingsOf(program))) {
    const { likelyApi = 'opengl' } = options;
    const message = `this has other bindings if 'VULKAN' is defined, and is read for ${apiNames[likelyApi]}`;
    reporter.warn({ file: sources[0].name, line: 0, column: 0 }, message, askForApi);
    if (likelyApi === 'vulkan') program = other;
  }
  return withWarnings(program, reporter.conclude());
}

const apiNames = { opengl: 'OpenGL', vulkan: 'Vulkan' };

function withWarnings(program: GlslProgram, warnings: readonly Diagnostic[]): GlslProgram {
  return warnings.length > 0 ? { ...program, warnings: [...program.warnings, ...warnings] } : program;
}

function bindingsOf(program: GlslProgram): string {
  const resources = variablesOf(program).filter(isResource);
  return resources.map(({ name, layout }) => `${name} ${layout.set ?? 0} ${layout.binding ?? ''}`).join();
}

/** Whether everything has the numbers that Vulkan wants, and is of a kind that it has. */
function suitsVulkan({ language, variables }: GlslShader): boolean {
  if (!language.atLeast(140, 310) || language.compatibility) return false;
  return variables.every((variable) => {
    const { storage, builtin, block, layout, name, type } = variable;
    if (isResource(variable)) return layout.binding !== undefined && (block ?? isDescriptor(withoutArrays(type)));
    if (builtin) return !/^gl_(VertexID|InstanceID|FragColor|FragData)/.test(name);
    return (storage !== 'in' && storage !== 'out') || layout.location !== undefined;
  });
}

/** Resources of one kind can be the same descriptor, as a `sampler2D` and a `samplerCube` can. */
function kindOf({ block, storage, type }: Variable): string {
  const element = withoutArrays(type);
  if (block || element.kind !== 'image') return storage;
  return element.dim === 'buffer' ? `${element.usage} texels` : element.usage;
}

/**
 * Warns if two kinds of resource share a binding. That is usual in OpenGL, which numbers each kind apart, but they
 * cannot both keep the binding, so the program is not portable.
 */
function sharesBinding(program: GlslProgram, reporter: Reporter): boolean {
  const byBinding = new Map<number | undefined, Variable>();
  for (const resource of variablesOf(program).filter(isResource)) {
    const { binding } = resource.layout;
    const first = byBinding.get(binding) ?? resource;
    byBinding.set(binding, first);
    if (kindOf(first) === kindOf(resource)) continue;
    const message = `binding ${binding ?? 0} has resources of two kinds, so this is read for OpenGL, and its bindings are assigned anew`;
    reporter.warn(resource.location, message, noteAt(first.location, 'the other is here'), askForApi);
    return true;
  }
  return false;
}

/** A buffer that names no packing is `std430` in Vulkan. OpenGL leaves its layout to us. */
function dependsOnDefaultPacking({ storage, block }: Variable): boolean {
  return storage === 'buffer' && block?.packing === 'shared';
}
