import type { Enumerant } from './grammar.js';

/** The loop controls that say more than whether to unroll, in the order of their bits, and the version of each. */
export const countedLoopControls: readonly (readonly [Enumerant<'LoopControl'>, since: string])[] = [
  ['DependencyInfinite', '1.1'],
  ['DependencyLength', '1.1'],
  ['MinIterations', '1.4'],
  ['MaxIterations', '1.4'],
  ['IterationMultiple', '1.4'],
  ['PeelCount', '1.4'],
  ['PartialCount', '1.4'],
];
