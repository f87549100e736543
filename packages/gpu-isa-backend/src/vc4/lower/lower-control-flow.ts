import { needs } from '@tepui/lowering-passes';
import { addPhiSource, Builder, constantUint, defineFeature, definePass, features, intrinsics } from '@tepui/nir';
import {
  blocksOf,
  discardedIterationLimit,
  forEachInstr,
  isConvergent,
  phiSourceFrom,
  removeNode,
  someInstr,
} from '@tepui/nir';
import type { Block, CfList, If, Instr, Loop, NirFunction, PhiInstr, Value } from '@tepui/nir';
import { closeSkips, isSkip, isWorthSkipping } from './skips.js';

const discards: readonly unknown[] = [
  intrinsics.terminate,
  intrinsics.terminate_if,
  intrinsics.demote,
  intrinsics.demote_if,
];

/** The only `if` that is left beside skips: `if vote_any(…) {} else { break }`, which ends a loop's body. */
function closesLoop({ condition, thenList, elseList, next }: If): boolean {
  const endsBody = next.list.owner.kind === 'loop' && next === next.list.last && next.first === null;
  const isShared = condition.op === intrinsics.vote_any || condition.kind === 'const';
  return endsBody && isShared && thenList.isEmpty() && elseList.first.first?.op === 'break';
}

/** Whether there are branches, or phis, that `vc4-lower-control-flow` does not leave. */
export const laneControlFlow = defineFeature('lane-control-flow', ({ entry }) =>
  blocksOf(entry.body).some(({ prev, next, list, first }) => {
    if (prev && first?.kind === 'phi' && !(prev.kind === 'if' && isSkip(prev))) return true;
    if (next) return next.kind === 'if' && !closesLoop(next) && !isSkip(next);
    return list.owner.kind === 'loop' && !(prev?.kind === 'if' && closesLoop(prev));
  }),
);

/**
 * A QPU has no execution mask: its sixteen lanes branch together, and only a write can be conditional. So both sides of
 * an `if` run and selects merge them, but for a long side that no lane takes, which is skipped. A loop runs until no lane
 * wants to go on, and one discard stands at the end.
 * Run `convert-to-lcssa` just before, so that a lane's results leave a loop through phis, which keep them.
 */
export const lowerControlFlow = definePass({
  name: 'vc4-lower-control-flow',
  summary: 'Replaces branches by selects, and makes all lanes skip a branch or leave a loop together.',
  rejects: [features.calls, features.returns, features.derefs.output, needs.openLoops],
  removes: [laneControlFlow],
  introduces: [features.vectorAlu],
  run(shader) {
    const mayDiscard = someInstr(shader, ({ op }) => discards.includes(op));
    if (!mayDiscard && !shader.entry.body.first.next) return false;
    new Predicator(shader.entry, mayDiscard).run();
    return true;
  },
});

/** The lanes that leave a block by a jump, or by the end of a loop's body. */
interface Edge {
  readonly from: Block;
  readonly lanes: Value;
}

/** Moves each instruction, in order, into new code that grows in front of the old. */
class Predicator {
  private readonly b: Builder;
  private readonly seam: Instr;
  private active: Value;
  private discarded: Value;
  /** How many derivatives and texture lookups are still to be moved. They read the lanes that are discarded too. */
  private derivativesLeft = 0;
  private edges: Record<'break' | 'continue', Edge[]> = { break: [], continue: [] };
  private readonly skips = new Set<If>();

  constructor(
    fn: NirFunction,
    private readonly mayDiscard: boolean,
  ) {
    forEachInstr(fn, (instr) => void (this.derivativesLeft += Number(isConvergent(instr))));
    this.b = new Builder(fn).atStart(fn.body.first);
    this.seam = this.b.undef(1, 32);
    this.active = this.b.before(this.seam).bool(true);
    this.discarded = this.b.bool(false);
  }

  run(): void {
    const { b, seam } = this;
    this.list(seam.block, seam.next);
    if (this.mayDiscard) b.intrinsic(intrinsics.terminate_if, [this.discarded]);
    while (seam.block.next) removeNode(seam.block.next);
    seam.remove();
    if (this.skips.size > 0) closeSkips(b.fn, this.skips);
  }

  private list(first: Block, start = first.first): void {
    this.block(first, start);
    for (let node = first.next; node; node = node.next.next) {
      if (node.kind === 'if') this.branch(node);
      else this.loop(node);
      this.block(node.next, node.next.first);
    }
  }

  private block(block: Block, start: Instr | null): void {
    const { b } = this;
    for (let instr = start, next; instr; instr = next) {
      next = instr.next;
      if (instr.op === 'break' || instr.op === 'continue') {
        this.edges[instr.op].push({ from: block, lanes: this.active });
        this.active = b.bool(false);
      } else if (discards.includes(instr.op)) {
        const lanes = instr.srcCount > 0 ? this.both(this.active, instr.src(0)) : this.active;
        this.discarded = this.either(this.discarded, lanes);
        instr.remove();
      } else {
        this.derivativesLeft -= Number(isConvergent(instr));
        b.location = instr.location;
        b.insert(instr);
      }
    }
  }

