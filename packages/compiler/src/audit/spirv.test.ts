import { appliedDecorations, executionModeNames, hintDecorations } from '@tepui/spirv-frontend/unstable';
import { describe, expect, it } from 'vitest';
import { compile } from '../index.js';
import { expectFate, targets } from '../test-support/audit.js';

/** A module in which `%x` is loaded from the input `%in`, and `%y`, by default the same, is stored to `%out`. */
function module(model, { modes = [], notes = '', types = '', body = '', listed = '', located = true } = {}) {
  const hasVaryings = model === 'Vertex' || model === 'Fragment';
  return `; Version: 1.3
    OpCapability Shader OpCapability TransformFeedback
    %printf = OpExtInstImport "NonSemantic.DebugPrintf" OpMemoryModel Logical GLSL450
    OpEntryPoint ${model} %main "main" ${hasVaryings ? '%in %out' : ''} ${listed}
    ${modes.map((mode) => mode.replace(/^«?/, '$&OpExecutionMode %main ')).join('\n')}
    %format = OpString "x"
    ${located ? 'OpDecorate %in Location 0 OpDecorate %out Location 0' : ''} ${notes}
    %void = OpTypeVoid %Main = OpTypeFunction %void %float = OpTypeFloat 32 %int = OpTypeInt 32 1
    %vec2 = OpTypeVector %float 2 %mat2 = OpTypeMatrix %vec2 2 %vec4 = OpTypeVector %float 4
    %0i = OpConstant %int 0 %1i = OpConstant %int 1 %2i = OpConstant %int 2 %zero = OpConstant %float 0
    %pIn = OpTypePointer Input %float %pOut = OpTypePointer Output %float
    %in = OpVariable %pIn Input %out = OpVariable %pOut Output ${types}
    %main = OpFunction %void None %Main %entry = OpLabel
    ${hasVaryings ? `%x = OpLoad %float %in ${body} OpStore %out ${body.includes('%y') ? '%y' : '%x'}` : body}
    OpReturn OpFunctionEnd`;
}

const fragment = (parts = {}) => module('Fragment', { modes: ['OriginUpperLeft'], ...parts });
const decorated = (target, decoration, parts) => fragment({ notes: `«OpDecorate ${target} ${decoration}»`, ...parts });
const arithmetic = '%z = OpFMul %float %x %zero %w = OpFMul %float %x %x %y = OpFAdd %float %w %z';

/** `%y` is `b.m[1][0].y + b.m[1][0].y` of a buffer. */
const buffer = (changes) => {
  const {
    kind = 'Block',
    offset = 0,
    array = 32,
    matrix = 16,
    order = 'ColMajor',
    set = 0,
    binding = 0,
    more = '',
  } = changes;
  return fragment({
    notes: `OpDecorate %B ${kind} OpMemberDecorate %B 0 Offset ${offset} OpDecorate %A ArrayStride ${array}
      OpMemberDecorate %B 0 MatrixStride ${matrix} OpMemberDecorate %B 0 ${order}
      OpDecorate %b DescriptorSet ${set} OpDecorate %b Binding ${binding} ${more}`,
    types: `%A = OpTypeArray %mat2 %2i %B = OpTypeStruct %A %pB = OpTypePointer Uniform %B
      %b = OpVariable %pB Uniform %pFloat = OpTypePointer Uniform %float`,
    body: `%p = OpAccessChain %pFloat %b %0i %1i %0i %1i %u = OpLoad %float %p %v = OpLoad %float %p %y = OpFAdd %float %u %v`,
  });
};
const captured = (notes, mode = 'Xfb') =>
  module('Vertex', { modes: [mode], notes: `OpDecorate %out Offset 0 ${notes}` });
