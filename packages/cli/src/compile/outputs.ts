import { CompileError } from '@tepui/core';
import { devNull } from 'node:os';
import { extname } from 'node:path';
import { toJson } from '../files.js';
import { tell } from '../standard-streams.js';
import { isStandardOutput, isStream } from '../write/destination.js';
import { write, writeAll } from '../write/write.js';
import type { CompileFlags } from './flags.js';
import type { Forms, PlainProgram, PlainShader } from './plain-program.js';
import { stageSuffixes } from './stage-suffixes.js';

const emitted = ({ emit, output }: CompileFlags) => emit ?? (output === undefined ? 'asm' : 'bin');

/** What `writeProgram` needs. */
export function formsFor(flags: CompileFlags): Forms {
  const emit = emitted(flags);
  return { assembly: flags.json ?? ['asm', 'nir', 'glsl-ir'].includes(emit), elf: emit === 'elf' };
}

export async function writeProgram(program: PlainProgram, flags: CompileFlags): Promise<void> {
  const { output, json } = flags;
  const emit = emitted(flags);
  const { shaders, warnings } = program;
  const stages = program.reflection.stages.map((stage) => ({
    ...stage,
    launch: shaders.find((shader) => shader.stage === stage.stage)?.launch ?? undefined,
  }));
  const reflection = { ...program.reflection, stages };
  const isBinary = emit === 'bin' || emit === 'elf';

  if (output !== undefined || !json) {
    if (isBinary) await writeBinaries(shaders, emit, flags);
    else if (emit === 'reflection') await write(output, toJson(reflection));
    else await write(output, shaders.map((shader) => `${shader.assembly.trimEnd()}\n`).join('\n'));
  }
  if (json) {
    const described = shaders.map((shader) => ({
      stage: shader.stage,
      mergedStages: shader.mergedStages,
      statistics: shader.statistics,
      assembly: shader.assembly,
    }));
    await write('-', toJson({ reflection, shaders: described, diagnostics: warnings }));
  } else if (flags.stats) {
    // As comments, so that assembly still assembles; and never into the midst of data.
    const sharesStream = isStandardOutput(output ?? '-') && emit !== 'asm';
    const text = shaders.map(formatStatistics).join('');
    if (sharesStream) tell(text);
    else await write('-', text);
  }
}

async function writeBinaries(
  shaders: readonly PlainShader[],
  form: 'bin' | 'elf',
  { output = '-', target }: CompileFlags,
): Promise<void> {
  const binaries = shaders.map((shader) => {
    const bytes = form === 'bin' ? shader.code : shader.elf;
    if (!bytes) throw CompileError.of('unsupported', `the ${target} target has no ELF form`);
    return bytes;
  });
  if (binaries.length === 1) {
    await write(output, binaries[0]);
    return;
  }
  if (output === devNull) return;
  if (isStream(output))
    throw CompileError.of('invalid', 'each stage needs a file of its own', undefined, 'name one with -o');
  const extension = extname(output);
  const stem = output.slice(0, output.length - extension.length);
  await writeAll(
    shaders.map(({ stage }, at) => ({ file: `${stem}.${stageSuffixes[stage]}${extension}`, data: binaries[at] })),
  );
}

function formatStatistics({ stage, statistics }: PlainShader): string {
  const rows = Object.entries(statistics).map(([name, value]) => `;   ${name.padEnd(20)} ${value}\n`);
  return `; ${stage} shader statistics\n${rows.join('')}`;
}
