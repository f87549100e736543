/** The settings and flags that `tepui-glslc` and `tepui-glslang` share. */
import type { OptionsOf } from '@tepui/compiler';
import { cacheHelp } from '../cache/settings.js';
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
  assembly = false;
  cacheDir?: string;
  cacheSize?: string;
}

export function commonFlags(settings: Settings): Flag[] {
  return [
    ['-o <file>', 'where to write; - is standard output', (file) => (settings.output = file)],
    ['-D<name[=value]>', 'define a macro, by default as nothing', (text) => define(settings, text)],
    ['-U<name>', 'undo an earlier -D', (name) => settings.defines.delete(name)],
    ['-I <folder>', 'search a folder for #include files', (folder) => settings.folders.push(folder)],
    ['-g', 'put the source and its line numbers in the module', () => (settings.debugInfo = true)],
    ['-w', 'print no warnings', () => (settings.warnings = false)],
    ['--cache-dir <folder>, --cache-dir=<folder>', cacheHelp.dir, (folder) => (settings.cacheDir = folder)],
    ['--cache-size <size>, --cache-size=<size>', cacheHelp.size, (size) => (settings.cacheSize = size)],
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
