/**
 * The intrinsics. A `buffer` or `image` source is a deref of the variable, with its array indices, until
 * `lower-resources` makes it a `resource_index`. Offsets into memory are 32-bit byte counts, and a boolean is never
 * loaded or stored at an offset. Out of bounds, a load gives zero and a store does nothing.
 */
import { Access } from '@tepui/core';
import { accessOf, isUnchanging } from '../ir/access.js';
import { systemValueShapes, type SystemValue } from '../ir/builtins.js';
import type { IntrinsicInstr } from '../ir/instr.js';
import type { VariableMode } from '../ir/variable.js';
import { defineIntrinsic, type Divergence, type Effect, type IntrinsicOp, type IntrinsicSpec } from './intrinsic-op.js';

const any = [0, 0] as const;
const scalar = [1, 0] as const;
const word = [1, 32] as const;
const flag = [1, 1] as const;

const constantModes: readonly VariableMode[] = ['input', 'system-value', 'uniform', 'ubo', 'push-constant'];
const commonModes: readonly VariableMode[] = ['uniform', 'ubo', 'push-constant', 'ssbo', 'shared', 'global'];

function derefMode(instr: IntrinsicInstr): VariableMode {
  const deref = instr.src(0);
  return deref.kind === 'deref' ? deref.data.mode : 'param';
}

function loadEffect(instr: IntrinsicInstr): Effect {
  const access = accessOf(instr);
  if (access & Access.volatile) return 'writes';
  return isUnchanging(access) ? 'pure' : 'reads';
}

function derefLoadEffect(instr: IntrinsicInstr): Effect {
  const mode = derefMode(instr);
  if (mode === 'local' || mode === 'private') return 'reads';
  return constantModes.includes(mode) ? 'pure' : loadEffect(instr);
}

const derefDivergence = (instr: IntrinsicInstr): Divergence =>
  commonModes.includes(derefMode(instr)) ? 'sources' : 'divergent';

const memory = { access: 0, align: 4 };
const io = { base: 0, range: 0, component: 0, location: -1, builtin: 'none', type: 'float' } as const;
const image = { dim: '2d', arrayed: false, multisampled: false, format: 'none', type: 'float', access: 0 } as const;
const barycentric = { interpolation: 'smooth' } as const;
const scan = { reduction: 'iadd' };

type Spec = IntrinsicSpec;
const pure = (sources: string[], result: Spec['result'], indices?: Spec['indices']): Spec => ({
  sources,
  result,
  indices,
  effect: 'pure',
  divergence: 'sources',
});
const perLane = (sources: string[], result: Spec['result'], indices?: Spec['indices']): Spec => ({
  sources,
  result,
  indices,
  effect: 'pure',
});
const load = (sources: string[], indices: Spec['indices']): Spec => ({
  sources,
  result: any,
  indices,
  effect: loadEffect,
  divergence: 'sources',
});
const action = (sources: string[], indices?: Spec['indices']): Spec => ({ sources, indices, effect: 'writes' });
const store = (sources: string[], indices: Spec['indices']) =>
  action(['value', ...sources], { writeMask: 1, ...indices });
const atomic = (sources: string[], indices: Spec['indices']): Spec => ({
  sources: [...sources, 'data', 'compare?'],
  result: scalar,
  indices: { atomic: 'iadd', ...indices },
  effect: 'writes',
});
const counter = (source: string, indices?: Spec['indices']): Spec => ({
  sources: [source, 'data?', 'compare?'],
  result: word,
  indices: { atomic: 'read', ...indices },
  effect: 'writes',
});
const acrossLanes = (
  sources: string[],
  result: Spec['result'],
  divergence: Spec['divergence'],
  indices?: Spec['indices'],
): Spec => ({ sources, result, indices, effect: 'reads', divergence, convergent: true });
const derivative = acrossLanes(['value'], any, 'sources');

/** Keeps the names of a table, and nothing of its rows, in the published types. */
const table = <Name extends string>(rows: Record<Name, Spec>) => rows;

