/**
 * What a driver needs to know of a linked program, as plain JSON data.
 *
 * There is one binding model, Vulkan's: every resource is a descriptor array at a set and a binding. Vulkan shaders
 * keep theirs. Linking gives each OpenGL resource one, and reports OpenGL's own binding point as `unit`.
 */
import type { Api, Stage } from './stages.js';

/** What a driver needs to know of a linked program, as plain JSON data. */
export interface Reflection {
  /** Of this format. */
  readonly version: 1;
  readonly api: Api;
  readonly stages: readonly StageReflection[];
  readonly resources: readonly Resource[];
  readonly pushConstants?: BlockLayout;
  readonly specConstants: readonly SpecConstantReflection[];
}

/** Something whose size may depend on specialization constants: a workgroup, a variable, or a block's members. */
export interface Specializable {
  /** Their ids, if it does. The sizes given are then those under the defaults, until the constants are set. */
  readonly sizedBy?: readonly number[];
}

/** What a stage asks of the fixed-function hardware around it. The driver must see to each that is present. */
export interface StageModes {
  /** Run the depth and stencil tests, and write their results, before the shader. */
  readonly earlyFragmentTests?: boolean;
  /** The sample mask that the shader reads has only the samples that passed those tests. */
  readonly postDepthCoverage?: boolean;
  /** Which fragments exclude each other from the critical section, and whether they enter in the order of primitives. */
  readonly interlock?: `${'pixel' | 'sample'}_${'ordered' | 'unordered'}`;
  /** The size that its subgroups must have, and whether all their invocations must be active at the start. */
  readonly subgroupSize?: number;
  readonly fullSubgroups?: boolean;
  /** Run the shader once for each sample. */
  readonly perSample?: boolean;
  /** OpenGL: the code takes the fragment's y as it comes, so that must count from the top row. */
  readonly originUpperLeft?: boolean;
  /** OpenGL: the code takes the fragment's position as it comes, so pixel centres must be at whole numbers. */
  readonly pixelCenterInteger?: boolean;
  /** A promise on how the depth that is written compares with the fragment's own. */
  readonly depthLayout?: 'any' | 'greater' | 'less' | 'unchanged';
  /** The advanced blend equations that a draw may use, such as `multiply`. The code does no blending. */
  readonly blendEquations?: readonly string[];
  /** Bytes for each vertex, by transform feedback buffer, or 0. Each output that is captured has `xfb`. */
  readonly xfbStrides?: readonly number[];

  readonly inputPrimitive?: 'points' | 'lines' | 'lines_adjacency' | 'triangles' | 'triangles_adjacency';
  readonly outputPrimitive?: 'points' | 'line_strip' | 'triangle_strip';
  /** A geometry or mesh shader's `max_vertices`, or a tessellation control shader's `vertices`. */
  readonly outputVertices?: number;
  readonly invocations?: number;
  readonly meshPrimitive?: 'points' | 'lines' | 'triangles';
  /** A mesh shader's `max_primitives`. */
  readonly outputPrimitives?: number;
  readonly tessPrimitive?: 'triangles' | 'quads' | 'isolines';
  readonly tessSpacing?: 'equal' | 'fractional_even' | 'fractional_odd';
  readonly tessWinding?: 'cw' | 'ccw';
  readonly tessPointMode?: boolean;
}

/** The interface of one stage. */
export interface StageReflection extends Specializable, StageModes {
  readonly stage: Stage;
  readonly inputs: readonly InterfaceVariable[];
  readonly outputs: readonly InterfaceVariable[];
  readonly workgroupSize?: readonly [number, number, number];
  readonly payloads?: readonly Payload[];
  /** What a ray stage reads from its record in the shader binding table. */
  readonly shaderRecord?: BlockLayout;
  /** Each subroutine's index: the value that selects it in a subroutine uniform, which is a loose `uint`. */
  readonly subroutines?: readonly { readonly name: string; readonly index: number }[];
}

/** Memory that a task or ray stage shares with the shaders that it starts, or with the one that started it. */
export interface Payload extends Specializable {
  readonly name: string;
  readonly kind:
    'task-payload' | 'ray-payload' | 'ray-payload-in' | 'hit-attribute' | 'callable-data' | 'callable-data-in';
  /** As GLSL spells it. */
  readonly type: string;
  /** In bytes, tightly packed. */
  readonly size: number;
}

