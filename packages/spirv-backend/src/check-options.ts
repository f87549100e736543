import { optionChecker } from '@tepui/core';
import type { SpirvTargetOptions } from './target.js';

export const checkOptions = optionChecker<SpirvTargetOptions>({
  'patch?': { vertices: 'count', 'outerLevels?': ['number'], 'innerLevels?': ['number'] },
  'depthSwizzles?': [{ set: 'count', binding: 'count', index: 'count', swizzle: /^[r01]{4}$/ }],
});
