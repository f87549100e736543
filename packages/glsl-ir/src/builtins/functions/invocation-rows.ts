/** The built-in functions that touch memory, other invocations or the pipeline. `notation.ts` explains the rows. */
import type { Row } from './notation.js';

const interpolation = 'frag 400 es320 ARB_gpu_shader5 OES_shader_multisample_interpolation';
const counters = '420 es310 ARB_shader_atomic_counters opengl';
const counterOps = 'Add Subtract Min Max And Or Xor Exchange';
const bufferAtomics = '430 es310 ARB_shader_storage_buffer_object ARB_compute_shader';
const atomics = 'atomicAdd atomicMin atomicMax atomicAnd atomicOr atomicXor atomicExchange';
const int64Atomics = 'EXT_shader_atomic_int64';
const compute = '430 es310 ARB_compute_shader';
const anyValue = 'floats ints uints bool';
const subgroupBasic = 'KHR_shader_subgroup_basic';

function affixed(prefix: string, words: string, suffix = ''): string {
  return words.replace(/\w+/g, `${prefix}$&${suffix}`);
}

function scans(operations: string): string {
  return ['', 'Inclusive', 'Exclusive'].map((kind) => affixed(`subgroup${kind}`, operations)).join(' ');
}

const atomicRows: readonly Row[] = [
  [atomics, 't(memory t, t)', 'int uint', bufferAtomics],
  [atomics, 't(memory t, t)', 'int64 uint64', int64Atomics],
  ['atomicCompSwap', 't(memory t, t, t)', 'int uint', bufferAtomics],
  ['atomicCompSwap', 't(memory t, t, t)', 'int64 uint64', int64Atomics],
  ['atomicAdd atomicExchange', 't(memory t, t)', 'float double', 'EXT_shader_atomic_float'],
  ['atomicMin atomicMax', 't(memory t, t)', 'float double', 'EXT_shader_atomic_float2'],
];

/** The form of a function that also takes `count` scopes, storage classes and semantics. It needs no more for 64 bits. */
export function ordered([names, prototype, bases, gates = '']: Row, count: number): Row {
  return [
    names,
    prototype.replace(')', `${', ordering int'.repeat(count)})`),
    bases,
    `${gates === int64Atomics ? '' : gates} & KHR_memory_scope_semantics`,
  ];
}

