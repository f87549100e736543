/** What a source may say that changes no result, and that we may therefore pass over in silence. */

// prettier-ignore
export const hintAttributes: readonly string[] = [
  'unroll', 'dont_unroll', 'loop', 'dependency_infinite', 'dependency_length', 'min_iterations', 'max_iterations',
  'iteration_multiple', 'peel_count', 'partial_count', 'flatten', 'dont_flatten', 'branch',
];
