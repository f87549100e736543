/**
 * The intrinsics. A `buffer` or `image` source is a deref of the variable, with its array indices, until
 * `lower-resources` makes it a `resource_index`. Offsets into memory are 32-bit byte counts, and a boolean is never
 * loaded or stored at an offset. Out of bounds, a load gives zero and a store does nothing.
 *
 * The manual's reference is generated from these rows and their comments.
 */
import { isVolatileIn, systemValueShapes, type SystemValue } from '../ir/builtins.js';
import type { IntrinsicInstr } from '../ir/instr.js';
import { cooperativeRows } from './cooperative.js';
import type { IndexTypes } from './indices.js';
import { defineIntrinsic, type ResultDivergence, type IntrinsicOp, type IntrinsicSpec } from './intrinsic-op.js';
import type { IntrinsicTraits } from './intrinsic-op.js';
import { effectOfSystemValue, memorySpaceOf, type MemorySpace, type MemoryUse } from './memory-use.js';
import { rayRows } from './ray-rows.js';
import { verbatimIntrinsics } from './verbatim.js';

const any = [0, 0] as const;
const scalar = [1, 0] as const;
const word = [1, 32] as const;
const pair = [2, 32] as const;
const flag = [1, 1] as const;

/**
 * The spaces in which every lane reads the same value at the same address, so that a uniform address gives a uniform
 * load.
 */
const commonSpaces: readonly unknown[] = [
  'uniform',
  'ubo',
  'push-constant',
  'constant',
  'ssbo',
  'shared',
  'global',
  'image',
  'task-payload',
] satisfies MemorySpace[];

const derefDivergence = (instr: IntrinsicInstr): ResultDivergence =>
  commonSpaces.includes(memorySpaceOf(instr)) ? 'sources' : 'divergent';

const reading = (space: MemoryUse['space']) =>
  ({
    memory: { space, action: 'read' },
    divergence: space === 'deref' ? derefDivergence : commonSpaces.includes(space) ? 'sources' : 'divergent',
  }) as const;
const writing = (space: MemoryUse['space']) => ({ memory: { space, action: 'write' } }) as const;
const updating = (space: MemoryUse['space']) => ({ memory: { space, action: 'atomic' } }) as const;

const pure = { effect: 'pure', divergence: 'sources' } as const;
const acts = { effect: 'writes' } as const;
const interlock = { ...acts, needs: 'fragment interlock' } as const;
const acrossLanes = { effect: 'reads', convergent: true } as const;
const agreed = { ...acrossLanes, divergence: 'uniform' } as const;
const vote = { sources: ['value'], shapes: { value: flag }, result: flag, ...agreed } as const;
const laneMove = { sources: ['value', 'lane'], result: any, ...acrossLanes } as const;
const scan = { sources: ['value'], result: any, indices: { reduction: 'iadd' }, ...acrossLanes } as const;
const derivative = (axis: 'x' | 'y', grain: NonNullable<IntrinsicTraits['derivative']>['grain']) =>
  ({ sources: ['value'], result: any, derivative: { axis, grain }, ...acrossLanes, divergence: 'sources' }) as const;

const aligned = { access: 0, align: 4 } as const;
const masked = { writeMask: 1 } as const;
const atomic = { atomic: 'iadd' } as const;
const io = { base: 0, range: 0, component: 0, location: -1, builtin: 'none', type: 'float' } as const;
const image = { dim: '2d', arrayed: false, multisampled: false, format: 'none', type: 'float', access: 0 } as const;
const smooth = { interpolation: 'smooth' } as const;

/** A row of the table. Its indices have the usual names. */
type Row = Omit<IntrinsicSpec, 'indices'> & { readonly indices?: Partial<IndexTypes> };

function defineAll<const Rows extends Record<string, Row>>(rows: Rows) {
  const entries = Object.entries<Row>(rows).map(([name, row]) => [name, defineIntrinsic(name, row)]);
  return Object.fromEntries(entries) as {
    readonly [Name in keyof Rows & string]: IntrinsicOp<
      Name,
      Rows[Name] extends { sources: infer Sources extends readonly string[] } ? Sources : readonly [],
      Pick<IndexTypes, Rows[Name] extends { indices: infer Defaults } ? keyof Defaults & keyof IndexTypes : never>
    >;
  };
}

