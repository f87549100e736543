/** Subgroup operations and derivatives. */
import type { Bits, BitSize } from '@tepui/core';
import type { Instr } from '../ir/instr.js';
import { evaluateChannel, type AluOp } from '../ops/alu-op.js';
import { alu, aluOpNamed } from '../ops/alu.js';
import type { Indices } from '../ops/intrinsic-op.js';
import type { IntrinsicName } from '../ops/intrinsics.js';
import { encodeFloat, encodeInt } from '../ops/scalars.js';
import type { Column } from './column.js';
import type { Operation, Step } from './host.js';
import { InterpreterError, subgroupSize, type Machine } from './machine.js';

/** What a subgroup operation sees: the active lanes of one subgroup, and its operands. */
interface Subgroup {
  readonly lanes: readonly number[];
  readonly machine: Machine;
  readonly value: readonly Column[];
  readonly laneIndex: readonly Column[];
  readonly indices: Indices;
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

const fromLane: Meaning = (group, lane, component) => {
  const [first, chosen] = [lane - (lane % subgroupSize), group.laneIndex[0].uint(lane)];
  return ifInactive(group, first + chosen) ?? group.value[component].bits(first + (chosen % subgroupSize));
};

function identityOf(name: string, bitSize: BitSize): Bits {
  const floats: Readonly<Record<string, number>> = { fadd: 0, fmul: 1, fmin: Infinity, fmax: -Infinity };
  const top = 1n << BigInt(bitSize - 1);
  const integers: Readonly<Partial<Record<string, bigint>>> = {
    imul: 1n,
    iand: -1n,
    umin: -1n,
    imin: top - 1n,
    imax: top,
  };
  return name in floats ? encodeFloat(floats[name], bitSize) : encodeInt(integers[name] ?? 0n, bitSize);
}

const combining =
  (includes: (other: number, lane: number, indices: Indices) => boolean): Meaning =>
  ({ lanes, value, indices, bitSize }, lane, component) => {
    const op = aluOpNamed(indices.reduction);
    if (!op) throw new InterpreterError(`there is no reduction '${indices.reduction}'`);
    const terms = lanes.filter((other) => includes(other, lane, indices)).map((other) => value[component].bits(other));
    if (terms.length === 0) return identityOf(op.name, bitSize);
    return terms.reduce((total, term) => evaluateChannel(op, bitSize, [total, term]));
  };

const sameCluster = (a: number, b: number, size: number) => size === 0 || Math.floor(a / size) === Math.floor(b / size);

/** Along `axis`, a bit of the lane number. A coarse derivative gives all of a quad the result of its first lane. */
const derivative =
  (axis: 1 | 2, isFine: boolean): Meaning =>
  (group, lane, component) => {
    const column = group.value[component];
    const from = isFine ? lane & ~axis : lane & ~3;
    const difference = evaluateChannel(alu.fsub, group.bitSize, [column.bits(from | axis), column.bits(from)]);
    return ifInactive(group, from, from | axis) ?? difference;
  };

// prettier-ignore
const meanings: Readonly<Partial<Record<string, Meaning>>> = {
  vote_any: ({ lanes, value }) => flag(lanes.some((lane) => value[0].uint(lane))),
  vote_all: ({ lanes, value }) => flag(lanes.every((lane) => value[0].uint(lane))),
  vote_ieq: agree(alu.ieq),
  vote_feq: agree(alu.feq),
  elect: ({ lanes }, lane) => flag(lane === lanes[0]),
  ballot: ({ lanes, value }, _, component) => component > 0 ? 0 : lanes.reduce((mask, lane) => mask | (value[0].uint(lane) << lane), 0) >>> 0,
  read_first_invocation: ({ lanes, value }, _, component) => value[component].bits(lanes[0]),
  read_invocation: fromLane,
  shuffle: fromLane,
  reduce: combining((other, lane, { clusterSize }) => sameCluster(other, lane, clusterSize)),
  inclusive_scan: combining((other, lane) => other <= lane),
  exclusive_scan: combining((other, lane) => other < lane),
  ddx: derivative(1, false), ddx_coarse: derivative(1, false), ddx_fine: derivative(1, true),
  ddy: derivative(2, false), ddy_coarse: derivative(2, false), ddy_fine: derivative(2, true),
} satisfies Partial<Record<IntrinsicName, Meaning>>;

/** Whether it looks at the other lanes of a fragment's quad. */
export function takesDerivatives(instr: Instr): boolean {
  if (instr.kind === 'tex') return instr.op === 'tex' || instr.op === 'txb' || instr.op === 'lod';
  return instr.kind === 'intrinsic' && /^dd[xy]/.test(instr.op.name);
}

export function acrossLanesStep(machine: Machine, operation: Operation): Step | undefined {
  const { instr, result } = operation;
  if (instr.kind !== 'intrinsic') return undefined;
  const meaning = meanings[instr.op.name];
  if (!meaning) return undefined;
  const countsTerminated = takesDerivatives(instr);
  const operands = {
    machine,
    value: operation.source('value'),
    laneIndex: operation.source('lane'),
    indices: instr.data,
    bitSize: instr.bitSize,
  };
  return ({ list, count }) => {
    for (const column of result) column.vary();
    for (let next = 0; next < count;) {
      const active = [list[next++]];
      while (next < count && sameCluster(list[next], active[0], subgroupSize)) active.push(list[next++]);
      const lanes = countsTerminated ? active : active.filter((lane) => !machine.terminated[lane]);
      const group = { ...operands, lanes };
      for (const lane of lanes) {
        result.forEach((column, component) => column.setBits(lane, meaning(group, lane, component)));
      }
    }
  };
}
