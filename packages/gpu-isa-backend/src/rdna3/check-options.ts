import { misfit, optionChecker, stages, type OptionRule, type OptionShapes } from '@tepui/core';
import { descriptorBytes, type BindingLayout, type Rdna3Options } from './abi.js';

const format = '((1|2|4|5|6|8|9|10|11|16|32)_){1,4}(UNORM|SNORM|USCALED|SSCALED|UINT|SINT|FLOAT)';

const binding: OptionShapes<BindingLayout> = {
  binding: 'count',
  kind: new Set(Object.keys(descriptorBytes)),
  'offset?': 'count',
  'stride?': 'count',
  'count?': 'count',
  'dynamic?': 'boolean',
  'mutable?': 'boolean',
  'inlineBytes?': 'count',
};

const swizzle: OptionRule = (value: readonly unknown[] | null, path) => {
  if (value?.length !== 4) throw misfit(path, 'a list of 4');
  return [new Set(['r', 'g', 'b', 'a', 'zero', 'one'])];
};

const waveSizes = new Set([32, 64]);
const waveSizeOfEach = Object.fromEntries(stages.map((stage) => [`${stage}?`, waveSizes]));

/** `Rdna3Options`, for when they come from JSON. */
export const checkOptions = optionChecker<Rdna3Options>({
  'setLayouts?': [{ set: 'count', bindings: [binding] }],
  'locateDescriptor?': 'function',
  'pushConstantBytes?': 'count',
  'robustBufferAccess?': 'boolean',
  'robustBufferAccess2?': 'boolean',
  'mediump?': 'boolean',
  'vertexAttributes?': [
    {
      location: 'count',
      binding: 'count',
      offset: 'count',
      format: new RegExp(`^${format}$`),
      'swizzle?': swizzle,
      'divisor?': 'count',
    },
  ],
  'colorFormats?': [new RegExp(`^(null|${format})$`)],
  'blendedTargets?': ['count'],
  'alphaToCoverage?': 'boolean',
  'sampleShading?': 'boolean',
  'dualSource?': 'boolean',
  'multiview?': 'boolean',
  'patchControlPoints?': new Set(Array.from({ length: 32 }, (_, i) => i + 1)),
  'primitiveId?': 'boolean',
  'addressHigh?': 'count',
  'waveSize?': (value: unknown) => (typeof value === 'object' ? waveSizeOfEach : waveSizes),
  'maxSgprs?': 'count',
  'maxVgprs?': 'count',
});
