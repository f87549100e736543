/**
 * What runs compiled shaders. The interface follows Vulkan, less its memory management: calls are synchronous, and
 * when one returns its writes are in the caller's typed arrays.
 *
 * Row 0 of a framebuffer is at y = -1 in clip space, and at y = 0 for `gl_FragCoord`. Vulkan calls that row the top
 * and OpenGL the bottom, so neither needs a flip.
 */
import type { CompiledShader, Reflection, Stage } from '@tepui/core';
import type { AccelerationStructure } from '@tepui/nir/interpreter';
import type { ColorState, DepthBias, MultisampleState, StencilFace } from './output-state.js';
import type { CompareOp, Image, ImageView, Sampler } from './resources.js';
import type { Format } from './texture/formats.js';

/** Something that runs compiled programs: an interpreter, an emulator or a real driver. */
export interface Device {
  readonly name: string;
  readonly stages: readonly Stage[];
  /** Vulkan's names for the optional features and the extensions that it has: `shaderInt64`, `VK_KHR_spirv_1_4`. */
  readonly features?: readonly string[];
  /** Some features cost something, and are off until they are asked for. If any of these is such, a device that has it. */
  withFeatures?(features: readonly string[]): Device | undefined;
  /** The sizes that a pipeline may require of its subgroups. Absent if the device has no subgroup operations. */
  readonly subgroupSizes?: readonly number[];
  /**
   * What to pass to `compile()`. A caller first asks with no state, to learn a program's reflection, and then with the
   * state of each draw; it compiles again only if the answer differs.
   */
  compileOptions(state?: PipelineState): DeviceCompileOptions;
  load(program: CompiledProgram): Executable;
  dispose?(): void;
}

/** The part of `compile()`'s options that a device decides. */
export interface DeviceCompileOptions {
  readonly target: string;
  /** Plain JSON data. */
  readonly targetOptions?: Readonly<Record<string, unknown>>;
}

/** What `compile()` returns for the device's target. */
export interface CompiledProgram {
  readonly reflection: Reflection;
  readonly shaders: readonly CompiledShader[];
}

/** A program that a device has loaded. Each call returns when its results are in the caller's arrays. */
export interface Executable {
  dispatch(call: DispatchCall): void;
  draw(call: DrawCall): void;
  /** On a device that has the mesh stage. */
  drawMeshTasks?(call: MeshDrawCall): void;
  dispose?(): void;
}

/** Thrown by a device that lacks a feature, or cannot start. Its message says what is missing. */
export class UnsupportedByDevice extends Error {
  override readonly name = 'UnsupportedByDevice';
}

/** One element of a binding. Every descriptor that the program's reflection lists must be given. */
export interface Descriptor {
  readonly set: number;
  readonly binding: number;
  readonly index: number;
  /** The range of a uniform, storage or texel buffer. It starts on a multiple of 4. Descriptors may share one. */
  readonly buffer?: Uint8Array;
  /** The format of a texel buffer. */
  readonly format?: Format;
  readonly view?: ImageView;
  readonly sampler?: Sampler;
  readonly accelerationStructure?: AccelerationStructure;
}

/** The resources of a dispatch or a draw. */
export interface Bindings {
  readonly descriptors: readonly Descriptor[];
  readonly pushConstants?: Uint8Array;
}

/** One run of a compute shader. */
export interface DispatchCall extends Bindings {
  readonly workgroups: readonly [number, number, number];
}

/** How a draw's vertices make primitives. */
export type Topology =
  | 'points'
  | 'lines'
  | 'line-strip'
  | 'triangles'
  | 'triangle-strip'
  | 'triangle-fan'
  | 'lines-adjacency'
  | 'line-strip-adjacency'
  | 'triangles-adjacency'
  | 'triangle-strip-adjacency'
  | 'patches';

/** What feeds one location. Missing components read as (0, 0, 0, 1). A 64-bit component is two `uint` ones. */
export interface VertexAttribute {
  readonly location: number;
  readonly format: Format;
  readonly data: Uint8Array;
  readonly offset: number;
  /** 0 gives every vertex the same value. */
  readonly stride: number;
  readonly perInstance: boolean;
  /** With `perInstance`, how many instances share an element, from the draw's first: 1 by default, and 0 for all. */
  readonly divisor?: number;
}

/** The images that a draw writes. */
export interface Framebuffer {
  readonly width: number;
  readonly height: number;
  /** By output location. Level 0 is drawn to, at the layer that a primitive selects. */
  readonly colors: readonly Image[];
  readonly depth?: Image;
  /** Of the format `stencil8`. */
  readonly stencil?: Image;
  /** By output location: an image that gets the mean of the colour's samples after the draw, or an integer's first. */
  readonly resolves?: readonly (Image | undefined)[];
}

