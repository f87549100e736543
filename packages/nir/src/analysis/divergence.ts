/**
 * Which values can differ between the active lanes of a subgroup, and where lanes can part ways.
 *
 * Every value starts as uniform, except the intrinsics whose rows say that they diverge. A worklist then spreads
 * divergence from each value to its users. It also spreads through control flow: after
 * `if (lane < 4) x = 1; else x = 2;` the phi for `x` is divergent, although both its sources are constants. A `break`
 * under such an `if` makes the phis at the loop's exit divergent, and a `continue` those in its header that get
 * different values on different back edges.
 */
import { phiBlock, type Block, type CfList, type If, type Loop, type NirFunction } from '../ir/control-flow.js';
import type { Instr, PhiInstr, Value } from '../ir/instr.js';
import { defineAnalysis, zeros } from './cache.js';
import { controlFlowGraph, loopContains, type ControlFlowGraph } from './graph.js';
import { uses, type User } from './uses.js';

const Flow = { divergentIf: 1, jumpsDiverge: 2, divergentBreak: 4, divergentContinue: 8 } as const;

/**
 * A value that is uniform inside a loop with a divergent break is not so after it, since lanes leave in different
 * iterations. Its users there count as divergent; after `convert-to-lcssa` they are all phis of the loop's exit.
 */
export class Divergence {
  private readonly graph: ControlFlowGraph;
  private readonly values: number[];
  /** `Flow` bits of each `if` and loop, at the index of the block that follows it. */
  private readonly flow: number[];
  /** For each loop, the users outside it of values from inside it. */
  private readonly outsideUsers = new Map<Loop, User[]>();
  private readonly pending: Value[] = [];

  /** @internal */
  constructor(fn: NirFunction) {
    this.graph = controlFlowGraph(fn);
    this.values = zeros(fn.valueCount);
    this.flow = zeros(this.graph.blocks.length);
    const hasLoops = this.graph.loops.some((loop) => loop !== null);
    for (const block of this.graph.blocks) this.seed(block, hasLoops);
    const users = uses(fn);
    for (let value = this.pending.pop(); value; value = this.pending.pop()) {
      for (let i = 0; i < users.count(value); i++) this.infect(users.at(value, i));
    }
  }

  /** Whether the value can differ between lanes where it is computed. For a use after a loop, ask `isDivergentIn`. */
  isDivergent(value: Value): boolean {
    return this.values[value.id] !== 0;
  }

  /** Whether it can differ between the lanes that use it in `block`, which may lie after the loop that computes it. */
  isDivergentIn(value: Value, block: Block): boolean {
    if (this.isDivergent(value)) return true;
    if (value.kind === 'const' || value.kind === 'undef') return false;
    const { loops } = this.graph;
    for (let loop = loops[value.block.index]; loop && !loopContains(loop, block); loop = loops[loop.prev.index]) {
      if (this.hasDivergentBreak(loop)) return true;
    }
    return false;
  }

  isDivergentIf(node: If): boolean {
    return this.has(node, Flow.divergentIf);
  }

  /** Whether some lanes can leave the loop while others stay in it. */
  hasDivergentBreak(loop: Loop): boolean {
    return this.has(loop, Flow.divergentBreak);
  }

  /** Whether some lanes can skip to the next iteration while others go on with this one. */
  hasDivergentContinue(loop: Loop): boolean {
    return this.has(loop, Flow.divergentContinue);
  }

  private seed(block: Block, hasLoops: boolean): void {
    for (let instr = block.first; instr; instr = instr.next) {
      if (instr.kind === 'intrinsic' && instr.op.divergence(instr) === 'divergent') this.mark(instr);
      if (hasLoops) for (let i = 0; i < instr.srcCount; i++) this.noteUse(instr.src(i), instr, block);
    }
    if (block.next?.kind === 'if') this.noteUse(block.next.condition, block.next, block);
  }

  private noteUse(value: Value, user: User, block: Block): void {
    if (value.kind === 'const' || value.kind === 'undef') return;
    const { loops } = this.graph;
    for (let loop = loops[value.block.index]; loop && !loopContains(loop, block); loop = loops[loop.prev.index]) {
      const users = this.outsideUsers.get(loop);
      if (users) users.push(user);
      else this.outsideUsers.set(loop, [user]);
    }
  }

  private infect(user: User): void {
    if (user.kind === 'if') this.splitAt(user);
    else if (user.kind !== 'intrinsic' || user.op.divergence(user) !== 'uniform') this.mark(user);
  }

  private mark(instr: Instr): void {
    if (this.values[instr.id] !== 0) return;
    this.values[instr.id] = 1;
    this.pending.push(instr);
  }

  private splitAt(node: If): void {
    if (!this.set(node, Flow.divergentIf)) return;
    for (const phi of node.next.phis()) if (phi.srcCount > 1) this.mark(phi);
    const loop = this.graph.loops[node.prev.index];
    if (loop) this.splitJumps(node, loop);
  }

  private splitJumps(node: If, loop: Loop): void {
    if (!this.set(node, Flow.jumpsDiverge)) return;
    this.splitJumpsIn(node.thenList, loop);
    this.splitJumpsIn(node.elseList, loop);
  }

  private splitJumpsIn(list: CfList, loop: Loop): void {
    for (let node = list.first.next; node; node = node.next.next) if (node.kind === 'if') this.splitJumps(node, loop);
    const op = list.last.jump?.op;
    if (op === 'break') this.splitExit(loop);
    else if (op === 'continue') this.splitIteration(loop, list.last);
  }

  private splitExit(loop: Loop): void {
    if (!this.set(loop, Flow.divergentBreak)) return;
    for (const phi of loop.next.phis()) this.mark(phi);
    for (const user of this.outsideUsers.get(loop) ?? []) this.infect(user);
  }

  private splitIteration(loop: Loop, from: Block): void {
    // Lanes that continue skip any later `break`, so that break diverges even if its condition is uniform.
    const lastBreak = this.graph.predecessors[loop.next.index].at(-1);
    if (lastBreak && lastBreak.index > from.index) this.splitExit(loop);
    if (!this.set(loop, Flow.divergentContinue)) return;
    for (const phi of loop.body.first.phis()) if (backEdgesDiffer(phi, loop)) this.mark(phi);
  }

  private has(node: If | Loop, bit: number): boolean {
    return (this.flow[node.next.index] & bit) !== 0;
  }

  /** Returns whether the bit is new. */
  private set(node: If | Loop, bit: number): boolean {
    if (this.has(node, bit)) return false;
    this.flow[node.next.index] |= bit;
    return true;
  }
}

function backEdgesDiffer(phi: PhiInstr, loop: Loop): boolean {
  return new Set(phi.sources().filter((_, i) => phiBlock(phi, i) !== loop.prev)).size > 1;
}

/** Which of a function's values may differ between lanes, cached until its instructions change. */
export const divergence = defineAnalysis('instructions', (fn) => new Divergence(fn));
