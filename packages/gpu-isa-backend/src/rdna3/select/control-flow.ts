/**
 * Selects structured control flow. Uniform branches are real ones. A divergent `if` runs both sides under `exec`.
 *
 * A loop that lanes may leave apart is *masked*: a jump in it only takes its lanes out of `exec`, the wave goes on to
 * the end of the body, and repeats while lanes remain. After anything that may have lost all lanes, the rest of the
 * list is skipped. Changes of `exec` at a merge stand in blocks of their own, which are only in the linear graph, so
 * that the moves on a logical edge run under that edge's lanes.
 */
import type { Block as NirBlock, CfList, If, Instr as NirInstr, Loop } from '@tepui/nir';
import { ABSENT, Cfg, Effect, Kind, type Operand } from '../../machine/index.js';
import { packed, tight } from '../../machine/lists.js';
import type { LaneMask } from '../chip.js';
import { op } from '../isa/index.js';
import type { Instr } from '../ssa/instr.js';
import { exec, type Block } from '../ssa/program.js';
import { selectHeaderPhis, selectMergePhis, type Edge } from './phis.js';
import type { Selection } from './selection.js';
import { Flow, isDiscard, stopsLanes } from './survey.js';

/** A block from which the wave goes on to a place that is yet to be made. */
interface Tail {
  readonly block: Block;
  /** The lanes that wait for the innermost loop's next iteration. */
  readonly continued: Operand;
}

interface LoopState {
  readonly masked: boolean;
  readonly breaks: Edge[];
  readonly continues: Edge[];
}

/** A step that yields each inner list, and goes on once that has been selected. So deep nesting takes no stack. */
type Nested<Result = void> = Generator<CfList, Result, void>;

/** Deeper than this, saved masks go straight to spill slots: keeping them all live would take quadratic time. */
const maxHeldMasks = 48;

export class ControlFlow {
  /** Whether any lane can be here, and whether the wave can. */
  private lanesArrive = true;
  private waveArrives = true;
  private continued: Operand;
  private loop: LoopState | undefined = undefined;
  private loopDepth = 0;
  private divergentDepth = 0;
  /** The edges that skip the rest of the current list. */
  private skips: Tail[] = [];
  /** The mask that the last divergent `if` put back in `exec`, and the block that follows it. */
  private restored: { readonly mask: Operand; readonly block: Block } | undefined = undefined;
  private readonly masks: LaneMask;

  constructor(
    private readonly s: Selection,
    private readonly selectInstr: (instr: NirInstr) => void,
  ) {
    this.continued = s.b.zero;
    this.masks = s.b.masks;
  }

  selectBody(): void {
    const { s } = this;
    if (s.survey.terminatesInLoop) s.b.control(this.masks.move, s.b.terminatedLanes, s.b.zero);
    const steps: Nested<unknown>[] = [this.list(s.shader.entry.body)];
    while (steps.length > 0) {
      const next = steps[steps.length - 1].next();
      if (next.done) steps.pop();
      else steps.push(this.listContents(next.value));
    }
    if (this.lanesArrive) return;
    // Every lane is discarded, or loops for ever. The epilogue then has nothing to export.
    s.outputs.clear();
    if (!this.waveArrives) this.begin([], []);
  }

  private get tail(): Tail {
    return { block: this.s.b.block, continued: this.continued };
  }

  /** Starts a block with these predecessors. */
  private begin(linear: readonly Tail[], logical: readonly Block[]): Block {
    const { b } = this.s;
    if (b.block.instrs.length > 0) b.block.instrs = tight(b.block.instrs);
    const block = b.program.addBlock();
    block.loopDepth = this.loopDepth;
    for (const tail of linear) tail.block.linkTo(block, Cfg.linear);
    for (const predecessor of logical) predecessor.linkTo(block, Cfg.logical);
    this.continued = linear.at(0)?.continued ?? b.zero;
    if (linear.some(({ continued }) => continued !== this.continued)) {
      this.continued = b.program.newMask();
      block.phis.push(b.program.generic(Kind.phi, [this.continued], packed(linear.map(({ continued }) => continued))));
    }
    this.waveArrives = linear.length > 0;
    this.lanesArrive = logical.length > 0;
    if (this.s.scalarOffsets.size > 0) this.s.scalarOffsets.clear();
    return (b.block = block);
  }

