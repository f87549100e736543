/**
 * Finds a loop's trip count by evaluating its exit conditions for iteration 0, 1, 2 and so on. A phi in the header has
 * its initial value in iteration 0, and afterwards what the iteration before left. No pattern is matched, so
 * `for (i = 1; i < 100; i *= 3)` is understood as well as `i++` is. A condition that depends on anything but constants
 * gives no count.
 */
import type { Bits } from '@tepui/core';
import { phiSourceFrom, swizzleChannel } from '@tepui/nir';
import type { AluInstr, CfList, If, Loop, PhiInstr, Value } from '@tepui/nir';
import { evaluateIn, ownBitSize } from '@tepui/nir/unstable';

const maxExpressionDepth = 12;
const maxExpressionSize = 64;

export interface KnownExit {
  /** An `if` at the top level of the body. */
  readonly test: If;
  readonly leaving: CfList;
  readonly staying: CfList;
  /** How many times the test is passed before it fails. Another exit may be taken sooner. */
  readonly trips: number;
}

/** The first exit that is sure to be taken within `maxTrips`. The loop must have no `continue`. */
export function findKnownExit(loop: Loop, maxTrips: number): KnownExit | undefined {
  const simulation = new Simulation(loop);
  let best: KnownExit | undefined;
  for (let test = loop.body.first.next; test; test = test.next.next) {
    if (test.kind !== 'if') continue;
    const leavesIfTrue = test.thenList.last.jump?.op === 'break';
    const [leaving, staying] = leavesIfTrue ? [test.thenList, test.elseList] : [test.elseList, test.thenList];
    if (leaving.last.jump?.op !== 'break' || staying.last.jump) continue;
    for (let trips = 0; trips < (best?.trips ?? maxTrips + 1); trips++) {
      const condition = simulation.evaluate(test.condition, 0, trips, 0);
      if (condition === undefined) break;
      if ((condition !== 0) === leavesIfTrue) best = { test, leaving, staying, trips };
    }
  }
  return best;
}

/** Whether an exit depends only on constants and counters, so that its trips are known once outer loops are unrolled. */
export function isCounted(loop: Loop): boolean {
  for (let test = loop.body.first.next; test; test = test.next.next) {
    if (test.kind !== 'if') continue;
    const leaves = test.thenList.last.jump?.op === 'break' || test.elseList.last.jump?.op === 'break';
    if (leaves && comesFromConstants(test.condition)) return true;
  }
  return false;
}

function comesFromConstants(start: Value): boolean {
  const reached = new Set([start]);
  for (const value of reached) {
    if (value.kind === 'const') continue;
    if ((value.kind !== 'alu' && value.kind !== 'phi') || reached.size > maxExpressionSize) return false;
    for (const source of value.sources()) reached.add(source);
  }
  return true;
}

class Simulation {
  /** For each iteration, the channels computed so far. */
  private readonly iterations: Map<number, Bits | undefined>[] = [];

  constructor(private readonly loop: Loop) {}

  evaluate(value: Value, channel: number, iteration: number, depth: number): Bits | undefined {
    if (value.kind === 'const') return value.data[channel];
    if (value.kind !== 'alu' && value.kind !== 'phi') return undefined;
    const known = (this.iterations[iteration] ??= new Map());
    const key = value.id * 16 + channel;
    if (known.has(key) || depth > maxExpressionDepth) return known.get(key);
    const bits =
      value.kind === 'alu'
        ? this.arithmetic(value, channel, iteration, depth + 1)
        : this.phi(value, channel, iteration, depth + 1);
    known.set(key, bits);
    return bits;
  }

  private arithmetic(instr: AluInstr, channel: number, iteration: number, depth: number): Bits | undefined {
    const operands: Bits[] = [];
    for (let index = 0; index < instr.srcCount; index++) {
      const fixed = instr.op.sources[index].components;
      for (let i = 0; i < (fixed || 1); i++) {
        const read = swizzleChannel(instr.swizzle(index), fixed ? i : channel);
        const bits = this.evaluate(instr.src(index), read, iteration, depth);
        if (bits === undefined) return undefined;
        operands.push(bits);
      }
    }
    return evaluateIn(instr.block.fn.shader.info, instr.op, ownBitSize(instr), operands, channel);
  }

  private phi(phi: PhiInstr, channel: number, iteration: number, depth: number): Bits | undefined {
    const { body, prev } = this.loop;
    if (phi.block === body.first) {
      const source = phiSourceFrom(phi, iteration === 0 ? prev : body.last);
      return source && this.evaluate(source, channel, Math.max(iteration - 1, 0), depth);
    }
    const node = phi.block.prev;
    if (node?.kind !== 'if') return undefined;
    const condition = this.evaluate(node.condition, 0, iteration, depth);
    if (condition === undefined) return undefined;
    const source = phiSourceFrom(phi, (condition ? node.thenList : node.elseList).last);
    return source && this.evaluate(source, channel, iteration, depth);
  }
}
