import { CompileError } from '@tepui/core';
import { serveExplorer, writeExplorer, type ExplorerOptions } from '@tepui/explorer';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import type { CompileFlags } from '../compile/flags.js';
import { readInputs } from '../compile/inputs.js';
import { fileError } from '../files.js';
import { contentsOf, withScratchFolder } from '../write/scratch.js';
import { writeAll } from '../write/write.js';
import { pageFiles } from './files.js';

export interface ExploreFlags extends Pick<
  CompileFlags,
  'stage' | 'define' | 'include' | 'fastMath' | 'targetOptions'
> {
  readonly target: NonNullable<ExplorerOptions['target']>;
  readonly port: number;
  readonly output?: string;
}

async function writePage(folder: string, options: ExplorerOptions): Promise<void> {
  const index = join(folder, 'index.html');
  if (existsSync(index) && !existsSync(join(folder, 'explorer.js'))) {
    throw fileError(index, 'this is another page, and would be overwritten');
  }
  mkdirSync(folder, { recursive: true });
  await withScratchFolder(async (scratch) => {
    writeExplorer(scratch, options);
    await writeAll(
      readdirSync(scratch).map((name) => ({ file: join(folder, name), data: contentsOf(join(scratch, name)) })),
    );
  });
  console.log(index);
}

async function servePage(port: number, options: ExplorerOptions): Promise<void> {
  const { url } = await serveExplorer({ ...options, port }).catch((error: unknown) => {
    const { syscall, errno = 0 } = error as NodeJS.ErrnoException;
    if (syscall !== 'listen') throw error;
    const message = `cannot listen on port ${port}: ${getSystemErrorMap().get(errno)?.[1] ?? errno}`;
    throw CompileError.of('invalid', message, undefined, 'choose another, or leave out --port for any free one');
  });
  console.log(url);
  console.error('Open that address in a browser. Ctrl+C stops the server.');
}

export async function runExplore(files: readonly string[], flags: ExploreFlags) {
  const { target, port, output } = flags;
  const { sources, include, defines, fastMath, targetOptions } = (await readInputs(files, flags, [])).options;
  if (files.length > 0 && sources.length === 0) throw fileError(files[0], 'this holds no shader');
  const options = {
    target,
    targetOptions,
    defines,
    fastMath,
    sources: files.length > 0 ? pageFiles(sources, include) : undefined,
  };
  if (output === undefined) await servePage(port, options);
  else await writePage(output, options);
}
