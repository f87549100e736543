/** Intrinsics that share their indices, and that most code treats alike. */
import type { IntrinsicInstr } from '../ir/instr.js';
import { intrinsics } from './intrinsics.js';

export const inputLoads = [intrinsics.load_input, intrinsics.load_interpolated_input, intrinsics.load_per_vertex_input];
export const outputLoads = [intrinsics.load_output, intrinsics.load_per_vertex_output];
export const outputStores = [intrinsics.store_output, intrinsics.store_per_vertex_output];

/** The loads and stores that `lower-io` makes of inputs and outputs. */
export const ioOps = [...inputLoads, ...outputLoads, ...outputStores];
/** An instruction of one of `ioOps`. */
export type IoInstr = IntrinsicInstr<(typeof ioOps)[number]>;

/** The intrinsics that take an image. */
export const imageOps = [
  intrinsics.image_load,
  intrinsics.image_sparse_load,
  intrinsics.image_store,
  intrinsics.image_atomic,
  intrinsics.image_size,
  intrinsics.image_samples,
];
/** An instruction of one of `imageOps`. */
export type ImageInstr = IntrinsicInstr<(typeof imageOps)[number]>;