/** The built-in intrinsics other than system values. */
// prettier-ignore
const specs = table({
  /** Loads and stores take a scalar, a vector or a pointer. A copy takes any type. */
  load_deref: { sources: ['deref'], result: any, indices: { access: 0 }, effect: derefLoadEffect, divergence: derefDivergence },
  store_deref: action(['deref', 'value'], { writeMask: 1, access: 0 }),
  copy_deref: action(['destination', 'source'], { access: 0 }),
  deref_atomic: atomic(['deref'], { access: 0 }),
  /** The length of a storage block's unsized array. */
  deref_array_length: pure(['deref'], word, { access: 0 }),
  interp_deref_at_centroid: perLane(['deref'], any),
  interp_deref_at_sample: acrossLanes(['deref', 'sample'], any, 'divergent'),
  interp_deref_at_offset: acrossLanes(['deref', 'offset'], any, 'divergent'),

  /** A register holds what SSA cannot. An access is to element `base`, plus `element` if that source is there. */
  decl_reg: { result: word, indices: { components: 1, bitSize: 32, elements: 1 }, effect: 'reads' },
  load_reg: { sources: ['register', 'element?'], result: any, indices: { base: 0 }, effect: 'reads' },
  store_reg: store(['register', 'element?'], { base: 0 }),

  /** `default` is a constant. */
  load_spec_constant: pure(['default'], scalar, { id: 0 }),
  /** One descriptor of an array: a handle that only a `buffer`, `image`, `texture` or `sampler` source may use. */
  resource_index: pure(['index'], word, { set: 0, binding: 0, resource: 'uniform-buffer', access: 0 }),

  load_ubo: pure(['buffer', 'offset'], any, memory),
  load_ssbo: load(['buffer', 'offset'], memory),
  store_ssbo: store(['buffer', 'offset'], memory),
  ssbo_atomic: atomic(['buffer', 'offset'], { access: 0 }),
  /** In bytes. */
  get_ssbo_size: pure(['buffer'], word, { access: 0 }),
  load_push_constant: pure(['offset'], any, { base: 0, range: 0, align: 4 }),
  /** `base`, `range` and the offset are in the unit of the driver's type-size function. */
  load_uniform: pure(['offset'], any, { base: 0, range: 0, location: -1 }),
  load_shared: load(['offset'], { base: 0, ...memory }),
  store_shared: store(['offset'], { base: 0, ...memory }),
  shared_atomic: atomic(['offset'], { base: 0 }),
  load_scratch: { sources: ['offset'], result: any, indices: { base: 0, align: 4 }, effect: 'reads' },
  store_scratch: store(['offset'], { base: 0, align: 4 }),
  load_global: load(['address'], memory),
  store_global: store(['address'], memory),
  global_atomic: atomic(['address'], { access: 0 }),
  counter_atomic_deref: counter('deref'),
  /** `binding` is the counter buffer's, as linking assigned it. */
  counter_atomic: counter('offset', { set: 0, binding: 0 }),

  /** `base`, `range` and the offset are in the unit of the driver's type-size function. */
  load_input: perLane(['offset'], any, { ...io, patch: false }),
  load_per_vertex_input: perLane(['vertex', 'offset'], any, io),
  load_interpolated_input: perLane(['barycentric', 'offset'], any, io),
  load_barycentric: perLane([], [2, 32], { ...barycentric, sampling: 'center' }),
  load_barycentric_at_sample: acrossLanes(['sample'], [2, 32], 'divergent', barycentric),
  load_barycentric_at_offset: acrossLanes(['offset'], [2, 32], 'divergent', barycentric),
  load_output: { sources: ['offset'], result: any, indices: { ...io, index: 0, patch: false }, effect: 'reads' },
  load_per_vertex_output: { sources: ['vertex', 'offset'], result: any, indices: io, effect: 'reads' },
  store_output: store(['offset'], { ...io, index: 0, patch: false }),
  store_per_vertex_output: store(['vertex', 'offset'], io),

  /**
   * `coord` has the image's own components, then the layer; a cube's third is layer * 6 + face. Unused sources are 0.
   */
  image_load: load(['image', 'coord', 'sample', 'lod'], image),
  /** The texel, and as a fifth component its residency code. */
  image_sparse_load: load(['image', 'coord', 'sample', 'lod'], image),
  image_store: action(['image', 'coord', 'sample', 'lod', 'value'], image),
  image_atomic: atomic(['image', 'coord', 'sample'], image),
  image_size: pure(['image', 'lod'], [0, 32], image),
  image_samples: pure(['image'], word, image),
  is_sparse_texels_resident: pure(['code'], flag),

  /** Waits for the `execution` scope, and makes `memory` coherent over `scope`. */
  barrier: { indices: { execution: 'none', scope: 'none', memory: 0 }, effect: 'writes', convergent: true },
  /** Ends the invocation: GLSL's `discard`. It is no jump, so code may follow it. */
  terminate: action([]),
  terminate_if: action(['condition']),
  /** Turns the invocation into a helper, which still takes part in derivatives. */
  demote: action([]),
  demote_if: action(['condition']),
  is_helper_invocation: { result: flag, effect: 'reads' },
  emit_vertex: action([], { stream: 0 }),
  end_primitive: action([], { stream: 0 }),

  ddx: derivative, ddx_fine: derivative, ddx_coarse: derivative,
  ddy: derivative, ddy_fine: derivative, ddy_coarse: derivative,

  vote_any: acrossLanes(['value'], flag, 'uniform'),
  vote_all: acrossLanes(['value'], flag, 'uniform'),
  vote_ieq: acrossLanes(['value'], flag, 'uniform'),
  vote_feq: acrossLanes(['value'], flag, 'uniform'),
  elect: acrossLanes([], flag, 'divergent'),
  /** Lane 0 is the lowest bit of the first component. */
  ballot: acrossLanes(['value'], any, 'uniform'),
  read_first_invocation: acrossLanes(['value'], any, 'uniform'),
  /** `lane` is the same in all lanes; for `shuffle` it need not be. */
  read_invocation: acrossLanes(['value', 'lane'], any, 'uniform'),
  shuffle: acrossLanes(['value', 'lane'], any, 'sources'),
  reduce: acrossLanes(['value'], any, ({ data }) => (data.clusterSize ? 'divergent' : 'uniform'), { ...scan, clusterSize: 0 }),
  inclusive_scan: acrossLanes(['value'], any, 'divergent', scan),
  exclusive_scan: acrossLanes(['value'], any, 'divergent', scan),
});

