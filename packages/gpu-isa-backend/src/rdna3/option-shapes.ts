import type { Shape } from '@tepui/core';
import { descriptorBytes } from './abi.js';

const format = '(\\d+_)+(UNORM|SNORM|USCALED|SSCALED|UINT|SINT|FLOAT)';

const binding: Shape = {
  binding: 'count',
  kind: new RegExp(`^(${Object.keys(descriptorBytes).join('|')})$`),
  'offset?': 'count',
  'stride?': 'count',
  'count?': 'count',
  'dynamic?': 'boolean',
};

/** `Rdna3Options`, for when they come from JSON. */
export const optionShapes: Shape = {
  'setLayouts?': [{ set: 'count', bindings: [binding] }],
  'locateDescriptor?': 'function',
  'pushConstantBytes?': 'count',
  'robustBufferAccess?': 'boolean',
  'vertexAttributes?': [
    { location: 'count', binding: 'count', offset: 'count', format: new RegExp(`^${format}$`), 'divisor?': 'count' },
  ],
  'colorFormats?': [new RegExp(`^(null|${format})$`)],
  'multiview?': 'boolean',
  'addressHigh?': 'count',
  'maxSgprs?': 'count',
  'maxVgprs?': 'count',
};
