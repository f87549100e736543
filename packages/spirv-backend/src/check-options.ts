import { optionChecker } from '@tepui/core';
import { environments, spirvVersions } from './environment.js';
import type { SpirvTargetOptions } from './target.js';

export const checkOptions = optionChecker<SpirvTargetOptions>({
  'env?': new Set(Object.keys(environments)),
  'spirvVersion?': new Set(spirvVersions),
  'debugInfo?': 'boolean',
  'patch?': { vertices: 'count', 'outerLevels?': ['number'], 'innerLevels?': ['number'] },
  'depthSwizzles?': [{ set: 'count', binding: 'count', index: 'count', swizzle: /^[r01]{4}$/ }],
});
