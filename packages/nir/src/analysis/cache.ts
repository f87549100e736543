import type { NirFunction } from '../ir/control-flow.js';

/**
 * Makes `compute` a cached analysis. The IR counts its own edits, so a result is kept exactly as long as what it
 * depends on is untouched, and no pass has to say what it preserves. A result that a pass holds on to while it edits
 * describes the function as it was.
 */
export function defineAnalysis<Result>(
  dependsOn: 'control-flow' | 'instructions',
  compute: (fn: NirFunction) => Result,
): (fn: NirFunction) => Result {
  return (fn) => {
    const version = dependsOn === 'control-flow' ? fn.controlFlowVersion : fn.version;
    const cached = fn.analyses.get(compute);
    if (cached?.version === version) return cached.result as Result;
    const result = compute(fn);
    fn.analyses.set(compute, { version, result });
    return result;
  };
}
