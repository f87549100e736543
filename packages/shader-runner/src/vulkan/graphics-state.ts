/** The state of a draw, as the members of a `VkGraphicsPipelineCreateInfo`. */
import type { ColorTargetState, DrawCall, Framebuffer, RasterState, StencilFace } from '@tepui/simulator';
import { logicOps } from '@tepui/lowering-passes';
import { VK } from './bindings.generated.js';
import { blendFactors, blendOps, compareOps, cullModes, formatNumber } from './enums.js';
import { polygonModes, stencilOps, topologies } from './enums.js';
import type { Struct, StructName } from './ffi.js';

/** Makes a structure for a `pNext` chain. */
type Extension = (name: StructName, members: Struct) => Struct | Uint8Array;

/** The features that a draw's state needs. */
export function featuresOf({ attributes, raster, color, multisample }: DrawCall): string[] {
  const needs = {
    VK_EXT_depth_clip_control: raster.nearZ !== 0,
    VK_EXT_provoking_vertex: raster.provokingVertex === 'last',
    VK_EXT_depth_range_unrestricted: raster.unrestrictedDepth,
    // These two are never enabled, so such a draw is refused.
    VK_EXT_conservative_rasterization: raster.conservative,
    VK_KHR_vertex_attribute_divisor: attributes.some(({ perInstance, divisor = 1 }) => perInstance && divisor !== 1),
    depthClamp: raster.depthClamp,
    depthBounds: raster.depthBounds,
    fillModeNonSolid: (raster.polygonMode ?? 'fill') !== 'fill',
    logicOp: color?.logicOp,
    sampleRateShading: multisample?.sampleShading,
  };
  return Object.entries(needs).flatMap(([name, isNeeded]) => (isNeeded ? [name] : []));
}

export function graphicsState(call: DrawCall, extension: Extension): Struct {
  const { attributes, raster, framebuffer, color, multisample = {} } = call;
  const { colors, depth, stencil } = framebuffer;
  const lowerLeft = { domainOrigin: VK.TESSELLATION_DOMAIN_ORIGIN_LOWER_LEFT };
  const depthStencil = depth ? formatNumber(depth.format, stencil !== undefined) : formatNumber('stencil8');
  return {
    pNext: extension('VkPipelineRenderingCreateInfo', {
      pColorAttachmentFormats: colors.map(({ format }) => formatNumber(format)),
      depthAttachmentFormat: depth && depthStencil,
      stencilAttachmentFormat: stencil && depthStencil,
    }),
    pVertexInputState: {
      pVertexBindingDescriptions: attributes.map(({ stride, perInstance }, binding) => ({
        binding,
        stride,
        inputRate: perInstance ? VK.VERTEX_INPUT_RATE_INSTANCE : VK.VERTEX_INPUT_RATE_VERTEX,
      })),
      pVertexAttributeDescriptions: attributes.map(({ location, format }, binding) => ({
        location,
        binding,
        format: formatNumber(format),
      })),
    },
    pInputAssemblyState: { topology: topologies[call.topology] },
    pTessellationState: {
      pNext:
        raster.tessellationOrigin === 'lower-left' &&
        extension('VkPipelineTessellationDomainOriginStateCreateInfo', lowerLeft),
      patchControlPoints: call.patchVertices,
    },
    pViewportState: viewportState(raster, framebuffer, extension),
    pRasterizationState: rasterizationState(raster, extension),
    pMultisampleState: {
      rasterizationSamples: (colors.at(0) ?? depth ?? stencil)?.samples ?? 1,
      sampleShadingEnable: multisample.sampleShading,
      minSampleShading: 1,
      pSampleMask: [(multisample.sampleMask ?? -1) >>> 0],
      alphaToCoverageEnable: multisample.alphaToCoverage,
    },
    pDepthStencilState: depthStencilState(raster),
    pColorBlendState: {
      logicOpEnable: color?.logicOp !== undefined,
      logicOp: color?.logicOp && logicOps.indexOf(color.logicOp),
      pAttachments: colors.map((_, target) => targetState(color?.targets.at(target))),
      blendConstants: color?.blendConstants,
    },
  };
}

function viewportState({ viewport, scissor, nearZ }: RasterState, whole: Framebuffer, extension: Extension): Struct {
  const { x, y, width, height } = scissor ?? { x: 0, y: 0, ...whole };
  return {
    pNext: nearZ !== 0 && extension('VkPipelineViewportDepthClipControlCreateInfoEXT', { negativeOneToOne: true }),
    pViewports: [{ ...viewport, maxDepth: viewport.maxDepth ?? 1 }],
    pScissors: [{ offset: { x, y }, extent: { width, height } }],
  };
}

function rasterizationState(raster: RasterState, extension: Extension): Struct {
  const lastVertex = { provokingVertexMode: VK.PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT };
  return {
    pNext:
      raster.provokingVertex === 'last' &&
      extension('VkPipelineRasterizationProvokingVertexStateCreateInfoEXT', lastVertex),
    depthClampEnable: raster.depthClamp,
    rasterizerDiscardEnable: raster.discard,
    polygonMode: polygonModes[raster.polygonMode ?? 'fill'],
    cullMode: cullModes[raster.cull],
    frontFace: raster.frontFace === 'clockwise' ? VK.FRONT_FACE_CLOCKWISE : VK.FRONT_FACE_COUNTER_CLOCKWISE,
    depthBiasEnable: raster.depthBias !== undefined,
    depthBiasConstantFactor: raster.depthBias?.constant,
    depthBiasClamp: raster.depthBias?.clamp,
    depthBiasSlopeFactor: raster.depthBias?.slope,
    lineWidth: raster.lineWidth ?? 1,
  };
}

function depthStencilState({ depthTest, depthBounds, stencilTest }: RasterState): Struct {
  const face = ({ fail, pass, depthFail, compare, ...numbers }: StencilFace): Struct => ({
    failOp: stencilOps[fail],
    passOp: stencilOps[pass],
    depthFailOp: stencilOps[depthFail],
    compareOp: compareOps[compare],
    ...numbers,
  });
  return {
    depthTestEnable: depthTest !== undefined,
    depthWriteEnable: depthTest?.write,
    depthCompareOp: depthTest && compareOps[depthTest.compare],
    depthBoundsTestEnable: depthBounds !== undefined,
    minDepthBounds: depthBounds?.min,
    maxDepthBounds: depthBounds?.max,
    stencilTestEnable: stencilTest !== undefined,
    front: stencilTest && face(stencilTest.front),
    back: stencilTest && face(stencilTest.back),
  };
}

function targetState({ blend, writeMask: colorWriteMask = 15 }: ColorTargetState = {}): Struct {
  if (!blend) return { colorWriteMask };
  return {
    blendEnable: true,
    srcColorBlendFactor: blendFactors[blend.color.source],
    dstColorBlendFactor: blendFactors[blend.color.destination],
    colorBlendOp: blendOps[blend.color.op],
    srcAlphaBlendFactor: blendFactors[blend.alpha.source],
    dstAlphaBlendFactor: blendFactors[blend.alpha.destination],
    alphaBlendOp: blendOps[blend.alpha.op],
    colorWriteMask,
  };
}
