/** Vendors' built-in variables, which pass to SPIR-V verbatim. */
import type { VerbatimInfo } from '@tepui/nir';
import { explicitVertex, needsOf, stereoView, tileShading, viewportArray2 } from '../language/vendor-needs.js';
import type { VariableRow } from './variable-rows.js';

/** A `VariableRow`, and what SPIR-V must declare. `name=BuiltIn` is for a name that SPIR-V spells in another way. */
type Row = readonly [...VariableRow, needs: string];

const perView = 'PerViewAttributesNV SPV_NVX_multiview_per_view_attributes SPV_KHR_multiview';
const barycentrics = ['NoPersp', 'Smooth'].flatMap((kind) =>
  ['', 'Centroid', 'Sample'].map((place) => `BaryCoord${kind}${place}AMD`),
);

/** Members of `gl_PerVertex`. */
// prettier-ignore
const perVertexRows: readonly Row[] = [
  ['ViewportMask=ViewportMaskNV', 'out int[]', 'NV_viewport_array2', viewportArray2],
  ['SecondaryPositionNV', 'out vec4', 'NV_stereo_view_rendering', stereoView],
  ['SecondaryViewportMaskNV', 'out int[]', 'NV_stereo_view_rendering', stereoView],
  ['PositionPerViewNV', 'out vec4[]', 'NVX_multiview_per_view_attributes', perView],
  ['ViewportMaskPerViewNV', 'out int[]', 'NVX_multiview_per_view_attributes', perView],
];

// prettier-ignore
const otherRows: readonly Row[] = [
  ['WarpsPerSMNV SMCountNV WarpIDNV SMIDNV', 'in uint', 'NV_shader_sm_builtins', 'ShaderSMBuiltinsNV SPV_NV_shader_sm_builtins'],
  ['CoreIDARM CoreCountARM CoreMaxIDARM WarpIDARM WarpMaxIDARM', 'in uint', 'ARM_shader_core_builtins', 'CoreBuiltinsARM SPV_ARM_core_builtins'],
  ['FragSizeEXT', 'flat in ivec2', 'EXT_fragment_invocation_density frag', 'FragmentDensityEXT SPV_EXT_fragment_invocation_density'],
  ['FragInvocationCountEXT', 'flat in int', 'EXT_fragment_invocation_density frag', 'FragmentDensityEXT SPV_EXT_fragment_invocation_density'],
  ['FragmentSizeNV', 'flat in ivec2', 'NV_shading_rate_image frag', 'ShadingRateNV SPV_NV_shading_rate'],
  ['InvocationsPerPixelNV', 'flat in int', 'NV_shading_rate_image frag', 'ShadingRateNV SPV_NV_shading_rate'],
  ['FragFullyCoveredNV=FullyCoveredEXT', 'in bool', 'NV_conservative_raster_underestimation frag', 'FragmentFullyCoveredEXT SPV_EXT_fragment_fully_covered'],
  [barycentrics.join(' '), 'in vec2', 'AMD_shader_explicit_vertex_parameter frag', explicitVertex],
  ['BaryCoordPullModelAMD', 'in vec3', 'AMD_shader_explicit_vertex_parameter frag', explicitVertex],
  ['TileOffsetQCOM TileApronSizeQCOM', 'in uvec2', 'QCOM_tile_shading frag group', tileShading],
  ['TileDimensionQCOM', 'in uvec3', 'QCOM_tile_shading frag group', tileShading],
];

export const tensorOperands = { gl_TensorOperandsNonTemporalARM: 1, gl_TensorOperandsOutOfBoundsValueARM: 2 };

export function vendorVariableRows(inPerVertex: boolean): VariableRow[] {
  return (inPerVertex ? perVertexRows : otherRows).map(([names, declaration, where]) => [
    names.replace(/=\w+/g, ''),
    declaration,
    where,
  ]);
}

interface VendorBuiltin {
  readonly builtIn: string;
  readonly needs: VerbatimInfo;
}

let byName: ReadonlyMap<string, VendorBuiltin> | undefined;

/** Takes a name with its `gl_`. */
export function vendorBuiltin(name: string): VendorBuiltin | undefined {
  if (!/(NV|AMD|ARM|QCOM|EXT|Mask)$/.test(name)) return undefined;
  byName ??= new Map(
    [...perVertexRows, ...otherRows].flatMap(([names, , , needs]) =>
      names.split(' ').map((entry) => {
        const [stem, builtIn = stem] = entry.split('=');
        return [`gl_${stem}`, { builtIn, needs: needsOf(needs) }] as const;
      }),
    ),
  );
  return byName.get(name);
}
