import { didYouMean } from '@tepui/core/unstable';
import type { DevicePlugin } from '@tepui/shader-runner';
import type { Command } from 'commander';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { builtInDevices, builtInTargets } from './arguments.js';
import { fileError } from './files.js';
import { protectInputs } from './write/guard.js';

export interface LoadedPlugins {
  readonly plugins: readonly DevicePlugin[];
  /** Workers load them again by these. */
  readonly urls: readonly string[];
  /** Every module that they may have imported. */
  readonly files: readonly string[];
}

/** Loads what a command's `--plugin` names, and checks that its `--target` or `--device` then exists. */
export async function loadPlugins(command: Command): Promise<LoadedPlugins> {
  const {
    plugin: modules = [],
    target,
    device,
  } = command.opts<{ plugin?: string[]; target?: string; device?: string }>();
  const loaded = await Promise.all(modules.map(load));
  const files = modules.length > 0 ? await loadedModules() : [];
  protectInputs(files);
  const plugins = loaded.map(({ plugin }) => plugin);
  const targets = plugins.flatMap((plugin) => plugin.targets ?? []).map(({ name }) => name);
  const devices = plugins.flatMap((plugin) => Object.keys(plugin.devices ?? {}));
  checkName(command, 'target', target, [...builtInTargets, ...targets]);
  checkName(command, 'device', device, [...builtInDevices, ...devices]);
  return { plugins, urls: loaded.map(({ url }) => url), files };
}

/** The file of every module so far, and so of the plug-ins with all that they import. Only the debugger lists them. */
async function loadedModules(): Promise<string[]> {
  const session = new (await import('node:inspector')).Session();
  const urls: string[] = [];
  session.on('Debugger.scriptParsed', ({ params }) => urls.push(params.url));
  session.connect();
  session.post('Debugger.enable');
  session.disconnect();
  return urls.filter((url) => url.startsWith('file:')).map((url) => fileURLToPath(url));
}

/** Changes with the plug-ins' code, so that an edit needs no new version to be seen. */
export async function digestOfPlugins({ files }: LoadedPlugins): Promise<string> {
  const { createHash } = await import('node:crypto');
  const digests = files.filter(existsSync).map((file) => createHash('sha256').update(readFileSync(file)).digest('hex'));
  return createHash('sha256').update(digests.sort().join()).digest('hex');
}

function checkName(command: Command, kind: string, name: string | undefined, known: readonly string[]): void {
  if (name === undefined || known.includes(name)) return;
  const hint = didYouMean(name, known) ?? `the ${kind}s are ${known.join(', ')}`;
  command.error(`error: unknown ${kind} '${name}'\nnote: ${hint}`);
}

async function load(module: string): Promise<{ plugin: DevicePlugin; url: string }> {
  try {
    const url = await urlOf(module);
    const { default: plugin } = (await import(url)) as { default?: Partial<DevicePlugin> };
    if (typeof plugin?.name !== 'string') throw new Error("its default export is not an object with a 'name'");
    return { plugin: plugin as DevicePlugin, url };
  } catch (error) {
    const [reason] = (error instanceof Error ? error.message : String(error)).split(/\n| imported from /);
    throw fileError(module, `cannot load the plug-in: ${reason}`);
  }
}

/** A file, or a package as a module in the working directory would find it. */
async function urlOf(module: string): Promise<string> {
  if (/\.[cm]?js$/.test(module) && existsSync(module)) return pathToFileURL(module).href;
  const { resolve } = await import('import-meta-resolve');
  return resolve(module, pathToFileURL('./').href);
}
