/**
 * What one program is made of. Most programs are small and leave most features out, which is cheap, and lets the few
 * that they have meet more often. A tail is large, or needs more registers than there are.
 */
import type { Api } from '@tepui/core';
import type { Random } from '../random.js';

/** How often a program has each of `features/`: a compute shader, and a graphics program. */
const featureChances = {
  wildFloats: [0.18, 0.3],
  exactFloats: [0.12, 0.4],
  aliasedBuffers: [0.12, 0],
  waitingLoop: [0.04, 0],
  descriptorArrays: [0.1, 0.1],
  derivatives: [0, 0.15],
  specialization: [0.16, 0.12],
  narrowTypes: [0.16, 0],
  constantTables: [0.12, 0.12],
  kernelIdioms: [0.12, 0],
} as const;

export type FeatureName = keyof typeof featureChances;
export const featureNames = Object.keys(featureChances) as FeatureName[];

const vulkanOnly: readonly FeatureName[] = ['descriptorArrays', 'specialization', 'narrowTypes'];
const notWords: readonly FeatureName[] = ['narrowTypes'];
const beyondVc4: readonly FeatureName[] = ['wildFloats', 'exactFloats', 'descriptorArrays'];

export interface Traits {
  readonly api: Api;
  readonly features: ReadonlySet<FeatureName>;
  /** A vertex and a fragment shader, in place of a compute shader. */
  readonly graphics: boolean;
  /** Leaves out the operations that VideoCore IV refuses. */
  readonly forVc4: boolean;
  /** Leaves out the numbers of 8, 16 and 64 bits. */
  readonly onlyWords: boolean;
  readonly statements: number;
  readonly blockLength: number;
  readonly nesting: number;
  /** How often a statement is a branch, a loop or a switch. */
  readonly branchiness: number;
  readonly expressionDepth: number;
  readonly typeDepth: number;
  readonly functions: number;
  readonly liveValues: number;
  readonly records: boolean;
  readonly atomics: boolean;
  readonly shared: boolean;
}

const sizes = {
  small: { statements: 3, blockLength: 2, nesting: 2, expressionDepth: 2, typeDepth: 1, functions: 1 },
  medium: { statements: 5, blockLength: 3, nesting: 3, expressionDepth: 2, typeDepth: 2, functions: 2 },
  large: { statements: 12, blockLength: 4, nesting: 3, expressionDepth: 3, typeDepth: 2, functions: 3 },
};

export function chooseTraits(random: Random, onlyWords: boolean): Traits {
  const percentile = random.below(100);
  const size = percentile < 86 ? sizes.small : percentile < 98 ? sizes.medium : sizes.large;
  const graphics = random.chance(0.25);
  const forVc4 = graphics && random.chance(0.7);
  const inCompute = (probability: number) => !graphics && random.chance(size === sizes.large ? 0.7 : probability);
  const crowded = random.chance(size === sizes.large ? 0.3 : 0.015);
  const api = random.chance(0.3) ? 'opengl' : 'vulkan';
  const barred = [
    ...(onlyWords ? notWords : []),
    ...(api === 'opengl' ? vulkanOnly : []),
    ...(forVc4 ? beyondVc4 : []),
  ];
  const isChosen = (name: FeatureName) => !barred.includes(name) && random.chance(featureChances[name][+graphics]);
  return {
    ...size,
    api,
    features: new Set(featureNames.filter(isChosen)),
    graphics,
    forVc4,
    onlyWords,
    branchiness: random.pick([0.1, 0.4, 0.6]),
    functions: random.chance(0.4) ? size.functions : 0,
    liveValues: !crowded ? 0 : forVc4 ? random.between(20, 60) : random.between(60, 300),
    records: inCompute(0.3),
    atomics: inCompute(0.25),
    shared: inCompute(0.2),
  };
}
