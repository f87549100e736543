/** The layouts of the hardware registers that launch a shader, for `packFields`. */

/** `COMPUTE_PGM_RSRC1`, `SPI_SHADER_PGM_RSRC1_PS` and `SPI_SHADER_PGM_RSRC1_GS` agree in these. */
export const commonRsrc1 = {
  /** Blocks of `vgprGranule`, less one. */
  vgprs: [0, 6],
  roundMode: [12, 4],
  /** For 32 bits, then for 16 and 64: 0 flushes denormals, 3 keeps them. */
  denormals32: [16, 2],
  denormals16And64: [18, 2],
  dx10Clamp: [21, 1],
  ieeeMode: [23, 1],
} as const;

/** How many lanes a wave has. */
export type WaveSize = 32 | 64;

export const vgprGranule = (waveSize: WaveSize): number => 256 / waveSize;

/** A SIMD has this many VGPRs of 32 lanes, and hands them to waves in blocks. One of 64 lanes takes two. */
const simdVgprs = { count: 1536, block: 24 };
const mostWavesPerSimd = 16;

/** The most VGPRs with which a SIMD holds as many waves as it does with `vgprs`. */
export function affordableVgprs(vgprs: number, waveSize: WaveSize): number {
  const { count, block } = simdVgprs;
  const taken = Math.ceil((vgprs * waveSize) / 32 / block) * block;
  return ((Math.max(taken, count / mostWavesPerSimd) * 32) / waveSize) | 0;
}

/**
 * The most VGPRs that each wave of a workgroup can have, since all must be resident at once. They are spread over the
 * two SIMDs of a compute unit, or in WGP mode over four.
 */
export function workgroupVgprLimit(waves: number, wgpMode: boolean, waveSize: WaveSize): number {
  const wavesPerSimd = Math.ceil(waves / (wgpMode ? 4 : 2));
  return (Math.floor(simdVgprs.count / wavesPerSimd / simdVgprs.block) * simdVgprs.block * 32) / waveSize;
}

/** The fields of `COMPUTE_PGM_RSRC1`. */
export const computeRsrc1 = { ...commonRsrc1, wgpMode: [29, 1], memOrdered: [30, 1] } as const;
export const pixelRsrc1 = {
  ...commonRsrc1,
  memOrdered: [25, 1],
  /** An SGPR follows the primitive mask, with two bits for each quad: which of P0, P1 and P2 the API counts first. */
  loadProvokingVertex: [27, 1],
} as const;
export const geometryRsrc1 = { ...commonRsrc1, memOrdered: [25, 1], gsVgprCount: [29, 2] } as const;

export const commonRsrc2 = { scratch: [0, 1], userSgprs: [1, 5] } as const;

/** The fields of `COMPUTE_PGM_RSRC2`. */
export const computeRsrc2 = {
  ...commonRsrc2,
  /** A bit for each of the workgroup's x, y and z, which follow the user SGPRs. */
  workgroupIds: [7, 3],
  /** Then one SGPR with the wave count in bits 0 to 5, and the wave's index in bits 20 to 24. */
  workgroupInfo: [10, 1],
  /** How many of the local invocation's coordinates v0 holds, less one. Each has ten bits. */
  localIds: [11, 2],
  /** Blocks of `ldsGranule` bytes. */
  ldsSize: [15, 9],
} as const;

export const ldsGranule = 512;

export const pixelRsrc2 = { ...commonRsrc2, userSgprsHigh: [27, 1] } as const;
export const geometryRsrc2 = {
  ...commonRsrc2,
  esVgprCount: [16, 2],
  /** `OC_LDS_EN`: s4 has the offset of the group's patches in their ring. */
  readsPatches: [18, 1],
  ldsSize: [19, 8],
  userSgprsHigh: [27, 1],
} as const;

/** The bits of `SPI_PS_INPUT_ENA` and `SPI_PS_INPUT_ADDR`, lowest first, each with the VGPRs that it takes. */
export const pixelInputs = [
  ['perspectiveSample', 2],
  ['perspectiveCentre', 2],
  ['perspectiveCentroid', 2],
  ['perspectivePullModel', 3],
  ['linearSample', 2],
  ['linearCentre', 2],
  ['linearCentroid', 2],
  ['lineStipple', 1],
  ['x', 1],
  ['y', 1],
  ['z', 1],
  ['w', 1],
  ['frontFace', 1],
  ['ancillary', 1],
  ['sampleCoverage', 1],
  ['fixedPosition', 1],
] as const;

/** What a bit of `SPI_PS_INPUT_ENA` stands for. */
export type PixelInput = (typeof pixelInputs)[number][0];

/** `SPI_PS_IN_CONTROL`. */
export const pixelControl = { attributeCount: [0, 6], wave32: [15, 1] } as const;

/** `SPI_VS_OUT_CONFIG`. */
export const vertexExportConfig = { lastParameter: [1, 5], noParameters: [7, 1] } as const;

/** `PA_CL_VS_OUT_CNTL`. */
export const vertexOutputControl = {
  /** A bit for each of the eight distances. Points are not clipped, so only those in the second mask remove them. */
  clipDistances: [0, 8],
  cullDistances: [8, 8],
  /** What the miscellaneous vector holds. */
  pointSize: [16, 1],
  layer: [18, 1],
  viewportIndex: [19, 1],
  /** Which position exports follow the first. */
  miscellaneousVector: [21, 1],
  firstDistanceVector: [22, 1],
  secondDistanceVector: [23, 1],
  /** Must be set if any does. */
  sideBus: [24, 1],
  /** Also in the miscellaneous vector. */
  shadingRate: [28, 1],
} as const;

/** The second word of the miscellaneous vector. Each field is the logarithm of a size in pixels. */
export const exportedShadingRate = { height: [2, 2], width: [4, 2] } as const;

/** `DB_SHADER_CONTROL`. */
export const depthShaderControl = {
  exportsDepth: [0, 1],
  exportsStencil: [1, 1],
  /** 0 tests depth late, and 1 early where it can. */
  order: [4, 2],
  kill: [6, 1],
  exportsSampleMask: [8, 1],
  runsOnHierarchyFail: [9, 1],
  runsOnNoOp: [10, 1],
  depthBeforeShader: [12, 1],
  /** 1 if the exported depth is never above the fragment's own, and 2 if it is never below. */
  conservativeDepth: [13, 2],
  /** Overlapping waves keep the order of their primitives, from `s_wait_event` to their last export. */
  primitiveOrdered: [16, 1],
  /** The coverage input leaves out the samples that failed the early tests. */
  postDepthCoverage: [23, 1],
  /** Primitive order needs this. With the rate after it left at 0, whole pixels overlap. */
  overridesRate: [25, 1],
} as const;

/** The four bits of each target in `SPI_SHADER_COL_FORMAT`, and of `SPI_SHADER_Z_FORMAT`. */
export const ExportFormat = {
  none: 0,
  r32: 1,
  gr32: 2,
  ar32: 3,
  float16: 4,
  unorm16: 5,
  snorm16: 6,
  uint16: 7,
  sint16: 8,
  abgr32: 9,
} as const;
