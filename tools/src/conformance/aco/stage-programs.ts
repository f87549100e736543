/**
 * A tessellation and a geometry pipeline, with the registers that RADV starts its own code for them with. Those were
 * worked out from its source and its listings, and serve for both RADV 22.3 and RADV 25.0.
 */
import type { FragmentLaunch } from '@tepui/gpu-isa-backend/rdna3';
import { createImage, drawCall, type DrawOptions, type Executable } from '@tepui/simulator';
import { bytesOf, passthroughGroups, rsrc1, sgprs, type AbiProgram, type Common } from './launch-parts.js';

const vert = `#version 450
  layout(location = 0) in vec4 position;
  layout(location = 0) out vec4 colour;
  void main() { gl_Position = position; colour = vec4(position.yx, gl_VertexIndex, gl_InstanceIndex); }`;

const tesc = `#version 450
  layout(vertices = 4) out;
  layout(location = 0) in vec4 colour[];
  layout(location = 0) out vec4 shade[];
  layout(location = 1) patch out vec4 sum;
  void main() {
    int id = gl_InvocationID;
    vec4 opposite = gl_in[1].gl_Position + gl_in[2].gl_Position - gl_in[0].gl_Position;
    gl_out[gl_InvocationID].gl_Position = id < 3 ? gl_in[id].gl_Position : opposite;
    shade[gl_InvocationID] = colour[(id + 1) % 3] + gl_PrimitiveID;
    barrier();
    if (id == 1) sum = shade[0] + shade[3] * gl_PatchVerticesIn;
    gl_TessLevelOuter[id] = 1.5 + id + gl_PrimitiveID % 3;
    gl_TessLevelInner[id & 1] = 2.25 + 2 * (id & 1);
  }`;

const tese = `#version 450
  layout(quads, fractional_odd_spacing, cw) in;
  layout(location = 0) in vec4 shade[];
  layout(location = 1) patch in vec4 sum;
  layout(location = 0) out vec4 colour;
  void main() {
    vec2 at = gl_TessCoord.xy;
    vec4 near = mix(gl_in[0].gl_Position, gl_in[1].gl_Position, at.x);
    gl_Position = mix(near, mix(gl_in[2].gl_Position, gl_in[3].gl_Position, at.x), at.y);
    colour = shade[gl_PrimitiveID & 3] + sum * at.x * at.x + gl_TessLevelOuter[1] * at.y * at.y;
  }`;

const geom = `#version 450
  layout(triangles_adjacency, invocations = 2) in;
  layout(triangle_strip, max_vertices = 6) out;
  layout(location = 0) in vec4 given[];
  layout(location = 0) out vec4 colour;
  void main() {
    for (int i = 0; i < 3 + gl_PrimitiveIDIn % 4; i++) {
      gl_Position = gl_in[i].gl_Position + vec4(0, gl_InvocationID, 0, 0);
      colour = given[5 - i] + gl_PrimitiveIDIn;
      EmitVertex();
    }
  }`;

const frag = `#version 450
  layout(location = 0) in vec4 colour;
  layout(location = 0) out vec4 result;
  void main() {
    result = colour;
    if (gl_FragCoord.x < 1.0) discard;
  }`;

/** 48 VGPRs. */
const wideRsrc1 = ({ waveSize }: Common): number => (waveSize === 32 ? 0x2c0005 : 0x2c000b);
const ldsBytes = 32768;
const fetching = {
  userSgprs: sgprs('vertex-buffers', 'base-vertex', 'base-instance'),
  vertexBuffers: [{ location: 0 }],
};
const oneParameter = { SPI_VS_OUT_CONFIG: 0, SPI_SHADER_POS_FORMAT: 4, PA_CL_VS_OUT_CNTL: 0, VGT_GS_OUT_PRIM_TYPE: 2 };

