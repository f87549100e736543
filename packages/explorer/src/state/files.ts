/** The files of a program: which stage each is, and which of them are compiled and which only included. */
import type { Stage } from '@tepui/core';
import { stageOfFileName } from '@tepui/glsl-ir/unstable';
import type { SourceFile } from './state.js';

export const stageOf = ({ name, stage }: SourceFile): Stage | undefined => stage ?? stageOfFileName(name);

export const isGlsl = ({ name, text }: SourceFile): boolean =>
  !/\.(spvasm|nir)$/i.test(name) && !/^\s*(nir \d|; SPIR-V|OpCapability\b)/.test(text);

export const withoutComments = (text: string): string => text.replace(/\/\/.*|\/\*[^]*?(\*\/|$)/g, ' ');

/** `name`, or the like with a number if it is taken. The extension stays, since it tells the stage. */
export function uniqueName(name: string, files: readonly SourceFile[]): string {
  let candidate = name;
  for (let count = 2; files.some((file) => file.name === candidate); count++) {
    candidate = name.replace(/(\.[^/]*)?$/, `-${count}$&`);
  }
  return candidate;
}

export function withUniqueNames(files: readonly SourceFile[]): SourceFile[] {
  const named: SourceFile[] = [];
  for (const file of files) named.push({ ...file, name: uniqueName(file.name, named) });
  return named;
}

function resolved(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/[/\\]/)) {
    if (part === '..') parts.pop();
    else if (part !== '.' && part !== '') parts.push(part);
  }
  return parts.join('/');
}

/**
 * The file of an `#include`: the one beside the includer, or else one with that path from any folder. A dropped file has
 * lost its folders, so at last the base name is enough.
 */
export function findIncluded(files: readonly SourceFile[], path: string, from: string, angled = false) {
  const named = (name: string) => files.find((file) => file.name === name);
  const tail = resolved(path);
  return (
    (angled ? undefined : named(resolved(`${from}/../${path}`))) ??
    named(tail) ??
    files.find(({ name }) => name !== from && name.endsWith(`/${tail}`)) ??
    named(tail.replace(/.*\//, ''))
  );
}

/** The files that the compiler is given. One that another includes is not, nor is one with no stage beside one with. */
export function rootsOf(files: readonly SourceFile[]): readonly SourceFile[] {
  const included = files.flatMap(({ name, text }) =>
    [...withoutComments(text).matchAll(/^[ \t]*#[ \t]*include[ \t]*([<"])(.*?)[>"]/gm)]
      .map(([, quote, path]) => findIncluded(files, path, name, quote === '<'))
      .filter((file) => file?.name !== name),
  );
  const free = files.filter((file) => !included.includes(file));
  const isShader = (file: SourceFile) =>
    stageOf(file) !== undefined ||
    !isGlsl(file) ||
    /#\s*pragma\s+shader_stage|\bvoid\s+main(Image)?\s*\(/.test(file.text);
  return [free.filter(isShader), free].find((roots) => roots.length > 0) ?? files;
}