  private branch(node: If): void {
    const { b, active, edges } = this;
    const { condition, thenList, elseList } = node;
    const jumps = edges.break.length + edges.continue.length;
    this.side(node, thenList, this.both(active, condition));
    const afterThen = this.active;
    this.side(node, elseList, this.both(active, b.inot(condition)));
    this.active = jumps === edges.break.length + edges.continue.length ? active : this.either(afterThen, this.active);
    for (const phi of node.next.phis()) {
      const otherwise = phiSourceFrom(phi, elseList.last);
      phi.replaceWith(this.merge(phi, [{ from: thenList.last, lanes: condition }], otherwise));
    }
  }

  private side(node: If, list: CfList, lanes: Value): void {
    const { b, discarded } = this;
    const isSkipped = constantUint(lanes) === undefined && isWorthSkipping(node, list);
    const skip = isSkipped ? b.beginIf(b.intrinsic(intrinsics.vote_any, [lanes])) : undefined;
    this.active = lanes;
    this.list(list.first);
    if (!skip) return;
    b.end(skip);
    this.skips.add(skip);
    if (this.discarded !== discarded) this.discarded = b.ifPhi(skip, this.discarded, discarded);
  }

  private loop(node: Loop): void {
    const { b, active, edges: outerEdges } = this;
    const headerPhis = node.body.first.phis();
    const exitPhis = node.next.phis();
    const starts = headerPhis.map((phi) => phiSourceFrom(phi, node.prev) ?? b.undef(phi.components, phi.bitSize));
    const blanks = exitPhis.map((phi) => b.undef(phi.components, phi.bitSize));
    const helpers = this.derivativesLeft > 0 ? this.discarded : b.bool(false);
    const zero = b.int(0);

    const loop = b.beginLoop();
    const carry = (start: Value) => {
      const phi = b.phi(start.components, start.bitSize, loop.body.first);
      addPhiSource(phi, loop.prev, start);
      return phi;
    };
    const carried = [active, this.discarded, zero, ...starts, ...blanks].map(carry);
    const [running, discarded, trips, ...values]: Value[] = carried;
    headerPhis.forEach((phi, i) => phi.replaceWith(values[i]));
    this.active = running;
    if (this.mayDiscard) this.discarded = discarded;

    const edges: typeof outerEdges = (this.edges = { break: [], continue: [] });
    this.list(node.body.first);
    edges.continue.push({ from: node.body.last, lanes: this.active });
    const continuing = edges.continue.map(({ lanes }) => lanes).reduce((x, y) => this.either(x, y));
    // A discarded lane goes along with the others. It keeps the loop going only if a derivative may need its results.
    const nextTrips = b.addConstant(trips, 1);
    const matters = this.either(
      b.inot(this.discarded),
      this.both(helpers, b.ilt(nextTrips, b.int(discardedIterationLimit))),
    );
    const goesOn = this.both(continuing, matters);
    // A lane that has left has no use for the loop's variables, so its results stay in those that they come from.
    const kept = new Map<Value, Value>();
    const homes = exitPhis.map((phi, i) => {
      const shared = phi.sources().find((source) => values.includes(source) && !kept.has(source));
      const home = shared ?? values[headerPhis.length + i];
      kept.set(home, this.merge(phi, edges.break, home));
      return values.indexOf(home);
    });
    const nexts = values.map((value, i) =>
      i < headerPhis.length ? this.merge(headerPhis[i], edges.continue, kept.get(value)) : (kept.get(value) ?? value),
    );
    const exit = b.beginIf(b.intrinsic(intrinsics.vote_any, [goesOn]));
    b.beginElse(exit);
    b.jump('break');
    [continuing, this.discarded, nextTrips, ...nexts].forEach((next, i) => addPhiSource(carried[i], exit.next, next));
    b.end(loop);

    exitPhis.forEach((phi, i) => phi.replaceWith(nexts[homes[i]]));
    this.active = active;
    this.edges = outerEdges;
  }

  /** What `phi` takes from the edge that each lane follows. */
  private merge(phi: PhiInstr, edges: readonly Edge[], otherwise: Value | undefined): Value {
    let merged = otherwise;
    for (const { from, lanes } of edges) {
      const value = phiSourceFrom(phi, from);
      if (value) merged = merged && merged !== value ? this.b.bcsel(lanes, value, merged) : value;
    }
    return merged ?? this.b.undef(phi.components, phi.bitSize);
  }

  private both(x: Value, y: Value): Value {
    if (constantUint(x) === 1 || constantUint(y) === 0) return y;
    return constantUint(y) === 1 || constantUint(x) === 0 ? x : this.b.iand(x, y);
  }

  private either(x: Value, y: Value): Value {
    if (constantUint(x) === 0 || constantUint(y) === 1) return y;
    return constantUint(y) === 0 || constantUint(x) === 1 ? x : this.b.ior(x, y);
  }
}
