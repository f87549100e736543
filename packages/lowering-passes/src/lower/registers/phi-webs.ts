/**
 * Which values can share a register. A web is such a set of values: each phi starts as a web of its own, and is joined
 * with the web of each source, unless a value of one is ever live at the same time as a value of the other.
 */
import { controlFlowGraph, forEachInstr, phiBlock, uses } from '@tepui/nir';
import type { Block, NirFunction, PhiInstr, Value } from '@tepui/nir';

/** Joining webs compares all their pairs, so they are kept to a size at which that is cheap. */
const maxWebSize = 64;

interface LiveRange {
  readonly liveIn: Set<Block>;
  /** Where in each block it is last needed. */
  readonly lastUse: Map<Block, number>;
}

/** The web of each phi, and of each source that joined one. */
export function findPhiWebs(fn: NirFunction, phis: readonly PhiInstr[]): Map<Value, readonly Value[]> {
  const liveness = new Liveness(fn);
  const webs = new Map<Value, readonly Value[]>(phis.map((phi) => [phi, [phi]]));
  // The later a phi, the likelier its edges are in an inner loop, where a copy costs most.
  for (const phi of phis.toReversed()) {
    for (const source of phi.sources()) {
      const [own, other] = [webs.get(phi) ?? [phi], webs.get(source) ?? [source]];
      if (
        source.kind === 'const' ||
        source.kind === 'undef' ||
        own === other ||
        own.length + other.length > maxWebSize
      ) {
        continue;
      }
      if (own.some((a) => other.some((b) => liveness.interfere(a, b)))) continue;
      const joined = [...own, ...other];
      for (const member of joined) webs.set(member, joined);
    }
  }
  return webs;
}

class Liveness {
  private readonly positions: Int32Array;
  private readonly ranges = new Map<Value, LiveRange>();

  constructor(private readonly fn: NirFunction) {
    this.positions = new Int32Array(fn.valueCount);
    let position = 0;
    forEachInstr(fn, ({ id }) => (this.positions[id] = position++));
  }

  interfere(a: Value, b: Value): boolean {
    if (a.kind === 'phi' && b.kind === 'phi' && a.block === b.block) return true;
    return this.isLiveAfter(a, b) || this.isLiveAfter(b, a);
  }

  private isLiveAfter(value: Value, instr: Value): boolean {
    const { liveIn, lastUse } = this.rangeOf(value);
    const position = this.positions[instr.id];
    const hasStarted = value.block === instr.block ? this.positions[value.id] < position : liveIn.has(instr.block);
    return hasStarted && (lastUse.get(instr.block) ?? -1) > position;
  }

  /** Walks back from each use to the definition. */
  private rangeOf(value: Value): LiveRange {
    const known = this.ranges.get(value);
    if (known) return known;
    const range: LiveRange = { liveIn: new Set(), lastUse: new Map() };
    const needAt = (block: Block, position: number) => {
      range.lastUse.set(block, Math.max(range.lastUse.get(block) ?? -1, position));
      if (block !== value.block) range.liveIn.add(block);
    };
    for (const user of uses(this.fn).of(value)) {
      if (user.kind === 'if') needAt(user.prev, Infinity);
      else if (user.kind !== 'phi') needAt(user.block, this.positions[user.id]);
      else for (let i = 0; i < user.srcCount; i++) if (user.src(i) === value) needAt(phiBlock(user, i), Infinity);
    }
    const { predecessors } = controlFlowGraph(this.fn);
    for (const block of range.liveIn) {
      for (const predecessor of predecessors[block.index]) needAt(predecessor, Infinity);
    }
    this.ranges.set(value, range);
    return range;
  }
}
