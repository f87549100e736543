/** The files that the page opens with: the sources, and all that they include. */
import type { CompileOptions, Source } from '@tepui/compiler';
import { disassemble, isSpirv, readModule } from '@tepui/spirv';
import { dirname, relative, resolve, sep } from 'node:path';
import { fileError } from '../files.js';

/** The editor holds text, so a binary module becomes assembly. */
function asText({ name, text = '', bytes, stage }: Source) {
  if (bytes && isSpirv(bytes)) {
    return { name: `${name.replace(/\.spv$/, '')}.spvasm`, text: disassemble(readModule(bytes, name)), stage };
  }
  if (text.includes('\0')) throw fileError(name, 'this is neither text nor SPIR-V');
  return { name, text, stage };
}

/** Links get shared, so a name keeps only the folders below the one that holds all the files. */
export function pageFiles(sources: readonly Source[], include: CompileOptions['include']) {
  const files = new Map(sources.map(asText).map((file) => [resolve(file.name), file]));
  // Conditions are not obeyed, since the user may change the macros. The loop also visits what it adds.
  for (const { name, text } of files.values()) {
    for (const [, quote, path] of text.matchAll(/^[ \t]*#[ \t]*include[ \t]*([<"])(.*?)[>"]/gm)) {
      const found = include?.(path, name, quote === '<');
      if (found && !files.has(resolve(found.name))) {
        files.set(resolve(found.name), { name: found.name, text: found.text, stage: undefined });
      }
    }
  }
  const paths = [...files.keys()];
  const holdsAll = (folder: string) => paths.every((path) => relative(folder, path).split(sep)[0] !== '..');
  let top = dirname(paths[0]);
  while (!holdsAll(top)) top = dirname(top);
  return [...files].map(([path, file]) => ({ ...file, name: relative(top, path).replaceAll(sep, '/') }));
}
