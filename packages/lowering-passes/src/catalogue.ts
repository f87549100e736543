import type { Catalogue } from '@tepui/core';
import * as passes from './passes.js';

/** The NIR passes and presets that pipeline text can name. */
export const catalogue: Catalogue = {
  passes: Object.values(passes),
  presets: new Map([]),
};
