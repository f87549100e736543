import type { Source } from '@tepui/compiler';
import { CompileError, type Stage } from '@tepui/core';
import { serveExplorer, writeExplorer, type ExplorerOptions } from '@tepui/explorer';
import { disassemble, isSpirv, readModule } from '@tepui/spirv';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { readInputs } from '../compile/inputs.js';
import { fileError } from '../files.js';
import { contentsOf, withScratchFolder } from '../write/scratch.js';
import { writeAll } from '../write/write.js';

export interface ExploreFlags {
  readonly target: NonNullable<ExplorerOptions['target']>;
  readonly stage?: Stage;
  readonly port: number;
  readonly output?: string;
}

/** The editor holds text, so a binary module becomes assembly. Folders are left out, since links get shared. */
function asText({ name, text = '', bytes, stage }: Source) {
  if (bytes && isSpirv(bytes)) {
    return { name: `${basename(name, '.spv')}.spvasm`, text: disassemble(readModule(bytes, name)), stage };
  }
  if (text.includes('\0')) throw fileError(name, 'this is neither text nor SPIR-V');
  return { name: basename(name), text, stage };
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

export async function runExplore(files: readonly string[], { target, stage, port, output }: ExploreFlags) {
  const { sources } = (await readInputs(files, { target, stage }, [])).options;
  if (files.length > 0 && sources.length === 0) throw fileError(files[0], 'this holds no shader');
  const options = { target, sources: files.length > 0 ? sources.map(asText) : undefined };
  if (output === undefined) await servePage(port, options);
  else await writePage(output, options);
}
