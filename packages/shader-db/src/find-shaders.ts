import { CompileError } from '@tepui/core';
import { readdirSync, statSync } from 'node:fs';
import { basename, join, normalize, sep } from 'node:path';

export interface ShaderFile {
  readonly path: string;
  /** Relative to the folder that was given, so that runs from different checkouts compare. */
  readonly name: string;
}

const shaderExtension = /\.(?:shader_test|spv|spvasm|nir|(?:vert|tesc|tese|geom|frag|comp)(?:\.glsl)?)$/i;

const fault = (file: string, message: string) => CompileError.of('invalid', message, { file, line: 0, column: 0 });

/** The shaders in these files and folders, in an order that is the same on every machine. */
export function findShaders(paths: readonly string[]): ShaderFile[] {
  const found = paths.flatMap((root) => {
    const entry = statSync(root, { throwIfNoEntry: false });
    if (!entry) throw fault(root, 'no such file or folder');
    if (!entry.isDirectory()) return [{ path: normalize(root), name: basename(root) }];
    const names = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((name) => shaderExtension.test(name));
    if (names.length === 0) throw fault(root, 'this folder holds no shaders');
    return names.map((name) => ({ path: join(root, name), name }));
  });
  // Several roots may hold files of the same name, so then each goes by its path as given.
  const named = found.map(({ path, name }) => [(paths.length > 1 ? path : name).replaceAll(sep, '/'), path] as const);
  return [...new Map(named)].map(([name, path]) => ({ name, path })).sort((a, b) => (a.name < b.name ? -1 : 1));
}
