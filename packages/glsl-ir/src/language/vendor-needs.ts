import type { VerbatimInfo } from '@tepui/nir';

/** Reads the capabilities and extensions that a row of a vendor's table lists. */
export function needsOf(text: string): VerbatimInfo {
  const words = text.match(/\S+/g) ?? [];
  const isExtension = (word: string) => word.startsWith('SPV_');
  return { capabilities: words.filter((word) => !isExtension(word)), extensions: words.filter(isExtension) };
}

export const viewportArray2 = 'ShaderViewportMaskNV SPV_NV_viewport_array2';
export const stereoView = 'ShaderStereoViewNV SPV_NV_stereo_view_rendering SPV_NV_viewport_array2';
export const tileShading = 'TileShadingQCOM SPV_QCOM_tile_shading';
export const quadControl = 'QuadControlKHR SPV_KHR_quad_control';
export const explicitVertex = 'SPV_AMD_shader_explicit_vertex_parameter';
export const tileImage = (aspect: string) => `TileImage${aspect}ReadAccessEXT SPV_EXT_shader_tile_image`;
