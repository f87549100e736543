import type { SourceLocation, Stage, Type } from '@tepui/core';
import type { ShaderInfo } from '@tepui/nir';
import type { Language } from '../language/language.js';
import type { Statement } from './statement.js';
import type { Precision, Variable } from './variable.js';

/** A function that the shader declares. */
export interface ShaderFunction {
  readonly name: string;
  readonly returnType: Type;
  /** @internal */
  readonly returnPrecision: Precision | undefined;
  /** Its result is qualified `precise`. */
  readonly precise: boolean;
  parameters: Variable[];
  /** Empty until `defined`. */
  body: Statement[];
  /** @internal */
  defined: boolean;
  /** The subroutine types that it implements. @internal */
  subroutineTypes: readonly string[];
  /** Linking gives one to each subroutine that has none. @internal */
  subroutineIndex: number | undefined;
  location: SourceLocation;
}

/** What a geometry or an evaluation shader takes, as its layout qualifier spells it. */
export type InputPrimitive =
  'points' | 'lines' | 'lines_adjacency' | 'triangles' | 'triangles_adjacency' | 'quads' | 'isolines';

/** What layout qualifiers say of a stage as a whole. Values are spelled as in GLSL. */
export interface StageLayout {
  localSize?: readonly [number, number, number];
  /** The specialization constant that overrides each of `localSize`, if any. */
  localSizeIds?: readonly (number | undefined)[];
  /** Of a geometry or tessellation evaluation shader. */
  inputPrimitive?: InputPrimitive;
  outputPrimitive?: 'points' | 'line_strip' | 'triangle_strip';
  maxVertices?: number;
  meshPrimitive?: ShaderInfo['meshPrimitive'];
  maxPrimitives?: number;
  primitiveCulling?: boolean;
  opacityMicromaps?: boolean;
  invocations?: number;
  /** The size of a tessellation control shader's output patch. */
  vertices?: number;
  spacing?: 'equal_spacing' | 'fractional_even_spacing' | 'fractional_odd_spacing';
  winding?: 'cw' | 'ccw';
  pointMode?: boolean;
  earlyFragmentTests?: boolean;
  interlock?: ShaderInfo['interlock'];
  derivativeGroup?: ShaderInfo['derivativeGroup'];
  /** From the attributes of `main`. */
  reconvergence?: ShaderInfo['reconvergence'];
  originUpperLeft?: boolean;
  memoryModel?: ShaderInfo['memoryModel'];
  /** Whether the source has `devicecoherent` or `gl_ScopeDevice`. */
  deviceScope?: boolean;
  pixelCenterInteger?: boolean;
  depth?: 'depth_any' | 'depth_greater' | 'depth_less' | 'depth_unchanged';
  /** Without `blend_support_`. */
  blendEquations?: readonly string[];
  /** By transform feedback buffer. */
  xfbStrides?: (number | undefined)[];
  spirv?: ShaderInfo['spirv'];
}

/** One stage after linking: every array has its size, every call has a body, and nothing recurses. */
export interface LinkedShader {
  readonly stage: Stage;
  /** Keeps the type checker from taking a unit, or a shader in NIR, for one of these. */
  readonly linked: true;
}

/** What a `LinkedShader` holds. The stable entry leaves it out, so that the tree is free to change. */
export interface GlslShader extends LinkedShader {
  /** That of the source with `main`. @internal */
  readonly language: Language;
  /** @internal */
  readonly layout: StageLayout;
  /** Every global that the sources declare but for constants, in order, and the built-ins that they use. */
  variables: Variable[];
  /** Those that `main` can reach, and all subroutines. A callee comes before its callers. */
  functions: ShaderFunction[];
  /** Its body starts with the initialisers of the global variables. */
  readonly main: ShaderFunction;
  /** Whether anything in its sources is `precise`. @internal */
  readonly usesPrecise: boolean;
  /** See `ShaderInfo.portable`. @internal */
  portable?: boolean;
  /** The bytes of shared memory that `lower-shared-reference` has handed out. */
  sharedSize?: number;
}

/** Only the linker makes a `LinkedShader`, and it always makes a whole one. */
export const treeOf = (shader: LinkedShader) => shader as GlslShader;
