/** `layout(...) in;` and its kin, and the arrays of vertices whose sizes they set. */
import { arrayType, type SourceLocation, type Stage } from '@tepui/core';
import { hasWorkgroups } from '@tepui/core/unstable';
import type { InputPrimitive, StageLayout, Storage, Variable } from '../ir/index.js';
import { features } from '../language/features.js';
import { blendEquations, interlockNames, packingNames } from '../language/layout-names.js';
import type { Token } from '../source/token.js';
import { isMemoryStorage, type Context, type MemoryStorage } from './context.js';
import { checkLayoutPlace, checkLimit, refuseLayout, type LayoutItem } from './layout-qualifiers.js';
import { allowOnly, type Qualifiers } from './qualifiers.js';
import { setXfbStride, streamOf, xfbBufferOf } from './transform-feedback.js';

// prettier-ignore
const primitiveSizes: Readonly<Partial<Record<InputPrimitive, number>>> = {
  points: 1, lines: 2, lines_adjacency: 4, triangles: 3, triangles_adjacency: 6,
};

/** Whether the inputs or outputs of a stage are arrays of vertices, unless they are `patch`. */
export function isPerVertex(stage: Stage, storage: Storage): boolean {
  return (
    stage === 'tess-control' || (storage === 'in' ? stage === 'tess-eval' || stage === 'geometry' : stage === 'mesh')
  );
}

/** How many vertices the arrays of a stage's inputs or outputs have, if its layout says so yet. */
export function vertexCount(
  stage: Stage,
  { storage, perPrimitive }: Variable,
  layout: StageLayout,
  maxPatchVertices: number,
): number | undefined {
  if (stage === 'mesh') return perPrimitive ? layout.maxPrimitives : layout.maxVertices;
  if (storage === 'out') return layout.vertices;
  if (stage === 'geometry') return layout.inputPrimitive && primitiveSizes[layout.inputPrimitive];
  return stage === 'fragment' ? 3 : maxPatchVertices;
}

/** Gives an array of vertices its size. Gives what is wrong, if it has another or was indexed past it. */
export function fitVertices(variable: Variable, count: number): string | undefined {
  const { type, highestIndex, block } = variable;
  const name = block?.instanceName ?? variable.name;
  if (type.kind !== 'array' || type.length === count) return undefined;
  const all = `${count} ${variable.perPrimitive ? 'primitives' : 'vertices'}`;
  if (type.length > 0) return `'${name}' has size ${type.length}, but there are ${all}`;
  variable.type = arrayType(type.element, count);
  return highestIndex < count ? undefined : `'${name}' is indexed by ${highestIndex}, but there are ${all}`;
}

/** Sizes a new array of vertices, or checks it against the layout and the earlier arrays. */
export function sizePerVertexArray(c: Context, variable: Variable): void {
  const { type, location } = variable;
  const { stage } = c.language;
  variable.perVertex = true;
  if (type.kind !== 'array') {
    const name = variable.block?.name ?? variable.name;
    c.fail(
      location,
      `'${name}' must be an array, with an element for each ${variable.perPrimitive ? 'primitive' : 'vertex'}`,
    );
  }
  const count = vertexCount(stage, variable, c.unit.layout, c.limits.get('gl_MaxPatchVertices'));
  const expected = count ?? (type.length > 0 && stage !== 'mesh' ? (c.declaredVertexCount ??= type.length) : undefined);
  const problem = expected === undefined ? undefined : fitVertices(variable, expected);
  if (problem) c.fail(location, problem);
}

// prettier-ignore
export const layoutWords: Readonly<Record<keyof StageLayout, string>> = {
  localSize: 'the workgroup size', localSizeIds: 'the workgroup size', inputPrimitive: 'the input primitive',
  outputPrimitive: 'the output primitive', maxVertices: "'max_vertices'", invocations: "'invocations'",
  vertices: "'vertices'", spacing: 'the spacing', winding: 'the winding', pointMode: "'point_mode'",
  meshPrimitive: 'the output primitive', maxPrimitives: "'max_primitives'",
  primitiveCulling: "'primitive_culling'", opacityMicromaps: 'opacity micromaps',
  earlyFragmentTests: "'early_fragment_tests'",
  interlock: 'the interlock', derivativeGroup: 'the derivative group', reconvergence: 'reconvergence',
  memoryModel: 'the memory model', deviceScope: 'the device scope',
  originUpperLeft: "'origin_upper_left'", pixelCenterInteger: "'pixel_center_integer'",
  depth: "the layout of 'gl_FragDepth'", xfbStrides: "'xfb_stride'", blendEquations: "'blend_support'", spirv: 'SPIR-V',
};

