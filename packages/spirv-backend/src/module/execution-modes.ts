/** The entry point's execution model and modes. */
import { numericType, type Stage } from '@tepui/core';
import { hasWorkgroups } from '@tepui/core/unstable';
import type { ShaderInfo } from '@tepui/nir';
import { enumValue, type Enumerant } from '@tepui/spirv';
import type { Context } from './context.js';
import { declareFloatControls } from './float-controls.js';
import { isCaptured } from './interface.js';
import type { Capability } from './module-builder.js';
import type { Node } from './node.js';

type Mode = Enumerant<'ExecutionMode'>;

export const executionModels: Readonly<Record<Stage, readonly [Enumerant<'ExecutionModel'>, Capability?]>> = {
  vertex: ['Vertex'],
  'tess-control': ['TessellationControl', 'Tessellation'],
  'tess-eval': ['TessellationEvaluation', 'Tessellation'],
  geometry: ['Geometry', 'Geometry'],
  fragment: ['Fragment'],
  compute: ['GLCompute'],
  task: ['TaskEXT', 'MeshShadingEXT'],
  mesh: ['MeshEXT', 'MeshShadingEXT'],
  'ray-generation': ['RayGenerationKHR', 'RayTracingKHR'],
  intersection: ['IntersectionKHR', 'RayTracingKHR'],
  'any-hit': ['AnyHitKHR', 'RayTracingKHR'],
  'closest-hit': ['ClosestHitKHR', 'RayTracingKHR'],
  miss: ['MissKHR', 'RayTracingKHR'],
  callable: ['CallableKHR', 'RayTracingKHR'],
};

/** For each field of a shader's information, the mode that each of its values stands for. */
const modes: { readonly [Field in keyof ShaderInfo]?: Readonly<Partial<Record<string, Mode>>> } = {
  earlyFragmentTests: { true: 'EarlyFragmentTests' },
  postDepthCoverage: { true: 'PostDepthCoverage' },
  depthLayout: { greater: 'DepthGreater', less: 'DepthLess', unchanged: 'DepthUnchanged' },
  inputPrimitive: {
    points: 'InputPoints',
    lines: 'InputLines',
    lines_adjacency: 'InputLinesAdjacency',
    triangles: 'Triangles',
    triangles_adjacency: 'InputTrianglesAdjacency',
  },
  outputPrimitive: { points: 'OutputPoints', line_strip: 'OutputLineStrip', triangle_strip: 'OutputTriangleStrip' },
  meshPrimitive: { points: 'OutputPoints', lines: 'OutputLinesEXT', triangles: 'OutputTrianglesEXT' },
  tessPrimitive: { triangles: 'Triangles', quads: 'Quads', isolines: 'Isolines' },
  tessSpacing: {
    equal: 'SpacingEqual',
    fractional_even: 'SpacingFractionalEven',
    fractional_odd: 'SpacingFractionalOdd',
  },
  tessWinding: { cw: 'VertexOrderCw', ccw: 'VertexOrderCcw' },
  tessPointMode: { true: 'PointMode' },
  interlock: {
    pixel_ordered: 'PixelInterlockOrderedEXT',
    pixel_unordered: 'PixelInterlockUnorderedEXT',
    sample_ordered: 'SampleInterlockOrderedEXT',
    sample_unordered: 'SampleInterlockUnorderedEXT',
  },
  derivativeGroup: { quads: 'DerivativeGroupQuadsKHR', linear: 'DerivativeGroupLinearKHR' },
  reconvergence: { 'subgroup-uniform': 'SubgroupUniformControlFlowKHR', maximal: 'MaximallyReconvergesKHR' },
};

const reconvergenceExtensions = {
  'subgroup-uniform': 'SPV_KHR_subgroup_uniform_control_flow',
  maximal: 'SPV_KHR_maximal_reconvergence',
};

const modesByField = Object.entries(modes);

const tessellationDefaults: Partial<ShaderInfo> = { tessSpacing: 'equal', tessWinding: 'ccw' };

export function declareExecutionModes(context: Context, entry: Node): void {
  const { module, shader } = context;
  const { stage, variables } = shader;
  // Either tessellation stage may give a mode, so only the one that names the primitive takes defaults.
  const defaults = shader.info.tessPrimitive ? tessellationDefaults : {};
  const { info } = shader;
  for (const [field, byValue] of modesByField) {
    const value = (info[field as keyof ShaderInfo] ?? defaults[field as keyof ShaderInfo]) as
      string | boolean | undefined;
    const mode = value && byValue[String(value)];
    if (mode) module.executionMode(entry, mode);
  }
  if (info.reconvergence) module.requireExtension(reconvergenceExtensions[info.reconvergence]);
  if (info.postDepthCoverage) module.require('SampleMaskPostDepthCoverage');
  if (info.interlock)
    module.require(`FragmentShader${info.interlock.startsWith('pixel') ? 'Pixel' : 'Sample'}InterlockEXT`);
  if (info.derivativeGroup)
    module.require(`ComputeDerivativeGroup${info.derivativeGroup === 'quads' ? 'Quads' : 'Linear'}KHR`);
  if (variables.some((variable) => isCaptured(variable, stage))) {
    module.require('TransformFeedback');
    module.executionMode(entry, 'Xfb');
  }
  if (stage === 'fragment') module.executionMode(entry, 'OriginUpperLeft');
  if (variables.some(({ builtin }) => builtin === 'frag_depth')) module.executionMode(entry, 'DepthReplacing');
  if (variables.some(({ builtin }) => builtin === 'frag_stencil_ref'))
    module.executionMode(entry, 'StencilRefReplacingEXT');
  if (stage === 'geometry') module.executionMode(entry, 'Invocations', info.invocations ?? 1);
  if (info.outputVertices !== undefined)
    module.executionMode(entry, 'OutputVertices', Math.max(info.outputVertices, 1));
  if (info.outputPrimitives !== undefined) module.executionMode(entry, 'OutputPrimitivesEXT', info.outputPrimitives);
  if (hasWorkgroups(stage)) module.executionMode(entry, 'LocalSize', ...(info.workgroupSize ?? [1, 1, 1]));
  if (info.specWorkgroupSize) module.keep(workgroupSize(context));
  declareFloatControls(context, entry);
}

export function workgroupSize({ module, types, specConstants, shader: { info } }: Context): Node {
  const shape = numericType('uint', 3);
  if (!info.specWorkgroupSize) return types.constant(shape, info.workgroupSize ?? [1, 1, 1]);
  return specConstants.vector(info.specWorkgroupSize, (node) => {
    module.decorate(node, 'BuiltIn', enumValue('BuiltIn', 'WorkgroupSize'));
  });
}
