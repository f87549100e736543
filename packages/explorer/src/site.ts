/** The built files of the page. */
import { checkOptions, stages, type OptionShapes, type Stage } from '@tepui/core';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** What the page opens with, unless its address holds a link. */
export interface ExplorerOptions {
  /** One program, as GLSL, SPIR-V assembly or NIR text. By default an example. */
  readonly sources?: readonly { readonly name: string; readonly text: string; readonly stage?: Stage }[];
  /** `rdna3` by default. */
  readonly target?: 'rdna3' | 'vc4' | 'spirv';
}

export const optionShapes: OptionShapes<ExplorerOptions> = {
  'sources?': [{ name: 'string', text: 'string', 'stage?': new Set(stages) }],
  'target?': new Set(['rdna3', 'vc4', 'spirv']),
};

export const pageFolder = (): string => join(import.meta.dirname, '../dist/page');

export function indexHtml({ sources, target }: ExplorerOptions): string {
  // With no `<`, nothing in a shader can end the element that holds it.
  const json = JSON.stringify({ sources, target }).replaceAll('<', '\\u003c');
  return readFileSync(join(pageFolder(), 'index.html'), 'utf8').replace(/(?<=id="start">)[^<]*/, () => json);
}

/** Writes the page to a folder, as plain files that work from any web server, or straight from the disk. */
export function writeExplorer(folder: string, options: ExplorerOptions = {}): void {
  checkOptions(options, optionShapes);
  mkdirSync(folder, { recursive: true });
  cpSync(pageFolder(), folder, { recursive: true });
  writeFileSync(join(folder, 'index.html'), indexHtml(options));
}
