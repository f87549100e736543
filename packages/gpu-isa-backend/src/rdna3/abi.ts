/** The contract with a driver: what it tells the compiler, and what it must do to launch the code. See docs/rdna3.md. */
import type { ResourceKind, Stage } from '@tepui/core';
import type { Builder, Value } from '@tepui/nir';
import type { WaveSize } from './isa/registers.js';

/** A hardware buffer format, as LLVM spells it after `BUF_FMT_`: `32_32_32_FLOAT`, `8_8_8_8_UNORM`. */
export type Format = `${string}_${'UNORM' | 'SNORM' | 'USCALED' | 'SSCALED' | 'UINT' | 'SINT' | 'FLOAT'}`;

/** Where one binding's descriptors are in a set. */
export interface BindingLayout {
  readonly binding: number;
  readonly kind: ResourceKind;
  /** Bytes from the start of the set. By default, just past the binding listed before, aligned to its own size. */
  readonly offset?: number;
  /** Bytes between array elements. By default, `descriptorBytes[kind]`. */
  readonly stride?: number;
  /** How many descriptors: 1 by default, and 0 for an array whose size is set at run time. */
  readonly count?: number;
  /** A buffer with a dynamic offset. Its descriptors follow the push constants, and take no room in the set. */
  readonly dynamic?: boolean;
  /** Each element may hold any kind of descriptor that is no larger than one of `kind`. */
  readonly mutable?: boolean;
  /** An inline uniform block, of this size. Its bytes stand in the set, where a `uniform-buffer` has its descriptor. */
  readonly inlineBytes?: number;
}

/** The driver's layout of one descriptor set. */
export interface SetLayout {
  readonly set: number;
  readonly bindings: readonly BindingLayout[];
}

/** How one input of a vertex shader is fetched. */
export interface VertexAttribute {
  readonly location: number;
  readonly binding: number;
  readonly offset: number;
  /** A 64-bit component counts as two of `32_UINT`. */
  readonly format: Format;
  /** Which channel of the format each of the four components is: `['b', 'g', 'r', 'a']` for BGRA. */
  readonly swizzle?: readonly ('r' | 'g' | 'b' | 'a' | 'zero' | 'one')[];
  /** Set for per-instance data: how many instances share one element, or 0 if all do. */
  readonly divisor?: number;
}

/** The descriptor that a shader wants: element `index` of a binding. */
export interface DescriptorRequest {
  readonly set: number;
  readonly binding: number;
  readonly kind: ResourceKind;
  readonly index: Value;
  /** Builds a read of the user SGPR that holds a set's address. */
  readonly setAddress: (set: number) => Value;
}

/** A 32-bit address and an offset in bytes, both uniform. */
export interface DescriptorAddress {
  readonly address: Value;
  readonly offset: Value;
  /** For an inline uniform block: its size. The two then give the place of its bytes. */
  readonly inlineBytes?: number;
}

/** The `targetOptions` of the `rdna3` target. See docs/rdna3.md. */
export interface Rdna3Options {
  /** By default, each set holds the bindings that the program declares, in order. */
  readonly setLayouts?: readonly SetLayout[];
  /** Builds scalar code that finds a descriptor, in place of `setLayouts`. Where it returns nothing, they apply. */
  readonly locateDescriptor?: (b: Builder, request: DescriptorRequest) => DescriptorAddress | undefined;
  /** The end of the push-constant range. By default, the size of the program's block. */
  readonly pushConstantBytes?: number;
  /** Whether a buffer access out of bounds must read zero and write nothing. Off by default. */
  readonly robustBufferAccess?: boolean;
  /** The same, and no access within bounds may be taken for one that is not. Each attribute then has its own descriptor. */
  readonly robustBufferAccess2?: boolean;
  /** Does `mediump` arithmetic in half floats, which have less range as well as less precision. */
  readonly mediump?: boolean;
  /** A location that is not listed has a descriptor of its own, whose format and swizzle convert the data. */
  readonly vertexAttributes?: readonly VertexAttribute[];
  /** By location; `null` for no target. By default every target has four 32-bit channels. */
  readonly colorFormats?: readonly (Format | null)[];
  /** The locations whose targets may be blended. By default all, which can take a wider export format. */
  readonly blendedTargets?: readonly number[];
  /** Whether alpha to coverage may be on, as it may by default. The first colour's alpha is then always exported. */
  readonly alphaToCoverage?: boolean;
  /** Whether the pipeline asks for sample shading, even of a shader that does not. It sets `launch.perSample`. */
  readonly sampleShading?: boolean;
  /** Whether the blender takes a second colour. By default, whether the shader writes one, with `index = 1`. */
  readonly dualSource?: boolean;
  /** Whether each view is drawn on its own, with the vertex shader sending it to the layer of that number. */
  readonly multiview?: boolean;
  /** How many vertices the draw's patches have. By default as many as the control shader writes, or without one 3. */
  readonly patchControlPoints?: number;
  /** Stores the primitive id for a fragment shader that is compiled apart. One in the same program needs no option. */
  readonly primitiveId?: boolean;
  /** The high half of every 32-bit address. By default `0xffff8000`. */
  readonly addressHigh?: number;
  /** For all stages or for each; 32 by default. A source's `subgroupSize` comes before it. */
  readonly waveSize?: WaveSize | Readonly<Partial<Record<Stage, WaveSize>>>;
  /** The most registers to use, from 32, spilling if need be. By default all: 104 (100 in wave64) and 256. */
  readonly maxSgprs?: number;
  readonly maxVgprs?: number;
}

