/** The rules of the extensions for mesh shading, ray tracing and ray queries. */
import { describe, expect, it } from 'vitest';
import { compile } from './index.js';
import { meshLayout, source, structure, trace } from './test-support/ray-sources.js';

const mesh = (declarations, body = '') => source('mesh', meshLayout + declarations, body);
const query = (body, declarations = '') => source('comp', structure + declarations, `rayQueryEXT q; ${body}`);
const payload = 'layout(location = 0) rayPayloadEXT vec4 p;';
const record = 'layout(shaderRecordEXT) buffer R { int r; };';
const strictly = (given) => ({ ...given, strict: true });

// prettier-ignore
const wrong = [
  [source('mesh', 'layout(max_vertices = 3, max_primitives = 1) out;'), 'no mesh shader declares the output primitive'],
  [source('mesh', 'layout(lines, max_primitives = 1) out;'), "no mesh shader declares 'max_vertices'"],
  [source('mesh', 'layout(lines, max_vertices = 1) out;'), "no mesh shader declares 'max_primitives'"],
  [source('mesh', 'layout(lines, max_vertices = 1, max_primitives = 257) out;'), 'past the limit gl_MaxMeshOutputPrimitivesEXT'],
  [mesh('layout(lines) out;'), 'disagrees with an earlier layout on the output primitive'],
  [mesh('layout(triangles) in;'), "'triangles' is not allowed on 'layout(...) in;'"],
  [source('geom', 'layout(points) in; layout(triangles, max_vertices = 1) out;'), "'triangles' is not allowed on 'layout(...) out;'"],
  [mesh('layout(location = 0) in vec4 v[];'), 'a mesh shader cannot declare inputs'],
  [mesh('layout(location = 0) out vec4 v;'), 'must be an array, with an element for each vertex'],
  [mesh('layout(location = 0) out vec4 v[2];'), "'v' has size 2, but there are 4 vertices"],
  [mesh('layout(location = 0) perprimitiveEXT out vec4 v[4];'), "'v' has size 4, but there are 2 primitives"],
  [mesh('layout(location = 0, xfb_offset = 0) out vec4 v[];'), "'xfb_offset' is only available in"],
  [mesh('layout(location = 0) out float a[]; layout(location = 0, component = 1) perprimitiveEXT out float b[];'), 'perprimitiveEXT'],
  [mesh('', 'gl_MeshVerticesEXT[4].gl_Position = vec4(1);'), 'index 4 is out of range'],
  [mesh('', 'gl_Position = vec4(1);'), "'gl_Position' is only available in"],
  [mesh('', 'gl_PrimitiveLineIndicesEXT[0] = uvec2(0);'), "a mesh of triangles has no 'gl_PrimitiveLineIndicesEXT'"],
  [strictly(mesh('', 'gl_PrimitiveTriangleIndicesEXT[0].x = 0;')), 'must be written whole'],
  [mesh('out gl_MeshPerVertexEXT { vec4 gl_Position; } gl_MeshVerticesEXT[];', 'gl_MeshVerticesEXT[0].gl_PointSize = 1;'), "has no member 'gl_PointSize'"],
  [mesh('out gl_MeshPerVertexEXT { int gl_Layer; } gl_MeshVerticesEXT[];'), "has no member 'gl_Layer'"],
  [mesh('out gl_PerVertex { vec4 gl_Position; } gl_out[];'), "a mesh shader has no block 'gl_PerVertex'"],
  [mesh('taskPayloadSharedEXT int x;', 'x = 1;'), "cannot write to 'x', which is read-only in mesh shaders"],
  [mesh('', 'EmitMeshTasksEXT(1, 1, 1);'), 'is only available in task shaders'],
  [source('task', '', 'SetMeshOutputsEXT(1, 1);'), 'is only available in mesh shaders'],
  [source('task', 'layout(location = 0) out vec4 v;'), 'a task shader cannot declare inputs or outputs'],
  [source('task', 'taskPayloadSharedEXT int x, y;'), "only one variable that is 'taskPayloadSharedEXT'"],
  [source('task', 'taskPayloadSharedEXT int x[];'), 'needs a size'],
  [source('task', 'taskPayloadSharedEXT int x = 1;'), 'a task payload cannot have an initialiser'],
  [source('task', 'taskPayloadSharedEXT B { int x; };'), 'declare a structure'],
  [source('comp', 'taskPayloadSharedEXT int x;'), 'is only available in task and mesh shaders'],
  [source('vert', 'layout(location = 0) perprimitiveEXT out vec4 v;'), 'only for mesh outputs and fragment inputs'],
  [strictly(source('frag', 'layout(location = 0) perprimitiveEXT flat in int v;')), "'flat' is not allowed with 'perprimitiveEXT'"],

  [strictly(source('rahit', payload)), "'rayPayloadEXT' is only available in ray-generation, closest-hit and miss shaders"],
  [source('rgen', 'rayPayloadInEXT int p;'), "'rayPayloadInEXT' is only available in"],
  [source('rmiss', 'hitAttributeEXT vec2 a;'), "'hitAttributeEXT' is only available in"],
  [source('rmiss', 'callableDataInEXT int d;'), 'is only available in callable shaders'],
  [source('rchit', 'rayPayloadInEXT int a; rayPayloadInEXT int b;'), "only one variable that is 'rayPayloadInEXT'"],
  [source('rchit', `${payload} layout(location = 0) rayPayloadInEXT int b;`), "'b' has the location 0, as 'p' does"],
  [strictly(source('rgen', 'rayPayloadEXT int p;')), "'p' needs a 'location'"],
  [source('rchit', 'layout(location = 0) hitAttributeEXT vec2 a;'), "'location' is not allowed on 'hitAttributeEXT'"],
  [source('rchit', 'hitAttributeEXT vec2 a;', 'a.x = 0;'), 'read-only in closest-hit shaders'],
  [source('rgen', 'layout(location = 0) rayPayloadEXT B { layout(location = 1) int x; };'), "'layout' is not allowed on a member"],
  [source('rgen', '', 'rayPayloadEXT int p;'), "'rayPayloadEXT' is not allowed on a local variable"],
  [source('rgen', structure + payload, trace(1)), "no 'rayPayloadEXT' or 'rayPayloadInEXT' has the location 1"],
  [source('rgen', structure + payload, `int i = 0; ${trace('i')}`), 'must be a plain constant expression'],
  [source('rgen', payload, 'executeCallableEXT(0, 0);'), "no 'callableDataEXT' or 'callableDataInEXT' has the location 0"],
  [source('rahit', `${structure} layout(location = 0) rayPayloadInEXT int p;`, trace(0)), 'is only available in ray-generation'],
  [source('rchit', '', 'ignoreIntersectionEXT;'), 'is only available in any-hit shaders'],
  [source('rahit', '', 'terminateRayEXT();'), "expected ';'"],
  [source('rahit', '', 'reportIntersectionEXT(0, 0);'), 'is only available in intersection shaders'],
  [source('rmiss', '', 'float t = gl_HitTEXT;'), "'gl_HitTEXT' is only available in any-hit and closest-hit shaders"],
  [source('rchit', '', 'gl_ObjectToWorld3x4EXT[0].x = 0;'), 'cannot write to'],
  [source('rahit', 'layout(location = 0) in vec4 v;'), 'an any-hit shader cannot declare inputs or outputs'],
  [source('rgen', 'shared int x;'), "'shared' is only available in compute, task and mesh shaders"],
  [source('rgen', record, 'r = 1;'), 'read-only in ray-generation shaders'],
  [source('rgen', `${record} layout(shaderRecordEXT) buffer S { int t; };`), 'only one block of shader record data'],
  [source('rgen', 'layout(shaderRecordEXT, binding = 0) buffer R { int r; };'), "'binding' is not allowed on shader record data"],
  [source('rgen', 'layout(shaderRecordEXT) uniform R { int r; };'), "'shaderRecordEXT' is not allowed on a uniform block"],
  [source('comp', record), "'shaderRecordEXT' is only available in"],
  [source('rgen', 'layout(primitive_culling) in;'), "'primitive_culling' is not allowed on"],
  [{ name: 'a.rgen', text: '#version 450\nvoid main() {}' }, 'a ray tracing shader needs GLSL 4.60'],

  [query('rayQueryEXT r; r = q;'), 'rayQueryEXT'],
  [query('rayQueryEXT r = q;'), "a 'rayQueryEXT' cannot have an initialiser"],
  [query('bool b = q == q;'), 'rayQueryEXT'],
  [query('', 'shared rayQueryEXT r;'), "a 'rayQueryEXT' takes no storage qualifier"],
  [query('', 'struct S { rayQueryEXT r; };'), "a structure cannot hold a 'rayQueryEXT'"],
  [query('', 'struct S { accelerationStructureEXT a; };'), "a structure cannot hold a 'accelerationStructureEXT'"],
  [query('', 'rayQueryEXT f() { rayQueryEXT r; return r; }'), 'cannot return the opaque type'],
  [query('accelerationStructureEXT a;'), 'must be a uniform or a parameter'],
  [query('accelerationStructureEXT(1.0);'), "takes a 'uint64_t' or a 'uvec2'"],
  [query('bool b = true; rayQueryGetIntersectionTEXT(q, b);'), 'must be a plain constant expression'],
  [query('rayQueryGetIntersectionClusterIdNV(q, true);'), 'needs GL_NV_cluster_acceleration_structure'],
];

