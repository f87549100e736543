import { optionChecker } from '@tepui/core';
import { implicitVaryings, type Vc4Options } from './abi.js';

export const checkOptions = optionChecker<Vc4Options>({
  'primitive?': new Set(Object.keys(implicitVaryings)),
  'borderColors?': 'boolean',
});
