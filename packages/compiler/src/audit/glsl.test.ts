import { qualifierNames } from '@tepui/glsl-ir/unstable';
import { describe, expect, it } from 'vitest';
import { expectFate } from '../test-support/audit.js';

const shader = (suffix, declarations, body, version = '450') => ({
  name: `a.${suffix}`,
  text: `#version ${version}\n${declarations}\nvoid main() { ${body} }`,
});
const frag = (declarations, colour, before = '') =>
  shader('frag', `${declarations} layout(location = 0) out vec4 o;`, `${before} o = ${colour};`);
const vert = (declarations, body) =>
  shader('vert', `${declarations} layout(location = 0) in vec4 p;`, `${body} gl_Position = p;`);
const comp = (declarations, body) =>
  shader(
    'comp',
    `${declarations} layout(local_size_y = 1) in; layout(binding = 7, std430) buffer R { int r[]; };`,
    body,
  );
const geom = (input, output, declarations = '', body = '') =>
  shader('geom', `layout(${input}) in; layout(${output}) out; ${declarations}`, `${body} EmitVertex();`);
const tese = (layout) => shader('tese', `layout(${layout}) in;`, 'gl_Position = vec4(gl_TessCoord, 1);');
const vulkan = (source) => ({ ...source, api: 'vulkan' });
const enable = (name) => `#extension GL_${name} : require\n`;

const ray = (suffix, declarations, body) =>
  vulkan(shader(suffix, enable('EXT_ray_tracing') + declarations, body, '460'));
const mesh = (layout, declarations = '', body = '') =>
  vulkan(
    shader(
      'mesh',
      `${enable('EXT_mesh_shader')}layout(triangles, max_vertices = 3, ${layout}) out; ${declarations}`,
      body,
    ),
  );

const varying = (qualifier) => frag(`layout(location = 0) ${qualifier} in vec4 v;`, 'v');
const block = (layout, members = 'float a[2]; mat2 m;', prefix = '') =>
  frag(`${prefix}layout(${layout}) uniform U { ${members} };`, 'vec4(a[1], m[0], 1)');
const buffer = (qualifier, body) => comp(`layout(binding = 0, std430) ${qualifier} buffer B { int x; };`, body);
const scoped = (qualifier) =>
  vulkan(
    comp(
      `${enable('KHR_memory_scope_semantics')}layout(binding = 0) «${qualifier}» buffer B { int x; };`,
      'r[0] = x; r[1] = x;',
    ),
  );
const captured = (layout) => vert(`layout(location = 0, ${layout}) out vec4 v;`, 'v = p;');
/** A fragment shader with these extensions. */
const using = (extensions, declarations, colour = 'vec4(1)', before = '') =>
  vulkan(frag(extensions.split(' ').map(enable).join('') + declarations, colour, before));
const intrinsics = (...parts) => using('EXT_spirv_intrinsics', ...parts);
const fragmentModes = `EXT_post_depth_coverage NV_shading_rate_image EXT_shader_quad_control EXT_shader_tile_image QCOM_tile_shading AMD_shader_early_and_late_fragment_tests`;
const xfb = 'code vc4:warning';