/** The state that a target may compile in. */
export interface PipelineState extends Bindings {
  readonly topology: Topology;
  /** One for each location that the vertex shader reads. */
  readonly attributes: readonly VertexAttribute[];
  readonly framebuffer: Framebuffer;
  readonly patchVertices: number;
  /** For an OpenGL program that has an evaluation shader but no control shader. Each level is otherwise 1. */
  readonly defaultTessLevels?: { readonly outer: readonly number[]; readonly inner: readonly number[] };
  /** Given this, a device may compile in the formats of the targets too. Without it, colours are written as they are. */
  readonly color?: ColorState;
  readonly multisample?: MultisampleState;
  /** Some hardware sets its stencil test up in the fragment shader. */
  readonly raster?: Pick<RasterState, 'stencilTest'>;
}

/** The rectangle that clip space maps to, in pixels. */
export interface Viewport {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
  /** The depths of the near and far planes: 0 and 1 by default. */
  readonly minDepth?: number;
  readonly maxDepth?: number;
}

/** Every clip and cull distance that a shader writes is enabled. A point is 1 pixel wide unless it is given a size. */
export interface RasterState {
  readonly viewport: Viewport;
  /** The z of the near plane, in normalized device coordinates: 0 in Vulkan, -1 in OpenGL. */
  readonly nearZ: 0 | -1;
  /** As seen with row 0 at the top. So OpenGL's counter-clockwise is `clockwise`. */
  readonly frontFace: 'clockwise' | 'counter-clockwise';
  readonly cull: 'none' | 'front' | 'back' | 'front-and-back';
  readonly provokingVertex: 'first' | 'last';
  /** With `lower-left`, as in OpenGL, the tessellator's winding is the reverse of Vulkan's default. */
  readonly tessellationOrigin: 'upper-left' | 'lower-left';
  /** Absent if depth is neither tested nor written. */
  readonly depthTest?: { readonly compare: CompareOp; readonly write: boolean };
  /** Depth is clamped to the viewport's range, and the near and far planes cut nothing. */
  readonly depthClamp?: boolean;
  /** A float depth image takes depths outside 0 to 1, which are otherwise clamped. */
  readonly unrestrictedDepth?: boolean;
  readonly depthBias?: DepthBias;
  /** A sample passes only if the depth that is already there lies between these. */
  readonly depthBounds?: { readonly min: number; readonly max: number };
  readonly stencilTest?: { readonly front: StencilFace; readonly back: StencilFace };
  /** The only pixels that are drawn. */
  readonly scissor?: { readonly x: number; readonly y: number; readonly width: number; readonly height: number };
  /** Whether a triangle is filled, as by default, or only its edges or its corners are drawn. */
  readonly polygonMode?: 'fill' | 'line' | 'point';
  readonly lineWidth?: number;
  /** All samples are covered in each pixel that a primitive touches, or in each that it holds whole. */
  readonly conservative?: 'overestimate' | 'underestimate';
  /** No primitive is rasterized. */
  readonly discard?: boolean;
}

/** What transform feedback writes to. A draw adds to the counters, where a missing one counts as 0. */
export interface TransformFeedback {
  /** A primitive is captured only if it fits in every buffer of its stream. */
  readonly buffers: readonly (Uint8Array | undefined)[];
  /** By buffer: the offset of the next vertex. */
  readonly bytes: number[];
  /** By stream, for those that have an output to capture: the primitives that were made, and those that fitted. */
  readonly generated: number[];
  readonly written: number[];
}

/** One draw, with all of its state. */
export interface DrawCall extends PipelineState {
  /** For a device with the feature `transformFeedback`. Without it, nothing is captured. */
  readonly transformFeedback?: TransformFeedback;
  readonly raster: RasterState;
  /** With `indices`, `first` and `count` select from those, and `baseVertex` is added to each. */
  readonly first: number;
  readonly count: number;
  readonly indices?: Uint32Array;
  readonly baseVertex: number;
  readonly firstInstance: number;
  readonly instanceCount: number;
}

/** One draw with a mesh shader. The workgroups are those of the task shader, if there is one. */
export interface MeshDrawCall extends DispatchCall {
  readonly framebuffer: Framebuffer;
  /** What is left out is as in `drawCall`. */
  readonly raster?: Partial<RasterState>;
}
