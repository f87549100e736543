/** Uniforms and buffers belong to the whole program, so the stages must agree on them. */
import { withoutArrays } from '@tepui/core';
import { counterType, uniformLocationCount } from '@tepui/core/unstable';
import { counterSize } from '../checker/uniforms.js';
import type { Variable } from '../ir/index.js';
import type { Language } from '../language/language.js';
import type { Reporter } from '../source/reporter.js';
import { absorb, memoryBlockMismatch, precisionAspect, variableMismatch } from './declarations.js';
import { globalKey, type MergedStage } from './merge.js';
import { reportMismatch } from './mismatch.js';
import { forEachOverlap, type Range } from './ranges.js';
import { checkExposedNames } from './stage-rules.js';

/** The declarations of each uniform and buffer, one a stage. A subroutine uniform belongs to its stage alone. */
export function groupUniforms(stages: readonly MergedStage[]): Variable[][] {
  const groups = new Map<string, Variable[]>();
  for (const variable of stages.flatMap(({ variables }) => variables)) {
    if ((variable.storage !== 'uniform' && variable.storage !== 'buffer') || variable.subroutineType) continue;
    const key = globalKey(variable);
    groups.set(key, [...(groups.get(key) ?? []), variable]);
  }
  return [...groups.values()];
}

/** Checks that the stages agree, and gives each what any of them says. */
export function unifyUniforms(groups: readonly Variable[][], language: Language, reporter: Reporter): void {
  for (const [first, ...others] of groups) {
    const agreeing = others.filter((other) => {
      const precisionCounts = language.es && (language.version > 100 || (first.used && other.used));
      const aspects = precisionCounts ? [precisionAspect] : [];
      const mismatch = memoryBlockMismatch(first, other, []) ?? variableMismatch(first, other, aspects);
      if (mismatch) reportMismatch(reporter, first, other, mismatch);
      else absorb(first, other);
      return !mismatch;
    });
    for (const other of agreeing) absorb(other, first);
  }
  checkExposedNames(
    groups.map(([first]) => first),
    reporter,
  );
}

/** Explicit locations, and the offsets of atomic counters, may not overlap. */
export function checkUniformOverlaps(uniforms: readonly Variable[], reporter: Reporter): void {
  const locations: Range[] = [];
  const counters: Range[] = [];
  for (const variable of uniforms) {
    const { type, layout } = variable;
    const { location, binding = 0, offset = 0 } = layout;
    if (location !== undefined) {
      locations.push({ variable, space: 0, start: location, end: location + uniformLocationCount(type) });
    }
    if (withoutArrays(type) === counterType) {
      counters.push({ variable, space: binding, start: offset, end: offset + counterSize(type) });
    }
  }
  forEachOverlap(locations, (a, b) =>
    reportMismatch(reporter, a.variable, b.variable, `overlaps '${a.variable.name}' at location ${b.start}`),
  );
  forEachOverlap(counters, (a, b) =>
    reportMismatch(reporter, a.variable, b.variable, `overlaps '${a.variable.name}' at offset ${b.start}`),
  );
}
