/** Subgroup operations and derivatives. */
import type { Bits, BitSize } from '@tepui/core';
import type { Instr, IntrinsicInstr } from '../ir/instr.js';
import type { WithIndices } from '../ir/narrow.js';
import { evaluateChannel, type AluOp } from '../ops/alu-op.js';
import { alu, aluOpNamed } from '../ops/alu.js';
import { identityOf } from '../ops/identity.js';
import type { IntrinsicOp } from '../ops/intrinsic-op.js';
import { byIntrinsic } from '../ops/tables.js';
import type { Column } from './column.js';
import type { Operation, Step } from './host.js';
import { InterpreterError, type Machine } from './machine.js';

/** What a subgroup operation sees: the active lanes of one subgroup, and its operands. */
interface Subgroup {
  readonly lanes: readonly number[];
  readonly machine: Machine;
  readonly value: readonly Column[];
  readonly laneSources: readonly Column[];
  readonly bitSize: BitSize;
}

/** One component of one lane's result. */
type Meaning = (group: Subgroup, lane: number, component: number) => Bits;

const flag = (condition: boolean) => (condition ? 1 : 0);

const agree =
  (equal: AluOp): Meaning =>
  ({ lanes, value }) =>
    flag(
      value.every((column) =>
        lanes.every((lane) => evaluateChannel(equal, column.bitSize, [column.bits(lane), column.bits(lanes[0])])),
      ),
    );

/** What the host gives for a result that needs `needed`, if one of those lanes is inactive. */
function ifInactive({ lanes, machine: { host }, bitSize }: Subgroup, ...needed: number[]): Bits | undefined {
  return host.undefinedBits && !needed.every((lane) => lanes.includes(lane))
    ? host.undefinedBits(bitSize, false)
    : undefined;
}

/** `choose` gives the lane of the subgroup to read, from the own one and the sources `lane` and `cluster`. */
const moving =
  (choose: (own: number, given: number, size: number) => number): Meaning =>
  (group, lane, component) => {
    const { subgroupSize } = group.machine;
    const own = lane % subgroupSize;
    const [given = 0, size = subgroupSize] = group.laneSources.map((column) => column.uint(lane));
    const [first, chosen] = [lane - own, choose(own, given, size) >>> 0];
    return ifInactive(group, first + chosen) ?? group.value[component].bits(first + (chosen % subgroupSize));
  };

const fromLane = moving((_, given) => given);

function combining({ data }: WithIndices<'reduction'>, includes: (other: number, lane: number) => boolean): Meaning {
  const op = aluOpNamed(data.reduction);
  if (!op) throw new InterpreterError(`there is no reduction '${data.reduction}'`);
  return ({ lanes, value, bitSize }, lane, component) => {
    const terms = lanes.filter((other) => includes(other, lane)).map((other) => value[component].bits(other));
    if (terms.length === 0) return identityOf(op, bitSize);
    return terms.reduce((total, term) => evaluateChannel(op, bitSize, [total, term]));
  };
}

const sameCluster = (a: number, b: number, size: number) => size === 0 || Math.floor(a / size) === Math.floor(b / size);

/** A coarse derivative gives all of a quad the result of its first lane. */
function derivative({ axis, grain }: NonNullable<IntrinsicOp['derivative']>): Meaning {
  const laneBit = axis === 'x' ? 1 : 2;
  return (group, lane, component) => {
    const column = group.value[component];
    const from = grain === 'fine' ? lane & ~laneBit : lane & ~3;
    const difference = evaluateChannel(alu.fsub, group.bitSize, [column.bits(from | laneBit), column.bits(from)]);
    return ifInactive(group, from, from | laneBit) ?? difference;
  };
}

const ballot: Meaning = ({ lanes, value, bitSize, machine }, _, component) => {
  const votes = lanes.reduce(
    (all, lane) => all | (BigInt(value[0].uint(lane)) << BigInt(lane % machine.subgroupSize)),
    0n,
  );
  const bits = BigInt.asUintN(bitSize, votes >> BigInt(bitSize * component));
  return bitSize === 64 ? bits : Number(bits);
};

// prettier-ignore
const meanings = byIntrinsic<null, Meaning>({
  vote_any: () => ({ lanes, value }) => flag(lanes.some((lane) => value[0].uint(lane))),
  vote_all: () => ({ lanes, value }) => flag(lanes.every((lane) => value[0].uint(lane))),
  vote_ieq: () => agree(alu.ieq),
  vote_feq: () => agree(alu.feq),
  elect: () => ({ lanes }, lane) => flag(lane === lanes[0]),
  ballot: () => ballot,
  read_first_invocation: () => ({ lanes, value }, _, component) => value[component].bits(lanes[0]),
  read_invocation: () => fromLane,
  shuffle: () => fromLane,
  shuffle_up: () => moving((own, delta) => own - delta),
  shuffle_down: () => moving((own, delta) => own + delta),
  shuffle_rotate: () => moving((own, delta, size) => (own & -size) | ((own + delta) & (size - 1))),
  quad_broadcast: () => moving((own, index) => (own & ~3) | index),
  quad_swap: (_, { data }) => moving((own) => own ^ data.laneMask),
  reduce: (_, instr) => combining(instr, (other, lane) => sameCluster(other, lane, instr.data.clusterSize)),
  inclusive_scan: (_, instr) => combining(instr, (other, lane) => other <= lane),
  exclusive_scan: (_, instr) => combining(instr, (other, lane) => other < lane),
});

function meaningOf(instr: IntrinsicInstr): Meaning | undefined {
  return instr.op.derivative ? derivative(instr.op.derivative) : meanings.get(instr.op)?.(null, instr);
}

/** Whether it looks at the other lanes of a fragment's quad. */
export function takesDerivatives(instr: Instr): boolean {
  if (instr.kind === 'tex') return instr.op === 'tex' || instr.op === 'txb' || instr.op === 'lod';
  return instr.kind === 'intrinsic' && instr.op.derivative !== undefined;
}

export function acrossLanesStep(machine: Machine, operation: Operation): Step | undefined {
  const { instr, result } = operation;
  if (instr.kind !== 'intrinsic') return undefined;
  const meaning = meaningOf(instr);
  if (!meaning) return undefined;
  const countsTerminated = takesDerivatives(instr);
  const groupSize = Math.max(machine.subgroupSize, countsTerminated ? 4 : 1);
  const operands = {
    machine,
    value: operation.source('value'),
    laneSources: [...operation.source('lane'), ...operation.source('cluster')],
    bitSize: instr.bitSize,
  };
  return ({ list, count }) => {
    for (const column of result) column.vary();
    for (let next = 0; next < count;) {
      const active = [list[next++]];
      while (next < count && sameCluster(list[next], active[0], groupSize)) active.push(list[next++]);
      const lanes = countsTerminated ? active : active.filter((lane) => !machine.terminated[lane]);
      const group = { ...operands, lanes };
      for (const lane of lanes) {
        result.forEach((column, component) => column.setBits(lane, meaning(group, lane, component)));
      }
    }
  };
}
