import { optionChecker } from '@tepui/core';

export const checkOptions = optionChecker({
  'patch?': { vertices: 'count', 'outerLevels?': ['number'], 'innerLevels?': ['number'] },
  'depthSwizzles?': [{ set: 'count', binding: 'count', index: 'count', swizzle: /^[r01]{4}$/ }],
});
