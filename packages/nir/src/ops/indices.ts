/** Indices are an intrinsic's constant operands. Each opcode has its own few; this file says what the usual names mean. */
import type { ImageDim, NumberClass, ResourceKind } from '@tepui/core';
import type { Builtin } from '../ir/builtins.js';
import type { Interpolation, Sampling } from '../ir/variable.js';
import type { RayQueryProperty } from './ray-query-properties.js';

/** Each yields the old value. `cmpxchg` stores its `data` source if the old value equals its `compare` source. */
// prettier-ignore
export type AtomicOp =
  | 'iadd' | 'imin' | 'umin' | 'imax' | 'umax' | 'iand' | 'ior' | 'ixor' | 'xchg' | 'cmpxchg' | 'fadd' | 'fmin' | 'fmax';

/** Only on counters, and with no `data` source. All but `pre-dec` yield the old value. */
export type CounterOp = 'read' | 'inc' | 'pre-dec' | 'post-dec';

/** Which invocations a barrier concerns. */
export type Scope = 'none' | 'subgroup' | 'workgroup' | 'device';

/** The kinds of memory that a barrier orders, as a bit set. */
export const Memory = { buffer: 1, shared: 2, image: 4, output: 8 } as const;

/** Which elements of a cooperative matrix a reduction combines. */
export type MatrixReduction = 'row' | 'column' | 'matrix' | '2x2';

/** What `tensor_set` changes in a tensor layout or view. */
export type TensorSetting = 'dimensions' | 'strides' | 'slice' | 'block-sizes' | 'clamp-value' | 'clip';

/** What an index can hold. */
export type IndexValue = number | string | boolean;

/** An index of one of these names has this type and this meaning, in whichever opcode declares it. */
export interface IndexTypes {
  /** Added to the offset source, in the same unit. */
  readonly base: number;
  /** How far from `base` an access can reach, or 0 if unknown. */
  readonly range: number;
  /** The first 32-bit component of its location that an input or output uses. */
  readonly component: number;
  readonly writeMask: number;
  /** A set of `Access` bits. */
  readonly access: number;
  /** A power of two that divides the address. */
  readonly align: number;
  readonly atomic: AtomicOp | CounterOp;
  readonly set: number;
  readonly binding: number;
  readonly resource: ResourceKind;

  /** An input's or output's first location, or -1 for a built-in. The offset of a built-in array counts elements. */
  readonly location: number;
  readonly builtin: Builtin | 'none';
  /** The dual-source index of a fragment output. */
  readonly index: number;
  readonly patch: boolean;
  /** As for a variable. A `vertex` source then selects a primitive. */
  readonly perPrimitive: boolean;
  /** How the bits of an input, output or texel are meant. */
  readonly type: NumberClass;
  readonly interpolation: Interpolation;
  readonly sampling: Sampling;
  readonly stream: number;

  readonly dim: ImageDim;
  readonly arrayed: boolean;
  readonly multisampled: boolean;
  /** As GLSL spells it, or `none`. */
  readonly format: string;

  readonly execution: Scope;
  readonly scope: Scope;
  /** A set of `Memory` bits. */
  readonly memory: number;
  /** The name of the ALU opcode that a subgroup reduction or scan applies. */
  readonly reduction: string;
  /** 0 for the whole subgroup. */
  readonly clusterSize: number;
  /** The bits of a lane's index that a swap inverts. */
  readonly laneMask: number;
  readonly id: number;
  /** What is asked of a ray query, whether of the committed hit or of the candidate, and which part of the answer. */
  readonly property: RayQueryProperty;
  readonly committed: boolean;
  readonly column: number;
  /** The shape of each element of a register, and how many it has. */
  readonly components: number;
  readonly bitSize: number;
  readonly elements: number;
  /** The name of a function that the instruction calls, or `''`. Its last parameter is its result. */
  readonly callback: string;
  /** The name of an ALU opcode. */
  readonly opcode: string;
  /** A bit for each operand that holds signed integers. */
  readonly signed: number;
  readonly saturate: boolean;
  readonly across: MatrixReduction;
  readonly setting: TensorSetting;
}

/** The types of the indices that have these defaults. A name of the opcode's own takes the type of its default. */
export type IndicesFrom<Defaults> = {
  readonly [Name in keyof Defaults]: Name extends keyof IndexTypes ? IndexTypes[Name] : Defaults[Name];
};
