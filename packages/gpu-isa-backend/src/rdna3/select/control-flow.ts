/**
 * Selects structured control flow. Uniform branches are real ones. A divergent `if` runs both sides under `exec`.
 *
 * A loop that lanes may leave apart is *masked*: a jump in it only takes its lanes out of `exec`, the wave goes on to
 * the end of the body, and repeats while lanes remain. After anything that may have lost all lanes, the rest of the
 * list is skipped. Changes of `exec` at a merge stand in blocks of their own, which are only in the linear graph, so
 * that the moves on a logical edge run under that edge's lanes.
 */
import type { Block as NirBlock, CfList, If, Instr as NirInstr, Loop } from '@tepui/nir';
import { ABSENT, Cfg, Kind, MachineBlock, type Operand } from '../../machine/index.js';
import { op } from '../isa/index.js';
import { exec, liveLanes, SGPR, terminatedLanes, type Block, type Instr } from '../ssa/program.js';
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

export class ControlFlow {
  /** Whether any lane can be here, and whether the wave can. */
  private lanesArrive = true;
  private waveArrives = true;
  private continued: Operand;
  private loop: LoopState | undefined;
  private loopDepth = 0;
  /** The edges that skip the rest of the current list. */
  private skips: Tail[] = [];

  constructor(
    private readonly s: Selection,
    private readonly selectInstr: (instr: NirInstr) => void,
  ) {
    this.continued = s.b.zero;
  }

  /** Builds code that is skipped if `exec` is empty. */
  unlessNoLanes(build: () => void): void {
    const outer = this.skips;
    this.skips = [];
    this.skipIfNoLanes();
    build();
    this.joinSkips(outer);
  }

  selectBody(): void {
    const { s } = this;
    if (s.survey.terminatesInLoop) s.b.control(op.s_mov_b32, terminatedLanes, s.b.zero);
    this.list(s.shader.entry.body);
    if (this.lanesArrive) return;
    // Every lane is discarded, or loops for ever. The epilogue then has nothing to export.
    s.io.locations.clear();
    s.io.builtins.clear();
    if (!this.waveArrives) this.begin([], []);
  }

  private get tail(): Tail {
    return { block: this.s.b.block, continued: this.continued };
  }

