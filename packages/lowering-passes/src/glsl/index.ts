/** The passes over GLSL IR. They lower memory access before translation to NIR, as Mesa did in 2015. */
export { lowerSharedReference } from './lower-shared-reference.js';
export { lowerUboReference } from './lower-ubo-reference.js';
export { earlyLowering } from './presets.js';