/** The upper half of every 32-bit address, unless the options give another. */
export const defaultAddressHigh = 0xffff8000;

/** A combined sampler is an image descriptor followed by a sampler descriptor, padded to the image's alignment. */
export const descriptorBytes: Readonly<Record<ResourceKind, number>> = {
  'uniform-buffer': 16,
  'storage-buffer': 16,
  'uniform-texel-buffer': 16,
  'storage-texel-buffer': 16,
  sampler: 16,
  texture: 32,
  image: 32,
  'input-attachment': 32,
  'combined-sampler': 64,
  'acceleration-structure': 16,
};
/** Where the sampler's descriptor starts in a combined one, in bytes. */
export const combinedSamplerOffset = 32;

/** Where the attribute ring's descriptor is, in the table that s[0:1] of a vertex shader points to. */
export const attributeRingOffset = 0xa0;
/** Likewise for the ring of tessellation factors, and for the off-chip ring of patches. Both are raw buffers. */
export const tessFactorRingOffset = 0x50;
export const patchRingOffset = 0x60;

/** Where the descriptors of one binding are. */
export interface DescriptorPlace {
  readonly set: number;
  readonly binding: number;
  readonly kind: ResourceKind;
  readonly count: number;
  /** Bytes from the start of the set; if `dynamic`, from the start of the push constants. */
  readonly offset: number;
  readonly stride: number;
  readonly dynamic: boolean;
  /** These are as in `BindingLayout`. */
  readonly mutable?: boolean;
  readonly inlineBytes?: number;
}

/** What the driver puts in one user SGPR. Addresses are the low 32 bits. */
export interface UserSgpr {
  readonly kind:
    | 'descriptor-set' // The address of set `index`.
    | 'set-table' // The address of an array of set addresses, for the sets that got no SGPR.
    | 'push-constants' // The address of the push constants, and of the dynamic descriptors after them.
    | 'push-constant-word' // The 32-bit word of the push constants at byte 4 * `index`.
    | 'workgroup-count' // Along axis `index`.
    | 'vertex-buffers' // The address of an array of buffer descriptors: see `VertexLaunch.vertexBuffers`.
    | 'capture-buffers' // The address of four raw buffer descriptors, for transform feedback.
    | 'provoking-vertex' // 0 if it is the first of a primitive, and 1 if the last.
    | 'default-tess-level' // OpenGL's level `index`, as a float: four outer ones, then two inner.
    | 'base-vertex'
    | 'base-instance'
    | 'draw-index'
    | 'view-index'
    | 'sample-count'
    | 'primitive-type'; // What is rasterized: see `primitiveTypes`.
  readonly index: number;
}

/** The values of the user SGPR `primitive-type`. */
export const primitiveTypes = { triangles: 0, points: 1, lines: 2 } as const;

/** What a parameter carries from a vertex to a fragment shader: a location, or a built-in. */
export type Varying =
  | number
  | `${'clip' | 'cull'}-distances-${number}` // Four of them, from this index on.
  | 'layer' // Only in OpenGL, where even a value out of range must arrive.
  | 'viewport-index'
  | 'primitive-id'
  | 'point-coord';

/** What a driver needs to start a shader of any stage. */
export interface CommonLaunch {
  /** With 32, set the stage's `W32_EN` bit, unless `registers` has it. */
  readonly waveSize: WaveSize;
  /** In order, from s0; before the rasterizer, from s8. `PGM_RSRC2` may count more, which the code does not read. */
  readonly userSgprs: readonly UserSgpr[];
  readonly descriptors: readonly DescriptorPlace[];
  readonly pushConstantBytes: number;
  readonly addressHigh: number;
  readonly vgprs: number;
  readonly scratchBytesPerLane: number;
}

/** How a driver starts a compute shader. */
export interface ComputeLaunch extends CommonLaunch {
  readonly stage: 'compute';
  readonly workgroupSize: readonly [number, number, number];
  readonly ldsBytes: number;
  readonly registers: {
    readonly PGM_RSRC1: number;
    /** TGID_X_EN to TGID_Z_EN and TG_SIZE_EN say which SGPRs follow the user SGPRs. v0 packs the local id. */
    readonly PGM_RSRC2: number;
  };
}

