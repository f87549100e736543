import { addPhiSource, Builder, controlFlowGraph, intrinsics, phiBlock } from '@tepui/nir';
import type { Block, ControlFlowGraph, Instr, Loop, NirFunction, Value } from '@tepui/nir';
import { Cloner, loopContains } from '@tepui/nir/unstable';

/**
 * Makes every value that leaves a chosen loop pass through a phi of the loop's exit. Derefs and resource handles cannot
 * go through a phi, and constants need not, so those are built again after the loop. Returns whether anything changed.
 */
export function closeLoops(fn: NirFunction, isChosen: (loop: Loop) => boolean): boolean {
  const { version } = fn;
  const graph = controlFlowGraph(fn);
  if (graph.loops.every((loop) => loop === null)) return false;
  const closer = new LoopCloser(new Builder(fn), graph, isChosen);
  for (const block of graph.blocks) {
    for (let instr = block.first; instr; instr = instr.next) {
      for (let i = 0; i < instr.srcCount; i++) {
        const source = instr.src(i);
        if (graph.loops[source.block.index] === null) continue;
        const closed = closer.valueAt(source, instr.kind === 'phi' ? phiBlock(instr, i) : block);
        if (closed !== source) instr.setSrc(i, closed, instr.kind === 'alu' ? instr.swizzle(i) : undefined);
      }
    }
    if (block.next?.kind !== 'if') continue;
    const closed = closer.valueAt(block.next.condition, block);
    if (closed !== block.next.condition) block.next.condition = closed;
  }
  return fn.version !== version;
}

interface Exit {
  readonly values: Map<Value, Value>;
  /** What stood first after the phis. Rebuilt values go before it, each after those that it uses. */
  readonly anchor: Instr | null;
}

class LoopCloser {
  private readonly exits = new Map<Loop, Exit>();

  constructor(
    private readonly b: Builder,
    private readonly graph: ControlFlowGraph,
    private readonly isChosen: (loop: Loop) => boolean,
  ) {}

  valueAt(value: Value, block: Block): Value {
    const { loops, predecessors } = this.graph;
    let closed = value;
    for (let loop = loops[value.block.index]; loop && !loopContains(loop, block); loop = loops[loop.prev.index]) {
      if (this.isChosen(loop) && predecessors[loop.next.index].length > 0) closed = this.after(loop, closed);
    }
    return closed;
  }

  private after(loop: Loop, value: Value): Value {
    const exit = this.exits.get(loop) ?? { values: new Map<Value, Value>(), anchor: loop.next.firstAfterPhis() };
    this.exits.set(loop, exit);
    const closed =
      exit.values.get(value) ?? (isRebuilt(value) ? this.rebuild(loop, exit, value) : this.phi(loop, value));
    exit.values.set(value, closed);
    return closed;
  }

  private phi(loop: Loop, value: Value): Value {
    const phi = this.b.phi(value.components, value.bitSize, loop.next);
    for (const from of this.graph.predecessors[loop.next.index]) addPhiSource(phi, from, value);
    return phi;
  }

  private rebuild(loop: Loop, { anchor }: Exit, value: Value): Value {
    const cloner = new Cloner(this.b);
    for (const source of value.sources()) cloner.values.set(source, this.valueAt(source, loop.next));
    if (anchor) this.b.before(anchor);
    else this.b.atEnd(loop.next);
    return cloner.instr(value);
  }
}

function isRebuilt({ kind, op }: Value): boolean {
  return kind === 'const' || kind === 'undef' || kind === 'deref' || op === intrinsics.resource_index;
}
