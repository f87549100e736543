import type { Step } from '@tepui/core';
import { lowerSharedReference } from './lower-shared-reference.js';
import { lowerUboReference } from './lower-ubo-reference.js';

/** Lowers shared memory and blocks on GLSL IR. It goes before a pipeline's NIR passes, which then find them done. */
export function earlyLowering(): Step[] {
  return [lowerSharedReference(), lowerUboReference()];
}
