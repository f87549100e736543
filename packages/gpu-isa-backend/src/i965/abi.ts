/** What a driver needs to start the code: the plain data in each `CompiledShader`'s `launch`. */
import type { TextureSwizzle } from '@tepui/lowering-passes';

/** Names one descriptor. */
export interface DescriptorPlace {
  readonly set: number;
  readonly binding: number;
  readonly index: number;
}

/** One word of the constants that the driver pushes into a thread's registers. */
export type PushedWord =
  | { readonly kind: 'constant'; readonly bits: number }
  /** At a byte offset. Past the buffer's end it may be anything. */
  | ({ readonly kind: 'buffer-word'; readonly offset: number } & DescriptorPlace)
  | ({ readonly kind: 'buffer-size' } & DescriptorPlace)
  | { readonly kind: 'push-constant'; readonly offset: number }
  | { readonly kind: 'base-vertex' | 'draw-id' | 'view-index' }
  | { readonly kind: 'workgroup-count'; readonly axis: number }
  /** Where each sample is in a pixel along one axis, in sixteenths: four bits each, the first lowest. */
  | { readonly kind: 'sample-positions'; readonly axis: number }
  /** The local id of one channel, which differs from thread to thread. */
  | { readonly kind: 'local-id'; readonly axis: number; readonly channel: number };

/** An entry of the binding table. */
export type Surface =
  /**
   * A `uniform-buffer` is read by the sampler, as RGBA32 texels with a pitch of one byte. A `storage-buffer` is raw.
   * A `texture` may be a texel buffer.
   */
  | ({ readonly kind: 'uniform-buffer' | 'storage-buffer' | 'texture' } & DescriptorPlace)
  /** The API's push constants as a uniform buffer, where they are indexed or there is no room to push them. */
  | { readonly kind: 'push-constants' }
  /** The shader's tables of constants, which the driver puts in a uniform buffer of its own. */
  | { readonly kind: 'constant-data'; readonly words: readonly number[] }
  | { readonly kind: 'render-target'; readonly location: number }
  | { readonly kind: 'null-target' };

/** An entry of the table of samplers. */
export interface SamplerState extends DescriptorPlace {
  /** For a rectangle texture: coordinates count texels. */
  readonly unnormalized: boolean;
}

/**
 * Four words that pass from a vertex to a fragment: a location, or one of these. `header` is a zero, the layer, the
 * viewport and the point size. The two `distances` have the clip distances from the first word up, and the cull
 * distances from the last one down. Fixed function supplies `point-coord` and `primitive-id`.
 */
export type VaryingSlot =
  number | 'header' | 'position' | 'distances-0' | 'distances-1' | 'point-coord' | 'primitive-id';

/** One program, for one dispatch width. A vertex kernel's eight channels are four for each of two vertices. */
export interface Kernel {
  readonly width: 8 | 16;
  /** In the shader's `code`, in bytes. */
  readonly offset: number;
  readonly size: number;
  /** The register at which the pushed words start. Inputs start at the first register after them. */
  readonly firstPushRegister: number;
  /** For each thread. */
  readonly scratchBytes: number;
}

/** What every stage has. */
export interface CommonLaunch {
  readonly kernels: readonly Kernel[];
  /** Eight for each register. */
  readonly pushed: readonly PushedWord[];
  readonly surfaces: readonly Surface[];
  readonly samplers: readonly SamplerState[];
  /** Those that were compiled in. */
  readonly swizzles: readonly TextureSwizzle[];
}

/** How to start a vertex shader. */
export interface VertexLaunch extends CommonLaunch {
  readonly stage: 'vertex';
  /** A register each. `ids` is the first vertex, the first instance, and the vertex and the instance counted from those. */
  readonly attributes: readonly (number | 'ids')[];
  /** The layout of the vertex in the URB. */
  readonly outputs: readonly VaryingSlot[];
  readonly clipDistances: number;
  readonly cullDistances: number;
  readonly writesPointSize: boolean;
}

/** A set of weights in a fragment thread's payload. */
export type Barycentric = `${'smooth' | 'noperspective'}-${'center' | 'centroid' | 'sample'}`;

/** How to start a fragment shader. After g0 and g1, its payload has the weights, the depth and W. */
export interface FragmentLaunch extends CommonLaunch {
  readonly stage: 'fragment';
  /** In the order of the payload. */
  readonly barycentrics: readonly Barycentric[];
  readonly usesDepth: boolean;
  readonly usesW: boolean;
  /** Two registers of plane equations each. */
  readonly inputs: readonly { readonly slot: VaryingSlot; readonly flat: boolean }[];
  readonly discards: boolean;
  readonly writesDepth: boolean;
  readonly writesMemory: boolean;
  readonly dualSource: boolean;
  readonly earlyFragmentTests: boolean;
  readonly perSample: boolean;
}

/** How to start a compute shader. */
export interface ComputeLaunch extends CommonLaunch {
  readonly stage: 'compute';
  readonly workgroupSize: readonly [number, number, number];
  readonly sharedBytes: number;
  readonly usesBarrier: boolean;
}

/** Tell them apart by `stage`. */
export type Launch = VertexLaunch | FragmentLaunch | ComputeLaunch;

/** The target's options. */
export interface I965Options {
  /** With `false`, no SIMD16 kernel is made, unless a workgroup is too large without one. */
  readonly simd16?: boolean;
  /** The texture views that have a swizzle, which the chip's sampler cannot apply. */
  readonly swizzles?: readonly TextureSwizzle[];
}
