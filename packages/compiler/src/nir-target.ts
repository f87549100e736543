import type { CompiledShader, Stage, Target } from '@tepui/core';
import { cleanUp, lowerAccess, lowerIo, optimize, prepare, specialize } from '@tepui/lowering-passes';
import { features, forEachInstr, printShader, type Shader } from '@tepui/nir';

export interface CompiledNir extends CompiledShader<null> {
  readonly nir: Shader;
}

/** A shader whose code is the text of an IR. The text is made only if it is asked for. */
export function asText(stage: Stage, print: () => string, statistics = {}): CompiledShader<null> {
  return {
    stage,
    statistics,
    launch: null,
    assembly: print,
    get code() {
      return new TextEncoder().encode(print());
    },
  };
}

export function compiledNir(nir: Shader): CompiledNir {
  let instructions = 0;
  for (const fn of nir.functions) forEachInstr(fn, () => instructions++);
  return Object.assign(
    asText(nir.stage, () => printShader(nir), { instructions }),
    { nir },
  );
}

/** No hardware: the lowering that every back end wants, which is also what the simulator's interpreter runs. */
export const nirTarget: Target<Shader, object, null> = {
  name: 'nir',
  rejects: [features.specConstants],
  pipeline: (_, level) => [
    specialize(),
    ...prepare(),
    ...lowerAccess(),
    ...(level.optimize ? optimize() : []),
    lowerIo(),
    ...cleanUp(),
  ],
  compile: (shaders) => shaders.map(compiledNir),
};
