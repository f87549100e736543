import type { Plugin } from '@tepui/compiler';
import { checkSettings, compileFile, type Settings } from './compile-file.js';
import type { ShaderFile } from './find-shaders.js';

/** Functions cannot be sent to a thread, so plug-ins come as the URLs of their modules. */
export type SentSettings = Omit<Settings, 'plugins'> & { readonly plugins: readonly string[] };

async function load(settings: SentSettings): Promise<Settings> {
  const modules = await Promise.all(settings.plugins.map((url) => import(url) as Promise<{ default: Plugin }>));
  return { ...settings, plugins: modules.map((module) => module.default) };
}

export const check = async (settings: SentSettings) => checkSettings(await load(settings));

export default async ({ file, settings }: { file: ShaderFile; settings: SentSettings }) =>
  compileFile(file, await load(settings));
