/** The layouts of buffer (4 words), image (8 words) and sampler (4 words) descriptors, for `packFields`. */

export const bufferDescriptor = {
  addressLow: [0, 32],
  addressHigh: [32, 16],
  stride: [48, 14],
  /** 0 for none, or elements of 4 (1) or 16 (3) bytes. */
  swizzle: [62, 2],
  /** Elements, or bytes in a raw buffer. */
  records: [64, 32],
  channels: [96, 12],
  format: [108, 6],
  /** A swizzled buffer interleaves `8 << indexStride` elements. */
  indexStride: [117, 2],
  addLane: [119, 1],
  rangeCheck: [124, 2],
} as const;

/** What makes a buffer access out of range. */
export const RangeCheck = { indexAndOffset: 0, index: 1, empty: 2, raw: 3 } as const;

/** Each size is stored less one. */
export const imageDescriptor = {
  /** The address's bits from 8 up. */
  addressLow: [0, 32],
  addressHigh: [32, 8],
  maxMip: [48, 4],
  format: [52, 8],
  width: [62, 14],
  height: [78, 14],
  channels: [96, 12],
  baseLevel: [108, 4],
  /** Of a multisample image, the logarithm of the sample count. */
  lastLevel: [112, 4],
  tiling: [116, 5],
  type: [124, 4],
  /** Or the last layer, in which each cube face counts. */
  depth: [128, 13],
  baseLayer: [144, 13],
} as const;

/** An image descriptor's `type` is this plus its `Dim`. */
export const firstImageType = 8;

/** Where a channel of a formatted load comes from. */
export const Channel = { zero: 0, one: 1, x: 4, y: 5, z: 6, w: 7 } as const;

/** The `channels` field of a buffer or image descriptor. */
export function channelSelect(x: number, y: number, z: number, w: number): number {
  return x | (y << 3) | (z << 6) | (w << 9);
}

export const identityChannels = channelSelect(Channel.x, Channel.y, Channel.z, Channel.w);

/** Levels of detail have eight fraction bits, and the bias is signed. */
export const samplerDescriptor = {
  wrapX: [0, 3],
  wrapY: [3, 3],
  wrapZ: [6, 3],
  /** Never, less, equal, less or equal, greater, not equal, greater or equal, always. */
  compare: [12, 3],
  unnormalized: [15, 1],
  noSeamlessCube: [28, 1],
  minLod: [32, 12],
  maxLod: [44, 12],
  lodBias: [64, 14],
  /** 0 for nearest, 1 for linear. */
  magFilter: [84, 2],
  minFilter: [86, 2],
  /** 0 for none, 1 for nearest, 2 for linear. */
  mipFilter: [90, 2],
  borderIndex: [114, 12],
  /** Transparent black, opaque black, opaque white, or the colour at `borderIndex` in the driver's table. */
  borderType: [126, 2],
} as const;

/** A sampler descriptor's address modes. */
export const Wrap = {
  repeat: 0,
  mirror: 1,
  edge: 2,
  mirrorOnceEdge: 3,
  halfBorder: 4,
  mirrorOnceHalfBorder: 5,
  border: 6,
  mirrorOnceBorder: 7,
} as const;
