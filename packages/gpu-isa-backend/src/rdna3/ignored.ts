import type { Shader } from '@tepui/nir';

/** On this chip both are the shader's own work, so no driver can make up for them. Draws that use neither are right. */
export function ignores({ variables, info }: Shader): string[] {
  const captures = variables.some(({ xfbOffset }) => xfbOffset !== undefined);
  return [...(captures ? ['transform feedback'] : []), ...(info.blendEquations ? ['advanced blend equations'] : [])];
}
