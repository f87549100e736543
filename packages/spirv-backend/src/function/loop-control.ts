import type { Loop } from '@tepui/nir';
import { loopCounts } from '@tepui/nir/unstable';
import { enumValue } from '@tepui/spirv';
import { countedLoopControls } from '@tepui/spirv/unstable';
import type { SpirvVersion } from '../environment.js';

/** The last operands of an `OpLoopMerge`. The hints that the version lacks, or that another rules out, are left out. */
export function loopControl({ unroll, counts }: Loop, version: SpirvVersion): number[] {
  const words = [
    enumValue('LoopControl', unroll ? ({ always: 'Unroll', never: 'DontUnroll' } as const)[unroll] : 'None'),
  ];
  if (!counts) return words;
  countedLoopControls.forEach(([name, since], i) => {
    const count = counts[loopCounts[i]];
    const isRuledOut = name.endsWith('Count')
      ? unroll === 'never'
      : name === 'DependencyLength' && counts.dependency_infinite;
    if (count === undefined || version < since || isRuledOut) return;
    words[0] |= enumValue('LoopControl', name);
    if (name !== 'DependencyInfinite') words.push(count);
  });
  return words;
}