/** An input or an output of a stage. */
export interface InterfaceVariable extends Specializable {
  readonly name: string;
  /** As GLSL spells it. */
  readonly type: string;
  /** A built-in has no location. Those of the compatibility profile count as ordinary variables, by their names. */
  readonly builtin?: string;
  readonly location?: number;
  readonly component: number;
  /** The dual-source blending index of a fragment output. */
  readonly index?: number;
  /** It passes from a mesh shader to a fragment shader once for each primitive. */
  readonly perPrimitive?: boolean;
  /** The vertex stream of a geometry shader's output, unless it is 0. */
  readonly stream?: number;
  /** Where transform feedback captures an output. In an array of blocks, each block takes the next buffer. */
  readonly xfb?: { readonly buffer: number; readonly offset: number };
}

/** What a descriptor describes. */
export type ResourceKind =
  | 'uniform-buffer'
  | 'storage-buffer'
  | 'combined-sampler'
  | 'texture'
  | 'sampler'
  | 'image'
  | 'uniform-texel-buffer'
  | 'storage-texel-buffer'
  | 'acceleration-structure'
  | 'input-attachment';

/** A descriptor array, at a set and a binding. */
export interface Resource extends Specializable {
  /**
   * A block's name, or the path to an opaque uniform without its array indices: `lights.shadowMap` stands for every
   * `lights[i].shadowMap[j]`, and its descriptors are in that order.
   */
  readonly name: string;
  readonly kind: ResourceKind;
  /** What else the shaders use this binding as. Its descriptors must then be mutable ones, which can hold any of these. */
  readonly otherKinds?: readonly ResourceKind[];
  /** Set on the buffers that linking makes for OpenGL: one for the loose uniforms, one for each counter binding. */
  readonly holds?: 'loose-uniforms' | 'atomic-counters';
  readonly set: number;
  readonly binding: number;
  /** How many descriptors: the product of `dimensions`, or 0 for an array whose size is set at run time. */
  readonly count: number;
  readonly dimensions: readonly number[];
  readonly stages: readonly Stage[];
  /** The type of one element, as GLSL spells it. */
  readonly type: string;
  /** OpenGL: the binding point or unit of the first descriptor, if the shader gives it. The others follow it. */
  readonly unit?: number;
  /** OpenGL: the uniform location of each descriptor of an opaque uniform. */
  readonly locations?: readonly number[];
  /** The format that a storage image must have, as GLSL spells it. */
  readonly format?: string;
  /** Which of the subpass's input attachments it is. */
  readonly inputAttachmentIndex?: number;
  readonly block?: BlockLayout;
}

/** Where the members of a buffer, or of the push constants, are. */
export interface BlockLayout extends Specializable {
  /** In bytes. An unsized array counts as empty. */
  readonly size: number;
  readonly members: readonly BlockMember[];
}

/** A scalar, vector, matrix or counter, or a one-dimensional array of them. Other aggregates are spelled out. */
export interface BlockMember {
  /** Such as `lights[2].colour`, with no index for the member's own array, and no block name. */
  readonly name: string;
  /** The type of one element, as GLSL spells it. A `bool` takes 32 bits. */
  readonly type: string;
  readonly offset: number;
  /** Absent if it is no array, and 0 if unsized. */
  readonly arrayLength?: number;
  readonly arrayStride?: number;
  readonly matrixStride?: number;
  readonly rowMajor?: boolean;
  /** For a member inside a storage block's array of aggregates, of which only element 0 is listed. */
  readonly topLevelArray?: { readonly length: number; readonly stride: number };
  /** OpenGL: a loose uniform's location. Each array element takes one. */
  readonly location?: number;
  /** OpenGL: a loose uniform's initial value, column by column, as 32-bit words, the low word of 64 bits first. */
  readonly initialWords?: readonly number[];
}

/** A specialization constant, which a driver sets by its `id`. */
export interface SpecConstantReflection {
  readonly id: number;
  readonly name: string;
  readonly type: string;
  /** The default, in decimal. */
  readonly value: string;
}
