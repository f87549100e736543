/** The built-in functions that touch memory, other invocations or the pipeline. */
import { hasWorkgroups } from '@tepui/core/unstable';
import { asDeref, intrinsics, Memory, type CounterOp, type IntrinsicOp, type Scope } from '@tepui/nir';
import { atomicAccess, buildWithImmediate, hasDerivatives, union } from '@tepui/nir/unstable';
import * as math from '@tepui/nir/math';
import { noValue, numeric } from '../values.js';
import { atomicOperation, atomicSources, atomicSuffixes } from './atomics.js';
import { firstColumns, named, operandClass, plain, type Meaning } from './meaning.js';

/** An intrinsic that takes the arguments as they are, and gives the function's result. */
function intrinsic<Op extends IntrinsicOp>(op: Op, indices?: Partial<Op['indices']>): Meaning {
  return (b, operands, { returnType }) => {
    const shape = returnType.kind === 'void' ? undefined : numeric(returnType);
    const instr = b.intrinsic(op, firstColumns(operands), indices, shape?.rows, shape?.bitSize);
    return shape ? [instr] : noValue;
  };
}

/** In a compute shader that forms no quads, it is zero. */
function derivative(op: IntrinsicOp): Meaning {
  return plain((b, value) => {
    const { components, bitSize } = value;
    return hasDerivatives(b.fn.shader)
      ? b.intrinsic(op, [value], undefined, components, bitSize)
      : b.zero(components, bitSize);
  });
}

function clock(scope: Scope): Meaning {
  return (b, _, { returnType }) => [
    math.bitcast(b, b.intrinsic(intrinsics.shader_clock, [], { scope }), numeric(returnType).bitSize),
  ];
}

function derivatives(suffix: string, x: IntrinsicOp, y: IntrinsicOp): Record<string, Meaning> {
  const [alongX, alongY] = [derivative(x), derivative(y)];
  const width: Meaning = (b, ...call) => [b.fadd(b.fabs(alongX(b, ...call)[0]), b.fabs(alongY(b, ...call)[0]))];
  return { [`dFdx${suffix}`]: alongX, [`dFdy${suffix}`]: alongY, [`fwidth${suffix}`]: width };
}

function onStream(op: IntrinsicOp): Meaning {
  return (b, [[operand]]) => {
    buildWithImmediate(b, 'stream', operand, (stream) => b.intrinsic(op, [], { stream }));
    return noValue;
  };
}

const allMemory = Memory.buffer | Memory.shared | Memory.image;
const barrier = (execution: Scope, scope: Scope, memory: number) =>
  intrinsic(intrinsics.barrier, { execution, scope, memory });

const counter = (atomic: CounterOp) => intrinsic(intrinsics.counter_atomic_deref, { atomic });

function atomic(op: IntrinsicOp): Meaning {
  return (b, [[target], ...data], { name, returnType }) => {
    const type = numeric(returnType);
    const indices = { atomic: atomicOperation(name, type.class) };
    return [b.intrinsic(op, [target, ...atomicSources(firstColumns(data))], indices, 1, type.bitSize)];
  };
}

const reductionOpcodes = {
  Add: ['fadd', 'iadd', 'iadd'],
  Mul: ['fmul', 'imul', 'imul'],
  Min: ['fmin', 'imin', 'umin'],
  Max: ['fmax', 'imax', 'umax'],
  And: ['iand', 'iand', 'iand'],
  Or: ['ior', 'ior', 'ior'],
  Xor: ['ixor', 'ixor', 'ixor'],
};

function reductions(prefix: string, op: IntrinsicOp): Record<string, Meaning> {
  const entries = Object.entries(reductionOpcodes).map(([suffix, [float, int, uint]]): [string, Meaning] => [
    prefix + suffix,
    (b, [value, ...rest], signature) => {
      const type = operandClass(signature);
      const reduction = type === 'float' ? float : type === 'int' ? int : uint;
      const reduce = (clusterSize?: number) => intrinsic(op, { reduction, clusterSize })(b, [value], signature)[0];
      return [rest.length > 0 ? buildWithImmediate(b, 'clusterSize', rest[0][0], reduce) : reduce()];
    },
  ]);
  return Object.fromEntries(entries);
}

