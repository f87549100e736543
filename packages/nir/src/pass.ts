import type { ClaimNames, Feature, Ir, PassDefinition, PassSpec } from '@tepui/core';
import { definePassOn } from '@tepui/core/unstable';
import type { Shader } from './ir/shader.js';
import { finderOf, type Sought } from './sought.js';
import { printShader } from './text/print.js';
import { validateShader } from './validate/validate.js';

/** NIR, as pipelines and features refer to it. */
export const nirIr: Ir<Shader> = { name: 'NIR', level: 2, print: printShader, validate: validateShader };

/** Defines a pass over NIR. Its type records the features that it names, for `inOrder` to check. */
export function definePass<
  Options extends object = object,
  Rejects extends string = never,
  Removes extends string = never,
  Introduces extends string = never,
>(spec: PassSpec<Shader, Options, Rejects, Removes, Introduces, Sought>) {
  return definePassOn<Shader, Options, Sought>(nirIr, spec, finderOf) as PassDefinition<
    Shader,
    Options,
    ClaimNames<Rejects, Removes, Introduces>
  >;
}

/** Defines a feature by a predicate over NIR. */
export function defineFeature<Name extends string>(
  name: Name,
  presentIn: (shader: Shader) => boolean,
  traits?: Pick<Feature<Shader>, 'fromPasses' | 'fragile' | 'isNeed' | 'within'>,
): Feature<Shader, Name> {
  return {
    name,
    ir: nirIr,
    presentIn,
    fromPasses: traits?.fromPasses,
    fragile: traits?.fragile,
    isNeed: traits?.isNeed,
    within: traits?.within,
  };
}
