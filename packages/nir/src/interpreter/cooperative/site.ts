/** What the steps for cooperative matrices share: their operands, their scopes, and the calling of callbacks. */
import { numericType, type Bits } from '@tepui/core';
import { callbackOf } from '../../ir/callbacks.js';
import type { NirFunction } from '../../ir/control-flow.js';
import type { IntrinsicInstr, Value } from '../../ir/instr.js';
import { asDeref } from '../../ir/query.js';
import { isMatrix, isTensor } from '../../validate/cooperative-types.js';
import type { Column } from '../column.js';
import type { Step } from '../host.js';
import { InterpreterError, Lanes, type Machine } from '../machine.js';
import { leavesOf, readBits, writeBits } from '../memory.js';
import type { Place, Places } from '../places.js';
import { bytesAt, Matrix, shapeOf, tensorWords } from './matrix.js';
import { Tensor } from './tensor.js';

export interface CooperativeSite {
  readonly machine: Machine;
  readonly places: Places;
  readonly value: (value: Value) => readonly Column[];
  readonly place: (deref: Value) => Place;
  /** A step that runs a whole function, whose parameters are variables of their own. */
  readonly runner: (fn: NirFunction) => Step;
}

export function matrixAt(site: CooperativeSite, deref: Value): Matrix {
  const { type } = asDeref(deref).data;
  if (!isMatrix(type)) throw new InterpreterError('expected a cooperative matrix');
  return new Matrix(shapeOf(site.machine, type), site.place(deref));
}

export function tensorAt(site: CooperativeSite, deref: Value) {
  const { type } = asDeref(deref).data;
  if (!isTensor(type)) throw new InterpreterError('expected a tensor layout or view');
  const place = site.place(deref);
  const bytes = (lane: number) => bytesAt(place, lane, numericType('uint'));
  return {
    type,
    read(lane: number): Tensor {
      const { read } = bytes(lane);
      return new Tensor(
        type,
        Uint32Array.from({ length: tensorWords }, (_, i) => Number(read(4 * i))),
      );
    },
    write(lane: number, { words }: Tensor): void {
      const { write } = bytes(lane);
      words.forEach((word, i) => write(4 * i, word));
    },
  };
}

/** A step that runs once for each instance of a matrix's scope that has an active lane. */
export function eachScope(
  { machine }: CooperativeSite,
  { shape: { lanes } }: Matrix,
  run: (first: number) => void,
): Step {
  return ({ list, count }) => {
    let done = -1;
    for (const lane of list.subarray(0, count)) {
      const first = lane - (lane % lanes);
      if (first + lanes > machine.count) throw new InterpreterError('a cooperative matrix needs a full subgroup');
      if (first !== done) run((done = first));
    }
  };
}

/** The scalars of what a lane has at a place. */
export function scalarsAt({ region, offset, base, type }: Place, lane: number): Bits[] {
  return leavesOf(type, offset.uint(lane) + base).map((leaf) => readBits(region.view(lane), leaf.offset, leaf.bitSize));
}

/** Makes calls of an instruction's callback, dealt out to the lanes of a scope. Each is given as its arguments' scalars. */
export function callerOf(site: CooperativeSite, instr: IntrinsicInstr, { shape: { lanes: width } }: Matrix) {
  const fn = callbackOf(instr);
  if (!fn) throw new InterpreterError(`the callback of '${instr.op.name}' is not in the shader`);
  const run = site.runner(fn);
  const params = fn.params.map((param) => site.places.ofVariable(param));
  const result = params[params.length - 1];
  const leaves = params.slice(0, -1).flatMap(({ region, type }) => leavesOf(type).map((leaf) => ({ region, ...leaf })));
  const lanes = new Lanes(site.machine.capacity);
  return (first: number, calls: readonly (readonly Bits[])[]): Bits[] => {
    const results: Bits[] = [];
    for (let start = 0; start < calls.length; start += width) {
      const batch = calls.slice(start, start + width);
      lanes.count = 0;
      for (const scalars of batch) {
        const lane = (lanes.list[lanes.count] = first + lanes.count++);
        leaves.forEach(({ region, offset, bitSize }, i) => writeBits(region.view(lane), offset, bitSize, scalars[i]));
      }
      run(lanes);
      for (let i = 0; i < batch.length; i++) results.push(scalarsAt(result, first + i)[0]);
    }
    return results;
  };
}
