import type { Catalogue } from '@tepui/core';
import * as passes from './passes.js';
import { cleanUp, lowerAccess, optimize, optimizeLate, prepare } from './presets.js';

/** The NIR passes and presets that pipeline text can name. */
export const catalogue: Catalogue = {
  passes: Object.values(passes),
  presets: new Map([
    ['prepare', prepare],
    ['lower-access', lowerAccess],
    ['optimize', optimize],
    ['optimize-late', optimizeLate],
    ['clean-up', cleanUp],
  ]),
};
