import type { BitSize } from '@tepui/core';
import {
  addPhiSource,
  alu,
  definePass,
  features,
  hasIndex,
  instrFeature,
  intrinsics,
  is,
  isOneOf,
  opcodeFeature,
  rewriteIntrinsics,
} from '@tepui/nir';
import type { AluOp, Builder, Instr, IntrinsicInstr, IntrinsicOp, Value } from '@tepui/nir';
import { bitcast } from '@tepui/nir/math';
import { aluOpNamed, identityOf } from '@tepui/nir/unstable';
import { int64Arithmetic } from '../arithmetic/features.js';
import { narrowArithmeticFeatures } from '../arithmetic/lower-bit-size.js';

const moves: readonly IntrinsicOp[] = [
  intrinsics.read_first_invocation,
  intrinsics.read_invocation,
  intrinsics.shuffle,
];
const scans: readonly IntrinsicOp[] = [intrinsics.reduce, intrinsics.inclusive_scan, intrinsics.exclusive_scan];
const votes = [intrinsics.vote_ieq, intrinsics.vote_feq];

function isOnOtherThanWord(instr: Instr): boolean {
  if (instr.kind !== 'intrinsic') return false;
  return (moves.includes(instr.op) || scans.includes(instr.op)) && (instr.components > 1 || instr.bitSize !== 32);
}

/**
 * Leaves only the subgroup operations that hardware has: those on one 32-bit value. Vectors go a component at a time,
 * narrow values are widened, and 64-bit values move in halves. A 64-bit reduction or scan becomes a loop over the
 * lanes, and so does every other with `scansAsLoops`. A vote on equality becomes a comparison with the first lane.
 */
export const lowerSubgroups = definePass({
  name: 'lower-subgroups',
  summary: 'Leaves only subgroup operations on one 32-bit value, and no votes on equality.',
  defaults: { scansAsLoops: false },
  looksFor: [...moves, ...scans, ...votes],
  removes: ({ scansAsLoops }) => [
    instrFeature('non-word-subgroup-operations', isOnOtherThanWord),
    ...[...votes, ...(scansAsLoops ? scans : [])].map((op) => opcodeFeature(op)),
  ],
  introduces: [
    features.vecs,
    features.phis,
    int64Arithmetic,
    ...narrowArithmeticFeatures,
    opcodeFeature(intrinsics.load_subgroup_size),
  ],
  run: (shader, { scansAsLoops }) =>
    rewriteIntrinsics(shader, (b, instr) => {
      if (isOneOf(instr, votes)) return voteEqual(b, instr);
      if (!isOnOtherThanWord(instr) && !(scansAsLoops && scans.includes(instr.op))) return undefined;
      const [value, ...rest] = instr.sources();
      const lower = (scalar: Value) => {
        if (moves.includes(instr.op)) return move(b, instr.op, scalar, rest);
        return scansAsLoops || scalar.bitSize === 64 ? scanAsLoop(b, instr, scalar) : scanWidened(b, instr, scalar);
      };
      return b.vec(b.channels(value).map(lower));
    }),
});

function move(b: Builder, op: IntrinsicOp, scalar: Value, rest: readonly Value[] = []): Value {
  const moveWord = (word: Value) => b.intrinsic(op, [word, ...rest]);
  if (scalar.bitSize === 64) return bitcast(b, b.vec(b.channels(bitcast(b, scalar, 32)).map(moveWord)), 64);
  const type = scalar.bitSize === 1 ? 'bool' : 'uint';
  return b.convert(moveWord(b.convert(scalar, type, 'uint', 32)), 'uint', type, scalar.bitSize);
}

function voteEqual(b: Builder, instr: IntrinsicInstr): Value {
  const compare = instr.op === intrinsics.vote_feq ? alu.feq : alu.ieq;
  const same = b.channels(instr.src(0)).map((x) => b.alu(compare, x, move(b, intrinsics.read_first_invocation, x)));
  return b.intrinsic(intrinsics.vote_all, [same.reduce((all, next) => b.iand(all, next))]);
}

function reductionOf(instr: IntrinsicInstr): AluOp {
  const op = hasIndex(instr, 'reduction') && aluOpNamed(instr.data.reduction);
  if (!op) throw new RangeError(`this ${instr.op.name} names no reduction`);
  return op;
}

const identity = (b: Builder, op: AluOp, bitSize: BitSize): Value => b.constant([identityOf(op, bitSize)], bitSize);

function scanWidened(b: Builder, instr: IntrinsicInstr, scalar: Value): Value {
  const op = reductionOf(instr);
  const type = scalar.bitSize === 1 ? 'bool' : op.result.type;
  const wideType = op.result.type;
  const widen = (value: Value) => b.convert(value, type, wideType, 32);
  let result: Value = b.intrinsic(instr.op, [widen(scalar)], instr.data);
  // The first lane of an exclusive scan gets the 32-bit identity, which truncation would not turn into the narrow one.
  if (scalar.bitSize < 32 && (op === alu.imin || op === alu.imax)) {
    result = b.alu(op, result, widen(identity(b, op, scalar.bitSize)));
  }
  return b.convert(result, wideType, type, scalar.bitSize);
}

/** Visits the active lanes in order, and has every lane take in the values that count for it. */
function scanAsLoop(b: Builder, instr: IntrinsicInstr, scalar: Value): Value {
  const op = reductionOf(instr);
  const own = b.systemValue('subgroup_invocation');
  const [start, firstLane] = [identity(b, op, scalar.bitSize), b.int(0)];
  const loop = b.beginLoop();
  const [total, lane] = [b.phi(1, scalar.bitSize), b.phi(1, 32)];
  b.ifThen(b.uge(lane, b.systemValue('subgroup_size')), () => b.jump('break'));

  const isActive = b.intrinsic(intrinsics.vote_any, [b.ieq(own, lane)]);
  const takeIn = () => {
    const isCounted = counts(b, instr, lane, own);
    const term = move(b, intrinsics.read_invocation, scalar, [lane]);
    return b.bcsel(isCounted, b.alu(op, total, term), total);
  };
  const next = b.ifValue(isActive, takeIn, () => total);
  const nextLane = b.addConstant(lane, 1);
  for (const [phi, initial, following] of [
    [total, start, next],
    [lane, firstLane, nextLane],
  ] as const) {
    addPhiSource(phi, loop.prev, initial);
    addPhiSource(phi, loop.body.last, following);
  }
  b.end(loop);
  return total;
}

function counts(b: Builder, instr: IntrinsicInstr, lane: Value, own: Value): Value {
  if (!is(instr, intrinsics.reduce))
    return instr.op === intrinsics.inclusive_scan ? b.uge(own, lane) : b.ult(lane, own);
  const { clusterSize } = instr.data;
  return clusterSize ? b.ult(b.ixor(lane, own), b.int(clusterSize)) : b.bool(true);
}
