import { definePassOn, type Feature, type Ir, type PassDefinition, type PassSpec } from '@tepui/core';
import type { Shader } from './ir/shader.js';
import { printShader } from './text/print.js';
import { validateShader } from './validate/validate.js';

export const nirIr: Ir<Shader> = { name: 'NIR', level: 2, print: printShader, validate: validateShader };

/** Defines a pass over NIR. */
export function definePass<Options extends object = object>(
  spec: PassSpec<Shader, Options>,
): PassDefinition<Shader, Options> {
  return definePassOn(nirIr, spec);
}

/** Defines a feature by a predicate over NIR. */
export function defineFeature(
  name: string,
  presentIn: (shader: Shader) => boolean,
  traits?: Pick<Feature<Shader>, 'fromPasses' | 'within'>,
): Feature<Shader> {
  return { name, ir: nirIr, presentIn, ...traits };
}
