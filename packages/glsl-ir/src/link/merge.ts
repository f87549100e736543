/** Merges the globals and the layouts of a stage's sources. */
import type { Stage } from '@tepui/core';
import { memberName } from '../checker/names.js';
import { layoutWords } from '../checker/stage-layout.js';
import type { InterfaceBlock, StageLayout, Variable } from '../ir/index.js';
import { noteAt, type Reporter } from '../source/reporter.js';
import type { GlslUnit } from '../unit.js';
import {
  absorb,
  invarianceAspect,
  locationAspect,
  membersMismatch,
  memoryBlockMismatch,
  variableMismatch,
  varyingAspects,
} from './declarations.js';

/** A stage whose declarations are merged, and whose code is still that of its units. */
export interface MergedStage {
  readonly stage: Stage;
  readonly units: readonly GlslUnit[];
  readonly layout: StageLayout;
  readonly variables: Variable[];
  /** What each global of each unit became. */
  readonly merged: Map<Variable, Variable>;
}

/** Blocks and built-ins have a name space for each storage. */
export function globalKey({ name, storage, block, builtin }: Variable): string {
  return block || builtin ? `${storage} ${name}` : name;
}

export function reportMismatch(
  reporter: Reporter,
  first: Pick<Variable, 'location'>,
  second: Pick<Variable, 'name' | 'location'>,
  mismatch: string,
): void {
  reporter.error(
    second.location,
    `'${second.name}' ${mismatch}`,
    noteAt(first.location, 'the other declaration is here'),
  );
}

export function mergeStage(stage: Stage, units: readonly GlslUnit[], reporter: Reporter): MergedStage {
  const result: MergedStage = { stage, units, layout: mergeLayouts(units, reporter), variables: [], merged: new Map() };
  if (units.length > 1) checkBlocks(units, reporter);
  reporter.conclude();
  const byKey = new Map<string, Variable>();
  const blocks = new Map<string, InterfaceBlock & { members: Variable[] }>();
  for (const variable of ([] as Variable[]).concat(...units.map(({ contents }) => contents.variables))) {
    const { block, storage } = variable;
    if (variable.builtin && !variable.used && variable.layout.xfbOffset === undefined && !variable.invariant) continue;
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
      merged = variable.clone();
      if (units.length > 1) byKey.set(globalKey(variable), merged);
      result.variables.push(merged);
      if (block?.packing) merged.block = { ...block, members: block.members.map((member) => member.clone()) };
      else if (block) {
        const copy = blocks.get(`${storage} ${block.name}`) ?? { ...block, members: [] };
        blocks.set(`${storage} ${block.name}`, copy);
        copy.members.push(merged);
        merged.block = copy;
      }
    }
    result.merged.set(variable, merged);
  }
  if (units.length > 1) {
    checkExposedNames(result.variables, reporter);
    checkFragCoord(units, reporter);
    checkInitializers(units, reporter);
  }
  return result;
}

const requiredLayouts: Readonly<Partial<Record<Stage, readonly (readonly [keyof StageLayout, string])[]>>> = {
  'tess-control': [['vertices', 'layout(vertices = 3) out;']],
  'tess-eval': [['inputPrimitive', 'layout(triangles) in;']],
  geometry: [
    ['inputPrimitive', 'layout(triangles) in;'],
    ['outputPrimitive', 'layout(triangle_strip) out;'],
    ['maxVertices', 'layout(max_vertices = 3) out;'],
  ],
  compute: [['localSize', 'layout(local_size_x = 64) in;']],
};

export function wholeFile({ name }: GlslUnit): Variable['location'] {
  return { file: name, line: 0, column: 0 };
}

function mergeLayouts(units: readonly GlslUnit[], reporter: Reporter): StageLayout {
  const layout: StageLayout = {};
  const [{ stage, language }] = units;
  for (const unit of units) {
    const { xfbStrides, ...settings } = unit.contents.layout;
    const check = (key: keyof StageLayout, earlier: unknown, now: unknown): void => {
      if (earlier === undefined || JSON.stringify(earlier) === JSON.stringify(now)) return;
      reporter.error(wholeFile(unit), `the ${stage} shaders disagree on ${layoutWords[key]}`);
    };
    for (const key of Object.keys(settings) as (keyof typeof settings)[]) check(key, layout[key], settings[key]);
    Object.assign(layout, settings);
    xfbStrides?.forEach((stride, buffer) => {
      const strides = (layout.xfbStrides ??= []);
      check('xfbStrides', strides[buffer], stride);
      strides[buffer] = stride;
    });
  }
  if (stage === 'compute' && language.api === 'vulkan') layout.localSize ??= [1, 1, 1];
  for (const [key, example] of requiredLayouts[stage] ?? []) {
    if (layout[key] !== undefined) continue;
    reporter.error(wholeFile(units[0]), `no ${stage} shader declares ${layoutWords[key]}`, `for example: ${example}`);
  }
  return layout;
}

