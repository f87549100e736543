/** What the code generator cannot take, so that a pipeline that lacks a needed pass is refused, and not the source. */
import type { Feature } from '@tepui/core';
import * as passes from '@tepui/lowering-passes';
import { features } from '@tepui/nir';
import { unsharedWaveSize } from './lower/choose-wave-size.js';
import { lowerArguments } from './lower/lower-arguments.js';
import { resourceIndices } from './lower/lower-descriptors.js';
import { lowerGroups } from './lower/lower-groups.js';
import { lowerNonUniform } from './lower/lower-non-uniform.js';

/** The opcodes that `lower-alu` spells out. */
export const expanded = ['flrp', 'fmod', 'frem', 'fpow', 'fdiv@16', 'fdiv@32'];

export function rejectedFeatures(): Feature[] {
  const { derefs } = features;
  const needed = [
    passes.lowerOutputsToTemporaries(),
    passes.lowerComputeSystemValues(),
    passes.lowerSubgroups(),
    passes.lowerSubgroupMasks(),
    passes.lowerTextureProjection(),
    passes.lowerRectangleTextures(),
    passes.lowerGatherOffsets(),
    passes.lowerTextureGradients(),
    passes.lowerPacking({ half: false }),
    lowerArguments(),
    passes.lowerAlu({ ops: expanded }),
    passes.lowerFloatAtomics(),
    passes.lowerDiscards(),
    lowerNonUniform(),
    passes.linkPrimitiveId(),
    passes.sizeGroups(),
    passes.lowerPatchIo(),
    passes.lowerGroupOutput(),
    passes.lowerMergedInputs(),
    lowerGroups(),
    passes.lowerInt64(),
  ];
  return [
    features.calls,
    features.returns,
    features.specConstants,
    features.vectorAlu,
    features.atomicCounters,
    ...Object.values(derefs).filter((feature) => feature !== derefs.param && feature !== derefs.private),
    features.privateVariables,
    resourceIndices,
    unsharedWaveSize,
    passes.needs.indirect.input,
    passes.needs.indirect.output,
    ...needed.flatMap(({ removes }) => removes),
    ...[passes.lowerToShuffles(), passes.lowerSmallFloats()].flatMap(({ removes }) => removes.map(passes.whereUsed)),
  ];
}