  /** An empty block on the taken edge of a branch, which must be its first successor. */
  private takenEdge(branch: Tail): Tail {
    this.begin([branch], []);
    branch.block.successors[Cfg.linear].reverse();
    return this.tail;
  }

  private branchIfNoLanes(): Tail {
    this.s.b.control(op.s_cbranch_execz, ABSENT);
    return this.tail;
  }

  private skipIfNoLanes(): void {
    if (!this.lanesArrive) return;
    const branch = this.branchIfNoLanes();
    this.skips.push(branch);
    this.begin([branch], [branch.block]);
  }

  /** The ways out of the current list: its end, and the skips. */
  private takeExits(outerSkips: Tail[]): Tail[] {
    const end = this.waveArrives ? [this.tail] : [];
    const skips = this.skips.map((branch) => this.takenEdge(branch));
    this.skips = outerSkips;
    return [...end, ...skips];
  }

  private joinSkips(outerSkips: Tail[]): void {
    const logical = this.lanesArrive ? [this.s.b.block] : [];
    if (this.skips.length > 0) this.begin(this.takeExits(outerSkips), logical);
    this.skips = outerSkips;
  }

  /** Returns the edge on which lanes leave the end of the list, if any do. */
  private *list(list: CfList): Nested<Edge | undefined> {
    const outer = this.skips;
    this.skips = [];
    yield list;
    this.joinSkips(outer);
    return this.lanesArrive ? { from: list.last, block: this.s.b.block } : undefined;
  }

  private *listContents(list: CfList): Nested {
    const { b } = this.s;
    const outerScope = b.scope;
    b.scope = { open: true };
    for (let block = list.first; this.lanesArrive;) {
      this.block(block);
      const node = block.next;
      if (!node) break;
      const flow = this.s.survey.flow.get(node) ?? 0;
      const losesLanes =
        (flow & Flow.termination) !== 0 || (node.kind === 'if' && (flow & Flow.jump) !== 0 && !!this.loop?.masked);
      const [before, wholeQuads] = [b.block, this.s.wholeQuads];
      if (node.kind === 'loop') yield* this.selectLoop(node, flow);
      else if (this.s.divergence.isDivergentIf(node)) yield* this.divergentIf(node, losesLanes);
      else yield* this.uniformIf(node, losesLanes);
      const keepsLanes = (flow & (Flow.termination | Flow.jump)) === 0 && wholeQuads === this.s.wholeQuads;
      if (node.kind === 'if' && keepsLanes) this.noteRejoin(before);
      if (losesLanes) this.skipIfNoLanes();
      this.leaveWholeQuadsAfter(node);
      block = node.next;
    }
    b.scope.open = false;
    b.scope = outerScope;
  }

  private noteRejoin(before: Block): void {
    const { b } = this.s;
    const start = before.instrs.findLast(
      ({ effects, op: row }) => effects & Effect.barrier && row !== op.s_cbranch_execz,
    );
    if (start && this.lanesArrive) b.program.rejoins.push({ before, after: b.block, start });
  }

  private block(block: NirBlock): void {
    const { locator } = this.s.b.program;
    for (let instr = block.firstAfterPhis(); instr !== null; instr = instr.next) {
      if (instr.kind === 'const') continue;
      locator?.startAt(instr.location);
      if (instr.kind === 'jump') this.jump(block, instr.op);
      else if (instr.kind === 'intrinsic' && isDiscard(instr)) this.discard(instr);
      else this.selectInstr(instr);
      this.leaveWholeQuadsAfter(instr);
    }
    locator?.startAt(block.next?.kind === 'if' ? block.next.condition.location : undefined);
  }

  private leaveWholeQuadsAfter(place: NirInstr | If | Loop): void {
    const { s } = this;
    if (place !== s.survey.wholeQuadsUntil || !s.stopsHelpersEarly || !this.lanesArrive) return;
    s.b.control(this.masks.and, exec, exec, s.b.liveLanes);
    s.wholeQuads = false;
    if (s.survey.discards) this.skipIfNoLanes();
  }

  private jump(from: NirBlock, kind: 'break' | 'continue' | 'return'): void {
    const { b } = this.s;
    const { loop } = this;
    if (!loop || kind === 'return') throw new Error('a return must be lowered before selection');
    (kind === 'break' ? loop.breaks : loop.continues).push({ from, block: b.block });
    if (loop.masked && kind === 'continue') this.continued = b.mask(this.masks.or, exec, this.continued);
    this.lanesArrive = false;
    this.waveArrives = loop.masked;
  }

