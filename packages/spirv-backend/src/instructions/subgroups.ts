/** Subgroup operations. */
import { numericType, type NumberClass, type NumericType } from '@tepui/core';
import { alu, hasIndex, type WithIndices } from '@tepui/nir';
import { aluOpNamed } from '@tepui/nir/unstable';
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

const vote =
  (op: Op, numberClass: NumberClass): EmitIntrinsic =>
  (e, instr) =>
    group(e, op, 'GroupNonUniformVote', numericType('bool'), e.value(instr.src(0), numberClass));

/** A broadcast needs a constant lane before version 1.5, and a shuffle serves for any. */
const read: EmitIntrinsic = (e, instr) => {
  const [value, lane] = [e.value(instr.src(0)), e.value(instr.src(1), 'uint')];
  return lane.bits
    ? group(e, 'GroupNonUniformBroadcast', 'GroupNonUniformBallot', value.shape, value, lane)
    : group(e, 'GroupNonUniformShuffle', 'GroupNonUniformShuffle', value.shape, value, lane);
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
    const value = e.value(instr.src(0));
    return group(e, 'GroupNonUniformBroadcastFirst', 'GroupNonUniformBallot', value.shape, value);
  },
  read_invocation: read,
  shuffle: read,
  reduce: combine('Reduce'),
  inclusive_scan: combine('InclusiveScan'),
  exclusive_scan: combine('ExclusiveScan'),
};
