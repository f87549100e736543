/** Vendors' layout qualifiers, each of which passes to SPIR-V as an execution mode, a decoration or a storage class. */
import { quadControl, stereoView, tileImage, tileShading, viewportArray2 } from './vendor-needs.js';

/** The start of a row of `layout-names.ts`, then SPIR-V's name for each of its names, and what SPIR-V must declare. */
type Row = readonly [names: string, where: string, places: string, spirv: string, needs: string];

const earlyAndLate = 'SPV_AMD_shader_early_and_late_fragment_tests';
const capitalized = (word: string) => word[0].toUpperCase() + word.slice(1);

const stencilModes = ['front', 'back'].flatMap((side) =>
  ['unchanged', 'greater', 'less'].map((test): Row => [
    `stencil_ref_${test}_${side}_amd`,
    'AMD_shader_early_and_late_fragment_tests frag',
    'in-default out',
    `StencilRef${capitalized(test)}${capitalized(side)}AMD`,
    `StencilExportEXT SPV_EXT_shader_stencil_export ${earlyAndLate}`,
  ]),
);

const tileImageModes = ['color', 'depth', 'stencil'].map((aspect): Row => [
  `non_coherent_${aspect}_attachment_readEXT`,
  'EXT_shader_tile_image frag',
  'in-default',
  `NonCoherent${capitalized(aspect)}AttachmentReadEXT`,
  tileImage(capitalized(aspect)),
]);

/** A qualifier that may stand in `layout(...) in;` is an execution mode, and any other a decoration. */
// prettier-ignore
export const vendorLayoutRows: readonly Row[] = [
  ['post_depth_coverage', 'ARB_post_depth_coverage EXT_post_depth_coverage frag', 'in-default', 'PostDepthCoverage', 'SampleMaskPostDepthCoverage SPV_KHR_post_depth_coverage'],
  ['shading_rate_interlock_ordered shading_rate_interlock_unordered', 'NV_shading_rate_image frag', 'in-default', 'ShadingRateInterlockOrderedEXT ShadingRateInterlockUnorderedEXT', 'FragmentShaderShadingRateInterlockEXT SPV_EXT_fragment_shader_interlock'],
  ['quad_derivatives full_quads', 'EXT_shader_quad_control frag', 'in-default', 'QuadDerivativesKHR RequireFullQuadsKHR', quadControl],
  ['early_and_late_fragment_tests_amd', 'AMD_shader_early_and_late_fragment_tests frag', 'in-default', 'EarlyAndLateFragmentTestsAMD', earlyAndLate],
  ...stencilModes,
  ...tileImageModes,
  ['non_coherent_attachment_readQCOM', 'QCOM_tile_shading frag', 'in-default', 'NonCoherentTileAttachmentReadQCOM', tileShading],
  ['shading_rate_xQCOM= shading_rate_yQCOM= shading_rate_zQCOM=', 'QCOM_tile_shading group', 'in-default', 'TileShadingRateQCOM', tileShading],
  ['tile_attachmentQCOM', 'QCOM_tile_shading frag group', 'uniform', 'TileAttachmentQCOM', tileShading],
  ['viewport_relative', 'NV_viewport_array2', 'out', 'ViewportRelativeNV', viewportArray2],
  ['secondary_view_offset=', 'NV_stereo_view_rendering', 'out', 'SecondaryViewportRelativeNV', stereoView],
  ['passthrough', 'NV_geometry_shader_passthrough geom', 'in in-block in-member', 'PassthroughNV', 'GeometryShaderPassthroughNV SPV_NV_geometry_shader_passthrough'],
  ['override_coverage', 'NV_sample_mask_override_coverage frag', 'out', 'OverrideCoverageNV', 'SampleMaskOverrideCoverageNV SPV_NV_sample_mask_override_coverage'],
];
