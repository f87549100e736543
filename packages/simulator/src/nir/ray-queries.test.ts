import { compile } from '@tepui/compiler';
import { Interpreter } from '@tepui/nir/interpreter';
import { describe, expect, it } from 'vitest';
import { createNirDevice } from '../index.js';

const triangleAt = (z) => [0, 0, z, 4, 0, z, 0, 4, z];

/** Along the ray: a triangle that is not opaque at 2, a box from 3 to 4, and opaque triangles at 5 and 7. */
const scene = {
  instances: [
    {
      mask: 1,
      geometries: [
        { kind: 'triangles', points: [...triangleAt(7), ...triangleAt(5)], opaque: true },
        { kind: 'triangles', points: triangleAt(2) },
      ],
    },
    {
      mask: 2,
      customIndex: 9,
      transform: [2, 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 3],
      geometries: [{ kind: 'boxes', points: [0, 0, 0, 1, 1, 1] }],
    },
  ],
};

function shader({ flags = 0, mask = 255, tMax = 10, onCandidate = '', structure = 's' }, answer) {
  const text = `#version 460
    #extension GL_EXT_ray_query : require
    layout(binding = 0) uniform accelerationStructureEXT s;
    layout(binding = 1) buffer Answer { vec4 answer; };
    void traverse(rayQueryEXT q) {
      rayQueryInitializeEXT(q, ${structure}, ${flags}, ${mask}, vec3(1, 2, 0), 0, vec3(0, 0, 1), ${tMax});
      while (rayQueryProceedEXT(q)) {
        bool isBox = rayQueryGetIntersectionTypeEXT(q, false) == gl_RayQueryCandidateIntersectionAABBEXT;
        ${onCandidate}
      }
    }
    #define GET(what) rayQueryGetIntersection##what##EXT(queries[1], true)
    void main() {
      rayQueryEXT queries[2];
      traverse(queries[1]);
      rayQueryInitializeEXT(queries[0], ${structure}, 0, 0, vec3(0), 0, vec3(1), 1);
      answer = vec4(${answer});
    }`;
  return { name: 'a.comp', text };
}

const closest = 'GET(Type), GET(T), GET(GeometryIndex), GET(PrimitiveIndex)';
const generate = 'if (isBox) rayQueryGenerateIntersectionEXT(q, 3.5);';

describe.each([
  ['GLSL', (source) => source],
  [
    'our SPIR-V',
    (source) => ({ name: 'a.spv', bytes: compile({ sources: [source], target: 'spirv' }).shaders[0].code }),
  ],
])('a ray query from %s', (_, route) => {
  // prettier-ignore
  it.each([
    ['commits the closest opaque triangle', {}, closest, [1, 5, 0, 1]],
    ['commits a triangle that is confirmed', { onCandidate: 'if (!isBox) rayQueryConfirmIntersectionEXT(q);' }, closest, [1, 2, 1, 0]],
    ['commits a hit that is generated', { onCandidate: generate }, 'GET(Type), GET(T), GET(InstanceId), GET(InstanceCustomIndex)', [2, 3.5, 1, 9]],
    ['stops when told to', { onCandidate: `rayQueryTerminateEXT(q); ${generate}` }, closest, [1, 5, 0, 1]],
    ['stops at the first hit', { flags: 'gl_RayFlagsTerminateOnFirstHitEXT' }, closest, [1, 7, 0, 0]],
    ['takes all as opaque', { flags: 'gl_RayFlagsOpaqueEXT' }, closest, [1, 2, 1, 0]],
    ['culls by facing', { flags: 'gl_RayFlagsCullBackFacingTrianglesEXT' }, 'GET(Type)', [0, 0, 0, 0]],
    ['culls by mask', { mask: 2 }, 'GET(Type)', [0, 0, 0, 0]],
    ['ends where the ray does', { tMax: 4.5 }, 'GET(Type)', [0, 0, 0, 0]],
    ['gives barycentrics', {}, 'GET(Barycentrics), GET(FrontFace), 0', [0.25, 0.5, 0, 0]],
    ["gives the object's space", { onCandidate: generate }, 'GET(ObjectRayOrigin), GET(ObjectToWorld)[3].z', [0.5, 1, -3, 3]],
  ])('%s', (_, ray, answer, expected) => {
    const device = createNirDevice();
    const program = compile({ sources: [route(shader(ray, answer))], ...device.compileOptions(), validate: true });
    const result = new Float32Array(4).fill(-1);
    const descriptors = [
      { set: 0, binding: 0, index: 0, accelerationStructure: scene },
      { set: 0, binding: 1, index: 0, buffer: new Uint8Array(result.buffer) },
    ];
    device.load(program).dispatch({ descriptors, workgroups: [1, 1, 1] });
    expect([...result]).toEqual(expected);
  });

  it.each(['', 'default'])("finds a scene by its address, after the passes '%s'", (passes) => {
    const source = route(shader({ structure: 'accelerationStructureEXT(uvec2(8, 1))' }, closest));
    const [{ nir }] = compile({ sources: [source], target: 'nir', passes, stopAt: 'nir' }).shaders;
    const result = new Float32Array(4);
    const host = {
      buffer: () => new Uint8Array(result.buffer),
      accelerationStructure: (at) => (at === 0x1_0000_0008n ? scene : undefined),
    };
    new Interpreter(nir, host).dispatch([1, 1, 1]);
    expect([...result]).toEqual([1, 5, 0, 1]);
  });
});
