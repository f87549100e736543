/** Subgroup operations. The core ones start with a scope, which the older `KHR` ones lack. */
import { intrinsics, type AluName, type Builder, type IndexTypes, type IntrinsicName, type Value } from '@tepui/nir';
import * as math from '@tepui/nir/math';
import type { Op } from '@tepui/spirv';
import type { Frame, Handler, Handlers } from '../function/frame.js';
import { scopeOperand } from './atomics.js';
import type { Kind } from './opcodes.js';

/** `first` is the index of the first operand after any scope. */
type Operation = (f: Frame, first: number) => Value;

function sameShape(b: Builder, name: IntrinsicName, sources: Value[], indices?: Partial<IndexTypes>): Value {
  return b.intrinsic(intrinsics[name], sources, indices, sources[0].components, sources[0].bitSize);
}

function ballotOperand(f: Frame, index: number): Value {
  const ballot = f.value(index, 'integer', 4);
  return ballot.bitSize === 32 ? ballot : f.mismatch();
}

const vote =
  (name: IntrinsicName): Operation =>
  (f, first) =>
    f.b.intrinsic(intrinsics[name], [f.value(first, 'bool', 1)]);

const allEqual: Operation = (f, first) => {
  const { plain } = f.operand(first).type;
  const op = 'class' in plain && plain.class === 'float' ? intrinsics.vote_feq : intrinsics.vote_ieq;
  const votes = f.b.channels(f.value(first)).map((channel): Value => f.b.intrinsic(op, [channel]));
  return votes.reduce((all, one) => f.b.iand(all, one));
};

const ballot: Operation = (f, first) => f.b.intrinsic(intrinsics.ballot, [f.value(first, 'bool', 1)], undefined, 4);
const readFirst: Operation = (f, first) => sameShape(f.b, 'read_first_invocation', [f.value(first)]);
const read: Operation = (f, first) => sameShape(f.b, 'read_invocation', [f.value(first), f.word(first + 1)]);

const moving =
  (move: (b: Builder, value: Value, lanes: Value) => Value): Operation =>
  (f, first) =>
    move(f.b, f.value(first), f.word(first + 1));

function clusterSize(f: Frame, size: number): number {
  f.source.check(Number.isInteger(Math.log2(size)), 'the size of a cluster must be a power of two');
  return size;
}

function combining(reduction: AluName, kind: Kind): Operation {
  return (f) => {
    const value = f.value(2, kind);
    switch (f.source.enumerant('GroupOperation', 1)) {
      case 'Reduce':
        return sameShape(f.b, 'reduce', [value], { reduction });
      case 'ClusteredReduce':
        return f.withImmediate('clusterSize', 3, (size) =>
          sameShape(f.b, 'reduce', [value], { reduction, clusterSize: clusterSize(f, size) }),
        );
      case 'InclusiveScan':
        return sameShape(f.b, 'inclusive_scan', [value], { reduction });
      case 'ExclusiveScan':
        return sameShape(f.b, 'exclusive_scan', [value], { reduction });
      default:
        return f.source.unsupported('this group operation');
    }
  };
}

const countedLanes = ['all', 'inclusive', 'exclusive'] as const;

const scoped: Readonly<Partial<Record<Op, Operation>>> = {
  GroupNonUniformElect: (f) => f.b.intrinsic(intrinsics.elect),
  GroupNonUniformAll: vote('vote_all'),
  GroupNonUniformAny: vote('vote_any'),
  GroupNonUniformAllEqual: allEqual,
  GroupNonUniformBroadcast: read,
  GroupNonUniformBroadcastFirst: readFirst,
  GroupNonUniformBallot: ballot,
  GroupNonUniformInverseBallot: (f) => math.inverseBallot(f.b, ballotOperand(f, 1)),
  GroupNonUniformBallotBitExtract: (f) => math.ballotBitExtract(f.b, ballotOperand(f, 1), f.word(2)),
  GroupNonUniformBallotBitCount: (f) => {
    const lanes = countedLanes.at(f.source.word(1)) ?? f.source.unsupported('this group operation');
    return math.ballotBitCount(f.b, ballotOperand(f, 2), lanes);
  },
  GroupNonUniformBallotFindLSB: (f) => math.ballotFindLsb(f.b, ballotOperand(f, 1)),
  GroupNonUniformBallotFindMSB: (f) => math.ballotFindMsb(f.b, ballotOperand(f, 1)),
  GroupNonUniformShuffle: moving(math.shuffle),
  GroupNonUniformShuffleXor: moving(math.shuffleXor),
  GroupNonUniformShuffleUp: moving(math.shuffleUp),
  GroupNonUniformShuffleDown: moving(math.shuffleDown),
  GroupNonUniformQuadBroadcast: moving(math.quadBroadcast),
  GroupNonUniformQuadSwap: (f) => {
    f.source.check(f.constant(2) < 3, 'the direction of a swap must be 0, 1 or 2');
    return math.quadSwap(f.b, f.value(1), f.constant(2));
  },
  GroupNonUniformRotateKHR: (f) =>
    math.rotate(f.b, f.value(1), f.word(2), f.source.operands.length > 3 ? f.word(3) : undefined),
  GroupNonUniformIAdd: combining('iadd', 'integer'),
  GroupNonUniformFAdd: combining('fadd', 'float'),
  GroupNonUniformIMul: combining('imul', 'integer'),
  GroupNonUniformFMul: combining('fmul', 'float'),
  GroupNonUniformSMin: combining('imin', 'integer'),
  GroupNonUniformUMin: combining('umin', 'integer'),
  GroupNonUniformFMin: combining('fmin', 'float'),
  GroupNonUniformSMax: combining('imax', 'integer'),
  GroupNonUniformUMax: combining('umax', 'integer'),
  GroupNonUniformFMax: combining('fmax', 'float'),
  GroupNonUniformBitwiseAnd: combining('iand', 'integer'),
  GroupNonUniformBitwiseOr: combining('ior', 'integer'),
  GroupNonUniformBitwiseXor: combining('ixor', 'integer'),
  GroupNonUniformLogicalAnd: combining('iand', 'bool'),
  GroupNonUniformLogicalOr: combining('ior', 'bool'),
  GroupNonUniformLogicalXor: combining('ixor', 'bool'),
};

const unscoped: Readonly<Partial<Record<Op, Operation>>> = {
  SubgroupAllKHR: vote('vote_all'),
  SubgroupAnyKHR: vote('vote_any'),
  SubgroupAllEqualKHR: allEqual,
  SubgroupBallotKHR: ballot,
  SubgroupFirstInvocationKHR: readFirst,
  SubgroupReadInvocationKHR: read,
};

const handler: Handler = (f, op) => {
  if (op in unscoped) return unscoped[op]?.(f, 0);
  if (scopeOperand(f, 0) !== 'subgroup') f.source.unsupported('a group other than the subgroup');
  return scoped[op]?.(f, 1);
};

export const subgroups: Handlers = Object.fromEntries(
  Object.keys({ ...scoped, ...unscoped }).map((op) => [op, handler]),
);
