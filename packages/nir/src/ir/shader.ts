import type { Api, SpecConstantReflection, SpecExpression, Stage } from '@tepui/core';
import type { SourceLocation } from '@tepui/core';
import { NirFunction } from './control-flow.js';
import type { Variable } from './variable.js';
import type { VerbatimInfo } from './verbatim.js';

/** The sizes that a subgroup can have. */
export const subgroupSizes: readonly number[] = [1, 2, 4, 8, 16, 32, 64, 128];

/** What holds for a stage as a whole, as plain data. */
export interface ShaderInfo {
  api: Api;
  /** The file that it came from, for diagnostics that have no better place. */
  file?: string;
  /** In a reproducer: the pipeline that it is meant for, as text. */
  pipeline?: string;
  /** Set once locations and bindings are assigned. */
  linked?: boolean;
  /** Passes may regroup float arithmetic, and assume that it meets no NaN or infinity, wherever it is not exact. */
  fastMath?: boolean;
  /** An OpenGL shader that is valid for Vulkan too, for which no API was named. Linking keeps its numbers. */
  portable?: boolean;
  specConstants?: readonly SpecConstantReflection[];
  subroutines?: readonly { readonly name: string; readonly index: number }[];
  /** Bytes of shared memory, and of scratch memory for each invocation, that lowering has handed out. */
  sharedSize?: number;
  scratchSize?: number;
  /** The words that `load_constant` reads, the first byte lowest. */
  constantData?: readonly number[];

  /** The source is written in the Vulkan memory model, which SPIR-V output then keeps. */
  memoryModel?: 'vulkan';
  /** In that model, the source names the scope of the whole device. Otherwise `device` need only be a queue family. */
  deviceScope?: boolean;

  /** The sizes of float whose results must be rounded to nearest, where a device might round towards zero. */
  roundsToNearest?: readonly number[];
  /** Those whose sums, products and conversions round towards zero. */
  roundsToZero?: readonly number[];
  /** Those whose denormals count as zero, in the operands and the results of all float arithmetic. */
  flushesDenormals?: readonly number[];
  /** Those whose denormals, or whose signed zeros, infinities and NaNs, are kept. Each instruction's controls say so too. */
  keepsDenormals?: readonly number[];
  keepsSpecials?: readonly number[];
  /** The source gives its float controls as flags of `SPV_KHR_float_controls2`, and so does SPIR-V output. */
  fastMathFlags?: boolean;
  /** How strictly invocations must come together again, where a device might keep them apart. */
  reconvergence?: 'subgroup-uniform' | 'maximal';
  /** The size that its subgroups must have, because the pipeline requires it or a target has chosen it. */
  subgroupSize?: number;
  /** Every invocation of each subgroup must be active at the start. */
  fullSubgroups?: boolean;
  /** Bytes for each vertex, by transform feedback buffer. 0 for a buffer that is not used. */
  xfbStrides?: readonly number[];
  /** Present if the shader carries any verbatim SPIR-V. */
  spirv?: VerbatimInfo;
  /** The subgroup operations that the source asks for through the extensions that came before Vulkan 1.1. */
  earlySubgroups?: readonly ('ballot' | 'vote')[];

  /** With `specWorkgroupSize`, the size under the default specialization. */
  workgroupSize?: readonly [number, number, number];
  specWorkgroupSize?: readonly [SpecExpression, SpecExpression, SpecExpression];
  /** A compute shader has derivatives, over squares of two by two invocations or over runs of four. */
  derivativeGroup?: 'quads' | 'linear';

  earlyFragmentTests?: boolean;
  /** `sample_mask_in` has only the samples that passed the early tests. */
  postDepthCoverage?: boolean;
  /** Which fragments exclude each other from the critical section, and whether they enter in the order of primitives. */
  interlock?: `${'pixel' | 'sample'}_${'ordered' | 'unordered'}`;
  /** It runs once for each sample, even if whatever asked for that has been lowered. */
  perSample?: boolean;
  /** The conventions of `frag_coord`, until linking compiles them in. Vulkan's origin is always the upper left. */
  originUpperLeft?: boolean;
  pixelCenterInteger?: boolean;
  depthLayout?: 'any' | 'greater' | 'less' | 'unchanged';
  /** The advanced blend equations that the colour is meant for, such as `multiply`. */
  blendEquations?: readonly string[];

  inputPrimitive?: 'points' | 'lines' | 'lines_adjacency' | 'triangles' | 'triangles_adjacency';
  outputPrimitive?: 'points' | 'line_strip' | 'triangle_strip';
  /** A geometry or mesh shader's `max_vertices`, or a tessellation control shader's `vertices`. */
  outputVertices?: number;
  invocations?: number;
  meshPrimitive?: 'points' | 'lines' | 'triangles';
  /** A mesh shader's `max_primitives`. */
  outputPrimitives?: number;
  /** Its rays may have the flags that skip triangles or boxes, or the one that is about opacity micromaps. */
  primitiveCulling?: boolean;
  opacityMicromaps?: boolean;

  tessPrimitive?: 'triangles' | 'quads' | 'isolines';
  tessSpacing?: 'equal' | 'fractional_even' | 'fractional_odd';
  tessWinding?: 'cw' | 'ccw';
  tessPointMode?: boolean;

  /** From `size-groups`: how many vertices the patches that a shader reads have. */
  patchVertices?: number;
  /** From `size-groups`: the most that one group has of each. A control shader's primitives are patches. */
  groupLanes?: number;
  groupVertices?: number;
  groupPrimitives?: number;
  /** How many of a primitive's invocations are in one group: all of them, or one. */
  groupInvocations?: number;
}

/** One stage in NIR: its variables and its functions. */
export class Shader {
  /** Every variable but the locals and parameters of functions. */
  variables: Variable[] = [];
  readonly entry: NirFunction;
  /** The entry point comes first. */
  functions: NirFunction[];
  /** Where the source defines the entry point. */
  location: SourceLocation | undefined = undefined;

  constructor(
    readonly stage: Stage,
    public info: ShaderInfo,
    entryName = 'main',
  ) {
    this.entry = new NirFunction(this, entryName);
    this.functions = [this.entry];
  }

  addVariable(variable: Variable): Variable {
    this.variables.push(variable);
    return variable;
  }

  addFunction(name: string, params: Variable[] = []): NirFunction {
    const fn = new NirFunction(this, name, params);
    this.functions.push(fn);
    return fn;
  }
}

/** Whether its invocations form quads, so that it may take derivatives and sample with an implicit level. */
export function hasDerivatives({ stage, info }: Shader): boolean {
  return stage === 'fragment' || info.derivativeGroup !== undefined;
}
