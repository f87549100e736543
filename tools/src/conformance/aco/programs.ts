/**
 * Programs that use each part of the launch ABI, with the registers that RADV 22.3 starts its own code for them with.
 * Those were read from its listings, and owe nothing to our compiler.
 */
import { createImage, createView, defaultSampler, drawCall } from '@tepui/simulator';
import { bytesOf, passthroughGroups, place, rsrc1, sgprs, unused, type AbiProgram } from './launch-parts.js';
import { geometry, tessellation } from './stage-programs.js';

function picture(width: number, height: number, layers: number, levels: number) {
  const image = createImage({ format: 'rgba32float', width, height, layers }, levels);
  image.levels.forEach(({ buffer }, level) => {
    const texels = new Float32Array(buffer);
    texels.set(texels.map((_, index) => 10 * level + (index % 37) / 4));
  });
  return createView(image);
}

const compute: AbiProgram = {
  name: 'compute',
  sources: {
    comp: `#version 450
      layout(local_size_x = 8, local_size_y = 4, local_size_z = 2) in;
      layout(binding = 0) buffer Results { vec4 results[]; };
      layout(binding = 1, rgba32f) uniform image2DArray picture;
      void main() {
        uvec3 id = gl_GlobalInvocationID;
        results[(id.z * 8 + id.y) * 24 + id.x] = vec4(imageLoad(picture, ivec3(id)).x, imageSize(picture));
      }`,
  },
  bindings: [place(0, 'storage-buffer', 0), place(1, 'image', 0x20)],
  radvLaunches: (common) => [
    {
      ...common,
      stage: 'compute',
      userSgprs: [...unused, ...sgprs('descriptor-set')],
      workgroupSize: [8, 4, 2],
      ldsBytes: 0,
      registers: { PGM_RSRC1: rsrc1(common), PGM_RSRC2: 0x1386 },
    },
  ],
  run: (executable) => {
    const results = new Float32Array(4 * 24 * 8 * 4);
    const descriptors = [
      { set: 0, binding: 0, index: 0, buffer: new Uint8Array(results.buffer) },
      { set: 0, binding: 1, index: 0, view: picture(27, 9, 5, 1) },
    ];
    executable.dispatch({ descriptors, workgroups: [3, 2, 2] });
    return results;
  },
};

/** Its results depend on the wave size, and on which lanes each instruction reaches. */
const subgroups: AbiProgram = {
  name: 'subgroups',
  // RADV runs a shader with subgroup operations in no other size, unless the pipeline requires one.
  waveSizes: [64],
  sources: {
    comp: `#version 450
      #extension GL_KHR_shader_subgroup_arithmetic : require
      #extension GL_KHR_shader_subgroup_ballot : require
      #extension GL_KHR_shader_subgroup_shuffle : require
      layout(local_size_x = 128) in;
      layout(binding = 0) buffer Results { vec4 results[]; };
      void main() {
        uint i = gl_LocalInvocationID.x, x = uint(results[i].x);
        uint moved = subgroupShuffle(x, (gl_SubgroupInvocationID * 5 + 3) % gl_SubgroupSize);
        if (x % 3 != 0)
          results[i] = vec4(subgroupAdd(x), subgroupExclusiveAdd(x), subgroupBallotBitCount(subgroupBallot(x > 40)), moved);
      }`,
  },
  bindings: [place(0, 'storage-buffer', 0)],
  radvLaunches: (common) => [
    {
      ...common,
      stage: 'compute',
      userSgprs: [...unused, ...sgprs('descriptor-set')],
      workgroupSize: [128, 1, 1],
      ldsBytes: 0,
      registers: { PGM_RSRC1: rsrc1(common), PGM_RSRC2: 6 },
    },
  ],
  run: (executable) => {
    const results = Float32Array.from({ length: 4 * 128 }, (_, index) => (index * 37) % 101);
    const descriptors = [{ set: 0, binding: 0, index: 0, buffer: new Uint8Array(results.buffer) }];
    executable.dispatch({ descriptors, workgroups: [1, 1, 1] });
    return results;
  },
};