// prettier-ignore
const general = defineAll({
  /** Takes a scalar, a vector or a pointer. */
  load_deref: { sources: ['deref'], indices: { access: 0 }, ...reading('deref') },
  /** `value` has all the components of the type, whatever the mask. */
  store_deref: { sources: ['deref', 'value'], indices: { ...masked, access: 0 }, ...writing('deref') },
  /** Takes any type. The two sides may differ in layout. */
  copy_deref: { sources: ['destination', 'source'], indices: { access: 0 }, ...writing('deref') },
  /** What is left of a copy once it has been split: a value of an abstract type, which has no parts. */
  copy_abstract: { sources: ['destination', 'source'], ...writing('deref') },
  deref_atomic: { sources: ['deref', 'data', 'compare?'], indices: { ...atomic, access: 0 }, ...updating('deref') },
  /** The length of a storage block's unsized array. */
  deref_array_length: { sources: ['deref'], result: word, indices: { access: 0 }, ...pure },
  interp_deref_at_centroid: { sources: ['deref'], result: any, effect: 'pure', interpolatesAt: 'centroid' },
  interp_deref_at_sample: { sources: ['deref', 'sample'], result: any, ...acrossLanes, interpolatesAt: 'sample' },
  interp_deref_at_offset: { sources: ['deref', 'offset'], shapes: { offset: pair }, result: any, ...acrossLanes, interpolatesAt: 'offset' },

  /** Declares a register: storage that, unlike an SSA value, can be written many times, and in part. */
  decl_reg: { result: word, indices: { components: 1, bitSize: 32, elements: 1 }, effect: 'reads' },
  /** An access is to element `base`, plus `element` if that source is there. */
  load_reg: { sources: ['register', 'element?'], indices: { base: 0 }, ...reading('register') },
  store_reg: { sources: ['value', 'register', 'element?'], indices: { ...masked, base: 0 }, ...writing('register') },

  /** `default` is a constant. */
  load_spec_constant: { sources: ['default'], result: scalar, indices: { id: 0 }, ...pure },
  /** One descriptor of an array: a handle that only a `buffer`, `image`, `texture` or `sampler` source may use. */
  resource_index: { sources: ['index'], result: word, indices: { set: 0, binding: 0, resource: 'uniform-buffer', access: 0 }, ...pure },

  load_ubo: { sources: ['buffer', 'offset'], indices: aligned, ...reading('ubo') },
  /** Words of one 16-byte slot, from `component` on. The offset counts slots. */
  load_ubo_vec4: { sources: ['buffer', 'offset'], result: [0, 32], indices: { component: 0, access: 0 }, ...reading('ubo') },
  load_ssbo: { sources: ['buffer', 'offset'], indices: aligned, ...reading('ssbo') },
  store_ssbo: { sources: ['value', 'buffer', 'offset'], indices: { ...masked, ...aligned }, ...writing('ssbo') },
  ssbo_atomic: { sources: ['buffer', 'offset', 'data', 'compare?'], indices: { ...atomic, access: 0 }, ...updating('ssbo') },
  /** In bytes. */
  get_ssbo_size: { sources: ['buffer'], result: word, indices: { access: 0 }, ...pure },
  load_push_constant: { sources: ['offset'], indices: { base: 0, range: 0, align: 4 }, ...reading('push-constant') },
  /** From the shader's `constantData`. The offset must stay within `range`. */
  load_constant: { sources: ['offset'], indices: { base: 0, range: 0, align: 4 }, ...reading('constant') },
  /** `base`, `range` and the offset are in the unit of the driver's type-size function. */
  load_uniform: { sources: ['offset'], indices: { base: 0, range: 0, location: -1 }, ...reading('uniform') },
  load_shared: { sources: ['offset'], indices: { base: 0, ...aligned }, ...reading('shared') },
  store_shared: { sources: ['value', 'offset'], indices: { ...masked, base: 0, ...aligned }, ...writing('shared') },
  shared_atomic: { sources: ['offset', 'data', 'compare?'], indices: { ...atomic, base: 0 }, ...updating('shared') },
  load_scratch: { sources: ['offset'], indices: { base: 0, align: 4 }, ...reading('scratch') },
  store_scratch: { sources: ['value', 'offset'], indices: { ...masked, base: 0, align: 4 }, ...writing('scratch') },
  load_global: { sources: ['address'], indices: aligned, ...reading('global') },
  store_global: { sources: ['value', 'address'], indices: { ...masked, ...aligned }, ...writing('global') },
  global_atomic: { sources: ['address', 'data', 'compare?'], indices: { ...atomic, access: 0 }, ...updating('global') },
  counter_atomic_deref: { sources: ['deref', 'data?', 'compare?'], result: word, indices: { atomic: 'read' }, ...updating('counter') },
  /** `binding` is the counter buffer's, as linking assigned it. */
  counter_atomic: { sources: ['offset', 'data?', 'compare?'], result: word, indices: { atomic: 'read', set: 0, binding: 0 }, ...updating('counter') },

  /** In this and all lowered inputs and outputs, `base`, `range` and the offset are in the driver's unit. */
  load_input: { sources: ['offset'], indices: { ...io, patch: false, perPrimitive: false }, ...reading('input') },
  load_per_vertex_input: { sources: ['vertex', 'offset'], indices: io, ...reading('input') },
  load_interpolated_input: { sources: ['barycentric', 'offset'], indices: io, ...reading('input') },
  load_barycentric: { result: pair, indices: { ...smooth, sampling: 'center' }, effect: 'pure' },
  load_barycentric_at_sample: { sources: ['sample'], result: pair, indices: smooth, ...acrossLanes, interpolatesAt: 'sample' },
  /** The offset is from the pixel's centre, in pixels. */
  load_barycentric_at_offset: { sources: ['offset'], shapes: { offset: pair }, result: pair, indices: smooth, ...acrossLanes, interpolatesAt: 'offset' },
  load_output: { sources: ['offset'], indices: { ...io, index: 0, patch: false }, ...reading('output') },
  load_per_vertex_output: { sources: ['vertex', 'offset'], indices: { ...io, perPrimitive: false }, ...reading('output') },
  store_output: { sources: ['value', 'offset'], indices: { ...masked, ...io, index: 0, patch: false }, ...writing('output') },
  store_per_vertex_output: { sources: ['value', 'vertex', 'offset'], indices: { ...masked, ...io, perPrimitive: false }, ...writing('output') },

  /** `coord` has the image's own components, then the layer; a cube's third is layer * 6 + face. Unused sources are 0. */
  image_load: { sources: ['image', 'coord', 'sample', 'lod'], indices: image, ...reading('image') },
  /** The texel, and as a fifth component its residency code. */
  image_sparse_load: { sources: ['image', 'coord', 'sample', 'lod'], indices: image, ...reading('image') },
  image_store: { sources: ['image', 'coord', 'sample', 'lod', 'value'], indices: image, ...writing('image') },
  image_atomic: { sources: ['image', 'coord', 'sample', 'data', 'compare?'], indices: { ...atomic, ...image }, ...updating('image') },
  image_size: { sources: ['image', 'lod'], result: [0, 32], indices: image, ...pure },
  image_samples: { sources: ['image'], result: word, indices: image, ...pure },
  is_sparse_texels_resident: { sources: ['code'], result: flag, ...pure },

  /** Waits for the `execution` scope, and makes `memory` coherent over `scope`. */
  barrier: { indices: { execution: 'none', scope: 'none', memory: 0 }, ...acts, convergent: true },
  /** These bound the critical section that the shader's `interlock` describes. No access to memory moves across them. */
  begin_invocation_interlock: interlock,
  end_invocation_interlock: interlock,
  /** A counter that is common to `scope` and never runs backwards, as its low and high words. */
  shader_clock: { result: pair, indices: { scope: 'subgroup' }, ...acts, needs: 'clocks' },
  /** Ends the invocation: GLSL's `discard`. It is no jump, so code may follow it. */
  terminate: acts,
  terminate_if: { sources: ['condition'], ...acts },
  /** Turns the invocation into a helper, which still takes part in derivatives. */
  demote: acts,
  demote_if: { sources: ['condition'], ...acts },
  /** Unlike `load_helper_invocation`, it sees a `demote`. */
  is_helper_invocation: { result: flag, effect: 'reads' },
  emit_vertex: { indices: { stream: 0 }, ...acts },
  end_primitive: { indices: { stream: 0 }, ...acts },

  ddx: derivative('x', 'either'), ddx_fine: derivative('x', 'fine'), ddx_coarse: derivative('x', 'coarse'),
  ddy: derivative('y', 'either'), ddy_fine: derivative('y', 'fine'), ddy_coarse: derivative('y', 'coarse'),

  vote_any: vote,
  vote_all: vote,
  /** Whether all active lanes have the same bits. */
  vote_ieq: { sources: ['value'], result: flag, ...agreed },
  /** Whether all active lanes have equal floats. */
  vote_feq: { sources: ['value'], result: flag, ...agreed },
  /** True in the first active lane. */
  elect: { result: flag, ...acrossLanes },
  /** Lane 0 is the lowest bit of the first component. */
  ballot: { ...vote, result: any },
  read_first_invocation: { sources: ['value'], result: any, ...agreed },
  /** `lane` is the same in all lanes. */
  read_invocation: { sources: ['value', 'lane'], result: any, ...agreed },
  /** `lane` may differ from lane to lane. */
  shuffle: { sources: ['value', 'lane'], result: any, ...acrossLanes, divergence: 'sources' },
  /** From `lane` lanes below, or above. */
  shuffle_up: laneMove, shuffle_down: laneMove,
  /** From `lane` lanes above, wrapping within a cluster of that many lanes, which is the whole subgroup by default. */
  shuffle_rotate: { ...laneMove, sources: ['value', 'lane', 'cluster?'] },
  /** From that lane of this quad. */
  quad_broadcast: laneMove,
  /** From the lane whose index differs in the bits of `laneMask`: 1 is horizontal, 2 vertical and 3 diagonal. */
  quad_swap: { ...laneMove, sources: ['value'], indices: { laneMask: 1 } },
  reduce: { ...scan, indices: { ...scan.indices, clusterSize: 0 }, divergence: reductionDivergence },
  inclusive_scan: scan,
  exclusive_scan: scan,
});

