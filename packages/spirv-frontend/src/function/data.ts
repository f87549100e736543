/** What a SPIR-V id stands for while its function is translated. NIR has no aggregate or pointer values. */
import type { ImageType, Type } from '@tepui/core';
import type { Value, Variable } from '@tepui/nir';
import type { SplitBlock } from '../module/globals.js';
import type { SpirvType } from '../module/types.js';

/** An access chain. Its derefs are built anew at each use, so that they always dominate it. */
export interface Pointer {
  readonly kind: 'pointer';
  readonly root: Variable | SplitBlock | { readonly address: Value; readonly target: Type };
  readonly steps: readonly (number | Value)[];
  /** What it points to. */
  readonly type: SpirvType;
  /** A set of `Access` bits. */
  readonly access: number;
}

/** An image, a sampler, the two together, or an acceleration structure. */
export interface Handle {
  readonly kind: 'handle';
  readonly image: Pointer;
  readonly sampler: Pointer;
}

export interface TexelPointer {
  readonly kind: 'texel';
  readonly image: Pointer;
  readonly coordinate: Value;
  readonly sample: Value;
}

/** A scalar or a vector in a buffer that is seen as an array of its scalars. */
export interface RawPointer {
  readonly kind: 'raw';
  readonly block: Pointer;
  /** The index of its first scalar. */
  readonly first: Value;
  readonly type: SpirvType;
  /** Out of bounds a load gives zero and a store does nothing, whatever the device's robustness. */
  readonly isChecked: boolean;
}

/** A structure, an array or a matrix. */
export interface Aggregate {
  readonly kind: 'aggregate';
  readonly members: readonly Datum[];
}

/** An aggregate too large to take apart, or a value of an abstract type, in a variable that nothing writes again. */
export interface Snapshot {
  readonly kind: 'snapshot';
  readonly pointer: Pointer;
}

/** Scalars, vectors, device addresses and variable pointers are plain NIR values. */
export type Datum = Value | Aggregate | Snapshot | Handle | Pointer | TexelPointer | RawPointer;

export function aggregate(members: readonly Datum[]): Aggregate {
  return { kind: 'aggregate', members };
}

export function isValue(datum: Datum): datum is Value {
  return 'bitSize' in datum;
}

export function pointerTo(root: Pointer['root'], type: SpirvType): Pointer {
  return { kind: 'pointer', root, steps: [], type, access: 0 };
}

export function imageTypeOf({ type }: Pointer): ImageType | undefined {
  return type.plain.kind === 'image' ? type.plain : undefined;
}