  /** Starts a block with these predecessors. */
  private begin(linear: readonly Tail[], logical: readonly Block[]): Block {
    const { b } = this.s;
    const block = b.program.addBlock(new MachineBlock());
    block.loopDepth = this.loopDepth;
    for (const tail of linear) tail.block.linkTo(block, Cfg.linear);
    for (const predecessor of logical) predecessor.linkTo(block, Cfg.logical);
    this.continued = linear.at(0)?.continued ?? b.zero;
    if (linear.some(({ continued }) => continued !== this.continued)) {
      this.continued = b.program.newValue(SGPR);
      block.phis.push(
        b.program.generic(
          Kind.phi,
          [this.continued],
          linear.map(({ continued }) => continued),
        ),
      );
    }
    this.waveArrives = linear.length > 0;
    this.lanesArrive = logical.length > 0;
    this.s.scalarOffsets.clear();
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
  private list(list: CfList): Edge | undefined {
    const outer = this.skips;
    this.skips = [];
    this.s.b.inScope(() => this.listContents(list));
    this.joinSkips(outer);
    return this.lanesArrive ? { from: list.last, block: this.s.b.block } : undefined;
  }

  private listContents(list: CfList): void {
    for (let block = list.first; this.lanesArrive;) {
      this.block(block);
      const node = block.next;
      if (!node) return;
      const flow = this.s.survey.flow.get(node) ?? 0;
      const losesLanes =
        (flow & Flow.termination) !== 0 || (node.kind === 'if' && (flow & Flow.jump) !== 0 && !!this.loop?.masked);
      if (node.kind === 'loop') this.selectLoop(node, flow);
      else if (this.s.divergence.isDivergentIf(node)) this.divergentIf(node, losesLanes);
      else this.uniformIf(node, losesLanes);
      if (losesLanes) this.skipIfNoLanes();
      this.leaveWholeQuadsAfter(node);
      block = node.next;
    }
  }

  private block(block: NirBlock): void {
    for (let instr = block.firstAfterPhis(); instr; instr = instr.next) {
      if (instr.kind === 'jump') this.jump(block, instr.op);
      else if (instr.kind === 'intrinsic' && isDiscard(instr)) this.discard(instr);
      else this.selectInstr(instr);
      this.leaveWholeQuadsAfter(instr);
    }
  }

  private leaveWholeQuadsAfter(place: NirInstr | If | Loop): void {
    const { s } = this;
    if (place !== s.survey.wholeQuadsUntil || !s.tracksLiveLanes || !this.lanesArrive) return;
    s.b.control(op.s_and_b32, exec, exec, liveLanes);
    s.wholeQuads = false;
    if (s.survey.discards) this.skipIfNoLanes();
  }

  private jump(from: NirBlock, kind: 'break' | 'continue' | 'return'): void {
    const { b } = this.s;
    const { loop } = this;
    if (!loop || kind === 'return') throw new Error('a return must be lowered before selection');
    (kind === 'break' ? loop.breaks : loop.continues).push({ from, block: b.block });
    if (loop.masked && kind === 'continue') this.continued = b.alu(op.s_or_b32, exec, this.continued);
    this.lanesArrive = false;
    this.waveArrives = loop.masked;
  }

  private discard(instr: NirInstr): void {
    const { s } = this;
    const { b } = s;
    const condition = instr.srcCount > 0 ? s.word(instr.src(0)) : exec;
    const stops = stopsLanes(instr, s.wholeQuads, s.survey.hasLoops);
    if (!stops || this.loop) {
      const lanes = condition === exec ? exec : b.alu(op.s_and_b32, exec, condition);
      if (stops) b.control(op.s_or_b32, terminatedLanes, terminatedLanes, lanes);
      else b.control(op.s_and_not1_b32, liveLanes, liveLanes, lanes);
    }
    if (stops) b.control(op.s_and_not1_b32, exec, exec, condition);
    else if (instr.block.list.owner.kind !== 'function') return;
    // Outside control flow, the quads that have only helpers left can stop.
    else b.control(op.s_and_b32, exec, exec, b.alu(op.s_wqm_b32, liveLanes));
    this.skipIfNoLanes();
  }

  /** After a jump the wave goes on with no lanes. */
  private clearExecIfJumped(): void {
    if (this.lanesArrive || !this.waveArrives) return;
    this.begin([this.tail], []);
    this.s.b.control(op.s_mov_b32, exec, this.s.b.zero);
  }

  private uniformIf(node: If, losesLanes: boolean): void {
    const { s } = this;
    s.booleans.branchUnless(s.word(node.condition));
    const branch = this.tail;
    const edges: Edge[] = [];
    const tails: Tail[] = [];
    for (const list of [node.thenList, node.elseList]) {
      this.begin([branch], [branch.block]);
      const edge = this.list(list);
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

  /** Notes where divergent control flow starts, for as long as `build` runs. */
  private diverge(marker: Instr, build: () => void): void {
    const { s } = this;
    const outer = s.beforeDivergence;
    s.beforeDivergence ??= { block: s.b.block, marker };
    build();
    s.beforeDivergence = outer;
  }

  private divergentIf(node: If, losesLanes: boolean): void {
    const { s } = this;
    const { b } = s;
    // An empty side had best come second, where it needs no change of `exec`.
    const exchanged = node.thenList.isEmpty();
    const [first, second] = exchanged ? [node.elseList, node.thenList] : [node.thenList, node.elseList];
    const condition = exchanged ? s.booleans.not(s.word(node.condition)) : s.word(node.condition);
    const opposite = s.booleans.negated(condition);
    const saved = b.program.newValue(SGPR);
    const before = b.block;
    const marker = b.control(
      opposite === undefined ? op.s_and_saveexec_b32 : op.s_and_not0_saveexec_b32,
      saved,
      opposite ?? condition,
    );
    const edges: Edge[] = [];
    const side = (list: CfList): boolean => {
      const branch = this.branchIfNoLanes();
      this.begin([branch], [before]);
      const edge = this.list(list);
      const isPlainElse = list === second && list.isEmpty();
      if (edge) edges.push(isPlainElse ? { ...edge, early: { block: before, marker } } : edge);
      const end = this.waveArrives ? [this.tail] : [];
      this.begin([...end, this.takenEdge(branch)], []);
      return edge !== undefined;
    };

    this.diverge(marker, () => {
      if (!losesLanes) {
        side(first);
        b.control(op.s_and_not1_b32, exec, saved, exec);
        side(second);
        b.control(op.s_mov_b32, exec, saved);
        return;
      }
      const survivors = side(first) ? b.alu(op.s_mov_b32, exec) : b.zero;
      b.control(opposite === undefined ? op.s_and_not1_b32 : op.s_and_b32, exec, saved, opposite ?? condition);
      if (!side(second)) b.control(op.s_mov_b32, exec, survivors);
      else if (survivors !== b.zero) b.control(op.s_or_b32, exec, exec, survivors);
    });
    this.merge(node, [this.tail], edges, { byCondition: condition });
  }

  private selectLoop(node: Loop, flow: number): void {
    const { b } = this.s;
    const state: LoopState = {
      masked: (flow & (Flow.divergentJump | Flow.termination)) !== 0,
      breaks: [],
      continues: [],
    };
    const { continued } = this;
    if (!state.masked) {
      this.loopBody(node, state, false);
      this.merge(
        node,
        state.breaks.map(({ block }) => ({ block, continued })),
        state.breaks,
        'together',
      );
      return;
    }
    const saved = b.program.newValue(SGPR);
    this.diverge(b.control(op.s_mov_b32, saved, exec), () => {
      const exits = this.loopBody(node, state, (flow & Flow.continue) !== 0);
      if (exits.length === 0) return;
      this.begin(
        exits.map(({ block }) => ({ block, continued })),
        [],
      );
      if (flow & Flow.termination) b.control(op.s_and_not1_b32, exec, saved, terminatedLanes);
      else b.control(op.s_mov_b32, exec, saved);
    });
    this.merge(node, this.waveArrives ? [this.tail] : [], state.breaks, 'apart');
  }

  /** Returns the ways that the wave leaves a masked loop. */
  private loopBody(node: Loop, state: LoopState, gathersLanes: boolean): Tail[] {
    const { b } = this.s;
    const [outerLoop, outerSkips] = [this.loop, this.skips];
    const entry: Edge = { from: node.prev, block: b.block };
    this.loop = state;
    this.skips = [];
    this.loopDepth++;
    const header = this.begin([{ block: b.block, continued: b.zero }], [b.block]);
    const completePhis = selectHeaderPhis(this.s, node.body.first, entry, gathersLanes);
    b.inScope(() => this.listContents(node.body));
    const backEdges = this.lanesArrive
      ? [...state.continues, { from: node.body.last, block: b.block }]
      : state.continues;
    for (const { block } of backEdges) block.linkTo(header, Cfg.logical);

    let exits: Tail[];
    if (gathersLanes) {
      this.clearExecIfJumped();
      this.begin(this.takeExits(outerSkips), []);
      b.control(op.s_or_b32, exec, exec, this.continued);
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
