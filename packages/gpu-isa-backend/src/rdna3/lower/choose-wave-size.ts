import { defineNeed } from '@tepui/lowering-passes';
import { definePass } from '@tepui/nir';
import type { Rdna3Options } from '../abi.js';
import { mergeStages } from '../merge-stages.js';
import { waveSizeOf } from '../wave-size.js';

const defaults: Pick<Rdna3Options, 'waveSize'> = { waveSize: undefined };

/** A stage that requires a size may share its wave with another, which must be given that size too. */
export const unsharedWaveSize = defineNeed(
  'unshared-wave-size',
  ({ stage, info }) => info.subgroupSize !== undefined && stage !== 'compute' && stage !== 'fragment',
);

/** Records each shader's wave size as its `subgroupSize`, for the passes that compile that in. Specialize first. */
export const chooseWaveSize = definePass({
  name: 'rdna3-choose-wave-size',
  summary: "Fixes each stage's subgroup size, by what the pipeline requires and what the driver prefers.",
  defaults,
  removes: [unsharedWaveSize],
  runOnProgram(shaders, { waveSize }) {
    if (waveSize === undefined && shaders.every(({ info }) => info.subgroupSize === undefined)) return false;
    const sizes = mergeStages(shaders).flatMap((merged) => merged.map(() => waveSizeOf(merged, waveSize)));
    const changes = shaders.some(({ info }, i) => info.subgroupSize !== sizes[i]);
    shaders.forEach(({ info }, i) => (info.subgroupSize = sizes[i]));
    return changes;
  },
});
