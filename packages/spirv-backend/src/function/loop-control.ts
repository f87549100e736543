import type { Loop } from '@tepui/nir';
import { loopCounts } from '@tepui/nir/unstable';
import { enumValue, type Op } from '@tepui/spirv';
import { countedLoopControls } from '@tepui/spirv/unstable';
import type { SpirvVersion } from '../environment.js';
import type { Node } from '../module/node.js';
import type { Emitter } from './emitter.js';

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

// prettier-ignore
const opposites: Readonly<Partial<Record<Op, Op>>> = {
  SLessThan: 'SGreaterThanEqual', SGreaterThanEqual: 'SLessThan', ULessThan: 'UGreaterThanEqual',
  UGreaterThanEqual: 'ULessThan', IEqual: 'INotEqual', INotEqual: 'IEqual',
};

/**
 * NIR tests when to leave a loop, and source code when to stay. Drivers are tuned for the second form: from the first,
 * lavapipe unrolls the loops of a triangular solve into more nested branches than it can run.
 */
export function oppositeTest(e: Emitter, test: Node): Node | undefined {
  const opposite = opposites[test.op];
  return opposite && e.compute(opposite, test.shape, test.input(0), test.input(1));
}
