/** Moves between lanes, and operations on a ballot's bits. A ballot is four 32-bit words. */
import type { Builder } from '../build/builder.js';
import type { Value } from '../ir/instr.js';
import type { IntrinsicOp } from '../ops/intrinsic-op.js';
import { intrinsics } from '../ops/intrinsics.js';

const lane = (b: Builder) => b.systemValue('subgroup_invocation');

function move(b: Builder, op: IntrinsicOp, value: Value, ...lanes: Value[]): Value {
  return b.intrinsic(op, [value, ...lanes], undefined, value.components, value.bitSize);
}

/** `value` as the lane `source` has it. */
export function shuffle(b: Builder, value: Value, source: Value): Value {
  return move(b, intrinsics.shuffle, value, source);
}

/** `value` from the lane whose index differs from this one's in the bits of `mask`. */
export function shuffleXor(b: Builder, value: Value, mask: Value): Value {
  return shuffle(b, value, b.ixor(lane(b), mask));
}

/** `value` from `delta` lanes below. */
export function shuffleUp(b: Builder, value: Value, delta: Value): Value {
  return move(b, intrinsics.shuffle_up, value, delta);
}

/** `value` from `delta` lanes above. */
export function shuffleDown(b: Builder, value: Value, delta: Value): Value {
  return move(b, intrinsics.shuffle_down, value, delta);
}

/** Reads from `delta` lanes further on, wrapping within a cluster, which is the whole subgroup by default. */
export function rotate(b: Builder, value: Value, delta: Value, clusterSize?: Value): Value {
  return move(b, intrinsics.shuffle_rotate, value, delta, ...(clusterSize ? [clusterSize] : []));
}

/** `value` from lane `index` of this quad. */
export function quadBroadcast(b: Builder, value: Value, index: Value): Value {
  return move(b, intrinsics.quad_broadcast, value, index);
}

/** `direction` is 0 for horizontal, 1 for vertical and 2 for diagonal. */
export function quadSwap(b: Builder, value: Value, direction: number): Value {
  return b.intrinsic(intrinsics.quad_swap, [value], { laneMask: direction + 1 }, value.components, value.bitSize);
}

/** Whether a ballot has the bit of the lane `index`. */
export function ballotBitExtract(b: Builder, ballot: Value, index: Value): Value {
  const word = b.extract(ballot, b.ushr(index, b.int(5)));
  return b.ine(b.iand(b.ushr(word, index), b.int(1)), b.int(0));
}

/** Whether a ballot has this lane's bit. */
export function inverseBallot(b: Builder, ballot: Value): Value {
  return ballotBitExtract(b, ballot, lane(b));
}

/** Clears the bits past the size of the subgroup. */
function existingLanes(b: Builder, ballot: Value): Value {
  const remaining = b.isub(b.systemValue('subgroup_size'), b.constant([0, 32, 64, 96], 32));
  return b.ubitfield_extract(ballot, b.int(0), b.imin(b.imax(remaining, b.int(0)), b.int(32)));
}

/** Counts the bits of all lanes, of those up to and including this one, or of those before it. */
export function ballotBitCount(b: Builder, ballot: Value, lanes: 'all' | 'inclusive' | 'exclusive'): Value {
  const bits =
    lanes === 'all'
      ? existingLanes(b, ballot)
      : b.iand(ballot, b.systemValue(lanes === 'inclusive' ? 'subgroup_le_mask' : 'subgroup_lt_mask'));
  return b.channels(b.bit_count(bits)).reduce((sum, count) => b.iadd(sum, count));
}

/** Each word's position as one in the whole ballot. The -1 of an empty word stays -1. */
function positionsInBallot(b: Builder, positions: Value): Value[] {
  return b.channels(b.ior(positions, b.constant([0, 32, 64, 96], 32)));
}

/** The lowest lane in a ballot. */
export function ballotFindLsb(b: Builder, ballot: Value): Value {
  return positionsInBallot(b, b.find_lsb(existingLanes(b, ballot))).reduce((x, y) => b.umin(x, y));
}

/** The highest lane in a ballot. */
export function ballotFindMsb(b: Builder, ballot: Value): Value {
  return positionsInBallot(b, b.ufind_msb(existingLanes(b, ballot))).reduce((x, y) => b.imax(x, y));
}
