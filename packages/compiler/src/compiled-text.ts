/** The results of a compilation that stops at an IR. */
import type { CompiledShader, Stage } from '@tepui/core';
import { forEachInstr, printShader, type Shader } from '@tepui/nir';

/** What `stopAt: 'nir'` gives for each stage. Its `nir` can be the source of further compilations. */
export interface CompiledNir extends CompiledShader<null> {
  readonly nir: Shader;
}

/**
 * A shader whose code is the text of an IR, made only if it is asked for. It is a class because V8 keeps the getter of
 * an object literal in the old generation, from where it would hold the whole IR through every minor collection.
 */
class TextShader implements CompiledShader<null> {
  readonly launch = null;

  constructor(
    readonly stage: Stage,
    readonly assembly: () => string,
    readonly statistics: CompiledShader['statistics'],
  ) {}

  get code(): Uint8Array {
    return new TextEncoder().encode(this.assembly());
  }
}

export function asText(stage: Stage, print: () => string, statistics = {}): CompiledShader<null> {
  return new TextShader(stage, print, statistics);
}

export function compiledNir(nir: Shader): CompiledNir {
  let instructions = 0;
  for (const fn of nir.functions) forEachInstr(fn, () => instructions++);
  return Object.assign(
    asText(nir.stage, () => printShader(nir), { instructions }),
    { nir },
  );
}
