/** The layouts that the hull and NGG stages have: of the registers that launch them, and of what their waves get and send. */
import { commonRsrc1, commonRsrc2 } from './registers.js';

/** `SPI_SHADER_PGM_RSRC1_HS` and `SPI_SHADER_PGM_RSRC2_HS`. */
export const hullRsrc1 = { ...commonRsrc1, memOrdered: [24, 1], wgpMode: [26, 1], lsVgprCount: [28, 2] } as const;
export const hullRsrc2 = { ...commonRsrc2, ldsSize: [18, 9], userSgprsHigh: [27, 1] } as const;

/** `VGT_SHADER_STAGES_EN`. */
export const shaderStages = {
  ls: [0, 2],
  hs: [2, 1],
  /** One of `VertexSource`. */
  es: [3, 2],
  gs: [5, 1],
  dynamicHs: [8, 1],
  ngg: [13, 1],
  primitiveGroupsInWave: [15, 4],
  hullWave32: [21, 1],
  nggWave32: [22, 1],
  /** Groups are numbered in the order of the draw. */
  orderedIds: [24, 1],
  passthrough: [25, 1],
  noAllocationMessage: [26, 1],
} as const;

/** Where the vertices of an NGG group come from. */
export const VertexSource = { tessellator: 1, draw: 2 } as const;

/** `VGT_LS_HS_CONFIG`. */
export const hullConfig = { patches: [0, 8], inputVertices: [8, 6], outputVertices: [14, 6] } as const;

/** `VGT_TF_PARAM`, and the values of its fields. The winding is as Vulkan has it by default. */
export const tessellatorMode = { domain: [0, 2], spacing: [2, 3], output: [5, 3] } as const;
export const TessDomain = { isolines: 0, triangles: 1, quads: 2 } as const;
export const TessSpacing = { equal: 0, fractional_odd: 2, fractional_even: 3 } as const;
export const TessOutput = { points: 0, lines: 1, cw: 2, ccw: 3 } as const;

/** Each group of the hull stage has a block of this size in the ring of patches. */
export const patchBlockBytes = 32768;

/** `GE_CNTL`. */
export const groupControl = {
  primitives: [0, 9],
  vertices: [9, 9],
  breaksAtInstance: [20, 1],
  primitiveGroupSize: [21, 9],
} as const;

/** `GE_NGG_SUBGRP_CNTL`: how many lanes each invocation of a geometry shader adds to its group. */
export const groupAmplification = { factor: [0, 9] } as const;

/** `VGT_GS_INSTANCE_CNT`. With `apart`, each invocation gets a group of its own. */
export const geometryInstances = { enable: [0, 1], count: [2, 7], apart: [31, 1] } as const;

/** `VGT_PRIMITIVEID_EN`. With `ownProvokingVertex`, no two primitives share their provoking vertex's lane. */
export const primitiveIdControl = { enable: [0, 1], ownProvokingVertex: [2, 1] } as const;

/** s2 of an NGG wave. With a geometry shader both counts are of the vertices that the group may emit. */
export const groupInfo = { order: [0, 12], vertices: [12, 9], primitives: [22, 9] } as const;

/** s3 of an NGG wave: how many of its lanes have each kind of work. A hull wave has only the first two fields. */
export const waveInfo = { vertices: [0, 8], primitives: [8, 8], index: [24, 4], waves: [28, 4] } as const;

/** v1 of a hull wave. */
export const controlPointIds = { patch: [0, 8], invocation: [8, 5] } as const;

/** m0 at the allocation message. */
export const allocationRequest = { vertices: [0, 11], primitives: [12, 11] } as const;

/** The word of a primitive export. */
export const exportedPrimitive = { first: [0, 9], second: [10, 9], third: [20, 9], isGap: [31, 1] } as const;

/** The offset of `ds_ordered_count`. */
export const orderedCount = { counter: [2, 6], release: [8, 1], done: [9, 1] } as const;

/** The numbers of the `GDS_STRMOUT_` registers, by buffer or by stream. Those from 8 on have 64 bits. */
export const captureCounters = {
  bytes: (buffer: number) => buffer,
  generated: (stream: number) => 8 + 2 * stream,
  written: (stream: number) => 9 + 2 * stream,
} as const;
