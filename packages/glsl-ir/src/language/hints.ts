/** What a source may say that changes no result. */
import type { Branch, Loop } from '../ir/index.js';

export type Hints = Pick<Loop, 'unroll' | 'counts'> & Pick<Branch, 'flatten'>;

/** What each attribute asks for. Those that ask for nothing here take a count. */
// prettier-ignore
export const hintAttributes: ReadonlyMap<string, Hints> = new Map(Object.entries<Hints>({
  unroll: { unroll: 'always' }, dont_unroll: { unroll: 'never' }, loop: { unroll: 'never' },
  flatten: { flatten: 'always' }, dont_flatten: { flatten: 'never' }, branch: { flatten: 'never' },
  dependency_infinite: { counts: { dependency_infinite: 1 } }, dependency_length: {}, min_iterations: {}, max_iterations: {}, iteration_multiple: {},
  peel_count: {}, partial_count: {},
}));