const fragment = (common: Common): FragmentLaunch => ({
  ...common,
  stage: 'fragment',
  userSgprs: [],
  inputs: [{ varying: 0, mode: 'interpolated' }],
  perSample: false,
  innerCoverage: false,
  dualSource: false,
  registers: {
    PGM_RSRC1: rsrc1(common),
    PGM_RSRC2: 4,
    SPI_PS_INPUT_ENA: 0x102,
    SPI_PS_INPUT_ADDR: 0x102,
    SPI_PS_IN_CONTROL: common.waveSize === 32 ? 0x8001 : 1,
    SPI_SHADER_Z_FORMAT: 0,
    SPI_SHADER_COL_FORMAT: 9,
    CB_SHADER_MASK: 0xf,
    DB_SHADER_CONTROL: 0x50,
  },
});

/** Draws a primitive in each cell of a grid, from the corners that it has within the cell. */
function drawCells(executable: Executable, rows: number, corners: readonly number[][], state: Partial<DrawOptions>) {
  const [size, columns] = [64, 8];
  const positions = Array.from({ length: rows * columns }, (_, cell) =>
    corners.flatMap(([x, y]) => [((cell % columns) + x) / 4 - 1, (Math.floor(cell / columns) + y) / 4 - 1, 0.5, 1]),
  );
  const target = createImage({ format: 'rgba32float', width: size, height: size });
  const data = bytesOf(positions.flat());
  executable.draw(
    drawCall({
      attributes: [{ location: 0, format: 'rgba32float', data, offset: 0, stride: 16, perInstance: false }],
      framebuffer: { width: size, height: size, colors: [target] },
      first: corners.length,
      count: corners.length * (positions.length - 1),
      firstInstance: 7,
      instanceCount: 2,
      ...state,
    }),
  );
  return new Float32Array(target.levels[0].buffer);
}

export const tessellation: AbiProgram = {
  name: 'tessellation',
  sources: { vert, tesc, tese, frag },
  bindings: [],
  radvLaunches: (common) => [
    {
      ...common,
      ...fetching,
      stage: 'tess-control',
      ldsBytes,
      registers: {
        PGM_RSRC1: wideRsrc1(common) | 0x35000000,
        PGM_RSRC2: 0x1000006,
        VGT_SHADER_STAGES_EN: common.waveSize === 32 ? 0x200105 : 0x105,
        VGT_LS_HS_CONFIG: 0x10310,
        VGT_TF_PARAM: 0x4a,
      },
    },
    {
      ...common,
      stage: 'tess-eval',
      userSgprs: [],
      vertexBuffers: [],
      parameters: [0],
      ldsBytes: 0,
      registers: {
        ...passthroughGroups(common),
        ...oneParameter,
        PGM_RSRC1: wideRsrc1(common) | 0x42000000,
        PGM_RSRC2: 0x70000,
        VGT_SHADER_STAGES_EN: common.waveSize === 32 ? 0x6412008 : 0x6012008,
      },
    },
    fragment(common),
  ],
  // prettier-ignore
  run: (executable) =>
    drawCells(executable, 5, [[0, 0], [1, 0], [0, 1]], { topology: 'patches', patchVertices: 3, raster: { cull: 'front' } }),
};

export const geometry: AbiProgram = {
  name: 'geometry',
  sources: { vert, geom, frag },
  bindings: [],
  radvLaunches: (common) => [
    {
      ...common,
      ...fetching,
      stage: 'geometry',
      parameters: [0],
      ldsBytes,
      registers: {
        ...oneParameter,
        PGM_RSRC1: wideRsrc1(common) | 0x62000000,
        PGM_RSRC2: 0x2030006,
        VGT_SHADER_STAGES_EN: common.waveSize === 32 ? 0x412030 : 0x12030,
        GE_CNTL: 0x1f80fc15,
        GE_MAX_OUTPUT_PER_SUBGROUP: 252,
        GE_NGG_SUBGRP_CNTL: 6,
        VGT_GS_MAX_VERT_OUT: 6,
        VGT_GS_INSTANCE_CNT: 9,
        VGT_PRIMITIVEID_EN: 0,
      },
    },
    fragment(common),
  ],
  // prettier-ignore
  run: (executable) =>
    drawCells(executable, 4, [[0, 0], [0, 1], [0.5, 0], [0.5, 1], [1, 0], [1, 1]], { topology: 'triangles-adjacency', raster: { cull: 'back' } }),
};
