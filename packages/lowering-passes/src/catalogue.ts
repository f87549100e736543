import type { Catalogue } from '@tepui/core';
import * as passes from './passes.js';
import { cleanUp, lowerAccess, optimize, optimizeLate, prepare, prepareForHardware, toRegisters } from './presets.js';

/** The NIR passes and presets that pipeline text can name. */
export const catalogue: Catalogue = {
  passes: Object.values(passes),
  presets: new Map([
    ['prepare', prepare],
    ['prepare-for-hardware', prepareForHardware],
    ['lower-access', lowerAccess],
    ['optimize', optimize],
    ['optimize-late', () => optimizeLate()],
    ['to-registers', toRegisters],
    ['clean-up', cleanUp],
  ]),
};