/** Input and output blocks are compared as wholes, before their members are merged one by one. */
function checkBlocks(units: readonly GlslUnit[], reporter: Reporter): void {
  const first = new Map<string, InterfaceBlock>();
  for (const [key, block] of units.flatMap(({ contents }) => [...contents.blocks])) {
    const earlier = first.get(key);
    if (!earlier) first.set(key, block);
    if (!earlier || block.packing) continue;
    const mismatch =
      membersMismatch(earlier, block, [...varyingAspects, locationAspect]) ??
      (earlier.instanceName === block.instanceName ? undefined : 'has another instance name');
    if (mismatch) reportMismatch(reporter, earlier, block, mismatch);
  }
  for (const storage of ['in', 'out'] as const)
    checkPerVertexUse(first.get(`${storage} gl_PerVertex`), units, storage, reporter);
}

const perVertexNames =
  /^gl_(Position|PointSize|C(lip|ull)Distance|ClipVertex|(Front|Back).*Color|TexCoord|FogFragCoord)$/;

/** Once one shader declares `gl_PerVertex`, all that use its members on that interface must. */
export function checkPerVertexUse(
  declared: InterfaceBlock | undefined,
  units: readonly GlslUnit[],
  storage: 'in' | 'out',
  reporter: Reporter,
): void {
  const used = declared && undeclaredPerVertexUse(units, storage);
  if (used) reportMismatch(reporter, declared, used, "is used without declaring 'gl_PerVertex' as another shader does");
}

/** A member of `gl_PerVertex` that a unit uses without declaring the block. */
export function undeclaredPerVertexUse(units: readonly GlslUnit[], storage: 'in' | 'out'): Variable | undefined {
  return units
    .flatMap(({ contents }) => (contents.blocks.has(`${storage} gl_PerVertex`) ? [] : contents.variables))
    .find((variable) => variable.storage === storage && variable.used && perVertexNames.test(variable.name));
}

/** A member of a block with no instance name is a global name, which nothing else may have. */
export function checkExposedNames(variables: readonly Variable[], reporter: Reporter): void {
  const owners = new Map<string, Variable>();
  for (const variable of variables) {
    const { block, builtin } = variable;
    if (builtin || block?.instanceName) continue;
    for (const named of block?.packing ? block.members : [variable]) {
      const owner = owners.get(memberName(named)) ?? variable;
      owners.set(memberName(named), owner);
      if (owner.block?.name === block?.name) continue;
      reportMismatch(
        reporter,
        owner,
        { name: memberName(named), location: named.location },
        'belongs to another block, or to none, elsewhere',
      );
    }
  }
}

/** A global may have an initialiser in several sources only if all are one constant. */
function checkInitializers(units: readonly GlslUnit[], reporter: Reporter): void {
  const first = new Map<string, Variable>();
  for (const variable of units.flatMap(({ contents }) => contents.initialized)) {
    const earlier = first.get(variable.name);
    if (!earlier) {
      first.set(variable.name, variable);
    } else if (!earlier.value || !variable.value) {
      reportMismatch(reporter, earlier, variable, 'has several initialisers, which must all be constant');
    } else if (earlier.storage === 'const' || variable.storage === 'const') {
      const mismatch = variableMismatch(earlier, variable, []);
      if (mismatch) reportMismatch(reporter, earlier, variable, mismatch);
    }
  }
}

/** Once one shader declares `gl_FragCoord`, all that use it must. */
function checkFragCoord(units: readonly GlslUnit[], reporter: Reporter): void {
  const uses = units.flatMap(({ contents }) =>
    contents.variables
      .filter(({ name }) => name === 'gl_FragCoord')
      .map((variable) => ({ variable, declared: contents.redeclared.has(variable) })),
  );
  const declaring = uses.find(({ declared }) => declared);
  const other = uses.find(({ variable, declared }) => variable.used && !declared);
  if (declaring && other)
    reportMismatch(reporter, declaring.variable, other.variable, 'is used without being declared as in another shader');
}
