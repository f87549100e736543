import { gate, type Gate } from './gate.js';
import { vendorLayoutRows } from './vendor-layouts.js';

/** What a declaration is: a variable of some storage, a block, a member of one, `layout(...) storage;`, or `layout(...);`. */
export type LayoutPlace =
  | `${'in' | 'out' | 'uniform' | 'buffer' | 'shared'}${'' | '-block' | '-member' | '-default'}`
  | 'const'
  | 'function'
  | 'alone';

export interface LayoutName {
  readonly takesValue: boolean;
  /** It is one of `vendor-layouts.ts`. */
  readonly isVerbatim: boolean;
  readonly gate: Gate;
  readonly places: readonly LayoutPlace[];
}

const blocks = '140 es300 ARB_uniform_buffer_object ARB_shader_storage_buffer_object';
const images = '420 ARB_shader_image_load_store';
const enhanced = '440 ARB_enhanced_layouts';
const packings = 'uniform-block buffer-block shared-block uniform-default buffer-default shared-default';

export const packingNames = ['shared', 'packed', 'std140', 'std430', 'scalar'] as const;
export const depthNames = ['depth_any', 'depth_greater', 'depth_less', 'depth_unchanged'] as const;
export const interlockNames = ['pixel', 'sample'].flatMap((unit) => [
  `${unit}_interlock_ordered`,
  `${unit}_interlock_unordered`,
]);

const esFormats = 'rgba32f rgba16f r32f rgba8 rgba8_snorm rgba32i rgba16i rgba8i r32i rgba32ui rgba16ui rgba8ui r32ui';
const otherFormats =
  'rg32f rg16f r11f_g11f_b10f r16f rgba16 rgb10_a2 rg16 rg8 r16 r8 rgba16_snorm rg16_snorm rg8_snorm r16_snorm ' +
  'r8_snorm rg32i rg16i rg8i r16i r8i rgb10_a2ui rg32ui rg16ui rg8ui r16ui r8ui';

export const formatNames = `${esFormats} ${otherFormats} r64i r64ui`.split(' ');

export const blendEquations = (
  'multiply screen overlay darken lighten colordodge colorburn hardlight softlight difference exclusion hsl_hue ' +
  'hsl_saturation hsl_color hsl_luminosity'
).split(' ');
const blendNames = [...blendEquations, 'all_equations'].map((equation) => `blend_support_${equation}`);

/** A name that ends in `=` takes a value. */
// prettier-ignore
const rows: readonly (readonly [names: string, where: string, places: string])[] = [
  ['location=', '', 'in out uniform in-block out-block in-member out-member'],
  ['component=', enhanced, 'in out in-member out-member'],
  ['index=', '330 ARB_explicit_attrib_location ARB_explicit_uniform_location EXT_blend_func_extended', 'out function'],
  ['binding=', '420 es310 ARB_shading_language_420pack ARB_shader_atomic_counters ARB_shader_storage_buffer_object', 'uniform uniform-block buffer-block'],
  ['offset=', '420 es310 ARB_shader_atomic_counters ARB_enhanced_layouts', 'uniform uniform-member buffer-member shared-member'],
  ['align=', enhanced, 'uniform-block buffer-block shared-block uniform-member buffer-member shared-member'],
  ['shared packed', `${blocks} opengl`, packings],
  ['std140', blocks, packings],
  ['std430', '430 es310 ARB_shader_storage_buffer_object', packings],
  ['scalar', 'EXT_scalar_block_layout', packings],
  ['row_major column_major', blocks, `${packings} uniform-member buffer-member shared-member`],
  [esFormats, `${images} es310`, 'uniform'],
  [otherFormats, `${images} NV_image_formats`, 'uniform'],

  ['r64i r64ui', 'EXT_shader_image_int64', 'uniform'],
  ['set=', 'vulkan', 'uniform uniform-block buffer-block'],
  ['push_constant', 'vulkan', 'uniform-block'],
  ['input_attachment_index=', 'vulkan frag', 'uniform'],
  ['constant_id=', 'vulkan', 'const'],
  ['buffer_reference buffer_reference_align=', 'EXT_buffer_reference', 'buffer-block'],

  ['xfb_buffer= xfb_stride=', `${enhanced} vert tesc tese geom`, 'out out-block out-member out-default'],
  ['xfb_offset=', `${enhanced} vert tesc tese geom`, 'out out-block out-member'],
  ['stream=', '400 ARB_gpu_shader5 geom', 'out out-block out-member out-default'],
  ['num_views=', 'OVR_multiview OVR_multiview2 vert', 'in-default'],
  ['vertices=', 'tesc', 'out-default'],
  ['triangles', 'tese geom mesh', 'in-default out-default'],
  ['quads isolines equal_spacing fractional_even_spacing fractional_odd_spacing cw ccw point_mode', 'tese', 'in-default'],
  ['points lines', 'geom mesh', 'in-default out-default'],
  ['lines_adjacency triangles_adjacency', 'geom', 'in-default'],
  ['invocations=', '400 es310 ARB_gpu_shader5 geom', 'in-default'],
  ['line_strip triangle_strip', 'geom', 'out-default'],
  ['max_vertices=', 'geom mesh', 'out-default'],
  ['max_primitives=', 'EXT_mesh_shader mesh', 'out-default'],
  ['shaderRecordEXT', 'EXT_ray_tracing ray', 'buffer-block'],
  ['primitive_culling', 'EXT_ray_flags_primitive_culling', 'alone'],
  ['origin_upper_left pixel_center_integer', '150 ARB_fragment_coord_conventions frag', 'in'],
  [depthNames.join(' '), '420 ARB_conservative_depth EXT_conservative_depth frag', 'out'],
  [blendNames.join(' '), 'es320 KHR_blend_equation_advanced frag', 'out-default'],
  ['early_fragment_tests', `${images} es310 frag`, 'in-default'],
  [interlockNames.join(' '), 'ARB_fragment_shader_interlock frag', 'in-default'],
  ['derivative_group_quadsKHR derivative_group_linearKHR', 'KHR_compute_shader_derivatives group', 'in-default'],
  ['derivative_group_quadsNV derivative_group_linearNV', 'NV_compute_shader_derivatives group', 'in-default'],
  ['local_size_x= local_size_y= local_size_z=', 'group', 'in-default'],
  ['local_size_x_id= local_size_y_id= local_size_z_id=', 'group vulkan', 'in-default'],
];

let table: ReadonlyMap<string, LayoutName> | undefined;

export function layoutNames(): ReadonlyMap<string, LayoutName> {
  return (table ??= new Map(
    [...rows, ...vendorLayoutRows].flatMap(([names, where, places, ...spirv]) => {
      const shared = { isVerbatim: spirv.length > 0, gate: gate(where), places: places.split(' ') as LayoutPlace[] };
      return names
        .split(' ')
        .map((name) => [name.replace('=', ''), { takesValue: name.endsWith('='), ...shared }] as const);
    }),
  ));
}