const images = (notes, image = '%float 2D 0 0 0 2 Rgba8') =>
  fragment({
    notes: `OpDecorate %images DescriptorSet 0 OpDecorate %images Binding 0 ${notes}`,
    types: `%Image = OpTypeImage ${image} %Images = OpTypeArray %Image %2i %pImages = OpTypePointer UniformConstant %Images
      %pImage = OpTypePointer UniformConstant %Image %images = OpVariable %pImages UniformConstant
      %ivec2 = OpTypeVector %int 2 %origin = OpConstantNull %ivec2`,
    body: `%i = OpConvertFToS %int %x %p = OpAccessChain %pImage %images %i %image = OpLoad %Image %p
      %texel = OpImageRead %vec4 %image %origin %y = OpCompositeExtract %float %texel 0`,
  });
const geometry = (modes, parts) => module('Geometry', { modes, ...parts });
const evaluation = (modes, parts) => module('TessellationEvaluation', { modes, ...parts });
const stored = { listed: '%out', body: 'OpStore %out %zero' };

// prettier-ignore
const decorations = [
  ['Block BufferBlock', 'driver', () => buffer({ kind: '«Block|BufferBlock»' })],
  ['RowMajor', 'code', () => buffer({ order: '«RowMajor|ColMajor»' })],
  ['ArrayStride', 'code', () => buffer({ array: '«32|64»' })],
  ['MatrixStride', 'code', () => buffer({ array: 64, order: 'RowMajor', matrix: '«16|32»' })],
  ['Offset', 'code', () => buffer({ offset: '«16|0»' })],
  ['DescriptorSet', 'driver', () => buffer({ set: '«1|0»' })],
  ['Binding', 'driver', () => buffer({ binding: '«1|0»' })],
  ['Volatile Coherent', 'code', (name) => buffer({ kind: 'BufferBlock', more: `«OpDecorate %b ${name}»` })],
  ['BuiltIn', 'code', () => fragment({ located: false, notes: 'OpDecorate %in Location 0 OpDecorate %out «BuiltIn FragDepth|Location 0»' })],
  ['Location', 'driver', () => fragment({ located: false, notes: 'OpDecorate %in Location «1|0» OpDecorate %out Location 0' })],
  ['Component', 'driver', () => decorated('%in', 'Component 1')],
  ['Index', 'driver', () => decorated('%out', 'Index 1')],
  ['Flat NoPerspective', 'code', (name) => decorated('%in', name)],
  ['Centroid Sample', 'code vc4:warning', (name) => decorated('%in', name)],
  ['Patch', 'code rdna3:moot', () => evaluation(['Quads'], { listed: '%v', notes: 'OpDecorate %v Location 1 «OpDecorate %v Patch»',
    types: '%A = OpTypeArray %float %2i %pA = OpTypePointer Input %A %v = OpVariable %pA Input' })],
  ['PerVertexKHR', 'code', () => fragment({ notes: 'OpDecorate %v Location 1 «OpDecorate %v PerVertexKHR»', listed: '%v',
    types: '%A = OpTypeArray %float %2i %pA = OpTypePointer Input %A %v = OpVariable %pA Input', body: '%p = OpAccessChain %pIn %v %1i %y = OpLoad %float %p' })],
  ['PerPrimitiveEXT', 'code', () => decorated('%in', 'PerPrimitiveEXT')],
  ['Stream', 'code', () => geometry(['InputPoints'], { ...stored, notes: '«OpDecorate %out Stream 1»' })],
  ['XfbBuffer', 'driver spirv:code', () => captured('OpDecorate %out XfbStride 4 OpDecorate %out XfbBuffer «1|0»')],
  ['XfbStride', 'driver spirv:code', () => captured('OpDecorate %out XfbStride «8|4» OpDecorate %out XfbBuffer 0')],
  ['InputAttachmentIndex', 'driver', () => images('OpDecorate %images InputAttachmentIndex «1|0»', '%float SubpassData 0 0 0 2 Unknown')],
  ['NonUniform', 'code', () => images('«OpDecorate %i NonUniform OpDecorate %p NonUniform OpDecorate %image NonUniform»')],
  ['SpecId', 'driver', () => decorated('%k', 'SpecId 0', { types: '%k = OpSpecConstant %float 1', body: '%y = OpFMul %float %x %k' })],
  ['Invariant', 'code', () => module('Vertex', { notes: '«OpDecorate %out Invariant»', body: arithmetic })],
  ['NoContraction', 'code', () => decorated('%z', 'NoContraction', { body: arithmetic })],
  ['FPFastMathMode', 'code', () => decorated('%z', 'FPFastMathMode None', { body: arithmetic })],
  ['SaturatedToLargestFloat8NormalConversionEXT', 'code', (name) => decorated('%h', name, { types: '%byte = OpTypeFloat 8 Float8E4M3EXT', body: '%h = OpFConvert %byte %x %y = OpFConvert %float %h' })],
  ['FPRoundingMode', 'code', () => decorated('%h', 'FPRoundingMode RTZ', { types: '%half = OpTypeFloat 16', body: '%h = OpFConvert %half %x %y = OpFConvert %float %h' })],
];

