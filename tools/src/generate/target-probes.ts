/** One small program for each row of the table of targets. It uses that row's stage or feature, and little else. */
import type { Source } from '@tepui/compiler';

export type Probes = Readonly<Record<string, readonly Source[]>>;

function shader(extension: string, declarations: string, body: string, uses: readonly string[] = []): Source {
  const extensions = uses.map((name) => `#extension GL_${name} : require\n`).join('');
  return { name: `probe.${extension}`, text: `#version 460\n${extensions}${declarations}\nvoid main() { ${body} }` };
}

const vertex = (declarations = '', body = '') =>
  shader('vert', `layout(location = 0) in vec4 position; ${declarations}`, `gl_Position = position; ${body}`);

/** A fragment shader that turns the vector `v` into `color`. */
const fragment = (declarations: string, body: string, ...uses: string[]) => [
  shader('frag', `layout(location = 0) in vec4 v; layout(location = 0) out vec4 color; ${declarations}`, body, uses),
];

const white = shader('frag', 'layout(location = 0) out vec4 color;', 'color = vec4(1);');
const passPosition = 'gl_Position = gl_in[0].gl_Position;';
const buffer = (members: string) => `layout(binding = 0) buffer Data { ${members} };`;
const oneInvocation = 'layout(local_size_x = 1) in;';
const sampling = (type: string, call: string) => fragment(`layout(binding = 0) uniform ${type} t;`, `color = ${call};`);
const arithmetic = (type: string) =>
  fragment('', `color = vec4(${type}(v) * ${type}(v.yxwz));`, 'EXT_shader_explicit_arithmetic_types');

export const stageProbes: Probes = {
  'Vertex and fragment': [vertex(), white],
  Compute: [shader('comp', oneInvocation, '')],
  Geometry: [
    vertex(),
    shader('geom', 'layout(points) in; layout(points, max_vertices = 1) out;', `${passPosition} EmitVertex();`),
    white,
  ],
  Tessellation: [
    vertex(),
    shader('tesc', 'layout(vertices = 3) out;', 'gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position;'),
    shader('tese', 'layout(triangles) in;', passPosition),
    white,
  ],
  'Task and mesh': [
    shader('task', oneInvocation, 'EmitMeshTasksEXT(1, 1, 1);', ['EXT_mesh_shader']),
    shader('mesh', `${oneInvocation} layout(points, max_vertices = 1, max_primitives = 1) out;`, '', [
      'EXT_mesh_shader',
    ]),
  ],
  'Ray tracing': [shader('rgen', '', '', ['EXT_ray_tracing'])],
};

export const featureProbes: Probes = {
  '8-bit integers': arithmetic('i8vec4'),
  '16-bit floats': arithmetic('f16vec4'),
  '64-bit integers': arithmetic('i64vec4'),
  Doubles: arithmetic('dvec4'),
  bfloat16: fragment('', 'color = vec4(bf16vec4(v));', 'EXT_bfloat16'),
  'Push constants': fragment('layout(push_constant) uniform Push { vec4 tint; };', 'color = tint;'),
  'Storage buffers and atomics': fragment(buffer('uint count;'), 'color = vec4(atomicAdd(count, 1));'),
  'Float atomics': fragment(buffer('float sum;'), 'color = vec4(atomicAdd(sum, v.x));', 'EXT_shader_atomic_float'),
  'Buffer references': fragment(
    'layout(buffer_reference) buffer Far { vec4 value; }; layout(binding = 0) uniform Near { Far far; };',
    'color = far.value;',
    'EXT_buffer_reference',
  ),
  'Storage images': fragment('layout(binding = 0, rgba8) uniform image2D image;', 'imageStore(image, ivec2(v), v);'),
  'Cube textures': sampling('samplerCube', 'texture(t, v.xyz)'),
  '3D textures': sampling('sampler3D', 'texture(t, v.xyz)'),
  'Array textures': sampling('sampler2DArray', 'texture(t, v.xyz)'),
  'Shadow samplers': sampling('sampler2DShadow', 'vec4(texture(t, v.xyz))'),
  'Texel fetches': sampling('sampler2D', 'texelFetch(t, ivec2(v), 0)'),
  Gathers: sampling('sampler2D', 'textureGather(t, v.xy)'),
  'Descriptor arrays of no fixed size': fragment(
    'layout(binding = 0) uniform sampler2D textures[];',
    'color = texture(textures[nonuniformEXT(int(v.z))], v.xy);',
    'EXT_nonuniform_qualifier',
  ),
  'Clip distances': [vertex('out float gl_ClipDistance[1];', 'gl_ClipDistance[0] = position.x;'), white],
  'Transform feedback': [vertex('layout(location = 0, xfb_offset = 0) out vec4 kept;', 'kept = position;'), white],
  '`gl_SampleID`': fragment('', 'color = vec4(gl_SampleID);'),
  'Subgroup votes': fragment('', 'color = vec4(subgroupAny(v.x > 0));', 'KHR_shader_subgroup_vote'),
  'Subgroup arithmetic': fragment('', 'color = subgroupAdd(v);', 'KHR_shader_subgroup_arithmetic'),
  'Fragment interlock': fragment(
    '',
    'beginInvocationInterlockARB(); color = v; endInvocationInterlockARB();',
    'ARB_fragment_shader_interlock',
  ),
  Clocks: fragment('', 'color = vec4(clock2x32ARB().x);', 'ARB_shader_clock'),
  'Ray queries': fragment('', 'rayQueryEXT query; color = vec4(rayQueryProceedEXT(query));', 'EXT_ray_query'),
  'Cooperative matrices': [
    shader(
      'comp',
      `layout(local_size_x = 32) in; ${buffer('float cells[];')}`,
      'coopMatStore(coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator>(1.0), cells, 0, 16, 0);',
      ['KHR_cooperative_matrix', 'KHR_memory_scope_semantics'],
    ),
  ],
  '`debugPrintfEXT`': fragment('', 'debugPrintfEXT("%f", v.x); color = v;', 'EXT_debug_printf'),
};
