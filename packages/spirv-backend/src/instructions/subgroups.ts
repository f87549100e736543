/** Subgroup operations. */
import { numericType, type NumberClass, type NumericType } from '@tepui/core';
import { isSmallFloat } from '@tepui/core/unstable';
import { alu, hasIndex, type Value, type WithIndices } from '@tepui/nir';
import { aluOpNamed, specExpressionOf } from '@tepui/nir/unstable';
import { enumValue, type Enumerant, type Op } from '@tepui/spirv';
import type { Emitter } from '../function/emitter.js';
import type { Capability } from '../module/module-builder.js';
import type { Node, Operand } from '../module/node.js';
import { shapeOf } from '../module/types.js';
import { scopeOperand, type EmitIntrinsic, type Intrinsics } from './intrinsic.js';

function group(e: Emitter, op: Op, capability: Capability, shape: NumericType, ...operands: Operand[]): Node {
  e.module.require('GroupNonUniform');
  e.module.require(capability);
  return e.append(op, e.types.numeric(shape), [scopeOperand(e, 'subgroup'), ...operands]);
}

/** No subgroup operation takes a small float, so one moves as its bits. */
function movable(e: Emitter, value: Value): Node {
  const node = e.value(value);
  return isSmallFloat(node.shape.class) ? e.cast(node, 'uint') : node;
}

const vote =
  (op: Op, numberClass: NumberClass): EmitIntrinsic =>
  (e, instr) =>
    group(e, op, 'GroupNonUniformVote', numericType('bool'), e.value(instr.src(0), numberClass));

const move =
  (op: Op, capability: Capability): EmitIntrinsic =>
  (e, instr) => {
    const value = movable(e, instr.src(0));
    return group(e, op, capability, value.shape, value, e.value(instr.src(1), 'uint'));
  };

const shuffle = move('GroupNonUniformShuffle', 'GroupNonUniformShuffle');

/** Before version 1.5 the lane of a broadcast must be a constant. */
function constantLane(e: Emitter, lane: Value): Node | undefined {
  if (lane.kind === 'const' || e.module.version >= '1.5') return e.value(lane, 'uint');
  const expression = specExpressionOf(lane, 0);
  return expression && e.context.specConstants.vector([expression]);
}

const broadcast: EmitIntrinsic = (e, instr) => {
  const [value, lane] = [movable(e, instr.src(0)), constantLane(e, instr.src(1))];
  return lane
    ? group(e, 'GroupNonUniformBroadcast', 'GroupNonUniformBallot', value.shape, value, lane)
    : shuffle(e, instr);
};

const quadBroadcast: EmitIntrinsic = (e, instr) => {
  const [value, lane] = [movable(e, instr.src(0)), constantLane(e, instr.src(1))];
  const from = (index: Node) =>
    group(e, 'GroupNonUniformQuadBroadcast', 'GroupNonUniformQuad', value.shape, value, index);
  if (lane) return from(lane);
  const wanted = e.value(instr.src(1), 'uint');
  return [1, 2, 3]
    .map((index) => e.types.uint(index))
    .reduce(
      (other, index) => {
        const isWanted = e.compute('IEqual', numericType('bool'), wanted, index);
        return e.compute(
          'Select',
          value.shape,
          e.gather(e.components(value).map(() => [isWanted, 0])),
          from(index),
          other,
        );
      },
      from(e.types.uint(0)),
    );
};

const rotate: EmitIntrinsic = (e, instr) => {
  const value = movable(e, instr.src(0));
  const cluster = instr
    .sources()
    .slice(2)
    .map((size) =>
      e.context.specConstants.vector([specExpressionOf(size, 0) ?? e.context.unsupported('a cluster of varying size')]),
    );
  const operands = [value, e.value(instr.src(1), 'uint'), ...cluster];
  return group(e, 'GroupNonUniformRotateKHR', 'GroupNonUniformRotateKHR', value.shape, ...operands);
};

// prettier-ignore
const reductions: Readonly<Partial<Record<string, string>>> = {
  iadd: 'IAdd', imul: 'IMul', imin: 'SMin', imax: 'SMax', umin: 'UMin', umax: 'UMax',
  fadd: 'FAdd', fmul: 'FMul', fmin: 'FMin', fmax: 'FMax', iand: 'BitwiseAnd', ior: 'BitwiseOr', ixor: 'BitwiseXor',
};

/** Only a signed minimum or maximum needs signed operands. */
function operandClass(reduction: string): NumberClass {
  const op = aluOpNamed(reduction);
  return op?.result.type === 'float' ? 'float' : op === alu.imin || op === alu.imax ? 'int' : 'uint';
}

const combine =
  (operation: Enumerant<'GroupOperation'>): EmitIntrinsic<WithIndices<'reduction'>> =>
  (e, instr) => {
    const { reduction } = instr.data;
    const clusterSize = hasIndex(instr, 'clusterSize') ? instr.data.clusterSize : 0;
    const name = reductions[reduction] ?? e.context.unsupported(`a reduction by '${reduction}'`);
    const op = `GroupNonUniform${instr.bitSize === 1 ? name.replace('Bitwise', 'Logical') : name}` as Op;
    const value = e.value(instr.src(0), operandClass(reduction));
    if (!clusterSize)
      return group(e, op, 'GroupNonUniformArithmetic', value.shape, enumValue('GroupOperation', operation), value);
    const operands = [enumValue('GroupOperation', 'ClusteredReduce'), value, e.types.uint(clusterSize)];
    return group(e, op, 'GroupNonUniformClustered', value.shape, ...operands);
  };

export const subgroups: Intrinsics = {
  vote_any: vote('GroupNonUniformAny', 'bool'),
  vote_all: vote('GroupNonUniformAll', 'bool'),
  vote_ieq: vote('GroupNonUniformAllEqual', 'uint'),
  vote_feq: vote('GroupNonUniformAllEqual', 'float'),
  elect: (e) => group(e, 'GroupNonUniformElect', 'GroupNonUniform', numericType('bool')),
  ballot: (e, instr) => {
    const lanes = group(
      e,
      'GroupNonUniformBallot',
      'GroupNonUniformBallot',
      numericType('uint', 4),
      e.value(instr.src(0)),
    );
    const words = e.gather(e.components(lanes).slice(0, (instr.components * instr.bitSize) / 32));
    return instr.bitSize === 32 ? words : e.compute('Bitcast', shapeOf('uint', instr.bitSize, instr.components), words);
  },
  read_first_invocation: (e, instr) => {
    const value = movable(e, instr.src(0));
    return group(e, 'GroupNonUniformBroadcastFirst', 'GroupNonUniformBallot', value.shape, value);
  },
  read_invocation: broadcast,
  shuffle,
  shuffle_up: move('GroupNonUniformShuffleUp', 'GroupNonUniformShuffleRelative'),
  shuffle_down: move('GroupNonUniformShuffleDown', 'GroupNonUniformShuffleRelative'),
  shuffle_rotate: rotate,
  quad_broadcast: quadBroadcast,
  quad_swap: (e, instr) => {
    const value = movable(e, instr.src(0));
    return group(
      e,
      'GroupNonUniformQuadSwap',
      'GroupNonUniformQuad',
      value.shape,
      value,
      e.types.uint(instr.data.laneMask - 1),
    );
  },
  reduce: combine('Reduce'),
  inclusive_scan: combine('InclusiveScan'),
  exclusive_scan: combine('ExclusiveScan'),
};