const voteEqual: Meaning = (b, operands, signature) =>
  intrinsic(operandClass(signature) === 'float' ? intrinsics.vote_feq : intrinsics.vote_ieq)(b, operands, signature);

/** A function from before `GL_KHR_shader_subgroup`, which has its own extension in SPIR-V too. */
function early(kind: 'ballot' | 'vote', meaning: Meaning): Meaning {
  return (b, ...call) => {
    const { info } = b.fn.shader;
    info.earlySubgroups = union(info.earlySubgroups, [kind]);
    return meaning(b, ...call);
  };
}

export const invocationMeanings: Partial<Record<string, Meaning>> = {
  ...derivatives('', intrinsics.ddx, intrinsics.ddy),
  ...derivatives('Fine', intrinsics.ddx_fine, intrinsics.ddy_fine),
  ...derivatives('Coarse', intrinsics.ddx_coarse, intrinsics.ddy_coarse),
  interpolateAtCentroid: intrinsic(intrinsics.interp_deref_at_centroid),
  interpolateAtSample: intrinsic(intrinsics.interp_deref_at_sample),
  interpolateAtOffset: (b, [input, [offset]], signature) =>
    intrinsic(intrinsics.interp_deref_at_offset)(b, [input, [b.convert(offset, 'float', 'float', 32)]], signature),
  helperInvocationEXT: intrinsic(intrinsics.is_helper_invocation),
  sparseTexelsResidentARB: intrinsic(intrinsics.is_sparse_texels_resident),

  ...named('clockARB clock2x32ARB', clock('subgroup')),
  ...named('clockRealtimeEXT clockRealtime2x32EXT', clock('device')),
  beginInvocationInterlockARB: (b, ...call) => {
    const { info } = b.fn.shader;
    if (!info.spirv?.modes?.some(({ name }) => String(name).includes('Interlock'))) info.interlock ??= 'pixel_ordered';
    return intrinsic(intrinsics.begin_invocation_interlock)(b, ...call);
  },
  endInvocationInterlockARB: intrinsic(intrinsics.end_invocation_interlock),

  // No result depends on these two hints.
  assumeEXT: () => noValue,
  expectEXT: (_, [value]) => value,
  debugPrintfEXT: (b, values, { format: text, parameters }) => {
    const operands = parameters.map(({ type }) => numeric(type).class).join(' ');
    b.intrinsic(intrinsics.debug_printf, firstColumns(values), { text, operands });
    return noValue;
  },
  EmitVertex: intrinsic(intrinsics.emit_vertex),
  EndPrimitive: intrinsic(intrinsics.end_primitive),
  EmitStreamVertex: onStream(intrinsics.emit_vertex),
  EndStreamPrimitive: onStream(intrinsics.end_primitive),

  barrier: (b, ...call) =>
    barrier('workgroup', 'workgroup', hasWorkgroups(b.fn.shader.stage) ? Memory.shared : Memory.output)(b, ...call),
  memoryBarrier: barrier('none', 'device', allMemory),
  ...named('memoryBarrierBuffer memoryBarrierAtomicCounter', barrier('none', 'device', Memory.buffer)),
  memoryBarrierImage: barrier('none', 'device', Memory.image),
  memoryBarrierShared: barrier('none', 'workgroup', Memory.shared),
  groupMemoryBarrier: barrier('none', 'workgroup', allMemory),
  subgroupBarrier: barrier('subgroup', 'subgroup', allMemory),
  subgroupMemoryBarrier: barrier('none', 'subgroup', allMemory),
  subgroupMemoryBarrierBuffer: barrier('none', 'subgroup', Memory.buffer),
  subgroupMemoryBarrierShared: barrier('none', 'subgroup', Memory.shared),
  subgroupMemoryBarrierImage: barrier('none', 'subgroup', Memory.image),

  ...named(atomicSuffixes.map((suffix) => `atomic${suffix}`).join(' '), atomic(intrinsics.deref_atomic)),
  ...named(
    atomicSuffixes.map((suffix) => `atomicCounter${suffix} atomicCounter${suffix}ARB`).join(' '),
    atomic(intrinsics.counter_atomic_deref),
  ),
  ...named('atomicCounterSubtract atomicCounterSubtractARB', (b, [[target], [amount]]) => [
    b.intrinsic(intrinsics.counter_atomic_deref, [target, b.ineg(amount)], { atomic: 'iadd' }),
  ]),
  atomicLoad: plain((b, target) => b.load(asDeref(target), atomicAccess)),
  atomicStore: plain((b, target, value) => b.store(asDeref(target), value, 1, atomicAccess)),
  atomicCounter: counter('read'),
  atomicCounterIncrement: counter('inc'),
  atomicCounterDecrement: counter('pre-dec'),

  subgroupAny: intrinsic(intrinsics.vote_any),
  subgroupAll: intrinsic(intrinsics.vote_all),
  subgroupAllEqual: voteEqual,
  subgroupBroadcast: intrinsic(intrinsics.read_invocation),
  subgroupBroadcastFirst: intrinsic(intrinsics.read_first_invocation),
  ...named('anyInvocation anyInvocationARB', early('vote', intrinsic(intrinsics.vote_any))),
  ...named('allInvocations allInvocationsARB', early('vote', intrinsic(intrinsics.vote_all))),
  ...named('allInvocationsEqual allInvocationsEqualARB', early('vote', voteEqual)),
  readInvocationARB: early('ballot', intrinsic(intrinsics.read_invocation)),
  readFirstInvocationARB: early('ballot', intrinsic(intrinsics.read_first_invocation)),
  subgroupElect: intrinsic(intrinsics.elect),
  subgroupBallot: intrinsic(intrinsics.ballot),
  ballotARB: early(
    'ballot',
    plain((b, x) => math.bitcast(b, b.slice(b.intrinsic(intrinsics.ballot, [x], undefined, 4), 0, 2), 64)),
  ),
  subgroupInverseBallot: plain(math.inverseBallot),
  subgroupBallotBitExtract: plain(math.ballotBitExtract),
  subgroupBallotBitCount: plain((b, ballot) => math.ballotBitCount(b, ballot, 'all')),
  subgroupBallotInclusiveBitCount: plain((b, ballot) => math.ballotBitCount(b, ballot, 'inclusive')),
  subgroupBallotExclusiveBitCount: plain((b, ballot) => math.ballotBitCount(b, ballot, 'exclusive')),
  subgroupBallotFindLSB: plain(math.ballotFindLsb),
  subgroupBallotFindMSB: plain(math.ballotFindMsb),
  subgroupShuffle: plain(math.shuffle),
  subgroupShuffleXor: plain(math.shuffleXor),
  subgroupShuffleUp: plain(math.shuffleUp),
  subgroupShuffleDown: plain(math.shuffleDown),
  ...named('subgroupRotate subgroupClusteredRotate', plain(math.rotate)),
  subgroupQuadBroadcast: plain(math.quadBroadcast),
  subgroupQuadSwapHorizontal: plain((b, value) => math.quadSwap(b, value, 0)),
  subgroupQuadSwapVertical: plain((b, value) => math.quadSwap(b, value, 1)),
  subgroupQuadSwapDiagonal: plain((b, value) => math.quadSwap(b, value, 2)),
  ...reductions('subgroup', intrinsics.reduce),
  ...reductions('subgroupClustered', intrinsics.reduce),
  ...reductions('subgroupInclusive', intrinsics.inclusive_scan),
  ...reductions('subgroupExclusive', intrinsics.exclusive_scan),
};
