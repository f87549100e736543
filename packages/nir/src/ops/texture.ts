import type { ImageDim, NumberClass } from '@tepui/core';

/**
 * Sampling with an implicit level (`tex`), a bias (`txb`), a level (`txl`) or gradients (`txd`); fetches (`txf`,
 * `txf_ms`); a gather (`tg4`); and the queries of size (`txs`), level of detail (`lod`), levels and samples.
 * Outside fragment shaders, `tex` samples level 0.
 */
// prettier-ignore
export const texOps = [
  'tex', 'txb', 'txl', 'txd', 'txf', 'txf_ms', 'tg4', 'txs', 'lod', 'query_levels', 'texture_samples',
] as const;
/** What a texture instruction does. */
export type TexOp = (typeof texOps)[number];

/**
 * `texture` and `sampler` are derefs, or `resource_index` handles; for a combined sampler they are the same one, and
 * fetches and size queries have no `sampler`. `coord` ends with the layer, except in `lod`.
 */
// prettier-ignore
export const texSources = [
  'texture', 'sampler', 'coord', 'projector', 'comparator', 'offset', 'bias', 'lod', 'min_lod', 'sample', 'ddx', 'ddy',
] as const;
/** The name of a texture instruction's source. */
export type TexSource = (typeof texSources)[number];

/**
 * Sampling gives four components. A comparison gives one, but four in a gather, and in GLSL 1.10's `shadow2D` and its
 * kin, where the view's swizzle spreads it. `sparse` appends a residency code.
 */
export interface TexInfo {
  /** What each source of the instruction is. */
  readonly sources: readonly TexSource[];
  readonly dim: ImageDim;
  readonly arrayed: boolean;
  readonly multisampled: boolean;
  readonly type: NumberClass;
  /** The component that a gather reads. */
  readonly component: number;
  /** The four x, y pairs of `textureGatherOffsets`, or none. */
  readonly gatherOffsets: readonly number[];
  readonly sparse: boolean;
  /** A set of `Access` bits, of which only `nonUniform` applies. */
  readonly access: number;
}

export const texDefaults: Omit<TexInfo, 'sources'> = {
  dim: '2d',
  arrayed: false,
  multisampled: false,
  type: 'float',
  component: 0,
  gatherOffsets: [],
  sparse: false,
  access: 0,
};
