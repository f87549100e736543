import type { Stage } from '../stages.js';

/** One shader stage, in any IR. */
export interface AnyShader {
  readonly stage: Stage;
}

/** An intermediate representation, as far as a pipeline needs to know it. */
export interface Ir<S extends AnyShader = AnyShader> {
  readonly name: string;
  /** Shaders move from lower levels to higher ones, and never back. */
  readonly level: number;
  print(shader: S): string;
  /** Throws if the shader breaks an invariant of the IR. */
  validate(shader: S): void;
}

/**
 * Something that a shader may contain. Features are identified by name, so that two IRs can each have a predicate for
 * the same one: what a GLSL IR pass removes is then known to be absent from the NIR made from its output.
 */
export interface Feature<S extends AnyShader = AnyShader, Name extends string = string> {
  readonly name: Name;
  readonly ir: Ir<S>;
  /** Only passes make it: no front end does. */
  readonly fromPasses?: boolean;
  /** Any pass may bring the feature back without saying so, and so the pass that removes it must come last. */
  readonly fragile?: boolean;
  /**
   * It is work that some programs need, and no form of the IR. `presentIn` is asked only of a program as it enters the
   * pipeline, and a pipeline in which no pass removes the feature is refused only for such a program.
   */
  readonly isNeed?: boolean;
  /** A feature that includes this one, as `fdiv` includes `fdiv@64`. */
  readonly within?: Feature<S>;
  presentIn(shader: S): boolean;
}

/** Where a pipeline's input comes from. */
export interface FrontEnd {
  readonly name: string;
  /** The IR that it delivers. */
  readonly ir: Ir;
  /** Whether the feature may be there before any pass has run. */
  mayProduce(feature: Feature): boolean;
}

/** Whether `features` has `feature`, or one that includes it. */
export function covers(features: readonly Feature[], { name, within }: Feature): boolean {
  for (const other of features) if (other.name === name) return true;
  return within !== undefined && covers(features, within);
}
