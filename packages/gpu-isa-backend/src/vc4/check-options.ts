import { optionChecker } from '@tepui/core';
import { implicitVaryings } from './abi.js';

export const checkOptions = optionChecker({
  'primitive?': new Set(Object.keys(implicitVaryings)),
  'borderColors?': 'boolean',
});
