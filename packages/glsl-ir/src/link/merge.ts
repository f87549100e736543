/** Merges the globals and the layouts of a stage's sources. */
import type { Stage } from '@tepui/core';
import { hasWorkgroups } from '@tepui/core/unstable';
import { declareVerbatim } from '@tepui/nir/unstable';
import { layoutWords } from '../checker/stage-layout.js';
import type { InterfaceBlock, StageLayout, Variable } from '../ir/index.js';
import type { Reporter } from '../source/reporter.js';
import type { GlslUnit } from '../unit.js';
import { absorb, invarianceAspect, memoryBlockMismatch, variableMismatch, varyingAspects } from './declarations.js';
import { reportMismatch, wholeFile } from './mismatch.js';
import { checkBlocks, checkExposedNames, checkFragCoord, checkInitializers } from './stage-rules.js';

/** A stage whose declarations are merged, and whose code is still that of its units. */
export interface MergedStage {
  readonly stage: Stage;
  readonly units: readonly GlslUnit[];
  readonly layout: StageLayout;
  readonly variables: Variable[];
  /** Its variables are those of its one unit, and no copies: see `in-place.ts`. */
  readonly isInPlace: boolean;
  /** Otherwise, what each global of each unit became. */
  readonly merged: Map<Variable, Variable>;
}

/** Blocks and built-ins have a name space for each storage. */
export function globalKey({ name, storage, block, builtin }: Variable): string {
  return block || builtin ? `${storage} ${name}` : name;
}

/** A decoration on a built-in counts even if nothing writes that. Vulkan has no layer in a control shader, though. */
const isDecorated = ({ layout }: Variable, stage: Stage) => layout.spirv !== undefined && stage !== 'tess-control';

const declaredIn = (units: readonly GlslUnit[]): readonly Variable[] =>
  units.length === 1 ? units[0].contents.variables : units.flatMap(({ contents }) => contents.variables);

function withMembers({ name, instanceName, packing, rank, location }: InterfaceBlock, members: Variable[]) {
  return { name, instanceName, packing, rank, members, location };
}

export function mergeStage(
  stage: Stage,
  units: readonly GlslUnit[],
  isInPlace: boolean,
  reporter: Reporter,
): MergedStage {
  const layout = mergeLayouts(units, reporter);
  const result: MergedStage = { stage, units, layout, variables: [], isInPlace, merged: new Map() };
  if (units.length > 1) checkBlocks(units, reporter);
  reporter.conclude();
  const byKey = new Map<string, Variable>();
  const blocks = new Map<string, InterfaceBlock & { members: Variable[] }>();
  for (const variable of declaredIn(units)) {
    const { block, storage } = variable;
    if (
      variable.builtin &&
      !variable.used &&
      variable.layout.xfbOffset === undefined &&
      !variable.invariant &&
      !isDecorated(variable, stage)
    )
      continue;
    let merged = units.length > 1 ? byKey.get(globalKey(variable)) : undefined;
    if (merged) {
      const mismatch =
        memoryBlockMismatch(merged, variable, []) ??
        variableMismatch(merged, variable, [...varyingAspects, invarianceAspect]);
      if (mismatch) reportMismatch(reporter, merged, variable, mismatch);
      else absorb(merged, variable);
      merged.used ||= variable.used;
      merged.written ||= variable.written;
    } else {
      merged = isInPlace ? variable : variable.clone();
      if (units.length > 1) byKey.set(globalKey(variable), merged);
      result.variables.push(merged);
      if (block?.packing && !isInPlace)
        merged.block = withMembers(
          block,
          block.members.map((member) => member.clone()),
        );
      else if (block && !block.packing) {
        const copy = blocks.get(`${storage} ${block.name}`) ?? withMembers(block, []);
        blocks.set(`${storage} ${block.name}`, copy);
        copy.members.push(merged);
        merged.block = copy;
      }
    }
    if (!isInPlace) result.merged.set(variable, merged);
  }
  checkSharedBlocks(result.variables, reporter);
  if (units.length > 1) {
    checkExposedNames(result.variables, reporter);
    checkFragCoord(units, reporter);
    checkInitializers(units, reporter);
  }
  return result;
}

