import type { SpecExpression } from '@tepui/core';
import { alignUp, flatLength } from '@tepui/core/unstable';
import type { ShaderInfo } from '@tepui/nir';
import { xfbAlignment, xfbSize } from '../checker/transform-feedback.js';
import type { GlslShader, StageLayout } from '../ir/index.js';
import { ownType } from '../link/declarations.js';
import { reflectSpecConstants } from './spec-constants.js';

const spacings = {
  equal_spacing: 'equal',
  fractional_even_spacing: 'fractional_even',
  fractional_odd_spacing: 'fractional_odd',
} as const;

const depthLayouts = {
  depth_any: 'any',
  depth_greater: 'greater',
  depth_less: 'less',
  depth_unchanged: 'unchanged',
} as const;

function specWorkgroupSize({ localSize = [1, 1, 1], localSizeIds = [] }: StageLayout): ShaderInfo['specWorkgroupSize'] {
  if (localSizeIds.every((id) => id === undefined)) return undefined;
  const [x, y, z] = localSize.map((value, i): SpecExpression => {
    const id = localSizeIds.at(i);
    return id === undefined ? { kind: 'literal', bitSize: 32, value } : { kind: 'constant', bitSize: 32, value, id };
  });
  return [x, y, z];
}

/** A buffer with no `xfb_stride` is as long as what it captures, and aligned as that is. */
function xfbStrides({ variables, layout: { xfbStrides: declared = [] } }: GlslShader): number[] {
  const needs: ({ end: number; align: number } | undefined)[] = [];
  for (const output of variables) {
    const { xfbBuffer: first = 0, xfbOffset } = output.layout;
    if (xfbOffset === undefined) continue;
    const type = ownType(output);
    const blocks = output.perVertex ? 1 : flatLength(output.type) / flatLength(type);
    for (let buffer = first; buffer < first + blocks; buffer++) {
      const { end = 0, align = 4 } = needs[buffer] ?? {};
      const least = Math.max(end, xfbOffset + xfbSize(type), declared[first] ?? 0);
      needs[buffer] = { end: least, align: Math.max(align, xfbAlignment(type)) };
    }
  }
  if (needs.length + declared.length === 0) return [];
  return Array.from(
    { length: Math.max(needs.length, declared.length) },
    (_, buffer) => declared[buffer] ?? alignUp(needs[buffer]?.end ?? 0, needs[buffer]?.align ?? 4),
  );
}

function workgroupInfo(layout: StageLayout, sharedSize: number | undefined): Partial<ShaderInfo> {
  return { sharedSize, workgroupSize: layout.localSize, specWorkgroupSize: specWorkgroupSize(layout) };
}

function stageInfo({ stage, layout, language, sharedSize }: GlslShader): Partial<ShaderInfo> {
  const { inputPrimitive, outputPrimitive, invocations, spacing, depth } = layout;
  switch (stage) {
    case 'tess-control':
      return { outputVertices: layout.vertices };
    case 'tess-eval':
      return {
        tessPrimitive: inputPrimitive as ShaderInfo['tessPrimitive'],
        tessSpacing: spacing && spacings[spacing],
        tessWinding: layout.winding,
        tessPointMode: layout.pointMode,
      };
    case 'geometry':
      return {
        inputPrimitive: inputPrimitive as ShaderInfo['inputPrimitive'],
        outputPrimitive,
        outputVertices: layout.maxVertices,
        invocations,
      };
    case 'fragment':
      return {
        earlyFragmentTests: layout.earlyFragmentTests,
        originUpperLeft: language.api === 'vulkan' || layout.originUpperLeft,
        pixelCenterInteger: layout.pixelCenterInteger,
        depthLayout: depth && depthLayouts[depth],
        blendEquations: layout.blendEquations,
      };
    case 'mesh':
      return {
        ...workgroupInfo(layout, sharedSize),
        meshPrimitive: layout.meshPrimitive,
        outputVertices: layout.maxVertices,
        outputPrimitives: layout.maxPrimitives,
      };
    case 'task':
    case 'compute':
      return workgroupInfo(layout, sharedSize);
    default:
      return {};
  }
}

export function translateInfo(shader: GlslShader): ShaderInfo {
  const info: ShaderInfo = { api: shader.language.api, file: shader.main.location.file, ...stageInfo(shader) };
  if (shader.portable) info.portable = true;
  if (shader.layout.spirv) info.spirv = shader.layout.spirv;
  const hasBallot = shader.language.extensions.has('ARB_shader_ballot');
  if (hasBallot && shader.variables.some(({ name }) => name.startsWith('gl_SubGroup')))
    info.earlySubgroups = ['ballot'];
  const { interlock, derivativeGroup, reconvergence } = shader.layout;
  if (interlock) info.interlock = interlock;
  if (derivativeGroup) info.derivativeGroup = derivativeGroup;
  if (reconvergence) info.reconvergence = reconvergence;
  if (shader.layout.primitiveCulling) info.primitiveCulling = true;
  if (shader.layout.opacityMicromaps) info.opacityMicromaps = true;
  const { memoryModel, deviceScope } = shader.layout;
  if (memoryModel) Object.assign(info, { memoryModel }, deviceScope && { deviceScope });
  const strides = xfbStrides(shader);
  if (strides.length > 0) info.xfbStrides = strides;
  const specConstants = reflectSpecConstants(shader);
  if (specConstants.length > 0) info.specConstants = specConstants;
  const subroutines = shader.functions.filter(({ subroutineIndex }) => subroutineIndex !== undefined);
  if (subroutines.length > 0) {
    info.subroutines = subroutines.map(({ name, subroutineIndex: index = 0 }) => ({ name, index }));
  }
  return info;
}
