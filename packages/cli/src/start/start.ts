/**
 * Starts a command. Most of a short run would go to parsing the compiler, and Node 20 cannot cache that work for ES
 * modules. So the build also bundles the commands that compile as scripts, in `dist/scripts`, and those run instead.
 */
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CodeCache } from './code-cache.js';
import type * as DropIn from './drop-in-script.js';
import { scriptLoader } from './script-loader.js';
import type * as Tepui from './tepui-script.js';

type Command = 'main' | 'glslc' | 'glslang';
type Commands = typeof Tepui & typeof DropIn;

const dist = import.meta.dirname;
const loadScripts = (command: Command, cache: CodeCache) =>
  scriptLoader(dist, cache)(command === 'main' ? './tepui-script.js' : './drop-in-script.js') as Commands;

/** Plug-ins and the other commands import the ES modules, and a process must have only one `core` and one `nir`. */
function needsModules(command: Command, args: readonly string[]): boolean {
  if (process.sourceMapsEnabled) return true;
  return command === 'main' && (args[0] !== 'compile' || args.some((arg) => arg.startsWith('--plugin')));
}

async function load(command: Command, args: readonly string[]): Promise<Pick<Commands, Command>> {
  if (needsModules(command, args)) {
    const entry = pathToFileURL(join(dist, command === 'main' ? 'index.js' : 'drop-in.js'));
    return (await import(entry.href)) as Commands;
  }
  const commands = loadScripts(command, new CodeCache());
  commands.allowJitTuning();
  return commands;
}

export async function start(command: Command): Promise<void> {
  const args = process.argv.slice(2);
  process.exitCode = await (await load(command, args))[command](args);
  // Once all is written, this spares Node taking its heap apart.
  process.once('beforeExit', () => process.exit());
}

let inWorker: Commands | undefined;

/** What a worker thread of `tepui-glslc` runs. It saves no bytecode, since that changes a flag of the whole process. */
export const translate: Commands['translate'] = (job) =>
  (inWorker ??= loadScripts('glslc', new CodeCache({ isReadOnly: true }))).translate(job);
