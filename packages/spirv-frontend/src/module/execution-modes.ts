/** What an entry point's execution modes say. */
import type { Api, SpecExpression } from '@tepui/core';
import { hasWorkgroups } from '@tepui/core/unstable';
import type { ShaderInfo } from '@tepui/nir';
import { declareVerbatim } from '@tepui/nir/unstable';
import { enumName, type Enumerant, type Instruction } from '@tepui/spirv';
import type { Declarations } from './declarations.js';
import type { EntryPoint } from './entry-point.js';
import { floatModeNames, FloatModes } from './float-controls.js';
import type { Source } from './source.js';
import { defaultExtent, literal } from './spec-expressions.js';
import { annotationOf } from './verbatim.js';

type Mode = Enumerant<'ExecutionMode'>;

const fixedModes: Readonly<Partial<Record<Mode, Partial<ShaderInfo>>>> = {
  OriginUpperLeft: { originUpperLeft: true },
  OriginLowerLeft: {},
  PixelCenterInteger: { pixelCenterInteger: true },
  EarlyFragmentTests: { earlyFragmentTests: true },
  PostDepthCoverage: { postDepthCoverage: true },
  DepthReplacing: {},
  DepthGreater: { depthLayout: 'greater' },
  DepthLess: { depthLayout: 'less' },
  DepthUnchanged: { depthLayout: 'unchanged' },
  StencilRefReplacingEXT: {},
  InputPoints: { inputPrimitive: 'points' },
  InputLines: { inputPrimitive: 'lines' },
  InputLinesAdjacency: { inputPrimitive: 'lines_adjacency' },
  InputTrianglesAdjacency: { inputPrimitive: 'triangles_adjacency' },
  OutputLineStrip: { outputPrimitive: 'line_strip' },
  OutputTriangleStrip: { outputPrimitive: 'triangle_strip' },
  OutputLinesEXT: { meshPrimitive: 'lines' },
  OutputTrianglesEXT: { meshPrimitive: 'triangles' },
  Quads: { tessPrimitive: 'quads' },
  Isolines: { tessPrimitive: 'isolines' },
  SpacingEqual: { tessSpacing: 'equal' },
  SpacingFractionalEven: { tessSpacing: 'fractional_even' },
  SpacingFractionalOdd: { tessSpacing: 'fractional_odd' },
  VertexOrderCw: { tessWinding: 'cw' },
  VertexOrderCcw: { tessWinding: 'ccw' },
  PointMode: { tessPointMode: true },
  MaximallyReconvergesKHR: { reconvergence: 'maximal' },
  PixelInterlockOrderedEXT: { interlock: 'pixel_ordered' },
  PixelInterlockUnorderedEXT: { interlock: 'pixel_unordered' },
  SampleInterlockOrderedEXT: { interlock: 'sample_ordered' },
  SampleInterlockUnorderedEXT: { interlock: 'sample_unordered' },
  DerivativeGroupQuadsKHR: { derivativeGroup: 'quads' },
  DerivativeGroupLinearKHR: { derivativeGroup: 'linear' },
  // Outputs fill this in.
  Xfb: { xfbStrides: [] },
};

/** The modes that take operands, or depend on other things. */
// prettier-ignore
const otherModes = [
  'LocalSize', 'LocalSizeId', 'Triangles', 'Invocations', 'OutputVertices', 'SubgroupUniformControlFlowKHR',
  'OutputPoints', 'OutputPrimitivesEXT',
] as const satisfies Mode[];

/** Any other mode is refused by name. */
export function executionModeNames(): string[] {
  return [...Object.keys(fixedModes), ...otherModes, ...floatModeNames];
}

const modeOf = ({ operands }: Instruction): string => enumName('ExecutionMode', operands[1]) ?? '';

/**
 * AMD's early and late tests are early ones, unless the shader replaces what they test. Then the early ones are only
 * allowed, as are the shortcuts that the promises about the stencil reference are for, and the late ones do it all.
 */
const earlyAndLateModes = /^(EarlyAndLateFragmentTests|StencilRef\w+)AMD$/;

function replacesTestedValues({ executionModes }: Declarations, entry: EntryPoint): boolean {
  return executionModes.some((mode) => mode.operands[0] === entry.function && modeOf(mode).includes('Replacing'));
}

export interface Modes {
  readonly info: Partial<ShaderInfo>;
  /** The `FloatControls` of the instructions on each bit size. */
  readonly floatControls: ReadonlyMap<number, number>;
}

