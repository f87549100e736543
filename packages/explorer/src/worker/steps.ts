/** From the compiler's steps to the entries that the user edits, and back. */
import { repeat, type Catalogue, type Pass, type Step } from '@tepui/core';
import { parsePipeline } from '@tepui/core/unstable';
import { enabled, type Entry } from '../state/pipeline.js';

export function entriesOf(steps: readonly Step[], catalogue: Catalogue): Entry[] {
  let id = 0;
  const entryOf = (step: Step): Entry =>
    'repeat' in step ? { id: id++, repeat: step.repeat.map(entryOf) } : { id: id++, pass: passText(step, catalogue) };
  return steps.map(entryOf);
}

function passText({ name, options }: Pass, { passes }: Catalogue): string {
  const defaults = settingsOf(passes.find(({ passName }) => passName === name)?.defaults ?? {});
  const settings = settingsOf(options).filter((setting) => !defaults.includes(setting));
  return settings.length > 0 ? `${name}{${settings.join(', ')}}` : name;
}

function settingsOf(options: object): string[] {
  return Object.entries(options).map(([name, value]) => `${name}=${[value].flat().join('+')}`);
}

/** Each pass is an object of its own, so that `entryIds` can say which entry a run is of. */
export function stepsOf(entries: readonly Entry[], catalogue: Catalogue) {
  const entryIds = new Map<Pass, number>();
  const own = (step: Step, id: number): Step => {
    if ('repeat' in step) return repeat(...step.repeat.map((inner) => own(inner, id)));
    const pass = { ...step };
    entryIds.set(pass, id);
    return pass;
  };
  const convert = (entry: Entry): Step | Step[] =>
    'repeat' in entry
      ? repeat(...entry.repeat.flatMap(convert))
      : parsePipeline(entry.pass, catalogue).map((step) => own(step, entry.id));
  return { steps: enabled(entries).flatMap(convert), entryIds };
}