/** A fan of triangles, of more vertices than one wave holds. */
const fan = Array.from({ length: 90 }, (_, vertex) => {
  const angle = ((Math.floor(vertex / 3) + (vertex % 3)) * Math.PI) / 15;
  return vertex % 3 === 2 ? [0, 0, 0.5, 1] : [1.5 * Math.cos(angle), 1.5 * Math.sin(angle), 0.5, 1.5];
}).flat();

const graphics: AbiProgram = {
  name: 'graphics',
  sources: {
    vert: `#version 450
      layout(binding = 0) uniform Scene { mat4 transform; vec4 tint; };
      layout(location = 0) in vec4 position;
      layout(location = 0) out vec4 colour;
      layout(location = 1) flat out ivec4 ids;
      void main() {
        gl_Position = transform * position;
        colour = position * tint;
        ids = ivec4(gl_VertexIndex, gl_InstanceIndex, gl_VertexIndex * 3, gl_InstanceIndex + 5);
      }`,
    frag: `#version 450
      layout(binding = 1) uniform texture2D picture;
      layout(binding = 2) uniform sampler filtering;
      layout(location = 0) in vec4 colour;
      layout(location = 1) flat in ivec4 ids;
      layout(location = 0) out vec4 result;
      void main() {
        result = texture(sampler2D(picture, filtering), colour.xy) + colour + vec4(ids) + gl_FragCoord;
        if (colour.x > 0.5) discard;
      }`,
  },
  bindings: [place(0, 'uniform-buffer', 0), place(1, 'texture', 0x20), place(2, 'sampler', 0x60)],
  radvLaunches: (common) => [
    {
      ...common,
      stage: 'vertex',
      userSgprs: sgprs('vertex-buffers', 'base-vertex', 'base-instance', 'descriptor-set'),
      vertexBuffers: [{ location: 0 }],
      parameters: [0, 1],
      ldsBytes: 0,
      registers: {
        ...passthroughGroups(common),
        PGM_RSRC1: rsrc1(common),
        PGM_RSRC2: 0x30008,
        SPI_VS_OUT_CONFIG: 2,
        SPI_SHADER_POS_FORMAT: 4,
        PA_CL_VS_OUT_CNTL: 0,
      },
    },
    {
      ...common,
      stage: 'fragment',
      userSgprs: [...unused, ...sgprs('descriptor-set')],
      inputs: [
        { varying: 0, mode: 'interpolated' },
        { varying: 1, mode: 'flat' },
      ],
      perSample: false,
      innerCoverage: false,
      dualSource: false,
      registers: {
        PGM_RSRC1: rsrc1(common),
        PGM_RSRC2: 6,
        SPI_PS_INPUT_ENA: 0xf02,
        SPI_PS_INPUT_ADDR: 0xf02,
        SPI_PS_IN_CONTROL: common.waveSize === 32 ? 0x8002 : 2,
        SPI_SHADER_Z_FORMAT: 0,
        SPI_SHADER_COL_FORMAT: 9,
        CB_SHADER_MASK: 0xf,
        DB_SHADER_CONTROL: 0x50,
      },
    },
  ],
  run: (executable) => {
    const size = 32;
    const target = createImage({ format: 'rgba32float', width: size, height: size });
    const filters = { magFilter: 'linear', minFilter: 'linear', mipFilter: 'linear' } as const;
    const call = drawCall({
      descriptors: [
        {
          set: 0,
          binding: 0,
          index: 0,
          buffer: bytesOf([0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 2, 3, 4]),
        },
        { set: 0, binding: 1, index: 0, view: picture(32, 32, 1, 4) },
        { set: 0, binding: 2, index: 0, sampler: { ...defaultSampler, ...filters } },
      ],
      attributes: [
        { location: 0, format: 'rgba32float', data: bytesOf(fan), offset: 0, stride: 16, perInstance: false },
      ],
      framebuffer: { width: size, height: size, colors: [target] },
      raster: { frontFace: 'clockwise' },
      first: 3,
      count: 87,
      firstInstance: 7,
      instanceCount: 2,
    });
    executable.draw(call);
    return new Float32Array(target.levels[0].buffer);
  },
};

export const abiPrograms: readonly AbiProgram[] = [compute, subgroups, graphics, tessellation, geometry];