function workgroupSize({ block }: IntrinsicInstr): readonly number[] {
  const { workgroupSize: size, specWorkgroupSize } = block.fn.shader.info;
  return size && !specWorkgroupSize ? size : [Infinity, Infinity, Infinity];
}

const systemValueBounds: Partial<Record<string, Spec['upperBound']>> = {
  local_invocation_id: (instr, channel) => workgroupSize(instr)[channel] - 1,
  local_invocation_index: (instr) => workgroupSize(instr).reduce((product, size) => product * size) - 1,
  subgroup_invocation: () => 127,
} satisfies Partial<Record<SystemValue, Spec['upperBound']>>;

const systemValueSpecs = Object.entries(systemValueShapes).map(
  ([name, [components, bitSize, divergence]]): [string, Spec] => [
    `load_${name}`,
    { result: [components, bitSize], effect: 'pure', divergence, upperBound: systemValueBounds[name] },
  ],
);

/** The name of a built-in intrinsic. */
export type IntrinsicName = keyof typeof specs | `load_${SystemValue}`;

/** The built-in intrinsics, by name. Compare them by identity: `instr.op === intrinsics.load_ubo`. */
export const intrinsics = Object.freeze(
  Object.fromEntries(
    [...Object.entries<Spec>(specs), ...systemValueSpecs].map(([name, spec]) => [name, defineIntrinsic(name, spec)]),
  ) as Record<IntrinsicName, IntrinsicOp>,
);
