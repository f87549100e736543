/** The rules that can be checked only once all of a source is read. */
import { type Stage } from '@tepui/core';
import { hasWorkgroups, isRayStage } from '@tepui/core/unstable';
import type { ShaderFunction, Variable } from '../ir/index.js';
import { features, type Feature } from '../language/features.js';
import { calleesFirst } from '../link/call-graph.js';
import type { Reporter } from '../source/reporter.js';
import type { Token } from '../source/token.js';
import type { Context } from './context.js';
import { checkReads } from './lvalues.js';

const stageFeatures: Partial<Record<Stage, Feature>> = {
  'tess-control': features.tessellationStage,
  'tess-eval': features.tessellationStage,
  geometry: features.geometryStage,
  compute: features.computeStage,
  task: features.meshStage,
  mesh: features.meshStage,
};

/** Called once the directives at the top of the source have been obeyed. */
export function checkStage(c: Context, at: Token): void {
  const { stage, es } = c.language;
  const feature = isRayStage(stage) ? features.rayStage : stageFeatures[stage];
  if (!feature || c.has(feature)) return;
  if (es || hasWorkgroups(stage) || isRayStage(stage)) {
    c.reporter.stop('invalid', at, c.refusal(feature.description, feature));
  }
  c.tolerate(feature, at);
}

export function checkWholeUnit(c: Context): void {
  const { language, unit, reporter } = c;
  if (unit.callees.size > 0) {
    const callers = [...unit.callees.keys()].filter((caller) => caller !== undefined);
    calleesFirst(callers, (caller): Iterable<ShaderFunction> => unit.callees.get(caller) ?? [], reporter);
  }
  if (c.hasWriteOnlyBuffers && !c.followsGlslc)
    for (const { body } of [...unit.functions.values()].flat()) checkReads(c, body);
  if (c.invariantAll) for (const variable of unit.variables) variable.invariant ||= variable.storage === 'out';
  if (language.extensions.has('EXT_opacity_micromap')) unit.layout.opacityMicromaps = true;
  if (language.stage !== 'fragment') return;
  if (language.api === 'vulkan') unit.layout.originUpperLeft = true;
  checkColourOutputs(unit.variables, reporter);
  if (!language.es) return;
  const outputs = unit.variables.filter(({ storage, builtin }) => storage === 'out' && !builtin);
  const unplaced = outputs.find(({ layout }) => layout.location === undefined);
  if (outputs.length > 1 && unplaced && !language.extensions.has('EXT_blend_func_extended')) {
    c.reportMissing(
      'layout',
      unplaced.location,
      `'${unplaced.name}' needs a location, since there are several outputs`,
    );
  }
}

/** A fragment shader writes its colours in one way: `gl_FragColor`, `gl_FragData` or outputs of its own. */
export function checkColourOutputs(variables: readonly Variable[], reporter: Reporter): void {
  const written = variables.filter(({ storage, written }) => storage === 'out' && written);
  if (written.length < 2) return;
  const ways = [
    written.find(({ name }) => name === 'gl_FragColor' || name === 'gl_SecondaryFragColorEXT'),
    written.find(({ name }) => name === 'gl_FragData' || name === 'gl_SecondaryFragDataEXT'),
    written.find(({ builtin }) => !builtin),
  ].filter((variable) => variable !== undefined);
  if (ways.length > 1) {
    reporter.error(ways[1].location, `a shader cannot write both '${ways[0].name}' and '${ways[1].name}'`);
  }
}
