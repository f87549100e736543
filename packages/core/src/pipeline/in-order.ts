import type { Feature } from './feature.js';
import type { Step } from './pass.js';

/** The names in one claim of a step. Nothing is known of a `repeat`, or of a step typed as just any pass. */
export type ClaimedNames<S, Claim extends string> =
  S extends Record<Claim, readonly Feature[]> ? S[Claim][number]['name'] : string;
/** `ClaimedNames`, over a union of steps, where they are known. */
export type KnownNames<S, Claim extends string> = S extends unknown
  ? string extends ClaimedNames<S, Claim>
    ? never
    : ClaimedNames<S, Claim>
  : never;

/** What `First` rejects, no earlier step has removed, and a later one removes. */
export type MisplacedNames<First, Later, Removed> = Exclude<
  Extract<KnownNames<First, 'rejects'>, KnownNames<Later, 'removes'>>,
  Removed | ClaimedNames<Later, 'introduces'>
>;

/** The steps, with a message in place of each that comes too early. */
export type OrderedSteps<Steps, Removed = never> = Steps extends [infer First, ...infer Later]
  ? [
      [MisplacedNames<First, Later[number], Removed>] extends [never]
        ? First
        : `move this pass after the one that removes '${MisplacedNames<First, Later[number], Removed> & string}'`,
      ...OrderedSteps<Later, Removed | ClaimedNames<First, 'removes'>>,
    ]
  : Steps;

/**
 * Returns its arguments, and makes it a type error to put a pass before the one that removes what it rejects. Claims
 * that depend on options or on the front end are beyond the type checker: `Pipeline` checks those.
 */
export function inOrder<Steps extends Step[]>(...steps: Steps & NoInfer<OrderedSteps<Steps>>): Step[] {
  return steps;
}
