/** The built files of the page. */
import { checkOptions, stages, type OptionShapes, type Stage } from '@tepui/core';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Setup } from './state/state.js';
import { targetNames, type TargetName } from './state/targets.js';

/** What the page opens with, unless its address holds a link. */
export interface ExplorerOptions {
  /** One program, as GLSL, SPIR-V assembly or NIR text, with any files that it includes. By default an example. */
  readonly sources?: readonly { readonly name: string; readonly text: string; readonly stage?: Stage }[];
  /** `rdna3` by default. */
  readonly target?: TargetName;
  /** These are as for `compile()`. */
  readonly targetOptions?: object;
  readonly defines?: Readonly<Record<string, string>>;
  readonly fastMath?: boolean;
}

export const optionShapes: OptionShapes<ExplorerOptions> = {
  'sources?': [{ name: 'string', text: 'string', 'stage?': new Set(stages) }],
  'target?': new Set(targetNames),
  'targetOptions?': 'object',
  'defines?': { '*': 'string' },
  'fastMath?': 'boolean',
};

export const pageFolder = (): string => join(import.meta.dirname, '../dist/page');

function setupOf({ target = 'rdna3', targetOptions = {}, defines = {}, fastMath }: ExplorerOptions): Setup {
  const words = Object.entries(defines).map(([name, value]) => `${name}=${value}`);
  const macros = words.map((word) => (/\s/.test(word) ? `"${word}"` : word)).join(' ') || undefined;
  const hasOptions = Object.keys(targetOptions).length > 0;
  return {
    target,
    macros,
    fastMath,
    settings: hasOptions ? { [target]: { options: JSON.stringify(targetOptions) } } : undefined,
  };
}

export function indexHtml(options: ExplorerOptions): string {
  // With no `<`, nothing in a shader can end the element that holds it.
  const json = JSON.stringify({ sources: options.sources, setup: setupOf(options) }).replaceAll('<', '\\u003c');
  return readFileSync(join(pageFolder(), 'index.html'), 'utf8').replace(/(?<=id="start">)[^<]*/, () => json);
}

/** Writes the page to a folder, as plain files that work from any web server, or straight from the disk. */
export function writeExplorer(folder: string, options: ExplorerOptions = {}): void {
  checkOptions(options, optionShapes);
  mkdirSync(folder, { recursive: true });
  cpSync(pageFolder(), folder, { recursive: true });
  writeFileSync(join(folder, 'index.html'), indexHtml(options));
}
