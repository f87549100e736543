/**
 * Ways to extend a preset or a target's pipeline. Each returns new steps, and throws if the named pass is not there.
 */
import { CompileError } from '../diagnostics.js';
import { didYouMean } from '../suggest.js';
import { flatten, repeat, type Pass, type Step } from './pass.js';

/** `change` gets each run of the pass, with its position among them, and how many there are. */
function edit(
  steps: readonly Step[],
  name: string,
  change: (pass: Pass, position: number, count: number) => Step[],
): Step[] {
  const names = flatten(steps).map((pass) => pass.name);
  const count = names.filter((other) => other === name).length;
  if (count === 0) {
    throw CompileError.of('invalid', `the pipeline has no pass '${name}'`, undefined, didYouMean(name, names));
  }
  let position = 0;
  const visit = (step: Step): Step[] => {
    if ('repeat' in step) return [repeat(...step.repeat.flatMap(visit))];
    return step.name === name ? change(step, position++, count) : [step];
  };
  return steps.flatMap(visit);
}

/** Before the first run of the pass. */
export function insertBefore(steps: readonly Step[], name: string, ...added: Step[]): Step[] {
  return edit(steps, name, (pass, position) => (position === 0 ? [...added, pass] : [pass]));
}

/** After the last run of the pass. */
export function insertAfter(steps: readonly Step[], name: string, ...added: Step[]): Step[] {
  return edit(steps, name, (pass, position, count) => (position === count - 1 ? [pass, ...added] : [pass]));
}

/** In place of every run of the pass. */
export function replacePass(steps: readonly Step[], name: string, ...replacement: Step[]): Step[] {
  return edit(steps, name, () => replacement);
}

/** `steps` without any run of the named pass. */
export function dropPass(steps: readonly Step[], name: string): Step[] {
  return replacePass(steps, name);
}
