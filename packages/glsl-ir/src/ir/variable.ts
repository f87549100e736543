import type { Bits, Packing, SourceLocation, Type } from '@tepui/core';
import type { VerbatimVariable } from '@tepui/nir';
import type { PayloadMode } from '@tepui/nir/unstable';

import type { Expression } from './expression.js';

/** Where a variable lives. */
export type Storage =
  | 'local'
  | 'parameter'
  | 'global'
  /** Named by no expression: each use of a constant is folded. */
  | 'const'
  /** A specialization constant (with `layout.constantId`), or a constant that depends on some (with `definition`). */
  | 'spec-constant'
  /** System values are inputs too. */
  | 'in'
  | 'out'
  | 'uniform'
  | 'buffer'
  | 'push-constant'
  | 'shared'
  | 'shader-record'
  | PayloadMode;

/** How a parameter is passed. */
export type Direction = 'in' | 'out' | 'inout';
/** A precision qualifier. */
export type Precision = 'lowp' | 'mediump' | 'highp';
/** An interpolation qualifier. */
export type Interpolation = 'smooth' | 'flat' | 'noperspective' | 'pervertex';

/** What a declaration's `layout(...)` says, with what it inherits from its block and from defaults. */
export interface VariableLayout {
  location?: number;
  component?: number;
  index?: number;
  set?: number;
  binding?: number;
  /** In bytes. Every atomic counter has one. */
  offset?: number;
  /** An image's format as GLSL spells it, such as `rgba8`. */
  format?: string;
  inputAttachmentIndex?: number;
  constantId?: number;
  stream?: number;
  xfbBuffer?: number;
  xfbOffset?: number;
  /** What passes to SPIR-V verbatim. */
  spirv?: VerbatimVariable;
  /** Of a parameter that is `spirv_by_reference` or `spirv_literal`. */
  passing?: 'reference' | 'word';
}

/** It has every field, so that all layouts have one shape: V8 is slow to look for a field in objects of many. */
function copyOfLayout(layout: VariableLayout): VariableLayout {
  const { location, component, index, set, binding, offset, format, inputAttachmentIndex, constantId } = layout;
  const { stream, xfbBuffer, xfbOffset, spirv, passing } = layout;
  // prettier-ignore
  return {
    location, component, index, set, binding, offset, format, inputAttachmentIndex, constantId,
    stream, xfbBuffer, xfbOffset, spirv, passing,
  } satisfies Record<keyof VariableLayout, unknown>;
}

const noLayout = copyOfLayout({});

/** A block of uniforms, buffer variables, inputs or outputs. */
export interface InterfaceBlock {
  readonly name: string;
  readonly instanceName: string | undefined;
  /** As declared. `shared` and `packed` are laid out as `std140`. Absent on inputs and outputs. */
  readonly packing: Packing | 'shared' | 'packed' | undefined;
  /** How many array dimensions the instance has. @internal */
  readonly rank: number;
  /**
   * Inputs and outputs are the shader's own variables. Those of other blocks only record how each was declared.
   * @internal
   */
  readonly members: readonly Variable[];
  readonly location: SourceLocation;
}

/**
 * A uniform, buffer or push-constant block is one variable, named as the block is, whose type is a structure with
 * explicit layout, or arrays of one. An input or output block is one variable a member, named `Block.member` (a
 * built-in keeps its own name), whose type has the instance's array dimensions outermost.
 */
export class Variable {
  /** Declared by the language: `name` starts with `gl_`. */
  builtin = false;
  block: InterfaceBlock | undefined = undefined;
  layout: VariableLayout = copyOfLayout(noLayout);
  /** Of a parameter. */
  direction: Direction = 'in';
  /** Qualified `const`, or a built-in that may not be written. @internal */
  readOnly = false;
  /** Set only in GLSL ES and Vulkan GLSL, where it has a meaning. */
  precision: Precision | undefined = undefined;
  /** Absent unless the declaration gives it. */
  interpolation: Interpolation | undefined = undefined;
  sampling: 'centroid' | 'sample' | undefined = undefined;
  patch = false;
  /** The outermost array dimension counts vertices. */
  perVertex = false;
  /** Then it counts primitives instead. A fragment input that has this is no array. */
  perPrimitive = false;
  invariant = false;
  precise = false;
  /** A set of `Access` bits. Those of a block's members are on the fields of its type. */
  access = 0;
  /**
   * The value of a constant, the constant initial value of a uniform or a global, or the default of a specialization
   * constant.
   */
  value: readonly Bits[] | undefined = undefined;
  /** The pure expression that a constant over specialization constants stands for. @internal */
  definition: Expression | undefined = undefined;
  /** Set on a subroutine uniform, whose type is `uint` or arrays of it. @internal */
  subroutineType: string | undefined = undefined;
  /** Whether the source names it in an expression, and whether as the target of a write. @internal */
  used = false;
  /** @internal */
  written = false;
  /**
   * The highest constant index into the outermost dimension, or -1. `highestInnerIndex` is the same for a block
   * member's own dimension, below those of its block. Linking sizes unsized arrays from them.
   * @internal
   */
  highestIndex = -1;
  /** @internal */
  highestInnerIndex = -1;

  constructor(
    public name: string,
    public type: Type,
    public storage: Storage,
    public location: SourceLocation,
  ) {}

  /** @internal */
  clone(): Variable {
    // Spelled out, since `Object.assign` is many times slower, and linking copies every variable.
    const copy = new Variable(this.name, this.type, this.storage, this.location);
    copy.builtin = this.builtin;
    copy.block = this.block;
    copy.direction = this.direction;
    copy.readOnly = this.readOnly;
    copy.precision = this.precision;
    copy.interpolation = this.interpolation;
    copy.sampling = this.sampling;
    copy.patch = this.patch;
    copy.perVertex = this.perVertex;
    copy.perPrimitive = this.perPrimitive;
    copy.invariant = this.invariant;
    copy.precise = this.precise;
    copy.access = this.access;
    copy.value = this.value;
    copy.definition = this.definition;
    copy.subroutineType = this.subroutineType;
    copy.used = this.used;
    copy.written = this.written;
    copy.highestIndex = this.highestIndex;
    copy.highestInnerIndex = this.highestInnerIndex;
    copy.layout = copyOfLayout(this.layout);
    return copy;
  }
}