/** Sets a field of the stage's layout, which every declaration must agree on. */
export function setLayout<Key extends Exclude<keyof StageLayout, 'spirv'>>(
  c: Context,
  key: Key,
  value: StageLayout[Key],
  at: SourceLocation,
): void {
  const differs = key in c.unit.layout && String(c.unit.layout[key]) !== String(value);
  if (differs) c.error(at, `this disagrees with an earlier layout on ${layoutWords[key]}`);
  else c.unit.layout[key] = value;
}

// prettier-ignore
const choices: Readonly<Partial<Record<string, 'inputPrimitive' | 'outputPrimitive' | 'spacing' | 'winding'>>> = {
  points: 'inputPrimitive', lines: 'inputPrimitive', lines_adjacency: 'inputPrimitive', triangles: 'inputPrimitive',
  triangles_adjacency: 'inputPrimitive', quads: 'inputPrimitive', isolines: 'inputPrimitive',
  line_strip: 'outputPrimitive', triangle_strip: 'outputPrimitive',
  equal_spacing: 'spacing', fractional_even_spacing: 'spacing', fractional_odd_spacing: 'spacing',
  cw: 'winding', ccw: 'winding',
};

const switches = [
  ['point_mode', 'pointMode'],
  ['early_fragment_tests', 'earlyFragmentTests'],
] as const;

const counts = [
  ['max_vertices', 'maxVertices', 0, 'gl_MaxGeometryOutputVertices'],
  ['invocations', 'invocations', 1, 'gl_MaxGeometryShaderInvocations'],
  ['vertices', 'vertices', 1, 'gl_MaxPatchVertices'],
] as const;

const meshCounts = [
  ['max_vertices', 'maxVertices', 1, 'gl_MaxMeshOutputVerticesEXT'],
  ['max_primitives', 'maxPrimitives', 1, 'gl_MaxMeshOutputPrimitivesEXT'],
] as const;

/** A declaration of qualifiers alone. */
export function declareDefaults(c: Context, q: Qualifiers, at: Token): void {
  if (q.item('primitive_culling') && q.words.length === 1 && c.atGlobalScope) {
    checkLayoutPlace(c, q, 'alone');
    c.unit.layout.primitiveCulling = true;
    return;
  }
  const storage = q.get('storage')?.text;
  if (!q.get('layout') || (storage !== 'in' && storage !== 'out' && !isMemoryStorage(storage))) {
    c.fail(at, 'expected a type after the qualifiers');
  }
  if (!c.atGlobalScope) c.fail(q.words[0], `'layout(...) ${storage};' is not allowed inside a function`);
  allowOnly(c, q, ['layout', 'storage'], `'layout(...) ${storage};'`);
  checkLayoutPlace(c, q, `${storage}-default`);
  if (storage === 'shared') c.require(features.sharedBlocks, at);
  if (isMemoryStorage(storage)) {
    setBlockDefaults(c, q, storage);
    return;
  }
  setStageLayout(c, q, storage);
  if (storage === 'out') {
    addBlendEquations(c.unit.layout, q);
    c.defaults.stream = streamOf(c, q) ?? c.defaults.stream;
    c.defaults.xfbBuffer = xfbBufferOf(c, q) ?? c.defaults.xfbBuffer;
    setXfbStride(c, q, c.defaults.xfbBuffer);
  }
}

function addBlendEquations(layout: StageLayout, q: Qualifiers): void {
  const named = blendEquations.filter(
    (name) => q.item(`blend_support_${name}`) ?? q.item('blend_support_all_equations'),
  );
  if (named.length > 0) layout.blendEquations = [...new Set([...(layout.blendEquations ?? []), ...named])];
}

