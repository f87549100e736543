import { covers, type Feature, type FrontEnd } from './feature.js';
import type { Pass } from './pass.js';

/** Which of a pipeline's passes make claims about each feature. */
export class ClaimIndex {
  /** The passes that remove or introduce a feature. A "place" is an index into this list. */
  readonly passes: readonly Pass[];
  private readonly places = new Map<Pass, number>();
  readonly byName = new Map<string, number[]>();
  /** By the name of a feature, the narrower ones that passes introduce. */
  readonly narrower = new Map<string, Feature[]>();

  constructor(passes: readonly Pass[]) {
    this.passes = [...new Set(passes.filter(claimsAnything))];
    this.passes.forEach((pass, place) => {
      this.places.set(pass, place);
      for (const { name } of pass.removes) append(this.byName, name, place);
      for (const feature of pass.introduces) {
        append(this.byName, feature.name, place);
        if (feature.within) append(this.narrower, feature.within.name, feature);
      }
    });
  }

  /** -1 for a pass that claims nothing. */
  placeOf(pass: Pass): number {
    return this.places.get(pass) ?? -1;
  }
}

const claimsAnything = ({ removes, introduces }: Pass): boolean => removes.length + introduces.length > 0;

function append<T>(lists: Map<string, T[]>, key: string, item: T): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** What a shader may contain at one point of a pipeline: the last claim about a feature decides. */
export class FeatureState {
  private steps = 0;
  /** For each pass of the index, the step at which it last ran, counted from 1. */
  private readonly ranAt: number[];

  constructor(
    private readonly frontEnd: FrontEnd,
    private readonly index: ClaimIndex,
  ) {
    this.ranAt = index.passes.map(() => 0);
  }

  apply(pass: Pass, place = this.index.placeOf(pass)): void {
    this.steps++;
    if (place >= 0) this.ranAt[place] = this.steps;
  }

  mayContain(feature: Feature): boolean {
    const isLeft = (claimed: Feature): boolean => this.lastClaim(claimed) >= 0 && this.isLegal(claimed);
    if (this.index.narrower.get(feature.name)?.some(isLeft)) return true;
    return this.lastClaim(feature) < 0 ? this.frontEnd.mayProduce(feature) : this.isLegal(feature);
  }

  /** Whether no pass has removed it: an optimisation may then create it. */
  isLegal(feature: Feature): boolean {
    const place = this.lastClaim(feature);
    if (place < 0 || covers(this.index.passes[place].introduces, feature)) return true;
    return feature.fragile === true && this.ranAt[place] < this.steps;
  }

  /** The features that passes have removed, and none has brought back. A need is no form that the IR could show. */
  removed(): Feature[] {
    const claimed = this.index.passes.flatMap(({ removes }, place) => (this.ranAt[place] > 0 ? removes : []));
    return [...new Set(claimed)].filter((feature) => !feature.isNeed && !this.mayContain(feature));
  }

  /** The place of the last pass so far that removed or introduced the feature, or one that includes it; else -1. */
  private lastClaim({ name, within }: Feature): number {
    let last = within ? this.lastClaim(within) : -1;
    for (const place of this.index.byName.get(name) ?? []) {
      if (this.ranAt[place] > (last < 0 ? 0 : this.ranAt[last])) last = place;
    }
    return last;
  }
}