// prettier-ignore
export const invocationRows = (): readonly Row[] => [
  ['ftransform', 'vec4()', '', 'vert 110-140 opengl'],

  ['dFdx dFdy fwidth', 'T(T)', 'float float16', 'quad 110 es300 OES_standard_derivatives'],
  ['dFdxFine dFdyFine fwidthFine dFdxCoarse dFdyCoarse fwidthCoarse', 'T(T)', 'float float16', 'quad 450 ARB_derivative_control'],
  ['interpolateAtCentroid', 'T(interpolant T)', 'float float16', interpolation],
  ['interpolateAtSample', 'T(interpolant T, int)', 'float float16', interpolation],
  ['interpolateAtOffset', 'T(interpolant T, T2)', 'float float16', interpolation],
  ['helperInvocationEXT', 'bool()', '', 'frag EXT_demote_to_helper_invocation'],

  ['EmitVertex EndPrimitive', 'void()', '', 'geom'],
  ['EmitStreamVertex EndStreamPrimitive', 'void(constant int)', '', 'geom 400 ARB_gpu_shader5'],

  ['barrier', 'void()', '', 'group tesc'],
  ['memoryBarrier', 'void()', '', '420 es310 ARB_shader_image_load_store'],
  ['memoryBarrierAtomicCounter memoryBarrierBuffer memoryBarrierImage', 'void()', '', compute],
  ['memoryBarrierShared groupMemoryBarrier', 'void()', '', 'group'],

  ['atomicCounter atomicCounterIncrement atomicCounterDecrement', 'uint(atomic_uint)', '', counters],
  [affixed('atomicCounter', counterOps), 'uint(atomic_uint, uint)', '', '460 opengl'],
  ['atomicCounterCompSwap', 'uint(atomic_uint, uint, uint)', '', '460 opengl'],
  [affixed('atomicCounter', counterOps, 'ARB'), 'uint(atomic_uint, uint)', '', 'ARB_shader_atomic_counter_ops'],
  ['atomicCounterCompSwapARB', 'uint(atomic_uint, uint, uint)', '', 'ARB_shader_atomic_counter_ops'],

  ...atomicRows,
  ...atomicRows.map((row) => ordered(row, row[0] === 'atomicCompSwap' ? 5 : 3)),
  ...[['int uint', bufferAtomics], ['int64 uint64', int64Atomics], ['float double', 'EXT_shader_atomic_float']].flatMap(([bases, gates]) => [
    ordered(['atomicLoad', 't(memory t)', bases, gates], 3),
    ordered(['atomicStore', 'void(memory t, t)', bases, gates], 3),
  ]),
  ordered(['memoryBarrier', 'void()'], 3),
  ordered(['controlBarrier', 'void()'], 4),
  ['beginInvocationInterlockARB endInvocationInterlockARB', 'void()', '', 'frag ARB_fragment_shader_interlock'],
  ['clock2x32ARB', 'uvec2()', '', 'ARB_shader_clock'],
  ['clockARB', 'uint64_t()', '', 'ARB_shader_clock'],
  ['clockRealtime2x32EXT', 'uvec2()', '', 'EXT_shader_realtime_clock'],
  ['clockRealtimeEXT', 'uint64_t()', '', 'EXT_shader_realtime_clock'],

  ['anyInvocation allInvocations allInvocationsEqual', 'bool(bool)', '', '460'],
  ['anyInvocationARB allInvocationsARB allInvocationsEqualARB', 'bool(bool)', '', 'ARB_shader_group_vote'],
  ['ballotARB', 'uint64_t(bool)', '', 'ARB_shader_ballot'],
  ['readInvocationARB', 'T(T, uint)', 'float int uint', 'ARB_shader_ballot'],
  ['readFirstInvocationARB', 'T(T)', 'float int uint', 'ARB_shader_ballot'],

  ['subgroupBarrier subgroupMemoryBarrier subgroupMemoryBarrierBuffer subgroupMemoryBarrierImage', 'void()', '', subgroupBasic],
  ['subgroupMemoryBarrierShared', 'void()', '', `group ${subgroupBasic}`],
  ['subgroupElect', 'bool()', '', subgroupBasic],
  ['subgroupAll subgroupAny', 'bool(bool)', '', 'KHR_shader_subgroup_vote'],
  ['subgroupAllEqual', 'bool(T)', anyValue, 'KHR_shader_subgroup_vote'],
  ['subgroupBroadcast', 'T(T, uint)', anyValue, 'KHR_shader_subgroup_ballot'],
  ['subgroupBroadcastFirst', 'T(T)', anyValue, 'KHR_shader_subgroup_ballot'],
  ['subgroupBallot', 'uvec4(bool)', '', 'KHR_shader_subgroup_ballot'],
  ['subgroupInverseBallot', 'bool(uvec4)', '', 'KHR_shader_subgroup_ballot'],
  ['subgroupBallotBitExtract', 'bool(uvec4, uint)', '', 'KHR_shader_subgroup_ballot'],
  [affixed('subgroupBallot', 'BitCount InclusiveBitCount ExclusiveBitCount FindLSB FindMSB'), 'uint(uvec4)', '', 'KHR_shader_subgroup_ballot'],
  ['subgroupShuffle subgroupShuffleXor', 'T(T, uint)', anyValue, 'KHR_shader_subgroup_shuffle'],
  ['subgroupShuffleUp subgroupShuffleDown', 'T(T, uint)', anyValue, 'KHR_shader_subgroup_shuffle_relative'],
  [scans('Add Mul Min Max'), 'T(T)', 'floats ints uints', 'KHR_shader_subgroup_arithmetic'],
  [scans('And Or Xor'), 'T(T)', 'ints uints bool', 'KHR_shader_subgroup_arithmetic'],
  [affixed('subgroupClustered', 'Add Mul Min Max'), 'T(T, constant uint)', 'floats ints uints', 'KHR_shader_subgroup_clustered'],
  [affixed('subgroupClustered', 'And Or Xor'), 'T(T, constant uint)', 'ints uints bool', 'KHR_shader_subgroup_clustered'],
  ['subgroupQuadBroadcast', 'T(T, uint)', anyValue, 'KHR_shader_subgroup_quad'],
  [affixed('subgroupQuadSwap', 'Horizontal Vertical Diagonal'), 'T(T)', anyValue, 'KHR_shader_subgroup_quad'],
  ['subgroupRotate', 'T(T, uint)', anyValue, 'KHR_shader_subgroup_rotate'],
  ['subgroupClusteredRotate', 'T(T, uint, constant uint)', anyValue, 'KHR_shader_subgroup_rotate'],

  ['sparseTexelsResidentARB', 'bool(int)', '', 'ARB_sparse_texture2'],
  ['assumeEXT', 'void(bool)', '', 'EXT_expect_assume'],
  ['expectEXT', 'T(T, T)', 'ints uints bool', 'EXT_expect_assume'],
];