/** A row has the names that it covers, their fate as `expectFate` takes it, and a shader for each name. */
// prettier-ignore
const layouts = [
  ['location', 'driver', () => vert('layout(location = «1|2») in vec4 q; layout(location = 0) out vec4 v;', 'v = q;')],
  ['component', 'driver', () => frag('layout(location = 0 «, component = 2») in float v;', 'vec4(v)')],
  ['index', 'code', () => frag('layout(location = «0, index = 1|1») out vec4 second;', 'vec4(1)', 'second = vec4(0.5);')],
  ['binding', 'driver', () => frag('layout(binding = «1|2») uniform sampler2D s;', 'texture(s, vec2(0))')],
  ['set', 'driver', () => vulkan(frag('layout(binding = 0 «, set = 1») uniform sampler2D s;', 'texture(s, vec2(0))'))],
  ['offset align', 'code', (name) => block('std140', `mat2 m; «layout(${name} = 64)» float a[2];`)],
  ['std140', 'code', () => comp('layout(«std140|std430») buffer B { int a[2]; };', 'r[0] = a[1];')],
  ['std430', 'code', () => comp('layout(binding = 0 «, std430») buffer B { int a[2]; };', 'r[0] = a[1];')],
  ['shared packed', 'driver', (name) => comp(`layout(std430) buffer; «layout(${name})» buffer B { int a[2]; };`, 'r[0] = a[1];')],
  ['scalar', 'code', () => vulkan(block('binding = 0 «, scalar»', undefined, enable('EXT_scalar_block_layout')))],
  ['row_major', 'code', () => block('std140 «, row_major»')],
  ['column_major', 'code', () => block('std140 «, column_major»', undefined, 'layout(row_major) uniform;')],
  [/^r64/, 'driver', (name) => vulkan(comp(
    `${enable('EXT_shader_image_int64')}layout(binding = 0 «, ${name}») writeonly uniform ${name.at(3)}64image2D i;`, 'r[0] = imageSize(i).x;'))],
  ['post_depth_coverage', 'driver', (name) => using(fragmentModes, `«layout(${name}) in;»`)],
  [/^early_and_late_/, 'driver spirv:code', (name) => using(fragmentModes, `«layout(${name}) in;»`)],
  // Promises, which only allow a shortcut.
  [/^stencil_ref_/, 'moot spirv:code', (name) => using(fragmentModes, `«layout(${name}) in;»`)],
  [/^(shading_rate_interlock|non_coherent)_|^(quad_derivatives|full_quads)$/, 'verbatim', (name) =>
    using(fragmentModes, `«layout(${name}) in;»`)],
  [/^shading_rate_.QCOM$/, 'verbatim', (name) => vulkan(comp(`${enable('QCOM_tile_shading')}«layout(${name} = 2) in;»`, ''))],
  ['tile_attachmentQCOM', 'verbatim', () => using('QCOM_tile_shading', 'layout(binding = 0, rgba8 «, tile_attachmentQCOM») uniform image2D i;', 'imageLoad(i, ivec2(0))')],
  ['passthrough', 'verbatim', () => vulkan(shader('geom',
    `${enable('NV_geometry_shader_passthrough')}layout(points) in; layout(points, max_vertices = 1) out; layout(location = 0 «, passthrough») in vec4 v[];`, ''))],
  ['override_coverage', 'verbatim', () => using('NV_sample_mask_override_coverage', '«layout(override_coverage)» out int gl_SampleMask[];')],
  ['viewport_relative secondary_view_offset', 'verbatim', (name) => vulkan(vert(
    `${enable('NV_viewport_array2')}${enable('NV_stereo_view_rendering')}«layout(${name.replace('offset', '$& = 1')})» out int gl_Layer;`, 'gl_Layer = 1;'))],
  [/^r(g|\d)/, 'driver', (name) => {
    const prefix = /u?i$/.exec(name)?.[0][0] ?? '';
    return comp(`layout(binding = 0 «, ${name}») writeonly uniform ${prefix}image2D i;`, `imageStore(i, ivec2(0), ${prefix}vec4(1));`);
  }],
  ['push_constant', 'code', () => vulkan(block('«push_constant|binding = 0», std140'))],
  ['input_attachment_index', 'driver', () => vulkan(frag('layout(binding = 0, input_attachment_index = «1|2») uniform subpassInput i;', 'subpassLoad(i)'))],
  ['constant_id', 'driver', () => vulkan(frag('«layout(constant_id = 3)» const float K = 1.0;', 'vec4(K)'))],
  ['buffer_reference', 'code', () => vulkan(comp(
    `${enable('EXT_buffer_reference_uvec2')}layout(«buffer_reference|binding = 0») buffer B { int x; };`, 'r[0] = «B(uvec2(r[1])).»x;'))],
  ['xfb_offset', xfb, () => captured('xfb_buffer = 0 «, xfb_offset = 16»')],
  ['xfb_buffer', 'driver spirv:code', () => captured('xfb_offset = 0 «, xfb_buffer = 1»')],
  ['xfb_stride', 'driver spirv:code', () => captured('xfb_offset = 0 «, xfb_stride = 32»')],
  ['stream', 'code', () => geom('points', 'points, max_vertices = 1', 'layout(location = 0 «, stream = 1») out vec4 v;', 'v = vec4(1);')],
  ['vertices', 'code', () => shader('tesc', 'layout(vertices = «3|4») out;', '')],
  ['triangles quads', 'code', (name) => tese(`«${name}|isolines»`)],
  ['isolines', 'code', () => tese('«isolines|quads»')],
  ['fractional_even_spacing fractional_odd_spacing cw point_mode', 'code rdna3:driver', (name) => tese(`quads «, ${name}»`)],
  ['equal_spacing', 'code rdna3:driver', () => tese('quads, «equal_spacing|fractional_odd_spacing»')],
  ['ccw', 'code rdna3:driver', () => tese('quads, «ccw|cw»')],
  ['points lines lines_adjacency triangles_adjacency', 'code rdna3:driver', (name) => geom(`«${name}|triangles»`, 'points, max_vertices = 1')],
  ['invocations', 'code', () => geom('points «, invocations = 2»', 'points, max_vertices = 1')],
  ['line_strip triangle_strip', 'code', (name) => geom('points', `«${name}|points», max_vertices = 3`)],
  ['max_vertices', 'code', () => geom('points', 'points, max_vertices = «1|2»')],
  ['max_primitives', 'code', () => mesh('max_primitives = «1|2»')],
  ['shaderRecordEXT', 'code', () => ray('rcall', 'callableDataInEXT int y; layout(«shaderRecordEXT|binding = 0») buffer B { int x; };', 'y = x;')],
  ['primitive_culling', 'code', () => ray('rgen',
    `${enable('EXT_ray_flags_primitive_culling')}«layout(primitive_culling);» uniform accelerationStructureEXT s; layout(location = 0) rayPayloadEXT int p;`,
    'traceRayEXT(s, 256, 1, 0, 0, 0, vec3(0), 0, vec3(1), 1, 0);')],
  ['origin_upper_left pixel_center_integer', 'code', (name) => frag(`«layout(${name})» in vec4 gl_FragCoord;`, 'gl_FragCoord')],
  [/^depth_/, 'driver', (name) => frag(`«layout(${name}) out float gl_FragDepth;»`, 'vec4(1)', 'gl_FragDepth = 0.5;')],
  [/^blend_support_/, 'driver rdna3:warning vc4:warning', (name) => frag(`${enable('KHR_blend_equation_advanced')}«layout(${name}) out;»`, 'vec4(1)')],
  ['early_fragment_tests', 'code', () => frag('«layout(early_fragment_tests) in;»', 'vec4(1)', 'if (gl_FragCoord.x > 1.0) discard;')],
  [/_interlock_/, 'code rdna3:driver', (name) => vulkan(frag(
    `${enable('ARB_fragment_shader_interlock')}layout(«${name}|${name.endsWith('_ordered') ? 'pixel_interlock_unordered' : 'pixel_interlock_ordered'}») in;`,
    'vec4(1)', 'beginInvocationInterlockARB(); endInvocationInterlockARB();'))],
  // In a workgroup of one quad, RDNA3's lanes already lie as either mode asks.
  [/^derivative_group_/, 'code rdna3:moot', (name) => vulkan(shader('comp',
    `${enable(`${/[A-Z]+/.exec(name)}_compute_shader_derivatives`)}layout(local_size_x = 2, local_size_y = 2 «, ${name}») in;`, ''))],
  // A promise, until references are added to.
  ['buffer_reference_align', 'code', () => vulkan(comp(
    `${enable('EXT_buffer_reference2')}${enable('EXT_buffer_reference_uvec2')}layout(buffer_reference, buffer_reference_align = «8|4») buffer B { int x; };`,
    'r[0] = B(uvec2(r[1]))[1].x;'))],
  [/^local_size_.$/, 'code', (name) => shader('comp', `layout(${name} = «2|1») in;`, '')],
  [/^local_size_._id$/, 'driver spirv:code', (name) => vulkan(comp(`«layout(${name} = 2) in;»`, ''))],
];