  private discard(instr: NirInstr): void {
    const { s } = this;
    const { b } = s;
    const condition = instr.srcCount > 0 ? s.word(instr.src(0)) : exec;
    const stops = stopsLanes(instr, s.wholeQuads, s.survey.keepsTerminated);
    if (!stops || this.loop) {
      const lanes = condition === exec ? exec : b.mask(this.masks.and, exec, condition);
      if (stops) b.control(this.masks.or, b.terminatedLanes, b.terminatedLanes, lanes);
      else b.control(this.masks.andNot, b.liveLanes, b.liveLanes, lanes);
    }
    if (stops) b.control(this.masks.andNot, exec, exec, condition);
    else if (instr.block.list.owner.kind !== 'function') return;
    // Outside control flow, the quads that have only helpers left can stop.
    else b.control(this.masks.and, exec, exec, b.mask(this.masks.wholeQuads, b.liveLanes));
    this.skipIfNoLanes();
  }

  /** After a jump the wave goes on with no lanes. */
  private clearExecIfJumped(): void {
    if (this.lanesArrive || !this.waveArrives) return;
    this.begin([this.tail], []);
    this.s.b.control(this.masks.move, exec, this.s.b.zero);
  }

  private *uniformIf(node: If, losesLanes: boolean): Nested {
    const { s } = this;
    s.booleans.branchUnless(s.word(node.condition));
    const branch = this.tail;
    const edges: Edge[] = [];
    const tails: Tail[] = [];
    for (const list of [node.thenList, node.elseList]) {
      this.begin([branch], [branch.block]);
      const edge = yield* this.list(list);
      if (edge) edges.push(edge);
      if (losesLanes) this.clearExecIfJumped();
      if (this.waveArrives) tails.push(this.tail);
    }
    branch.block.successors[Cfg.linear].reverse();
    this.merge(node, tails, edges, 'together');
  }

  private merge(node: If | Loop, tails: Tail[], edges: Edge[], arrival: Parameters<typeof selectMergePhis>[3]): void {
    if (tails.length === 0) {
      this.lanesArrive = this.waveArrives = false;
      return;
    }
    this.begin(
      tails,
      edges.map(({ block }) => block),
    );
    if (edges.length > 0) selectMergePhis(this.s, node.next, edges, arrival);
  }

  /** A value that `exec` still equals, and so need not be saved again. */
  private savedAlready(): Operand | undefined {
    const { block } = this.s.b;
    const isKept = this.restored?.block === block && !block.instrs.some(({ defs }) => defs[0] === exec);
    return isKept ? this.restored?.mask : undefined;
  }

  /** Notes that divergent control flow starts at `marker`, and that `saved` is `exec` before it. Returns how to get that mask back. */
  private diverge(marker: Instr, saved = marker.defs[0]): () => Operand {
    const { s } = this;
    const { b } = s;
    s.beforeDivergence ??= { block: b.block, marker };
    if (++this.divergentDepth <= maxHeldMasks) return () => saved;
    b.block.instrs.push(b.program.spill(saved, saved));
    return () => {
      const reloaded = b.program.newMask();
      b.block.instrs.push(b.program.reload(reloaded, saved));
      return reloaded;
    };
  }

  private converge(): void {
    if (--this.divergentDepth === 0) this.s.beforeDivergence = undefined;
  }

  /** One side of a divergent `if`. It ends in a new block, which is only in the linear graph. */
  private *side(list: CfList, before: Block): Nested<Edge | undefined> {
    const branch = list.isEmpty() ? undefined : this.branchIfNoLanes();
    this.begin([this.tail], [before]);
    const edge = yield* this.list(list);
    const tails = this.waveArrives ? [this.tail] : [];
    if (branch) tails.push(this.takenEdge(branch));
    this.begin(tails, []);
    return edge;
  }

