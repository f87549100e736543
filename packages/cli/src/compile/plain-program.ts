/** A compiled program as data alone, which can be kept on disk or sent between threads. */
import type { CompiledProgram, CompileOptions } from '@tepui/compiler';
import type { CompiledShader } from '@tepui/core';
import type { CacheSettings } from '../cache/settings.js';

/** What to make beside the code. */
export interface Forms {
  readonly assembly?: boolean;
  readonly elf?: boolean;
}

export interface PlainShader extends Pick<CompiledShader, 'stage' | 'mergedStages' | 'code' | 'statistics' | 'launch'> {
  /** Empty unless it was asked for. */
  readonly assembly: string;
  readonly elf?: Uint8Array;
}

export interface PlainProgram extends Omit<CompiledProgram, 'shaders'> {
  readonly shaders: readonly PlainShader[];
}

/** Takes the program from the cache if it is there. Only otherwise is `compile` called, so that may load the compiler. */
export async function plainProgram(
  options: CompileOptions,
  forms: Forms,
  cache: CacheSettings | undefined,
  compile: (options: CompileOptions) => Promise<CompiledProgram>,
): Promise<PlainProgram> {
  const compileToData = async (given: CompileOptions) => {
    const program = await compile(given);
    return { ...program, shaders: program.shaders.map((shader) => plainShader(shader, forms)) };
  };
  if (!cache) return compileToData(options);
  return (await import('../cache/cached.js')).cached(cache, options, forms, compileToData);
}

function plainShader(shader: CompiledShader, forms: Forms): PlainShader {
  const { stage, mergedStages, code, statistics, launch } = shader;
  const assembly = forms.assembly ? shader.assembly() : '';
  return { stage, mergedStages, code, statistics, launch, assembly, elf: forms.elf ? shader.elf?.() : undefined };
}
