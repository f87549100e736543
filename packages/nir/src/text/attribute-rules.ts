/** The values that attributes may have. A name means the same wherever it stands. */
import type { ResourceKind } from '@tepui/core';
import { interfaceBuiltins, systemValueShapes } from '../ir/builtins.js';
import { subgroupSizes, type ShaderInfo } from '../ir/shader.js';
import { aluOpNamed } from '../ops/alu.js';
import { rayQueryProperties } from '../ops/ray-query-properties.js';

export interface Rule {
  /** Ends the sentence "'name' takes …". */
  readonly wanted: string;
  accepts(value: unknown): boolean;
}

const ofKind = (kind: string): Rule => ({ wanted: `a ${kind}`, accepts: (value) => typeof value === kind });
const [flag, text] = [ofKind('boolean'), ofKind('string')];

const oneOf = (...choices: readonly unknown[]): Rule => ({
  wanted: `one of ${choices.join(', ')}`,
  accepts: (value) => choices.includes(value),
});

const integer = (least: number, most: number): Rule => ({
  wanted: `an integer from ${least} to ${most}`,
  accepts: (value) => typeof value === 'number' && Number.isInteger(value) && value >= least && value <= most,
});

const listOf = (item: Rule, ...lengths: number[]): Rule => ({
  wanted: `a list of ${lengths.join(' or ') || 'any number of'} items, each ${item.wanted}`,
  accepts: (value) =>
    Array.isArray(value) &&
    (lengths.length === 0 || lengths.includes(value.length)) &&
    value.every((element) => item.accepts(element)),
});

function fieldsOf(value: unknown): Partial<Record<string, unknown>> {
  return typeof value === 'object' ? { ...value } : {};
}

const record = (fields: Readonly<Record<string, Rule>>): Rule => ({
  wanted: `{${Object.keys(fields).join(', ')}}`,
  accepts: (value) => Object.entries(fields).every(([key, rule]) => rule.accepts(fieldsOf(value)[key])),
});

const word = integer(0, 2 ** 32 - 1);
const base = integer(-(2 ** 31), 2 ** 32 - 1);
const small = integer(0, 65535);
const bitSize = oneOf(1, 8, 16, 32, 64);
const floatSizes = listOf(oneOf(16, 32, 64));
const scope = oneOf('none', 'subgroup', 'workgroup', 'device');
const powersOfTwo = Array.from({ length: 32 }, (_, exponent) => 2 ** exponent);

/** Whether `value` is a scalar of `size` bits, as the IR keeps one. */
export function isBits(value: unknown, size: number): boolean {
  if (size !== 64) return integer(0, 2 ** size - 1).accepts(value);
  return typeof value === 'bigint' && value === BigInt.asUintN(64, value);
}

export const specExpression: Rule = {
  wanted: 'a specialization expression',
  accepts(expression) {
    const { kind, bitSize: size, value, id, op, operands } = fieldsOf(expression);
    if (!bitSize.accepts(size)) return false;
    if (kind === 'literal' || kind === 'constant') {
      return isBits(value, Number(size)) && (kind === 'literal' || word.accepts(id));
    }
    const arity = typeof op === 'string' ? aluOpNamed(op)?.sources.length : undefined;
    return kind === 'op' && arity !== undefined && listOf(specExpression, arity).accepts(operands);
  },
};

const optional = (rule: Rule): Rule => ({ ...rule, accepts: (value) => value === undefined || rule.accepts(value) });
const either = (a: Rule, b: Rule): Rule => ({
  wanted: `${a.wanted} or ${b.wanted}`,
  accepts: (value) => a.accepts(value) || b.accepts(value),
});
const some = (item: Rule): Rule => optional(listOf(item));

const numberClass = oneOf('bool', 'int', 'uint', 'float');
const spirvName = either(text, word);
const spirvId = either(record({ variable: text }), record({ type: numberClass, value: specExpression }));
const annotations = some(
  record({ name: spirvName, literals: some(spirvName), strings: some(text), ids: some(spirvId) }),
);
/** Of a shader, or of a variable. */
const spirv = record({
  capabilities: some(spirvName),
  extensions: some(text),
  modes: annotations,
  intrinsics: optional(flag),
  decorations: annotations,
  storageClass: optional(spirvName),
});

