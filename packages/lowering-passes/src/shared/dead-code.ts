/**
 * Finds what a side effect depends on, through values or through control flow, and removes the rest.
 *
 * Everything starts as dead but side effects, returns, loops with no exit, and loops that may be waiting on memory. A
 * live instruction makes its sources and its block live. A live block makes the `if` or loop around it live, and with
 * that the `if`'s condition, or the loop's jumps. So a counter that feeds only itself is never marked, and neither is a
 * loop whose results nobody uses.
 */
import { controlFlowGraph, effectOf, phiBlock, removeNode } from '@tepui/nir';
import type { Block, ControlFlowGraph, Instr, NirFunction } from '@tepui/nir';
import { defineAnalysis, zeros } from '@tepui/nir/unstable';
import { readsCommonMemory } from './common-memory.js';

/** Whether the function is unchanged since its dead code was removed. */
const state = defineAnalysis('instructions', () => ({ isAllLive: false }));

/** Returns whether anything changed. */
export function removeDeadCode(fn: NirFunction): boolean {
  if (state(fn).isAllLive) return false;
  const { version } = fn;
  if (fn.body.first === fn.body.last) sweepBlock(fn.body.first);
  else while (sweepGraph(fn));
  state(fn).isAllLive = true;
  return fn.version !== version;
}

/** With no control flow, every use has been seen by the time that a walk from the end reaches a value. */
function sweepBlock({ fn, last }: Block): void {
  const isUsed = zeros(fn.valueCount);
  for (let instr = last, prev; instr !== null; instr = prev) {
    prev = instr.prev;
    if (isUsed[instr.id] === 0 && effectOf(instr) !== 'writes') instr.remove();
    else for (let i = 0; i < instr.srcCount; i++) isUsed[instr.src(i).id] = 1;
  }
}

/** Returns whether it kept a loop for a load that then went, so that the loop may now go too. */
function sweepGraph(fn: NirFunction): boolean {
  const graph = controlFlowGraph(fn);
  const liveness = new Liveness(fn, graph);
  const { blocks } = graph;
  for (let index = 0; index < blocks.length; index++) {
    const block = blocks[index];
    for (let instr = liveness.deadCount > 0 ? block.first : null, next; instr !== null; instr = next) {
      next = instr.next;
      if (liveness.instrs[instr.id] === 0 && instr.kind !== 'jump') instr.remove();
    }
    if (block.next && !liveness.nodes[block.next.next.index]) index = block.next.next.index - 1;
  }
  for (const block of blocks) {
    const { owner } = block.list;
    const isInLiveCode = owner.kind === 'function' || liveness.nodes[owner.next.index];
    if (block.prev && isInLiveCode && !liveness.nodes[block.index]) removeNode(block.prev);
  }
  return liveness.watchedLoads.some(({ id }) => !liveness.instrs[id]);
}

class Liveness {
  /** Which instructions are live, by id. */
  readonly instrs: number[];
  /** Which `if`s and loops are live, each at the index of the block after it. */
  readonly nodes: number[];
  /** How many instructions are not live, besides `break` and `continue`. */
  deadCount = 0;
  /** The loads that a loop may be waiting on. */
  readonly watchedLoads: Instr[] = [];
  private readonly blocks: number[];
  private readonly pendingInstrs: Instr[] = [];
  private readonly pendingBlocks: Block[] = [];

  constructor(
    fn: NirFunction,
    private readonly graph: ControlFlowGraph,
  ) {
    this.instrs = zeros(fn.valueCount);
    this.nodes = zeros(graph.blocks.length);
    this.blocks = zeros(graph.blocks.length);
    for (const block of graph.blocks) {
      const loop = graph.loops[block.index];
      for (let instr = block.first; instr !== null; instr = instr.next) {
        if (instr.kind === 'jump' && instr.op !== 'return') continue;
        this.deadCount++;
        if (effectOf(instr) === 'writes') this.keep(instr);
        else if (loop && instr.kind === 'intrinsic' && readsCommonMemory(instr)) {
          // The load itself stays only if something depends on it, such as the loop's way out.
          this.watchedLoads.push(instr);
          this.keepBlock(loop.body.first);
        }
      }
      if (block.prev?.kind === 'loop' && graph.predecessors[block.index].length === 0) {
        this.keepBlock(block.prev.body.first);
      }
    }
    this.propagate();
  }

  private propagate(): void {
    let lastBlock: Block | undefined;
    for (;;) {
      for (let instr = this.pendingInstrs.pop(); instr !== undefined; instr = this.pendingInstrs.pop()) {
        if (instr.block !== lastBlock) this.keepBlock((lastBlock = instr.block));
        for (let i = 0; i < instr.srcCount; i++) {
          this.keep(instr.src(i));
          if (instr.kind === 'phi') this.keepBlock(phiBlock(instr, i));
        }
      }
      const block = this.pendingBlocks.pop();
      if (!block) return;
      this.keepOwner(block);
    }
  }

  private keepOwner({ list: { owner } }: Block): void {
    if (owner.kind === 'function' || this.nodes[owner.next.index]) return;
    this.nodes[owner.next.index] = 1;
    this.keepBlock(owner.prev);
    if (owner.kind === 'if') {
      this.keep(owner.condition);
      return;
    }
    for (const target of [owner.body.first, owner.next]) {
      for (const from of this.graph.predecessors[target.index]) this.keepBlock(from);
    }
  }

  private keep(instr: Instr): void {
    if (this.instrs[instr.id] !== 0) return;
    this.instrs[instr.id] = 1;
    this.deadCount--;
    this.pendingInstrs.push(instr);
  }

  private keepBlock(block: Block): void {
    if (this.blocks[block.index] !== 0) return;
    this.blocks[block.index] = 1;
    this.pendingBlocks.push(block);
  }
}
