/** The passes over GLSL IR. They do before translation to NIR what Mesa did there in 2015. */
export { channelExpressions } from './channel-expressions.js';
export { lowerSharedReference } from './lower-shared-reference.js';
export { lowerUboReference } from './lower-ubo-reference.js';
export { earlyLowering } from './presets.js';
