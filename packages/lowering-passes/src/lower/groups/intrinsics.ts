/**
 * What the passes of this folder ask of a target.
 *
 * They are for hardware that runs the stages before the rasterizer in groups of lanes with shared memory, as it runs
 * compute shaders. A group gets some vertices and the primitives that are made of them. Lane N has the Nth of each, if
 * there are that many. Each shader starts with every lane active, and itself skips those that have no work.
 */
import { defineIntrinsic } from '@tepui/nir';

const ownWord = { result: [1, 32], effect: 'pure' } as const;
const ownFlag = { result: [1, 1], effect: 'pure' } as const;
const groupWord = { ...ownWord, divergence: 'uniform' } as const;
const acts = { effect: 'writes' } as const;
const flag = [1, 1] as const;

/** What `add_capture_counter` can count: the bytes in a buffer, or the primitives that a stream made, or that it wrote. */
export type CaptureCounter = 'bytes' | 'generated' | 'written';

/** The intrinsics that the passes for groups leave. A target lowers or selects them, and lists them in its `opcodes`. */
export const groupIntrinsics = {
  /** The lane's number in its group. */
  groupLane: defineIntrinsic('load_group_lane', ownWord),
  hasVertex: defineIntrinsic('has_vertex', ownFlag),
  /** In a geometry or control shader: whether the lane has an invocation. */
  hasPrimitive: defineIntrinsic('has_primitive', ownFlag),
  /** With a geometry shader, how many vertices the group's invocations may emit. */
  vertexCount: defineIntrinsic('load_group_vertex_count', groupWord),
  primitiveCount: defineIntrinsic('load_group_primitive_count', groupWord),
  /** Which lane has vertex `id` of this lane's primitive. */
  corner: defineIntrinsic('load_primitive_corner', { ...ownWord, indices: { id: 0 } }),
  /** How many vertices the draw's primitives have. */
  primitiveSize: defineIntrinsic('load_primitive_size', groupWord),
  /** Whether a primitive's provoking vertex is its last, and not its first. */
  provokesLast: defineIntrinsic('provokes_last', { ...ownFlag, divergence: 'uniform' }),

  /** Says how much the group will export. Every lane reaches it, before any export. */
  allocateExports: defineIntrinsic('allocate_exports', { sources: ['vertices', 'primitives'], ...acts }),
  /** Sends a primitive to the rasterizer, or a gap. Its vertices are the outputs of the lanes with these numbers. */
  exportPrimitive: defineIntrinsic('export_primitive', {
    sources: ['exists', 'first', 'second', 'third'],
    shapes: { exists: flag },
    ...acts,
  }),
  /** Ends the lanes in which the condition is false. It stands outside control flow, and after the last barrier. */
  keepLanes: defineIntrinsic('keep_lanes', { sources: ['condition'], ...acts }),

  /** The number of the lane's patch among those that one group of the control shader had. */
  groupPatch: defineIntrinsic('load_group_patch', ownWord),
  /** To and from the memory in which that group leaves its patches. A load gives four words. */
  storePatchData: defineIntrinsic('store_patch_data', {
    sources: ['value', 'offset'],
    indices: { writeMask: 1, base: 0, align: 4 },
    ...acts,
  }),
  loadPatchData: defineIntrinsic('load_patch_data', {
    sources: ['offset'],
    result: [4, 32],
    indices: { base: 0 },
    effect: 'pure',
  }),
  /** Gives the tessellator the levels of the lane's patch. */
  storeTessLevels: defineIntrinsic('store_tess_levels', {
    sources: ['outer', 'inner'],
    shapes: { outer: [4, 32], inner: [2, 32] },
    ...acts,
  }),
  /** OpenGL's level `id` for a program with no control shader: four outer ones, then two inner. */
  defaultTessLevel: defineIntrinsic('load_default_tess_level', { ...groupWord, indices: { id: 0 } }),

  /** Transform feedback buffer `id`, as the `buffer` of `store_ssbo` and `get_ssbo_size`. */
  captureBuffer: defineIntrinsic('load_capture_buffer', { ...groupWord, indices: { id: 0 } }),
  /** One lane of each group passes these two. Between them it is alone, and the groups come in the order of the draw. */
  beginCapture: defineIntrinsic('begin_capture', acts),
  endCapture: defineIntrinsic('end_capture', acts),
  /** Adds to the counter of buffer or stream `id`, and gives its old value. */
  addCaptureCounter: defineIntrinsic('add_capture_counter', {
    sources: ['amount'],
    result: [1, 32],
    indices: { counter: 'bytes' as CaptureCounter, id: 0 },
    ...acts,
  }),
} as const;