const fragCoord = {
  notes: 'OpDecorate %coord BuiltIn FragCoord',
  listed: '%coord',
  types: '%pVec4 = OpTypePointer Input %vec4 %coord = OpVariable %pVec4 Input',
  body: '%c = OpLoad %vec4 %coord %y = OpCompositeExtract %float %c 1',
};
const mesh = (...modes) => module('MeshEXT', { modes: ['LocalSize 1 1 1', 'OutputVertices 3', ...modes] });
const withMode = (mode, parts) => fragment({ modes: ['OriginUpperLeft', `«${mode}»`], ...parts });

// prettier-ignore
const modes = [
  ['OriginUpperLeft OriginLowerLeft', 'code', () => fragment({ modes: ['Origin«Upper|Lower»Left'], ...fragCoord }), 'opengl'],
  ['PixelCenterInteger', 'code', (name) => withMode(name, fragCoord), 'opengl'],
  ['EarlyFragmentTests', 'code vc4:driver', withMode],
  ['DepthGreater DepthLess DepthUnchanged', 'driver spirv:code', withMode],
  ['InputPoints InputLines InputLinesAdjacency InputTrianglesAdjacency Triangles OutputPoints OutputLineStrip OutputTriangleStrip', 'code rdna3:driver', (name) => geometry([`«${name}»`])],
  ['Invocations OutputVertices', 'code', (name) => geometry([`«${name} 2»`])],
  [/^(Quads|Isolines|Spacing.*|VertexOrder.*|PointMode)$/, 'code rdna3:driver', (name) => evaluation([`«${name}»`])],
  ['OutputLinesEXT OutputTrianglesEXT', 'code', (name) => mesh('OutputPrimitivesEXT 1', `Output«${name.slice('Output'.length)}|Points»`)],
  ['OutputPrimitivesEXT', 'code', () => mesh('OutputPrimitivesEXT «2|1»', 'OutputPoints')],
  ['LocalSize', 'code', () => module('GLCompute', { modes: ['LocalSize «2|1» 1 1'] })],
  ['LocalSizeId', 'code', () => module('GLCompute', { notes: 'OpExecutionModeId %main LocalSizeId «%2i|%1i» %1i %1i' })],
  ['Xfb', 'code vc4:warning', () => captured('OpDecorate %out XfbStride 4 OpDecorate %out XfbBuffer 0', '«Xfb»')],
  ['DenormPreserve', 'code vc4:warning', (name) => withMode(`${name} 32`, { body: arithmetic })],
  ['DenormFlushToZero', 'code rdna3:moot', (name) => withMode(`${name} 32`, { body: arithmetic })],
  ['RoundingModeRTZ', 'code', (name) => withMode(`${name} 32`, { body: arithmetic })],
  ['SignedZeroInfNanPreserve', 'code', (name) => withMode(`${name} 32`, { body: arithmetic })],
  ['FPFastMathDefault', 'code', () => fragment({ notes: '«OpExecutionModeId %main FPFastMathDefault %float %0i»', body: arithmetic })],
  ['PostDepthCoverage', 'code vc4:driver', (name) => fragment({ modes: ['OriginUpperLeft', 'EarlyFragmentTests', `«${name}»`] })],
  [/Interlock/, 'code rdna3:driver', (name) => fragment({
    modes: ['OriginUpperLeft', `${name.replace(/Ordered|Unordered/, (own) => `«${own}|${own === 'Ordered' ? 'Unordered' : 'Ordered'}»`)}`],
    body: 'OpBeginInvocationInterlockEXT OpEndInvocationInterlockEXT' })],
  // In a workgroup of one quad, RDNA3's lanes already lie as either mode asks.
  [/^DerivativeGroup/, 'code rdna3:moot', (name) => module('GLCompute', { modes: ['LocalSize 2 2 1', `«${name}»`] })],
  // RDNA3 rounds to nearest by default, and the code of both GPUs always reconverges.
  ['RoundingModeRTE', 'code rdna3:moot vc4:warning', (name) => withMode(`${name} 32`, { body: arithmetic })],
  ['MaximallyReconvergesKHR SubgroupUniformControlFlowKHR', 'code rdna3:moot vc4:moot', withMode],
];

