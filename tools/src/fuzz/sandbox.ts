/** Runs the compiler in a child process, so that a hang or a lack of memory is a finding and not the end of the run. */
import { build, type BuildOptions, type PluginBuild } from 'esbuild';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Tinypool } from 'tinypool';
import { root } from '../build/packages.js';
import type { Outcome } from './outcome.js';

export interface SandboxOptions {
  /** How the entry is bundled. By default it imports the built packages. */
  readonly bundling?: BuildOptions;
}

/** Imports the built packages of the checkout in `folder`. */
export function builtIn(folder: string): BuildOptions {
  const theirs = createRequire(resolve(folder, 'package.json'));
  const setup = (bundler: PluginBuild) =>
    bundler.onResolve({ filter: /^@tepui\// }, ({ path }) => ({
      path: pathToFileURL(theirs.resolve(path)).href,
      external: true,
    }));
  return { packages: 'external', plugins: [{ name: 'built-in', setup }] };
}

export const hang = 'no answer in time';

// A large young generation, collected on one thread, takes the least processor time.
const nodeFlags = ['--max-old-space-size=1024', '--max-semi-space-size=32', '--single-threaded-gc', '--expose-gc'];

type Task = (argument: never) => Promise<Outcome<unknown>>;

/** `Tasks` is the type of the entry module, each export of which is `guarded`. */
export class Sandbox<Tasks extends Record<keyof Tasks, Task>> {
  private pool: Tinypool | undefined;

  private constructor(private readonly folder: string) {}

  /** Gives `work` a sandbox for the module `entry`, and closes it afterwards. */
  static async with<Tasks extends Record<keyof Tasks, Task>, Result>(
    entry: string,
    { bundling = builtIn(root) }: SandboxOptions,
    work: (sandbox: Sandbox<Tasks>) => Promise<Result>,
  ): Promise<Result> {
    mkdirSync(join(root, '.cache'), { recursive: true });
    const sandbox = new Sandbox<Tasks>(mkdtempSync(join(root, '.cache', 'sandbox-')));
    try {
      const outfile = join(sandbox.folder, 'tasks.mjs');
      await build({ entryPoints: [entry], outfile, bundle: true, format: 'esm', platform: 'node', ...bundling });
      return await work(sandbox);
    } finally {
      await sandbox.restart();
      rmSync(sandbox.folder, { recursive: true });
    }
  }

  /** A task that takes longer than `seconds` is a hang. */
  async call<Name extends keyof Tasks & string>(
    name: Name,
    argument: Parameters<Tasks[Name]>[0],
    seconds = 60,
  ): Promise<Awaited<ReturnType<Tasks[Name]>> | { kind: 'fault'; message: string }> {
    this.pool ??= new Tinypool({
      filename: join(this.folder, 'tasks.mjs'),
      runtime: 'child_process',
      serialization: 'advanced',
      execArgv: nodeFlags,
      minThreads: 1,
      maxThreads: 1,
    });
    const watchdog = new AbortController();
    const timer = setTimeout(() => watchdog.abort(), 1000 * seconds);
    try {
      return (await this.pool.run(argument, { name, signal: watchdog.signal })) as Awaited<ReturnType<Tasks[Name]>>;
    } catch (error) {
      return { kind: 'fault', message: watchdog.signal.aborted ? hang : `the process died: ${String(error)}` };
    } finally {
      clearTimeout(timer);
    }
  }

  /** The next task gets a new process. */
  async restart(): Promise<void> {
    // The pool does not hold the event loop open while its process dies.
    const keepAlive = setInterval(() => undefined, 1000);
    await this.pool?.destroy();
    clearInterval(keepAlive);
    this.pool = undefined;
  }
}
