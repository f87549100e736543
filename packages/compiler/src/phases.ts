/** Joins a back end's phases to the hooks with which a caller times them and looks at what they leave. */
import type { TargetContext } from '@tepui/core';
import type { CompileOptions } from './options.js';

export const justRun = <T>(_name: string, run: () => T): T => run();

export function phaseRunner({ aroundPhase = justRun, afterPhase }: CompileOptions): TargetContext['phase'] {
  return (name, run, output) => {
    const result = aroundPhase(name, run);
    if (!afterPhase || !output) return result;
    let isCurrent = true;
    const print = () => {
      if (!isCurrent) throw new Error(`what '${name}' leaves can be printed only until 'afterPhase' returns`);
      return output.print(result);
    };
    afterPhase({ name, stage: output.stage, print });
    isCurrent = false;
    return result;
  };
}
