import type { NirFunction } from '../ir/control-flow.js';

/** Numbers the analyses as they are defined. No result depends on the numbers. */
let count = 0;

/**
 * Makes `compute` a cached analysis. The IR counts its own edits, so a result is kept exactly as long as what it
 * depends on is untouched, and no pass has to say what it preserves. A result that a pass holds on to while it edits
 * describes the function as it was.
 */
export function defineAnalysis<Result>(
  dependsOn: 'control-flow' | 'instructions',
  compute: (fn: NirFunction) => Result,
): (fn: NirFunction) => Result {
  const number = count++;
  return (fn) => {
    const version = dependsOn === 'control-flow' ? fn.controlFlowVersion : fn.version;
    const cached = fn.analyses[number];
    if (cached?.version === version) return cached.result as Result;
    const result = compute(fn);
    fn.analyses[number] = { version, result };
    return result;
  };
}

/** A side table of numbers. V8 makes a short one faster in this way than with `fill`, or as a typed array. */
export function zeros(length: number): number[] {
  const table = new Array<number>(length);
  for (let i = 0; i < length; i++) table[i] = 0;
  return table;
}