// prettier-ignore
const keywords = [
  ['in uniform', 'driver', () => frag('«in|uniform» vec4 v;', 'v')],
  ['out', 'driver', () => vert('«out» vec4 v;', 'v = p;')],
  ['attribute varying', 'driver', (name) => shader('vert', `«${name}» vec4 v;`, 'gl_Position = v;', '120')],
  ['inout', 'code', () => frag('void f(«inout» vec4 v) { v += 1.0; }', 'v', 'vec4 v = gl_FragCoord; f(v);')],
  ['buffer', 'code', () => comp('layout(binding = 0) «buffer|uniform» B { int x; };', 'r[0] = x;')],
  ['shared', 'code', () => comp('«shared» int x[99];', 'x[r[1]] = 1; barrier(); r[0] = x[r[2]];')],
  ['subroutine', 'driver', () => frag('«subroutine vec4 T(); subroutine uniform T g; subroutine(T)» vec4 f() { return vec4(1); }', '«g|f»()')],
  ['flat noperspective', 'code', (name) => varying(`«${name}»`)],
  ['smooth', 'code', () => varying('«smooth|flat»')],
  ['centroid', 'code vc4:warning', () => varying('«centroid»')],
  ['sample', 'code vc4:warning', () => varying('«sample»')],
  ['pervertexEXT', 'code', () => vulkan(frag(`${enable('EXT_fragment_shader_barycentric')}layout(location = 0) «pervertexEXT» in vec4 v[3];`, 'v[1]'))],
  ['pervertexNV', 'code', () => using('NV_fragment_shader_barycentric', 'layout(location = 0) «pervertexNV» in vec4 v[3];', 'v[1]')],
  ['__explicitInterpAMD', 'verbatim', () => using('AMD_shader_explicit_vertex_parameter', 'layout(location = 0) «__explicitInterpAMD» in vec4 v;', 'v')],
  ['tileImageEXT', 'verbatim', () => using('EXT_shader_tile_image', '«layout(location = 0) tileImageEXT attachmentEXT a;»')],
  [/^spirv_execution_mode/, 'verbatim', (name) => intrinsics(`«${name}(4490, 1, 1, 1);»`)],
  [/^spirv_decorate/, 'verbatim', (name) => intrinsics(`«${name}(9999${name.endsWith('string') ? ', "a"' : ', 1'})» vec4 v;`, 'v')],
  ['spirv_storage_class', 'verbatim', () => intrinsics('«spirv_storage_class(4172)» vec4 v;', 'v')],
  ['spirv_instruction spirv_by_reference spirv_literal', 'verbatim', (name) => intrinsics(
    `spirv_instruction(set = "Ours", id = «1|${name.endsWith('n') ? 2 : 1}») vec4 f(«${name.endsWith('e') ? name : ''}» int a, «${name.endsWith('l') ? name : ''}» int b);`, 'f(i, 1)', 'int i = 2;')],
  ['patch', 'code rdna3:moot', () => shader('tesc', 'layout(vertices = 1) out; «patch» out vec4 v[1];', 'v[gl_InvocationID] = vec4(1);')],
  ['perprimitiveEXT', 'code', () => mesh('max_primitives = 3', 'layout(location = 0) «perprimitiveEXT» out int v[];', 'v[0] = 1;')],
  ['taskPayloadSharedEXT', 'code', () => vulkan(shader('task', `${enable('EXT_mesh_shader')}«taskPayloadSharedEXT» int x;`, 'x = 1;'))],
  ['rayPayloadEXT rayPayloadInEXT callableDataEXT', 'code', (name) => ray('rmiss', `«${name}» int x;`, 'x = 1;')],
  ['hitAttributeEXT', 'code', (name) => ray('rint', `«${name}» int x;`, 'x = 1;')],
  ['callableDataInEXT', 'code', (name) => ray('rcall', `«${name}» int x;`, 'x = 1;')],
  ['shadercallcoherent', 'code', (name) => ray('rgen', `layout(binding = 0) «${name}» buffer B { int x; };`, 'x++;')],
  ['precise', 'code', () => vert('layout(location = 0) «precise» out vec4 v;', 'v = p * p + p * 0.0;')],
  ['invariant', 'code', () => vert('layout(location = 0) «invariant» out vec4 v;', 'v = p * p + p * 0.0;')],
  ['coherent volatile', 'code', (name) => buffer(`«${name}»`, 'r[0] = x; r[1] = x;')],
  [/.coherent$/, 'code', scoped],
  // On RDNA3 a barrier empties the caches for every load.
  ['nonprivate', 'code rdna3:moot', scoped],
  ['nonuniformEXT', 'code', () => vulkan(frag(
    `${enable('EXT_nonuniform_qualifier')}layout(binding = 0) uniform sampler2D s[4];`, 'texture(s[i], vec2(0))', '«nonuniformEXT» int i = int(gl_FragCoord.x);'))],
];

