import { optionChecker } from '@tepui/core';
import { colorTargetShape, logicOps } from '@tepui/lowering-passes';
import { compareOps, implicitVaryings, type Vc4Options } from './abi.js';
import { colorFormats, textureFormats } from './formats.js';

export const checkOptions = optionChecker<Vc4Options>({
  'primitive?': new Set(Object.keys(implicitVaryings)),
  'borderColors?': 'boolean',
  'threaded?': 'boolean',
  'color?': { ...colorTargetShape, 'format?': new Set(Object.keys(colorFormats)), 'logicOp?': new Set(logicOps) },
  'stencilWords?': new Set([0, 1, 2, 3]),
  'textures?': [
    {
      set: 'count',
      binding: 'count',
      'index?': 'count',
      'format?': new Set(Object.keys(textureFormats)),
      'swizzle?': /^[rgba01]{4}$/,
      'compare?': new Set(compareOps),
      'depthFilter?': new Set(['nearest', 'linear']),
    },
  ],
});
