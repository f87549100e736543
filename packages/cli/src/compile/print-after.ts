/** `--print-after`: writes the IR after the passes and the back-end phases that are asked for. */
import type { CompileOptions } from '@tepui/compiler';
import type { Diagnostic, Stage } from '@tepui/core';
import { didYouMean } from '@tepui/core/unstable';
import { tell } from '../standard-streams.js';

type Hooks = Pick<CompileOptions, 'aroundPass' | 'afterPhase' | 'runEveryPass'>;

/** @param wanted Names of passes and phases. `all` stands for each one that changes the IR. */
export function printAfter(wanted: readonly string[]): { hooks: Hooks; warnings: () => Diagnostic[] } {
  const names = wanted.filter((name) => name !== 'all');
  const wantsAll = wanted.includes('all');
  const ran = new Set<string>();
  // A phase does not say whether it changed anything, so its text is compared with the one before.
  const lastText = new Map<Stage, string>();
  const show = (heading: string, text: string) => tell(`// after ${heading}\n${text}\n`);

  const hooks: Hooks = {
    runEveryPass: names.length > 0,
    aroundPass({ name, ir }, shaders, run) {
      const changed = run();
      ran.add(name);
      if (names.includes(name) || (wantsAll && changed)) {
        show(changed ? name : `${name} (no change)`, shaders.map((shader) => ir.print(shader)).join('\n'));
      }
      return changed;
    },
    afterPhase({ name, stage, print }) {
      ran.add(name);
      if (!wantsAll && !names.includes(name)) return;
      const text = print();
      if (names.includes(name) || text !== lastText.get(stage)) show(`${name} (${stage})`, text);
      lastText.set(stage, text);
    },
  };
  const warningFor = (name: string): Diagnostic => {
    const hint = didYouMean(name, ran);
    const message = `--print-after: no pass or phase '${name}' left any IR to print`;
    return { severity: 'warning', cause: 'invalid', message, notes: hint ? [{ message: hint }] : [] };
  };
  return { hooks, warnings: () => names.filter((name) => !ran.has(name)).map(warningFor) };
}
