/** The part of the machine that knows texel formats, tiling and filtering. The emulator is handed one. */
import type { FormatName } from '../isa/index.js';

/** A decoded image descriptor. While a descriptor's words stay the same, so does this object. */
export interface ImageState {
  readonly address: number;
  readonly format: FormatName;
  /** 0 to 7: 1D, 2D, 3D, cube, 1D array, 2D array, multisample, multisample array. */
  readonly dim: number;
  readonly width: number;
  readonly height: number;
  /** Or the number of layers, in which each cube face counts. */
  readonly depth: number;
  readonly baseLevel: number;
  readonly levelCount: number;
  readonly samples: number;
  /** The descriptor's `DST_SEL` for each of x, y, z and w. */
  readonly channels: readonly number[];
}

/** A decoded sampler descriptor. Modes and filters have the hardware's numbers. */
export interface SamplerState {
  readonly wrap: readonly [number, number, number];
  readonly compare: number;
  readonly magFilter: number;
  readonly minFilter: number;
  readonly mipFilter: number;
  readonly minLod: number;
  readonly maxLod: number;
  readonly lodBias: number;
  readonly unnormalized: boolean;
  readonly borderType: number;
  readonly borderIndex: number;
}

/** Works on one lane at a time: the emulator binds, fills the operands, calls, and finds the answer in `texel`. */
export interface TextureUnit {
  /** The spatial coordinates, then a whole layer. On a cube: s and t from 0 to 1, and 6 × layer + face. */
  readonly coordinate: Float64Array;
  readonly ddx: Float64Array;
  readonly ddy: Float64Array;
  readonly offset: Int32Array;
  readonly texel: Uint32Array;

  bind(image: ImageState, sampler?: SamplerState): void;
  /** From `ddx` and `ddy`, before any bias or clamp. */
  levelOfDetail(): number;
  /** The level that `sample` would read, with a fraction if it would blend two. */
  accessedLevel(lod: number): number;
  /** With a `reference`, these compare each texel with it. */
  sample(lod: number, reference: number | undefined): void;
  gather(channel: number, reference: number | undefined): void;
  load(level: number, sample: number): void;
  store(level: number, sample: number): void;

  /** Convert between `texel` and an element of a typed buffer. Missing channels read as (0, 0, 0, 1). */
  readElement(format: FormatName, bytes: Uint8Array, offset: number): void;
  writeElement(format: FormatName, bytes: Uint8Array, offset: number): void;
}