  private *divergentIf(node: If, losesLanes: boolean): Nested {
    const { s } = this;
    const { b } = s;
    // An empty side had best come second, where it needs no change of `exec`.
    const exchanged = node.thenList.isEmpty();
    const [first, second] = exchanged ? [node.elseList, node.thenList] : [node.thenList, node.elseList];
    const condition = exchanged ? s.booleans.not(s.word(node.condition)) : s.word(node.condition);
    const opposite = s.booleans.negated(condition);
    const before = b.block;
    const narrow = opposite === undefined ? this.masks.saveAndNarrow : this.masks.saveAndExclude;
    const kept = this.savedAlready();
    const marker =
      kept === undefined
        ? b.control(narrow, b.program.newMask(), opposite ?? condition)
        : b.control(opposite === undefined ? this.masks.and : this.masks.andNot, exec, exec, opposite ?? condition);
    const saved = this.diverge(marker, kept);

    const firstEdge = yield* this.side(first, before);
    const survivors = losesLanes && firstEdge ? b.mask(this.masks.move, exec) : b.zero;
    if (!losesLanes) b.control(this.masks.andNot, exec, saved(), exec);
    else b.control(opposite === undefined ? this.masks.andNot : this.masks.and, exec, saved(), opposite ?? condition);
    let secondEdge = yield* this.side(second, before);
    if (!losesLanes) b.control(this.masks.move, exec, saved());
    else if (!secondEdge) b.control(this.masks.move, exec, survivors);
    else if (firstEdge) b.control(this.masks.or, exec, exec, survivors);
    this.converge();

    if (secondEdge && second.isEmpty())
      secondEdge = Object.assign({}, secondEdge, { early: { block: before, marker } });
    const edges = [firstEdge, secondEdge].filter((edge) => edge !== undefined);
    this.merge(node, [this.tail], edges, { byCondition: condition });
    if (!losesLanes && this.divergentDepth < maxHeldMasks) this.restored = { mask: saved(), block: b.block };
  }

  private *selectLoop(node: Loop, flow: number): Nested {
    const { b } = this.s;
    const state: LoopState = {
      masked: (flow & (Flow.divergentJump | Flow.termination)) !== 0,
      breaks: [],
      continues: [],
    };
    const { continued } = this;
    if (!state.masked) {
      yield* this.loopBody(node, state, false);
      this.merge(
        node,
        state.breaks.map(({ block }) => ({ block, continued })),
        state.breaks,
        'together',
      );
      return;
    }
    const saved = this.diverge(b.control(this.masks.move, b.program.newMask(), exec));
    const exits = yield* this.loopBody(node, state, (flow & Flow.continue) !== 0);
    if (exits.length > 0) {
      this.begin(
        exits.map(({ block }) => ({ block, continued })),
        [],
      );
      if (flow & Flow.termination) b.control(this.masks.andNot, exec, saved(), b.terminatedLanes);
      else b.control(this.masks.move, exec, saved());
    }
    this.converge();
    this.merge(node, this.waveArrives ? [this.tail] : [], state.breaks, 'apart');
  }

  /** Returns the ways that the wave leaves a masked loop. */
  private *loopBody(node: Loop, state: LoopState, gathersLanes: boolean): Nested<Tail[]> {
    const { b } = this.s;
    const [outerLoop, outerSkips] = [this.loop, this.skips];
    const entry: Edge = { from: node.prev, block: b.block };
    this.loop = state;
    this.skips = [];
    this.loopDepth++;
    const header = this.begin([{ block: b.block, continued: b.zero }], [b.block]);
    const completePhis = selectHeaderPhis(this.s, node.body.first, entry, gathersLanes);
    yield node.body;
    const backEdges = this.lanesArrive
      ? [...state.continues, { from: node.body.last, block: b.block }]
      : state.continues;
    for (const { block } of backEdges) block.linkTo(header, Cfg.logical);

    let exits: Tail[];
    if (gathersLanes) {
      this.clearExecIfJumped();
      this.begin(this.takeExits(outerSkips), []);
      b.control(this.masks.or, exec, exec, this.continued);
      const branch = this.branchIfNoLanes();
      this.begin([branch], []).linkTo(header, Cfg.linear);
      exits = [this.takenEdge(branch)];
    } else {
      for (const { block } of backEdges) block.linkTo(header, Cfg.linear);
      if (this.lanesArrive) this.waveArrives = false;
      exits = this.takeExits(outerSkips);
    }
    completePhis([entry, ...backEdges]);
    this.loop = outerLoop;
    this.loopDepth--;
    return exits;
  }
}