it.each(wrong)('refuses a wrong shader (%#)', ({ strict, ...given }, message) => {
  const run = (options) => compile({ sources: [given], api: 'vulkan', target: 'spirv', ...options });
  expect(() => run({ strict })).toThrow(message);
  if (strict) expect(run().warnings).toEqual([]);
});

describe('linking', () => {
  const link = (...sources) => compile({ sources, target: 'spirv' });
  const task = (declaration) => source('task', declaration, 'EmitMeshTasksEXT(1, 1, 1);');
  const reader = mesh('taskPayloadSharedEXT uvec2 counts;', 'SetMeshOutputsEXT(counts.x, counts.y);');

  it('holds a mesh shader to the payload of its task shader', () => {
    expect(() => link(task(''), reader)).toThrow('but the task shader has none');
    expect(() => link(task('taskPayloadSharedEXT uvec3 p;'), reader)).toThrow('has another type');
    expect(link(task('taskPayloadSharedEXT uvec2 p;'), reader).reflection.stages[1]).toMatchObject({
      meshPrimitive: 'triangles',
      outputVertices: 4,
      outputPrimitives: 2,
      payloads: [{ name: 'counts', kind: 'task-payload', type: 'uvec2', size: 8 }],
    });
  });

  it('holds a fragment input to the rate of the output that feeds it', () => {
    const writer = mesh('layout(location = 0) perprimitiveEXT out vec4 v[];');
    expect(() => link(writer, source('frag', 'layout(location = 0) in vec4 w;'))).toThrow(
      "'w' is per vertex, but the mesh shader's 'v' is per primitive",
    );
  });

  it('reflects the stages of a ray tracing pipeline', () => {
    const { stages, resources } = link(
      source('rmiss', `${record} layout(location = 0) rayPayloadInEXT vec4 p;`, 'p.x = r;'),
      source('rgen', structure + payload, trace(0)),
    ).reflection;
    expect(resources).toMatchObject([{ name: 's', kind: 'acceleration-structure', stages: ['ray-generation'] }]);
    expect(stages[1]).toMatchObject({
      payloads: [{ kind: 'ray-payload-in', size: 16 }],
      shaderRecord: { size: 4, members: [{ name: 'r', offset: 0 }] },
    });
  });
});

// prettier-ignore
it.each([
  [query('rayQueryProceedEXT(q);'), { target: 'rdna3' }, 'the rdna3 target has no ray queries'],
  [source('frag', 'layout(location = 0) perprimitiveEXT in vec4 v;'), { target: 'rdna3' }, 'the rdna3 target has no mesh stage'],
  [mesh(''), { target: 'spirv', targetOptions: { env: 'vulkan1.1' } }, 'mesh shading in SPIR-V 1.3'],
])('names what a target lacks (%#)', (given, options, message) => {
  expect(() => compile({ sources: [given], ...options })).toThrow(message);
});
