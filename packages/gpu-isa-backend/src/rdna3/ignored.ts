import type { Shader } from '@tepui/nir';

/** The stages that one of these is merged with, or shares the layout of a patch with. Any one of each list will do. */
const partners: Partial<Record<Shader['stage'], readonly (readonly Shader['stage'][])[]>> = {
  'tess-control': [['vertex'], ['tess-eval']],
  'tess-eval': [['tess-control', 'vertex']],
  geometry: [['tess-eval', 'vertex']],
};

/** No driver can make up for these. A stage without its partner still compiles, so that its code can be studied. */
export function ignores({ stage, info }: Shader, program: readonly Shader[]): string[] {
  const ignored = info.blendEquations ? ['advanced blend equations'] : [];
  for (const choices of partners[stage] ?? []) {
    if (!program.some((other) => choices.includes(other.stage)))
      ignored.push(`a ${choices.join(' or ')} shader that is compiled apart`);
  }
  return ignored;
}
