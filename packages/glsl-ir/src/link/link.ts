/**
 * GLSL's own rules for making a program of sources. Locations and bindings are assigned later, on NIR, where SPIR-V
 * programs share that work.
 */
import { checkOptions, stages, type Diagnostic, type Stage } from '@tepui/core';
import { stageConflict, withinStack } from '@tepui/core/unstable';
import { linkOptionShapes } from '../check-options.js';
import type { LinkedShader } from '../ir/index.js';
import type { Language } from '../language/language.js';
import { Reporter } from '../source/reporter.js';
import type { GlslUnit } from '../unit.js';
import { linkCode } from './code.js';
import { isComplete, linkInPlace } from './in-place.js';
import { checkLocations } from './locations.js';
import { mergeStage } from './merge.js';
import { wholeFile } from './mismatch.js';
import { checkOutputs } from './outputs.js';
import { sizeArrays } from './sizes.js';
import { checkUniformOverlaps, groupUniforms, unifyUniforms } from './uniforms.js';
import { matchVaryings, requirePerVertex } from './varyings.js';

/** For `linkGlsl`. */
export interface GlslLinkOptions {
  /**
   * Lets the program lack stages that a whole pipeline needs. With `true` each stage is a program of its own, so that
   * their interfaces need not match; with `'program'` they are one. By default `true` if there is only one stage.
   */
  readonly separable?: boolean | 'program';
}

/** Linked shaders, one a stage. */
export interface GlslProgram {
  /** In pipeline order. */
  readonly shaders: readonly LinkedShader[];
  /** The stage of each source or unit, in the order given. */
  readonly sourceStages: readonly Stage[];
  /** Those of the units, and then the linker's own. */
  readonly warnings: readonly Diagnostic[];
}

/** Links units into one shader a stage, or throws a `CompileError`. */
export function linkGlsl(units: readonly GlslUnit[], options: GlslLinkOptions = {}): GlslProgram {
  checkOptions(options, linkOptionShapes);
  return linkUnits(units, options, false);
}

/** With `consumesUnits`, nothing else will use the units, so the program may take over their trees. */
export function linkUnits(units: readonly GlslUnit[], options: GlslLinkOptions, consumesUnits: boolean): GlslProgram {
  const reporter = new Reporter();
  if (units.length === 0) reporter.stop('invalid', undefined, 'a program needs at least one shader');
  const present = stages.filter((stage) => units.some((unit) => unit.stage === stage));
  const language = programLanguage(units, reporter);
  const { separable = present.length === 1 } = options;
  checkStages(present, units, separable !== false, reporter);
  const merged = present.map((stage) => {
    const own = units.filter((unit) => unit.stage === stage);
    return mergeStage(stage, own, consumesUnits && own.length === 1 && isComplete(own[0]), reporter);
  });
  // Vulkan ties stages together by numbers alone: locations, sets and bindings.
  const byName = language.api === 'opengl';
  const uniforms = byName ? groupUniforms(merged) : [];
  if (byName) unifyUniforms(uniforms, language, reporter);
  reporter.conclude();

  merged.forEach((stage, i) => {
    sizeArrays(stage, reporter);
    checkLocations(stage, language, reporter);
    checkOutputs(stage, language, reporter);
    const subroutineUniforms = stage.variables.filter(({ subroutineType }) => subroutineType);
    if (subroutineUniforms.length > 0) checkUniformOverlaps(subroutineUniforms, reporter);
    if (!byName || i === 0 || separable === true) return;
    matchVaryings(merged[i - 1], stage, language, reporter);
    if (separable && language.atLeast(150)) requirePerVertex(merged[i - 1], stage, reporter);
  });
  const oneOfEach = uniforms.map(([first]) => first);
  if (oneOfEach.length > 0) checkUniformOverlaps(oneOfEach, reporter);
  const shaders = merged.map((stage) =>
    stage.isInPlace ? linkInPlace(stage, reporter) : withinStack(() => linkCode(stage, reporter)),
  );
  const sourceStages = units.map(({ stage }) => stage);
  const warnings: Diagnostic[] = [];
  for (const unit of units) for (const warning of unit.warnings) warnings.push(warning);
  return { shaders, sourceStages, warnings: [...warnings, ...reporter.conclude()] };
}

/** A program follows the rules of the latest version in it. */
function programLanguage(units: readonly GlslUnit[], reporter: Reporter): Language {
  const [{ language: first, name }] = units;
  for (const unit of units) {
    const { language } = unit;
    if (language.api !== first.api) {
      reporter.stop(
        'invalid',
        wholeFile(unit),
        `this is for ${language.api}, but '${name}' is for ${first.api}`,
        'give the API',
      );
    }
    const compatible = language.es === first.es && (!first.es || language.version === first.version);
    if (!compatible && first.api === 'opengl') {
      reporter.stop(
        'invalid',
        wholeFile(unit),
        `${language.name} cannot be linked with ${first.name}, which '${name}' is in`,
      );
    }
  }
  return units.reduce((latest, { language }) => (language.version > latest.version ? language : latest), first);
}

function checkStages(
  present: readonly Stage[],
  units: readonly GlslUnit[],
  separable: boolean,
  reporter: Reporter,
): void {
  const at = wholeFile(units[0]);
  const conflict = stageConflict(present);
  if (conflict) reporter.stop('invalid', at, conflict);
  const { es, api } = units[0].language;
  if (separable || api === 'vulkan' || present[0] === 'compute') return;
  const needed = new Set<Stage>(es ? ['vertex', 'fragment'] : []);
  if (present[0] !== 'fragment') needed.add('vertex');
  if (present.includes('tess-control')) needed.add('tess-eval');
  if (es && present.includes('tess-eval')) needed.add('tess-control');
  const missing = stages.find((stage) => needed.has(stage) && !present.includes(stage));
  if (missing) reporter.stop('invalid', at, `this program needs a ${missing} shader, unless it is separable`);
}
