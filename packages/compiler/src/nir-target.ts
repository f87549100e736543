import { optionChecker, stages, type Target } from '@tepui/core';
import { cleanUp, lowerAccess, lowerIo, optimize, prepare, specialize } from '@tepui/lowering-passes';
import { features, type Shader } from '@tepui/nir';
import { compiledNir } from './compiled-text.js';

/** No hardware: the lowering that every back end wants, which is also what the simulator's interpreter runs. */
export const nirTarget: Target<Shader, object, null> = {
  name: 'nir',
  facilities: 'all',
  stages,
  rejects: [features.specConstants],
  checkOptions: optionChecker({}),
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
