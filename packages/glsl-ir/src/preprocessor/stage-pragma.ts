import { stages, type Stage } from '@tepui/core';
import type { Reporter } from '../source/reporter.js';
import type { Preprocessed } from './preprocessor.js';

const shortNames: Partial<Record<Stage, string>> = {
  'ray-generation': 'raygen',
  intersection: 'intersect',
  'closest-hit': 'closest',
};
export const pragmaSpelling = (stage: Stage) => shortNames[stage] ?? stage.replace('-', '');

/** The stage that `#pragma shader_stage(...)` names, which is glslc's way for a source to say it. */
export function stageOfPragma({ directives }: Preprocessed, reporter: Reporter): Stage | undefined {
  let found: Stage | undefined;
  for (const { name, operands, index } of directives) {
    const [pragma] = operands;
    if (name.text !== 'pragma' || pragma.text !== 'shader_stage') continue;
    const text = operands.map((token) => token.text).join('');
    const stage = stages.find((each) => text.trim() === `shader_stage(${pragmaSpelling(each)})`);
    if (!stage)
      reporter.stop('invalid', pragma, `expected one of ${stages.map(pragmaSpelling).join(', ')} in parentheses`);
    if (!found && index > 0) reporter.stop('invalid', pragma, "'#pragma shader_stage' must come before all code");
    if (found && found !== stage) reporter.stop('invalid', pragma, 'an earlier pragma names another stage');
    found = stage;
  }
  return found;
}