function setBlockDefaults(c: Context, q: Qualifiers, storage: MemoryStorage): void {
  const { packing, rowMajor } = c.defaults;
  packing[storage] = q.choice(packingNames) ?? packing[storage];
  if (storage === 'uniform' && packing.uniform === 'std430') c.require(features.std430Uniforms, q.words[0]);
  rowMajor[storage] = isRowMajor(q) ?? rowMajor[storage];
}

export function isRowMajor(q: Qualifiers): boolean | undefined {
  const order = q.choice(['row_major', 'column_major']);
  return order && order === 'row_major';
}

/** What a kind of primitive describes, which depends on the stage and on the side. */
function primitiveKey(c: Context, token: Token, name: string, storage: 'in' | 'out') {
  const isMesh = c.language.stage === 'mesh';
  if (storage === 'out' && (isMesh || name === 'points')) return isMesh ? 'meshPrimitive' : 'outputPrimitive';
  if (storage === 'in' && !isMesh) return 'inputPrimitive';
  refuseLayout(c, token, `'layout(...) ${storage};'`);
  return undefined;
}

function setStageLayout(c: Context, q: Qualifiers, storage: 'in' | 'out'): void {
  const { stage } = c.language;
  for (const { name, token } of q.layout) {
    const key = choices[name] === 'inputPrimitive' ? primitiveKey(c, token, name, storage) : choices[name];
    if (key) setLayout(c, key, name as StageLayout[typeof key], token);
    if (interlockNames.includes(name))
      setLayout(c, 'interlock', name.replace('_interlock', '') as StageLayout['interlock'], token);
    if (name.startsWith('derivative_group_'))
      setLayout(c, 'derivativeGroup', name.includes('quads') ? 'quads' : 'linear', token);
  }
  for (const [name, key] of switches) if (q.item(name)) c.unit.layout[key] = true;
  for (const [name, key, least, limit] of stage === 'mesh' ? meshCounts : counts) {
    const item = q.item(name);
    if (item?.value === undefined) continue;
    if (item.value < least) c.fail(item.token, `'${name}' must be at least ${least}`);
    checkLimit(c, item.token, `'${name} = ${item.value}'`, item.value, limit);
    setLayout(c, key, item.value, item.token);
  }
  if (hasWorkgroups(stage)) setLocalSize(c, q);
  const arrays = c.unit.variables.filter((variable) => variable.perVertex && variable.storage === storage);
  const problems = arrays.map((variable) => {
    const count = vertexCount(stage, variable, c.unit.layout, c.limits.get('gl_MaxPatchVertices'));
    return count === undefined ? undefined : fitVertices(variable, count);
  });
  const problem = problems.find((found) => found !== undefined);
  if (problem) c.error(q.words[0], problem);
}

function setLocalSize(c: Context, q: Qualifiers): void {
  const axes = (suffix: string): (LayoutItem | undefined)[] =>
    ['x', 'y', 'z'].map((axis) => q.item(`local_size_${axis}${suffix}`));
  const { layout } = c.unit;
  const [sizes, ids] = [axes(''), axes('_id')];
  const at = q.words[0];
  // Vulkan lets each axis be given in a declaration of its own.
  const earlier = c.language.api === 'vulkan' ? layout.localSize : undefined;
  if (ids.some(Boolean)) layout.localSizeIds = ids.map((item, axis) => item?.value ?? layout.localSizeIds?.[axis]);
  else if (!sizes.some(Boolean)) return;
  const [x, y, z] = sizes.map((item, axis) => item?.value ?? earlier?.[axis] ?? 1);
  if (earlier?.every((size, axis) => size === 1 || size === [x, y, z][axis])) delete layout.localSize;
  const most = c.limits.vector('gl_MaxComputeWorkGroupSize');
  sizes.forEach((item, axis) => {
    if (item?.value === undefined || (item.value > 0 && item.value <= most[axis])) return;
    c.fail(item.token, `'${item.name}' must be from 1 to ${most[axis]}`);
  });
  checkLimit(c, at, `a workgroup of ${x * y * z} invocations`, x * y * z, 'gl_MaxComputeWorkGroupInvocations');
  setLayout(c, 'localSize', [x, y, z], at);
}
