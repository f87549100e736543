import type { SpecExpression } from '@tepui/core';
import type { ShaderInfo } from '@tepui/nir';
import type { GlslShader, StageLayout } from '../ir/index.js';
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

export function translateInfo(shader: GlslShader): ShaderInfo {
  const { layout, stage, language } = shader;
  const specConstants = reflectSpecConstants(shader.variables);
  const subroutines = shader.functions.flatMap(({ name, subroutineIndex: index }) =>
    index === undefined ? [] : { name, index },
  );
  const info: ShaderInfo = {
    api: language.api,
    file: shader.main.location.file,
    specConstants: specConstants.length > 0 ? specConstants : undefined,
    subroutines: subroutines.length > 0 ? subroutines : undefined,
    sharedSize: shader.sharedSize,
    workgroupSize: layout.localSize,
    specWorkgroupSize: specWorkgroupSize(layout),
    earlyFragmentTests: layout.earlyFragmentTests,
    originUpperLeft: stage === 'fragment' && language.api === 'vulkan' ? true : layout.originUpperLeft,
    pixelCenterInteger: layout.pixelCenterInteger,
    depthLayout: layout.depth && depthLayouts[layout.depth],
    inputPrimitive: stage === 'geometry' ? (layout.inputPrimitive as ShaderInfo['inputPrimitive']) : undefined,
    outputPrimitive: layout.outputPrimitive,
    outputVertices: layout.maxVertices ?? layout.vertices,
    invocations: layout.invocations,
    tessPrimitive: stage === 'tess-eval' ? (layout.inputPrimitive as ShaderInfo['tessPrimitive']) : undefined,
    tessSpacing: layout.spacing && spacings[layout.spacing],
    tessWinding: layout.winding,
    tessPointMode: layout.pointMode,
  };
  return { ...Object.fromEntries(Object.entries(info).filter(([, value]) => value !== undefined)), api: info.api };
}
