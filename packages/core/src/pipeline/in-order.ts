import type { Feature } from './feature.js';
import type { Step } from './pass.js';

/** The names in one claim of a step. Nothing is known of a `repeat`, or of a step typed as just any pass. */
type Names<S, Claim extends string> = S extends Record<Claim, readonly Feature[]> ? S[Claim][number]['name'] : string;
/** `never` for a name that could be any string. */
type Known<Name> = string extends Name ? never : Name;
/** `Names`, over a union of steps, where they are known. */
type KnownNames<S, Claim extends string> = S extends unknown ? Known<Names<S, Claim>> : never;

/** What `First` rejects, no earlier step has removed, and a later one removes. */
type Misplaced<First, Later, Removed> = Exclude<
  Extract<KnownNames<First, 'rejects'>, KnownNames<Later, 'removes'>>,
  Removed | Names<Later, 'introduces'>
>;

/** The steps, with a message in place of each that comes too early. */
type Ordered<Steps, Removed = never> = Steps extends [infer First, ...infer Later]
  ? [
      [Misplaced<First, Later[number], Removed>] extends [never]
        ? First
        : `move this pass after the one that removes '${Misplaced<First, Later[number], Removed> & string}'`,
      ...Ordered<Later, Removed | Names<First, 'removes'>>,
    ]
  : Steps;

/**
 * Returns its arguments, and makes it a type error to put a pass before the one that removes what it rejects. Claims
 * that depend on options or on the front end are beyond the type checker: `Pipeline` checks those.
 */
export function inOrder<Steps extends Step[]>(...steps: Steps & NoInfer<Ordered<Steps>>): Step[] {
  return steps;
}