function checkSharedBlocks(variables: readonly Variable[], reporter: Reporter): void {
  const loose = variables.find(({ storage, block }) => storage === 'shared' && !block);
  if (!loose || !variables.some(({ storage, block }) => storage === 'shared' && block)) return;
  reporter.error(loose.location, `'${loose.name}' must be in a block, since other shared variables are`);
}

const requiredLayouts: Readonly<Partial<Record<Stage, readonly (readonly [keyof StageLayout, string])[]>>> = {
  'tess-control': [['vertices', 'layout(vertices = 3) out;']],
  'tess-eval': [['inputPrimitive', 'layout(triangles) in;']],
  geometry: [
    ['inputPrimitive', 'layout(triangles) in;'],
    ['outputPrimitive', 'layout(triangle_strip) out;'],
    ['maxVertices', 'layout(max_vertices = 3) out;'],
  ],
  mesh: [
    ['meshPrimitive', 'layout(triangles) out;'],
    ['maxVertices', 'layout(max_vertices = 64) out;'],
    ['maxPrimitives', 'layout(max_primitives = 126) out;'],
  ],
  compute: [['localSize', 'layout(local_size_x = 64) in;']],
};

/** What a geometry shader gives that passes its primitive through. */
const passedPrimitives: Readonly<Partial<Record<string, readonly [StageLayout['outputPrimitive'], number]>>> = {
  points: ['points', 1],
  lines: ['line_strip', 2],
  triangles: ['triangle_strip', 3],
};

function fitsQuads(group: 'quads' | 'linear', [x, y, z]: readonly number[] = [1, 1, 1]): boolean {
  return group === 'quads' ? x % 2 === 0 && y % 2 === 0 : (x * y * z) % 4 === 0;
}

function mergeLayouts(units: readonly GlslUnit[], reporter: Reporter): StageLayout {
  const { stage, language, contents } = units[0];
  const layout = { ...contents.layout };
  for (const unit of units.slice(1)) {
    const { xfbStrides, blendEquations, spirv, ...settings } = unit.contents.layout;
    const check = (key: keyof StageLayout, earlier: unknown, now: unknown): void => {
      if (earlier === undefined || JSON.stringify(earlier) === JSON.stringify(now)) return;
      reporter.error(wholeFile(unit), `the ${stage} shaders disagree on ${layoutWords[key]}`);
    };
    for (const key of Object.keys(settings) as (keyof typeof settings)[]) check(key, layout[key], settings[key]);
    Object.assign(layout, settings);
    if (spirv) declareVerbatim(layout, spirv);
    if (blendEquations) layout.blendEquations = [...new Set([...(layout.blendEquations ?? []), ...blendEquations])];
    xfbStrides?.forEach((stride, buffer) => {
      const strides = (layout.xfbStrides = layout.xfbStrides?.slice() ?? []);
      check('xfbStrides', strides[buffer], stride);
      strides[buffer] = stride;
    });
  }
  if (hasWorkgroups(stage) && language.api === 'vulkan') layout.localSize ??= [1, 1, 1];
  if (layout.derivativeGroup && !layout.localSizeIds && !fitsQuads(layout.derivativeGroup, layout.localSize)) {
    reporter.error(wholeFile(units[0]), 'the workgroup does not divide into the groups of four that derivatives need');
  }
  const passed =
    layout.spirv?.capabilities?.includes('GeometryShaderPassthroughNV') &&
    passedPrimitives[layout.inputPrimitive ?? ''];
  if (passed)
    [layout.outputPrimitive, layout.maxVertices] = [
      layout.outputPrimitive ?? passed[0],
      layout.maxVertices ?? passed[1],
    ];
  for (const [key, example] of requiredLayouts[stage] ?? []) {
    if (layout[key] !== undefined) continue;
    reporter.error(wholeFile(units[0]), `no ${stage} shader declares ${layoutWords[key]}`, `for example: ${example}`);
  }
  return layout;
}
