import type { CompareOp } from '../resources.js';

/** Whether an incoming depth, or a reference value, passes against the stored one. */
export const comparisons: Readonly<Record<CompareOp, (incoming: number, stored: number) => boolean>> = {
  never: () => false,
  less: (a, b) => a < b,
  equal: (a, b) => a === b,
  'less-equal': (a, b) => a <= b,
  greater: (a, b) => a > b,
  'not-equal': (a, b) => a !== b,
  'greater-equal': (a, b) => a >= b,
  always: () => true,
};