function reductionDivergence({ data }: IntrinsicInstr): ResultDivergence {
  return 'clusterSize' in data && data.clusterSize ? 'divergent' : 'uniform';
}

function workgroupSize({ block }: IntrinsicInstr): readonly number[] {
  const { workgroupSize: size, specWorkgroupSize } = block.fn.shader.info;
  return size && !specWorkgroupSize ? size : [Infinity, Infinity, Infinity];
}

const systemValueBounds: Partial<Record<SystemValue, Row['upperBound']>> = {
  local_invocation_id: (instr, channel) => workgroupSize(instr)[channel] - 1,
  local_invocation_index: (instr) => workgroupSize(instr).reduce((product, size) => product * size) - 1,
  subgroup_invocation: () => 127,
};

const systemValueRows = (Object.keys(systemValueShapes) as SystemValue[]).map((systemValue): [string, Row] => {
  const [components, bitSize, divergence] = systemValueShapes[systemValue];
  const upperBound = systemValueBounds[systemValue];
  const effect = isVolatileIn('intersection', systemValue) ? effectOfSystemValue : 'pure';
  return [`load_${systemValue}`, { result: [components, bitSize], effect, divergence, systemValue, upperBound }];
});

/** The built-in intrinsics, by name. Compare them by identity, with `is(instr, intrinsics.load_ubo)`. */
export const intrinsics = Object.freeze({
  ...general,
  ...defineAll(rayRows),
  ...verbatimIntrinsics,
  ...defineAll(cooperativeRows),
  ...defineAll(Object.fromEntries(systemValueRows) as Record<`load_${SystemValue}`, object>),
});

/** The name of a built-in intrinsic. */
export type IntrinsicName = keyof typeof intrinsics;

/** An instruction of one of the built-in intrinsics with these names. */
export type Intrinsic<Name extends IntrinsicName> = IntrinsicInstr<(typeof intrinsics)[Name]>;