/** Promises that only allow better code, and modes that repeat what a built-in output says. */
const promises = 'Restrict Aliased NonWritable NonReadable DepthReplacing StencilRefReplacingEXT';

const covers = (names, name) => (names instanceof RegExp ? names.test(name) : names.split(' ').includes(name));

describe.each([
  ['decorations', appliedDecorations, decorations],
  ['execution modes', executionModeNames(), modes],
])('among the %s of SPIR-V,', (_, names, rows) => {
  it.each(names.filter((name) => !covers(promises, name)))('%s is not lost', (name) => {
    const row = rows.find(([covered]) => covers(covered, name));
    expect(row, 'it has a row that shows what it does').toBeDefined();
    const [, fates, make, api] = row;
    expectFate('a.spvasm', make(name), fates, { api });
  });
});

it('calls no decoration both applied and a hint', () => {
  expect(hintDecorations.filter((name) => appliedDecorations.includes(name))).toEqual([]);
});

// prettier-ignore
it.each([
  ['debug printing', fragment({ body: '«%printed = OpExtInst %void %printf 1 %format»' }), 'warning nir:code spirv:code'],
  ['a lower-left origin in Vulkan', fragment({ modes: ['Origin«Lower|Upper»Left'] })],
  ['barycentric coordinates at the centroid', fragment({ notes: 'OpDecorate %bary BuiltIn BaryCoordKHR «OpDecorate %bary Centroid»', listed: '%bary',
    types: '%vec3 = OpTypeVector %float 3 %pVec3 = OpTypePointer Input %vec3 %bary = OpVariable %pVec3 Input',
    body: '%c = OpLoad %vec3 %bary %y = OpCompositeExtract %float %c 1' })],
])('warns of %s', (_, text, fates = 'warning') => {
  expectFate('a.spvasm', text, fates, { api: 'vulkan' });
});

it('runs a shader for each sample if a built-in input says so', () => {
  expectFate(
    'a.spvasm',
    fragment({ ...fragCoord, notes: `${fragCoord.notes} «OpDecorate %coord Sample»` }),
    'code vc4:warning',
  );
});

it.each([
  [fragment({ notes: 'OpDecorate %in ExplicitInterpAMD' }), 'the decoration ExplicitInterpAMD is not supported'],
  [buffer({ more: 'OpMemberDecorate %B 0 PerViewNV' }), 'the decoration PerViewNV is not supported'],
  [fragment({ modes: ['RequireFullQuadsKHR'] }), 'the execution mode RequireFullQuadsKHR is not supported'],
  [fragment().replace('TransformFeedback', 'Linkage'), 'the capability Linkage is not supported'],
])('refuses by name what it does not know (%#)', (text, message) => {
  for (const target of targets)
    expect(() => compile({ sources: [{ name: 'a.spvasm', text }], target })).toThrow(message);
});
