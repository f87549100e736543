/** What `tepui-glslc` and `tepui-glslang` share: their settings, and the way from those to `compile()` and back. */
import type { OptionsOf, Source } from '@tepui/compiler';
import { includeFrom } from '@tepui/compiler/node';
import { compileOnDemand } from '@tepui/compiler/on-demand';
import { CompileError, type Api, type CompiledShader, type Diagnostic, type Stage } from '@tepui/core';
import { decodeText, displayName, fileError, readBytes, readText } from '../files.js';
import { choose, type Flag } from './command-line.js';

type SpirvOptions = Required<OptionsOf<'spirv'>>;

export class Settings {
  readonly defines = new Map<string, string>();
  readonly folders: string[] = [];
  env?: SpirvOptions['env'];
  spirvVersion?: SpirvOptions['spirvVersion'];
  debugInfo = false;
  optimize = false;
  entryPoint?: string;
  warnings = true;
  output?: string;
}

export function commonFlags(settings: Settings): Flag[] {
  return [
    ['-o <file>', 'where to write; - is standard output', (file) => (settings.output = file)],
    ['-D<name[=value]>', 'define a macro, by default as nothing', (text) => define(settings, text)],
    ['-U<name>', 'undo an earlier -D', (name) => settings.defines.delete(name)],
    ['-I <folder>', 'search a folder for #include files', (folder) => settings.folders.push(folder)],
    ['-g', 'put the source and its line numbers in the module', () => (settings.debugInfo = true)],
    ['-w', 'print no warnings', () => (settings.warnings = false)],
  ];
}

export function define({ defines }: Settings, text: string): void {
  const [name, ...value] = text.split('=');
  defines.set(name, value.join('='));
}

const vulkanVersions = ['1.0', '1.1', '1.2', '1.3', '1.4'] as const;
const spirvVersions = [...vulkanVersions, '1.5', '1.6'] as const;
const spelt = <T extends string>(prefix: string, names: readonly T[]) =>
  Object.fromEntries(names.map((name) => [prefix + name, name]));

export const parseEnv = (text: string): Settings['env'] =>
  `vulkan${choose('target environment', text === 'vulkan' ? 'vulkan1.0' : text, spelt('vulkan', vulkanVersions))}`;

export const parseSpirvVersion = (text: string, prefix: string): Settings['spirvVersion'] =>
  choose('SPIR-V version', text, spelt(prefix, spirvVersions));

export function readSource(file: string, stage: Stage | undefined): Source {
  if (/\.(hlsl|spv|spvasm|nir)$/i.test(file)) throw fileError(file, 'this command compiles only GLSL');
  return { name: displayName(file), text: decodeText(readBytes(file)), stage };
}

export interface Translation {
  /** Absent after an error. */
  readonly result?: { readonly text: string; readonly shaders: readonly CompiledShader[] };
  readonly diagnostics: readonly Diagnostic[];
  readonly included: readonly string[];
}

export function readOptions({ defines, folders }: Settings, api: Api, read = readText) {
  return { api, defines: Object.fromEntries(defines), include: includeFrom(folders, { read }) };
}

/** Compiles each stage of the sources on its own. Given an API to preprocess for, it only does that, and gives text. */
export async function translate(sources: Source[], settings: Settings, preprocessFor?: Api): Promise<Translation> {
  const included = new Set<string>();
  const options = readOptions(settings, preprocessFor ?? 'vulkan', (file) => {
    included.add(file);
    return readText(file);
  });
  const conclude = (diagnostics: readonly Diagnostic[], result?: Translation['result']) => ({
    result,
    diagnostics: diagnostics
      .filter((each) => each.severity === 'error' || (settings.warnings && isWorthAWarning(each)))
      .map(reword),
    included: [...included].sort(),
  });
  try {
    if (preprocessFor) {
      const { preprocess } = await import('@tepui/compiler');
      return conclude([], { text: sources.map((source) => preprocess(source, options)).join(''), shaders: [] });
    }
    const { spirvVersion, debugInfo, optimize, entryPoint } = settings;
    // A version of SPIR-V on its own implies a Vulkan that takes it.
    const env = settings.env ?? (spirvVersion ? undefined : 'vulkan1.0');
    const target = { target: 'spirv', targetOptions: { env, spirvVersion, debugInfo } } as const;
    const program = await compileOnDemand({ ...options, ...target, sources, separable: true, optimize, entryPoint });
    return conclude(program.warnings, { text: '', shaders: program.shaders });
  } catch (error) {
    if (error instanceof CompileError) return conclude(error.diagnostics);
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