// prettier-ignore
const infoRules: Record<Exclude<keyof ShaderInfo, 'api'>, Rule> = {
  file: text, pipeline: text, linked: flag, portable: flag, fastMath: flag,
  specConstants: listOf(record({ id: word, name: text, type: text, value: text })),
  subroutines: listOf(record({ name: text, index: word })),
  sharedSize: word, scratchSize: word, constantData: listOf(word),
  subgroupSize: oneOf(...subgroupSizes), fullSubgroups: flag,
  memoryModel: oneOf('vulkan'), deviceScope: flag,
  roundsToNearest: floatSizes, roundsToZero: floatSizes, flushesDenormals: floatSizes, keepsDenormals: floatSizes,
  keepsSpecials: floatSizes, fastMathFlags: flag, reconvergence: oneOf('subgroup-uniform', 'maximal'),
  xfbStrides: listOf(word),
  spirv, earlySubgroups: listOf(oneOf('ballot', 'vote')), blendEquations: listOf(text),
  workgroupSize: listOf(integer(1, 2 ** 32 - 1), 3),
  specWorkgroupSize: listOf(specExpression, 3),
  earlyFragmentTests: flag, postDepthCoverage: flag, perSample: flag, originUpperLeft: flag, pixelCenterInteger: flag,
  interlock: oneOf('pixel_ordered', 'pixel_unordered', 'sample_ordered', 'sample_unordered'),
  derivativeGroup: oneOf('quads', 'linear'),
  depthLayout: oneOf('any', 'greater', 'less', 'unchanged'),
  inputPrimitive: oneOf('points', 'lines', 'lines_adjacency', 'triangles', 'triangles_adjacency'),
  outputPrimitive: oneOf('points', 'line_strip', 'triangle_strip'),
  meshPrimitive: oneOf('points', 'lines', 'triangles'), outputPrimitives: small,
  primitiveCulling: flag, opacityMicromaps: flag,
  outputVertices: small, invocations: small,
  tessPrimitive: oneOf('triangles', 'quads', 'isolines'),
  tessSpacing: oneOf('equal', 'fractional_even', 'fractional_odd'),
  tessWinding: oneOf('cw', 'ccw'),
  tessPointMode: flag,
  patchVertices: small, groupLanes: small, groupVertices: small, groupPrimitives: small, groupInvocations: small,
};

// prettier-ignore
const resourceKinds: ResourceKind[] = [
  'uniform-buffer', 'storage-buffer', 'combined-sampler', 'texture', 'sampler', 'image', 'uniform-texel-buffer',
  'storage-texel-buffer', 'input-attachment', 'acceleration-structure',
];

/** Of variables, fields, intrinsics and texture instructions. */
// prettier-ignore
const otherRules: Record<string, Rule> = {
  at: record({ file: text, line: word, column: word }),
  base, driverLocation: base,
  range: word, offset: small, id: word, set: word, binding: word, unit: word,
  location: integer(-1, 2 ** 31 - 1),
  index: small, blockDimensions: small, blockStride: small,
  component: integer(0, 3), stream: integer(0, 3), xfbBuffer: small, xfbOffset: word,
  writeMask: integer(1, 65535),
  align: { ...oneOf(...powersOfTwo), wanted: 'a power of two' },
  clusterSize: oneOf(0, ...powersOfTwo.slice(0, 8)),
  components: integer(1, 16), bitSize, elements: integer(1, 2 ** 24),
  gatherOffsets: listOf(integer(-(2 ** 31), 2 ** 31 - 1), 0, 8),
  builtin: { ...oneOf('none', ...interfaceBuiltins, ...Object.keys(systemValueShapes)), wanted: "a built-in's name" },
  type: numberClass, decorations: annotations,
  interpolation: oneOf('default', 'smooth', 'flat', 'noperspective', 'explicit'),
  sampling: oneOf('center', 'centroid', 'sample'),
  dim: oneOf('1d', '2d', '3d', 'cube', 'rect', 'buffer', 'subpass'),
  property: oneOf(...Object.keys(rayQueryProperties)), column: integer(0, 3),
  resource: oneOf(...resourceKinds),
  execution: scope, scope,
  across: oneOf('row', 'column', 'matrix', '2x2'), signed: integer(0, 15),
  setting: oneOf('dimensions', 'strides', 'slice', 'block-sizes', 'clamp-value', 'clip'),
  reduction: oneOf('iadd', 'imul', 'imin', 'umin', 'imax', 'umax', 'iand', 'ior', 'ixor', 'fadd', 'fmul', 'fmin', 'fmax'),
  atomic: oneOf(
    'iadd', 'imin', 'umin', 'imax', 'umax', 'iand', 'ior', 'ixor', 'xchg', 'cmpxchg', 'fadd', 'fmin', 'fmax',
    'read', 'inc', 'pre-dec', 'post-dec',
  ),
};

export const attributeRules: ReadonlyMap<string, Rule> = new Map(Object.entries({ ...infoRules, ...otherRules }));

/** The attributes of a shader, in the form that `parseAttributes` takes. Their rules say what kind each is. */
export const infoAttributes: object = Object.fromEntries(Object.keys(infoRules).map((key) => [key, undefined]));
