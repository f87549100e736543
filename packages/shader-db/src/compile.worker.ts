import type { Plugin } from '@tepui/compiler';
import { checkSettings, compileFile, type Settings } from './compile-file.js';
import type { ShaderFile } from './find-shaders.js';
import { includeBeside } from './include.js';
import type { ShaderRecord } from './records.js';

/** Functions cannot be sent to a thread, so plug-ins come as the URLs of their modules. */
export type SentSettings = Omit<Settings, 'plugins' | 'include'> & { readonly plugins: readonly string[] };

async function load(settings: SentSettings): Promise<Settings> {
  const modules = await Promise.all(settings.plugins.map((url) => import(url) as Promise<{ default: Plugin }>));
  return { ...settings, plugins: modules.map((module) => module.default) };
}

export const check = async (settings: SentSettings) => checkSettings(await load(settings));

export interface FileResult {
  readonly records: ShaderRecord[];
  readonly included: readonly string[];
}

export default async function compileTask(task: { file: ShaderFile; settings: SentSettings }): Promise<FileResult> {
  const included: string[] = [];
  const include = includeBeside(task.file, (path) => included.push(path));
  return { records: compileFile(task.file, { ...(await load(task.settings)), include }), included };
}
