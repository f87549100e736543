/** What a driver and the target tell each other. docs/vc4.md explains it. */
import type { ColorTargetState, LogicOp } from '@tepui/lowering-passes';
import type { ColorFormat, TextureFormat } from './formats.js';

/** The test of a shadow sampler, or of stencil. */
export type CompareOp =
  'never' | 'less' | 'equal' | 'less-equal' | 'greater' | 'not-equal' | 'greater-equal' | 'always';

/** In the order of the hardware's numbers. */
// prettier-ignore
export const compareOps: readonly CompareOp[] = [
  'never', 'less', 'equal', 'less-equal', 'greater', 'not-equal', 'greater-equal', 'always',
];

/** The colour buffer, and how a colour reaches it. */
export interface ColorBuffer extends ColorTargetState {
  /** `rgba8unorm` by default. */
  readonly format?: ColorFormat;
  /** In place of blending. */
  readonly logicOp?: LogicOp;
}

/** What the shader must know of the texture and the sampler at element `index` of a binding, which is 0 by default. */
export interface TextureState {
  readonly set: number;
  readonly binding: number;
  readonly index?: number;
  /** `rgba8unorm` by default. A shadow sampler always reads `depth24unorm`. */
  readonly format?: TextureFormat;
  /** Where each channel of the result comes from, as in `rrr1`. A depth, or the result of a comparison, is red. */
  readonly swizzle?: string;
  /** The test of a shadow sampler: `less-equal` by default. */
  readonly compare?: CompareOp;
  /** The TMU cannot filter depths. With `linear` the shader does, for a texture of one level. */
  readonly depthFilter?: 'nearest' | 'linear';
}

/** The state that other GPUs have in fixed function, and that this one leaves to the shader. */
export interface CompiledState {
  readonly color?: ColorBuffer;
  /** How many words of `buildStencilSetup` the fragment shader sends. With 0, the default, there is no stencil test. */
  readonly stencilWords?: number;
  /** Only those that differ from the defaults need be listed. */
  readonly textures?: readonly TextureState[];
}

/** The `targetOptions` of the `vc4` target. */
export interface Vc4Options extends CompiledState {
  /**
   * What is drawn. The hardware puts varyings of its own before those of a point or a line. By default it is
   * triangles, or points if the fragment shader reads `gl_PointCoord`.
   */
  readonly primitive?: 'points' | 'lines' | 'triangles';
  /** Whether a sampler may clamp to its border. Each 2D lookup then also sends the TMU the border's colour. */
  readonly borderColors?: boolean;
  /** Whether a fragment shader may share its QPU with a second thread. Its launch information says whether it does. */
  readonly threaded?: boolean;
}

/** Element `index` of a binding. */
export interface DescriptorPlace {
  readonly set: number;
  readonly binding: number;
  readonly index: number;
}

/** One word of the uniform stream, for the driver to fill in. */
export type Uniform =
  | { readonly kind: 'constant'; readonly bits: number }
  /** The address of the stream's word number `word`, which is always the first. Linux fills it in. */
  | { readonly kind: 'stream-address'; readonly word: number }
  /** Floats. x and y are half the viewport's extent, in sixteenths of a pixel; window z is z / w * scale + offset. */
  | { readonly kind: 'viewport-x-scale' | 'viewport-y-scale' | 'viewport-z-scale' | 'viewport-z-offset' }
  /** A float. Red is component 0. */
  | { readonly kind: 'blend-constant'; readonly component: number }
  /** That word of `buildStencilSetup`. */
  | { readonly kind: 'stencil-setup'; readonly word: number }
  /** The address of a buffer that holds the launch information's `constantData`. */
  | { readonly kind: 'constant-data-address' }
  /** `offset` is in bytes. */
  | ({ readonly kind: 'buffer-word'; readonly offset: number } & DescriptorPlace)
  | ({ readonly kind: 'buffer-address' | 'buffer-size' | 'texture-width' | 'texture-height' } & DescriptorPlace)
  /** What `buildTextureBorder` gives: for `rgba8unorm`, four bytes with red the lowest. */
  | ({ readonly kind: 'texture-border' } & DescriptorPlace)
  /** The TMU's configuration parameter 0, 1 or 2. With `explicitLod`, parameter 2 turns the automatic level off. */
  | ({ readonly kind: 'texture-config'; readonly parameter: number; readonly explicitLod: boolean } & DescriptorPlace);

/** One QPU program within a shader's code. */
export interface Entry {
  /** In bytes. */
  readonly offset: number;
  readonly size: number;
  readonly uniforms: readonly Uniform[];
}

/** One scalar that goes from the vertex to the fragment shader. */
export interface Varying {
  readonly location: number;
  readonly component: number;
}

/** One attribute array. The two programs share its record, so they read the same number of components. */
export interface Attribute {
  readonly location: number;
  readonly components: number;
  /** The shader has no attributes, but the hardware needs one. Any readable word will do, with a stride of 0. */
  readonly placeholder?: true;
}

/** A QPU program that reads vertex attributes. */
export interface VertexEntry extends Entry {
  /** What the VPM holds at the start, a row for each 32-bit component. There is always at least one attribute. */
  readonly attributes: readonly Attribute[];
}

/** How a driver starts the two programs of a vertex shader. */
export interface VertexLaunch {
  readonly stage: 'vertex';
  /** For rendering. It writes the screen position, any point size, and then `varyings`. */
  readonly vertex: VertexEntry;
  /** For binning. It writes the clip position, the screen position and any point size. */
  readonly coordinate: VertexEntry;
  readonly pointSize: boolean;
  readonly varyings: readonly Varying[];
  /** The `textures` that it was compiled for. */
  readonly state: CompiledState;
  /** The words of its tables of constants, if it has any. */
  readonly constantData?: readonly number[];
}

/** How a driver starts a fragment shader. */
export interface FragmentLaunch {
  readonly stage: 'fragment';
  readonly fragment: Entry;
  readonly primitive: NonNullable<Vc4Options['primitive']>;
  readonly varyings: readonly (Varying & { readonly flat: boolean })[];
  readonly writesColor: boolean;
  /** Depth may be tested before it runs: it neither discards nor writes depth, or it asks for early tests. */
  readonly earlyZ: boolean;
  /** It switches threads, so the shader record must not mark it as single-threaded. */
  readonly threaded: boolean;
  /** What it was compiled for. */
  readonly state: CompiledState;
  /** The words of its tables of constants, if it has any. */
  readonly constantData?: readonly number[];
}

/** How a driver starts a shader. Tell them apart by `stage`. */
export type Launch = VertexLaunch | FragmentLaunch;

/** How many varyings the hardware puts first: a point's sprite coordinate, or the place across a line. */
export const implicitVaryings = { points: 2, lines: 1, triangles: 0 } as const;
export const maxAttributes = 8;
export const maxVaryings = 32;