export function readExecutionModes(module: Declarations, entry: EntryPoint, api: Api, keepsVendors: boolean): Modes {
  const { source, constants } = module;
  const info: Partial<ShaderInfo> = {};
  const floatModes = new FloatModes(module, info);
  let size: SpecExpression[] | undefined;
  for (const instruction of module.executionModes) {
    if (instruction.operands[0] !== entry.function) continue;
    source.current = instruction;
    if (!keepsVendors && earlyAndLateModes.test(modeOf(instruction))) {
      if (modeOf(instruction).startsWith('Early') && !replacesTestedValues(module, entry))
        info.earlyFragmentTests = true;
      continue;
    }
    if (module.verbatim && !executionModeNames().includes(modeOf(instruction))) {
      const verbatim = annotationOf(module, instruction);
      declareVerbatim(info, { modes: [verbatim] });
      // The device then chooses the size.
      if (verbatim.name === 'TileShadingRateQCOM') size = [1, 1, 1].map((extent) => literal(extent, 32));
      continue;
    }
    const mode = source.enumerant('ExecutionMode', 1);
    if (mode === 'OriginLowerLeft' && api === 'vulkan') source.ignore('in Vulkan the origin is always the upper left');
    const other = otherModes.find((name) => name === mode);
    switch (other) {
      case undefined:
        if (floatModeNames.includes(mode)) floatModes.read(mode);
        else Object.assign(info, fixedModes[mode] ?? source.unsupported(`the execution mode ${mode}`));
        break;
      case 'SubgroupUniformControlFlowKHR':
        info.reconvergence ??= 'subgroup-uniform';
        break;
      case 'LocalSize':
        size = [2, 3, 4].map((i) => literal(source.word(i), 32));
        break;
      case 'LocalSizeId':
        size = [2, 3, 4].map((i) => constants.scalar(source.word(i)));
        break;
      case 'Triangles':
        info[entry.stage === 'geometry' ? 'inputPrimitive' : 'tessPrimitive'] = 'triangles';
        break;
      case 'OutputPoints':
        info[entry.stage === 'mesh' ? 'meshPrimitive' : 'outputPrimitive'] = 'points';
        break;
      case 'OutputPrimitivesEXT':
        info.outputPrimitives = source.word(2);
        break;
      case 'Invocations':
        info.invocations = source.word(2);
        break;
      case 'OutputVertices':
        info.outputVertices = source.word(2);
        break;
    }
  }
  if (module.hasVulkanModel) {
    info.memoryModel = 'vulkan';
    if (module.capabilities.has('VulkanMemoryModelDeviceScope')) info.deviceScope = true;
  }
  if (module.workgroupSize !== undefined) size = constants.scalars(constants.get(module.workgroupSize));
  if (hasWorkgroups(entry.stage)) Object.assign(info, workgroupInfo(source, entry, size));
  const describesMesh = info.meshPrimitive && info.outputVertices !== undefined && info.outputPrimitives !== undefined;
  if (entry.stage === 'mesh' && !describesMesh)
    source.invalid('a mesh shader needs a kind of primitive, OutputVertices and OutputPrimitivesEXT');
  if (module.capabilities.has('RayTraversalPrimitiveCullingKHR')) info.primitiveCulling = true;
  if (module.capabilities.has('RayTracingOpacityMicromapEXT')) info.opacityMicromaps = true;
  const early = (['ballot', 'vote'] as const).filter((kind) =>
    module.capabilities.has(kind === 'vote' ? 'SubgroupVoteKHR' : 'SubgroupBallotKHR'),
  );
  if (early.length > 0) info.earlySubgroups = early;
  return { info, floatControls: floatModes.controls() };
}

function workgroupInfo(
  source: Source,
  { stage }: EntryPoint,
  size: readonly SpecExpression[] | undefined,
): Partial<ShaderInfo> {
  if (size?.length !== 3 || size.some(({ bitSize }) => bitSize !== 32)) {
    return source.invalid(`a ${stage} shader needs a workgroup size of three 32-bit integers`);
  }
  const [x, y, z] = size.map((extent) => defaultExtent(source, extent, 'a workgroup', 'invocations'));
  const isFixed = size.every(({ kind }) => kind === 'literal');
  return { workgroupSize: [x, y, z], ...(!isFixed && { specWorkgroupSize: [size[0], size[1], size[2]] }) };
}
