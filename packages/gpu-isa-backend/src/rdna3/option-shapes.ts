import { descriptorBytes } from './abi.js';
import { checkShape, type Shape } from './shape.js';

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
const optionShapes: Shape = {
  'setLayouts?': [{ set: 'count', bindings: [binding] }],
  'locateDescriptor?': 'function',
  'pushConstantBytes?': 'count',
  'robustBufferAccess?': 'boolean',
  'vertexAttributes?': [
    { location: 'count', binding: 'count', offset: 'count', format: new RegExp(`^${format}$`), 'divisor?': 'count' },
  ],
  'colorFormats?': [new RegExp(`^(null|${format})$`)],
  'dualSource?': 'boolean',
  'multiview?': 'boolean',
  'addressHigh?': 'count',
  'maxSgprs?': 'count',
  'maxVgprs?': 'count',
};

export function checkOptions(options: object): void {
  checkShape(options, optionShapes, 'targetOptions');
}
