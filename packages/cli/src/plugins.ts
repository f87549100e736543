import type { Plugin } from '@tepui/compiler';
import { CompileError } from '@tepui/core';
import { Option } from 'commander';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

export function pluginOption(): Option {
  return new Option(
    '--plugin <module>',
    'a file or package whose default export adds passes, targets or devices',
  ).argParser((module: string, earlier: string[] | undefined) => [...(earlier ?? []), module]);
}

/** The URL of each module, found from the working directory. Workers load plug-ins by these. */
export function pluginUrls(modules: readonly string[] = []): string[] {
  return modules.map((module) => {
    const isFile = /\.[cm]?js$/.test(module) && !module.startsWith('@');
    try {
      return pathToFileURL(isFile ? module : createRequire(pathToFileURL('./')).resolve(module)).href;
    } catch (error) {
      throw pluginError(module, error);
    }
  });
}

export async function loadPlugins(modules: readonly string[] = []): Promise<Plugin[]> {
  const load = async (url: string, index: number) => {
    const { default: plugin } = (await import(url).catch((error: unknown) => {
      throw pluginError(modules[index], error);
    })) as { default?: Partial<Plugin> };
    if (typeof plugin?.name !== 'string')
      throw pluginError(modules[index], "its default export is not an object with a 'name'");
    return plugin as Plugin;
  };
  return Promise.all(pluginUrls(modules).map(load));
}

function pluginError(module: string, reason: unknown): CompileError {
  const message = `cannot load the plug-in: ${reason instanceof Error ? reason.message.split('\n')[0] : String(reason)}`;
  return CompileError.of('invalid', message, { file: module, line: 0, column: 0 });
}