/** These allow or promise something, and no result depends on them. `const` and `layout` only lead to other things. */
const hints = {
  // In Vulkan the render pass says how many views there are.
  layouts: 'num_views',
  keywords: 'lowp mediump highp restrict readonly writeonly const layout nontemporal',
};

describe.each([
  ['layouts', layouts],
  ['keywords', keywords],
])('among the %s of GLSL,', (kind, rows) => {
  const covers = (names, name) => (names instanceof RegExp ? names.test(name) : names.split(' ').includes(name));
  it.each(qualifierNames()[kind].filter((name) => !covers(hints[kind], name)))('%s is not lost', (name) => {
    const row = rows.find(([names]) => covers(names, name));
    expect(row, 'it has a row that shows what it does, or is a hint').toBeDefined();
    const [, fates, make] = row;
    const { name: file, text, api = 'opengl' } = make(name);
    expectFate(file, text, fates, { api });
  });
});

// prettier-ignore
it.each([
  ['debugPrintfEXT', { ...vulkan(comp(enable('EXT_debug_printf'), '«debugPrintfEXT("x=%d", 1);»')), fates: 'warning nir:code spirv:code' }],
  ['an unknown attribute', comp(enable('EXT_control_flow_attributes'), '[[dependency_length(4), «unrol|unroll»]] while (r[0] > 0) r[0]--;')],
  ['an unknown extension', frag('«#extension GL_EXT_shader_framebuffer_fetch : enable»\n', 'vec4(1)')],
  ['invariance without STDGL', vert('#pragma «|STDGL» invariant(all)\n', '')],
  ['invariance before GLSL 1.20', shader('vert', '#pragma STDGL invariant(all)\n', 'gl_Position = gl_Vertex;', '«110|120»')],
  ['capturing an array of blocks', { ...vert('layout(location = 0 «, xfb_offset = 0») out B { vec4 v; } b[2];', 'b[1].v = p;'), fates: 'warning nir:driver rdna3:code' }],
])('warns of %s', (_, { name, text, api = 'opengl', fates = 'warning' }) => {
  expectFate(name, text, fates, { api });
});
