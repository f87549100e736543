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
  /** Whether the feature may be there before any pass has run. */
  mayProduce(feature: Feature): boolean;
}

interface Claims {
  readonly removes: readonly Feature[];
  readonly introduces: readonly Feature[];
}

/** Whether `features` has `feature`, or one that includes it. */
export function covers(features: readonly Feature[], { name, within }: Feature): boolean {
  for (const other of features) if (other.name === name) return true;
  return within !== undefined && covers(features, within);
}

/** What a shader may contain at one point of a pipeline: the last claim about a feature decides. */
export class FeatureState {
  /** The passes so far that claim anything. */
  private readonly history: Claims[] = [];
  private lastPass: Claims | undefined = undefined;
  /** By name, the place in `history` of the last claim. It is brought up to date only when a question is asked. */
  private readonly lastClaims = new Map<string, number>();
  private indexed = 0;
  /** By the name of a feature, the narrower ones that passes have introduced. */
  private readonly narrower = new Map<string, Feature[]>();

  constructor(private readonly frontEnd: FrontEnd) {}

  apply(pass: Claims): void {
    this.lastPass = pass;
    if (pass.removes.length + pass.introduces.length > 0) this.history.push(pass);
  }

  mayContain(feature: Feature): boolean {
    const decisive = this.lastClaim(feature);
    if (this.narrower.get(feature.name)?.some((narrower) => this.isLegal(narrower))) return true;
    return decisive < 0 ? this.frontEnd.mayProduce(feature) : this.leaves(this.history[decisive], feature);
  }

  /** Whether no pass has removed it: an optimisation may then create it. */
  isLegal(feature: Feature): boolean {
    const decisive = this.lastClaim(feature);
    return decisive < 0 || this.leaves(this.history[decisive], feature);
  }

  /** The features that passes have removed, and none has brought back. */
  removed(): Feature[] {
    const claimed = new Set<Feature>();
    for (const { removes } of this.history) for (const feature of removes) claimed.add(feature);
    return [...claimed].filter((feature) => !this.mayContain(feature));
  }

  private lastClaim({ name, within }: Feature): number {
    for (; this.indexed < this.history.length; this.indexed++) this.index(this.history[this.indexed]);
    return Math.max(this.lastClaims.get(name) ?? -1, within ? this.lastClaim(within) : -1);
  }

  private index({ removes, introduces }: Claims): void {
    for (const { name } of removes) this.lastClaims.set(name, this.indexed);
    for (const feature of introduces) {
      const { name, within } = feature;
      this.lastClaims.set(name, this.indexed);
      if (within) this.narrower.set(within.name, [...(this.narrower.get(within.name) ?? []), feature]);
    }
  }

  private leaves(pass: Claims, feature: Feature): boolean {
    return covers(pass.introduces, feature) || (feature.fragile === true && pass !== this.lastPass);
  }
}