/** What the two stages that may start with a vertex shader have. Both start with an undefined `exec`. */
export interface GroupLaunch extends CommonLaunch {
  /** Each descriptor: a binding that `vertexAttributes` names, or one location with its format. Fetched by index. */
  readonly vertexBuffers: readonly ({ readonly binding: number } | { readonly location: number })[];
  /** For one group. `PGM_RSRC2` has it too. */
  readonly ldsBytes: number;
}

/** A vertex shader and a tessellation control shader, for the `_HS` registers. See docs/rdna3-stages.md. */
export interface HullLaunch extends GroupLaunch {
  readonly stage: 'tess-control';
  readonly registers: {
    readonly PGM_RSRC1: number;
    readonly PGM_RSRC2: number;
    /** This stage's bits. Add those of the NGG shader. */
    readonly VGT_SHADER_STAGES_EN: number;
    readonly VGT_LS_HS_CONFIG: number;
    /** For a domain whose origin is the upper left. Exchange the two windings for the lower left. */
    readonly VGT_TF_PARAM: number;
  };
}

/** How the geometry engine forms the groups of an NGG shader. */
export interface GroupRegisters {
  readonly VGT_SHADER_STAGES_EN: number;
  readonly GE_CNTL: number;
  readonly GE_MAX_OUTPUT_PER_SUBGROUP: number;
  readonly GE_NGG_SUBGRP_CNTL: number;
  readonly VGT_GS_MAX_VERT_OUT: number;
  readonly VGT_GS_INSTANCE_CNT: number;
  readonly VGT_PRIMITIVEID_EN: number;
}

/** The shader that feeds the rasterizer, for the `_GS` registers. See docs/rdna3-stages.md. */
export interface NggLaunch extends GroupLaunch {
  /** What each 16-byte parameter in the attribute ring holds. */
  readonly parameters: readonly Varying[];
  readonly registers: GroupRegisters & {
    readonly PGM_RSRC1: number;
    readonly PGM_RSRC2: number;
    readonly SPI_VS_OUT_CONFIG: number;
    readonly SPI_SHADER_POS_FORMAT: number;
    /** Says which of the miscellaneous vector and the two distance vectors follow the position, in that order. */
    readonly PA_CL_VS_OUT_CNTL: number;
  };
}

/** A vertex shader that no other stage follows but the fragment shader. */
export interface VertexLaunch extends NggLaunch {
  readonly stage: 'vertex';
}

/** An NGG shader whose primitives are not the draw's: an evaluation shader, or a geometry shader with the stage before it. */
export interface PrimitiveLaunch extends NggLaunch {
  readonly stage: 'tess-eval' | 'geometry';
  readonly registers: NggLaunch['registers'] & { readonly VGT_GS_OUT_PRIM_TYPE: number };
}

/** One parameter that a fragment shader reads. */
export interface FragmentInput {
  readonly varying: Varying;
  /** `flat` sets FLAT_SHADE in SPI_PS_INPUT_CNTL. `per-vertex` also sets bit 5 of OFFSET, for the three raw values. */
  readonly mode: 'interpolated' | 'flat' | 'per-vertex';
}

/** The SGPR after the user SGPRs holds the primitive mask. SPI_PS_INPUT_ADDR says what the VGPRs hold. */
export interface FragmentLaunch extends CommonLaunch {
  readonly stage: 'fragment';
  /** By attribute number. The driver finds each among the vertex shader's parameters, to write SPI_PS_INPUT_CNTL. */
  readonly inputs: readonly FragmentInput[];
  readonly perSample: boolean;
  /** The shader asks if the whole pixel is covered, so COVERAGE_TO_SHADER_SELECT of PA_SC_AA_CONFIG must be 1. */
  readonly innerCoverage: boolean;
  /** The blender must then take two sources for target 0. The registers describe the second as target 1. */
  readonly dualSource: boolean;
  readonly registers: {
    readonly PGM_RSRC1: number;
    readonly PGM_RSRC2: number;
    readonly SPI_PS_INPUT_ENA: number;
    readonly SPI_PS_INPUT_ADDR: number;
    readonly SPI_PS_IN_CONTROL: number;
    readonly SPI_SHADER_Z_FORMAT: number;
    /** Four bits for each colour export. They are numbered without gaps. */
    readonly SPI_SHADER_COL_FORMAT: number;
    /** Four bits for each location. The Nth export goes to the Nth location that has any. */
    readonly CB_SHADER_MASK: number;
    readonly DB_SHADER_CONTROL: number;
  };
}

/** How a driver starts a shader. Tell them apart by `stage`. */
export type Launch = ComputeLaunch | HullLaunch | VertexLaunch | PrimitiveLaunch | FragmentLaunch;
