/** From the compiler's steps to the entries that the user edits, and back. */
import { repeat, type Catalogue, type Pass, type Step } from '@tepui/core';
import { parsePipeline } from '@tepui/core/unstable';
import { enabled, withIds, type Draft, type Entry, type StepId } from '../state/pipeline.js';
import type { PassInfo } from './report.js';

const isWord = (value: unknown) => ['number', 'boolean', 'string'].includes(typeof value);
const setting = (name: string, value: unknown) => `${name}=${[value].flat().join('+')}`;

/** The options that pipeline text can set. It goes by the kinds of their defaults. */
function settingsOf(options: object, defaults: object): string[] {
  const standards = new Map<string, unknown>(Object.entries(defaults));
  return Object.entries(options)
    .filter(([name, value]) => [standards.get(name), value].flat().every(isWord))
    .map(([name, value]) => setting(name, value));
}

export function passInfos({ passes, presets }: Catalogue): Map<string, PassInfo> {
  const infos = new Map<string, PassInfo>([
    ['repeat', { summary: 'Runs its passes until none makes a change.', options: [] }],
  ]);
  for (const name of presets.keys())
    infos.set(name, { summary: 'A preset, which stands for several passes.', options: [] });
  for (const { passName, summary, defaults } of passes)
    infos.set(passName, { summary, options: settingsOf(defaults, defaults) });
  return infos;
}

/** A target's own pipeline. */
export class Standard {
  readonly entries: readonly Entry[];
  /** Its passes may have options that text cannot spell, such as a driver's layouts. So the same text means the same pass. */
  private readonly byText = new Map<string, Pass>();

  constructor(
    steps: readonly Step[],
    private readonly catalogue: Catalogue,
  ) {
    this.entries = withIds(steps.map((step) => this.draftOf(step)));
  }

  /** Each pass is an object of its own, so that `entryIds` can say which entry a run is of. */
  stepsOf(entries: readonly Entry[]) {
    const entryIds = new Map<Pass, StepId>();
    const own = (step: Step, id: StepId): Step => {
      if ('repeat' in step) return repeat(...step.repeat.map((inner) => own(inner, id)));
      const pass = { ...step };
      entryIds.set(pass, id);
      return pass;
    };
    const convert = (entry: Entry): Step | Step[] => {
      if ('repeat' in entry) return repeat(...entry.repeat.flatMap(convert));
      const known = this.byText.get(entry.pass);
      return (known ? [known] : parsePipeline(entry.pass, this.catalogue)).map((step) => own(step, entry.id));
    };
    return { steps: enabled(entries).flatMap(convert), entryIds };
  }

  private draftOf(step: Step): Draft {
    if ('repeat' in step) return { repeat: step.repeat.map((inner) => this.draftOf(inner)) };
    const defaults = this.catalogue.passes.find(({ passName }) => passName === step.name)?.defaults ?? {};
    const usual = settingsOf(defaults, defaults);
    const settings = settingsOf(step.options, defaults).filter((each) => !usual.includes(each));
    const pass = settings.length > 0 ? `${step.name}{${settings.join(', ')}}` : step.name;
    this.byText.set(pass, step);
    return { pass };
  }
}
