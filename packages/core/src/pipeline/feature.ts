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
  /** Any pass may bring it back without saying so, and so the pass that removes it must come last. */
  readonly fragile?: boolean;
  /** A feature that includes this one, as `fdiv` includes `fdiv@64`. */
  readonly within?: Feature<S>;
  presentIn(shader: S): boolean;
}

/** Where a pipeline's input comes from. */
export interface FrontEnd {
  readonly name: string;
  /** The IR that it delivers. */
  readonly ir: Ir;
  mayProduce(feature: Feature): boolean;
}

/** What a shader may contain at one point of a pipeline. */
export class FeatureState {
  /** What passes have claimed so far. */
  private readonly claims = new Map<string, { feature: Feature; present: boolean }>();
  /** For a feature, the names of the narrower ones that have claims of their own. */
  private readonly narrower = new Map<string, Set<string>>();
  /** The fragile features that the last pass made claims about. */
  private readonly fragile: Feature[] = [];

  constructor(private readonly frontEnd: FrontEnd) {}

  apply(pass: { readonly removes: readonly Feature[]; readonly introduces: readonly Feature[] }): void {
    for (let feature; (feature = this.fragile.pop());) this.claims.set(feature.name, { feature, present: true });
    for (const feature of pass.removes) this.claim(feature, false);
    for (const feature of pass.introduces) this.claim(feature, true);
  }

  mayContain(feature: Feature): boolean {
    for (const name of this.narrower.get(feature.name) ?? []) if (this.claims.get(name)?.present) return true;
    return this.claimed(feature) ?? this.frontEnd.mayProduce(feature);
  }

  /** Whether no pass has removed it: an optimisation may then create it. */
  isLegal(feature: Feature): boolean {
    return this.claimed(feature) ?? true;
  }

  /** The features that passes have removed, and none has brought back. */
  removed(): Feature[] {
    return [...this.claims.values()].map(({ feature }) => feature).filter((feature) => !this.mayContain(feature));
  }

  private claimed(feature: Feature): boolean | undefined {
    return this.claims.get(feature.name)?.present ?? (feature.within && this.claimed(feature.within));
  }

  private claim(feature: Feature, present: boolean): void {
    const { name, within, fragile } = feature;
    if (fragile) this.fragile.push(feature);
    else if (this.claims.get(name)?.present === present && !this.narrower.has(name)) return;
    if (within) this.narrower.set(within.name, (this.narrower.get(within.name) ?? new Set<string>()).add(name));
    this.narrower.get(name)?.forEach((narrow) => this.claims.delete(narrow));
    this.claims.set(name, { feature, present });
  }
}
