import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { CompileOptions } from '@tepui/compiler';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, posix, sep } from 'node:path';
import type { ShaderFile } from './find-shaders.js';

/** Finds `#include "path"` beside its includer. Like the shader, each file is named from the folder that was given. */
export function includeBeside(shader: ShaderFile, onRead: (path: string) => void): CompileOptions['include'] {
  const paths = new Map<string, string>();
  return (wanted, from, angled) => {
    const path = isAbsolute(wanted) ? wanted : dirname(paths.get(from) ?? shader.path) + sep + wanted;
    const entry = (!angled || isAbsolute(wanted)) && existsSync(path) ? statSync(path, { bigint: true }) : undefined;
    if (!entry?.isFile()) return undefined;
    const name = isAbsolute(wanted) ? wanted : posix.join(posix.dirname(from), wanted);
    paths.set(name, path);
    onRead(path);
    return { name, text: legacyHookDecode(readFileSync(path)), id: `${entry.dev}:${entry.ino}` };
  };
}
