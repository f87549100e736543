import { compile } from '@tepui/compiler';
import { describe, expect, it } from 'vitest';
import { createImage, createNirDevice } from '../index.js';

const shader = (suffix, text) => ({
  name: `a.${suffix}`,
  text: `#version 460\n#extension GL_EXT_mesh_shader : require\n${text}`,
});

const task = shader(
  'task',
  `layout(local_size_x = 40) in;
  taskPayloadSharedEXT struct { uint sum, row; } payload;
  void main() {
    payload.sum = 0;
    payload.row = gl_WorkGroupID.x;
    barrier();
    atomicAdd(payload.sum, 1);
    EmitMeshTasksEXT(1 + gl_WorkGroupID.x, 1, 1);
    payload.sum = 99;
  }`,
);

/** Workgroup n has a triangle over each of the pixels 2n and 2n + 1 of its row. The very last is culled. */
const mesh = shader(
  'mesh',
  `layout(local_size_x = 6) in;
  layout(triangles, max_vertices = 6, max_primitives = 2) out;
  taskPayloadSharedEXT struct { uint sum, row; } payload;
  layout(location = 0) flat out uint ofVertex[];
  layout(location = 1) perprimitiveEXT out uint ofPrimitive[];
  void main() {
    uint i = gl_LocalInvocationIndex, pixel = 2 * gl_WorkGroupID.x + i / 3;
    SetMeshOutputsEXT(6, 2);
    vec2 corner = vec2(pixel, payload.row) + 1.25 * vec2(i % 3 == 1, i % 3 == 2);
    gl_MeshVerticesEXT[5 - i].gl_Position = vec4(corner / vec2(2, 1) - 1, 0, 1);
    ofVertex[5 - i] = 100 * i;
    if (i >= 2) return;
    gl_PrimitiveTriangleIndicesEXT[i] = 5 - (3 * i + uvec3(0, 1, 2));
    gl_MeshPrimitivesEXT[i].gl_CullPrimitiveEXT = gl_WorkGroupID.x + i == 2;
    ofPrimitive[i] = payload.sum + i;
  }`,
);

const fragment = shader(
  'frag',
  `layout(location = 0) flat in uint ofVertex;
  layout(location = 1) perprimitiveEXT in uint ofPrimitive;
  layout(location = 0) out uint colour;
  void main() { colour = ofVertex + ofPrimitive; }`,
);

const throughSpirv = (sources) =>
  compile({ sources, target: 'spirv' }).shaders.map(({ stage, code }) => ({ name: `${stage}.spv`, bytes: code }));

describe.each([
  ['GLSL', (sources) => sources],
  ['our SPIR-V', throughSpirv],
])('from %s', (_, route) => {
  it('draws what the mesh workgroups of each task make', () => {
    const device = createNirDevice();
    const program = compile({ sources: route([task, mesh, fragment]), ...device.compileOptions(), validate: true });
    const image = createImage({ dim: '2d', format: 'r32uint', width: 4, height: 2 });
    device
      .load(program)
      .drawMeshTasks({ descriptors: [], workgroups: [2, 1, 1], framebuffer: { width: 4, height: 2, colors: [image] } });
    expect([...new Uint32Array(image.levels[0].buffer)]).toEqual([40, 341, 0, 0, 40, 341, 40, 0]);
  });
});
