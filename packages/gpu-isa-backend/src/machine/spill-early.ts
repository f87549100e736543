/**
 * Spills before liveness is known, where far more values cross blocks than a file can hold. Liveness lists each value
 * in each block that it lives through, so thousands of values over thousands of blocks would take quadratic time and
 * memory. Here a lifetime is only a span of blocks. What is left over is for `spill`.
 */
import { capacity } from './demand.js';
import { ABSENT, isValue, type MachineBlock, type MachineFunction, type MachineInstr } from './ir.js';
import { definingBlocks } from './liveness.js';
import { innermostLoops, lastOnTheWay, type Loop } from './loops.js';
import { SpillCode } from './spill-code.js';

/** With fewer blocks than this, liveness is cheap, and `spill` chooses better. */
const leastBlocks = 256;
/** As parts of a file's capacity: how many spans must overlap before any is spilled, and how many are then kept. */
const crowded = 1.5;
const kept = 0.75;
/** A phi with this many edges has its slot filled where its sources are defined. */
const manyEdges = 4;

export function spillEarly<D>(fn: MachineFunction<D>): void {
  if (fn.blocks.length < leastBlocks) return;
  const loops = innermostLoops(fn);
  for (let file = 0; file < fn.files.length; file++) new EarlySpiller(fn, loops, file).run();
}

class EarlySpiller<D> {
  private readonly defBlock: Int32Array;
  /** For each value of the file that leaves its block or is a phi, the last block that it may live in; else -1. */
  private readonly lastBlock: Int32Array;
  /** For each of those, how often other blocks use it. Each use would be a reload. */
  private readonly useCount: Int32Array;

  constructor(
    private readonly fn: MachineFunction<D>,
    private readonly loops: readonly (Loop | undefined)[],
    private readonly file: number,
  ) {
    this.defBlock = definingBlocks(fn);
    this.lastBlock = fn.arena.table(fn.valueCount, -1);
    this.useCount = fn.arena.table(fn.valueCount);
    for (const block of fn.blocks) {
      const edges = block.predecessors[fn.files[file].cfg];
      for (const { defs, uses } of this.phisOf(block)) {
        this.extend(defs[0], block.index);
        uses.forEach((use, edge) => this.extend(use, edges[edge].index));
      }
      for (const { uses } of block.instrs)
        for (const use of uses) if (isValue(use) && this.defBlock[use] !== block.index) this.extend(use, block.index);
    }
  }

  run(): void {
    const { fn, file, defBlock, lastBlock } = this;
    const spans: number[] = [];
    for (let value = 0; value < lastBlock.length; value++) if (lastBlock[value] >= 0) spans.push(value);
    spans.sort((a, b) => defBlock[a] - defBlock[b]);
    if (this.excess(spans, crowded * capacity(fn, file)).length === 0) return;

    const code = new SpillCode(fn, file);
    for (const value of this.excess(spans, kept * capacity(fn, file))) code.spilled[value] = 1;
    /** For each value, the slots of phis that it goes to at once. */
    const forwarded = new Map<number, number[]>();
    for (const block of fn.blocks) {
      if (block.predecessors[fn.files[file].cfg].length < manyEdges || this.loops[block.index]?.first === block.index)
        continue;
      for (const phi of this.phisOf(block)) {
        if (phi.uses.some((use) => isValue(use) && code.spilled[use])) code.spilled[phi.defs[0]] = 1;
        if (code.spilled[phi.defs[0]]) this.forwardSources(block, phi, forwarded);
      }
    }
    for (const block of fn.blocks) this.rewrite(block, code, forwarded);
    for (const block of fn.blocks) code.rewritePhis(block);
  }

  private phisOf({ phis }: MachineBlock<D>): MachineInstr<D>[] {
    return phis.filter(({ defs }) => this.fn.fileOf[defs[0]] === this.file);
  }

  private extend(operand: number, block: number): void {
    if (!isValue(operand) || this.fn.fileOf[operand] !== this.file) return;
    const last = lastOnTheWay(this.loops, this.defBlock[operand], block);
    this.lastBlock[operand] = Math.max(this.lastBlock[operand], last);
    this.useCount[operand]++;
  }

  /** The values that must leave for no more than `room` registers to be taken. Those that last longest for each use go. */
  private excess(spans: readonly number[], room: number): number[] {
    const { defBlock, lastBlock, useCount } = this;
    const { widthOf } = this.fn;
    const leaving: number[] = [];
    let active: number[] = [];
    let taken = 0;
    for (const value of spans) {
      active.push(value);
      taken += widthOf[value];
      if (taken <= room) continue;
      active = active.filter((other) => lastBlock[other] >= defBlock[value]);
      taken = active.reduce((sum, other) => sum + widthOf[other], 0);
      const idleness = (other: number): number => (lastBlock[other] - defBlock[value]) / useCount[other];
      while (taken > room) {
        const idlest = active.reduce((a, b) => (idleness(b) >= idleness(a) ? b : a));
        active.splice(active.indexOf(idlest), 1);
        taken -= widthOf[idlest];
        leaving.push(idlest);
      }
    }
    return leaving;
  }

  /**
   * The exit of a loop with many breaks has the same few sources on all its edges. A source that is stored in the phi's
   * slot where it is defined is still there on each edge that it reaches before another source can be defined.
   */
  private forwardSources(
    block: MachineBlock<D>,
    { defs, uses }: MachineInstr<D>,
    forwarded: Map<number, number[]>,
  ): void {
    const { defBlock } = this;
    const edges = block.predecessors[this.fn.files[this.file].cfg];
    const sources = [...new Set(uses)].filter(isValue).sort((a, b) => defBlock[a] - defBlock[b]);
    /** For each source, the first block from its own on that defines another. */
    const replacedAt = new Map<number, number>();
    sources.forEach((source, i) => {
      const sharesBlock = i > 0 && defBlock[sources[i - 1]] === defBlock[source];
      replacedAt.set(
        source,
        sharesBlock ? defBlock[source] : i + 1 < sources.length ? defBlock[sources[i + 1]] : Infinity,
      );
    });
    const stored = new Set<number>();
    uses.forEach((use, edge) => {
      if (!isValue(use)) return;
      // Past the phi itself, another edge may have filled the slot.
      const limit = Math.min(replacedAt.get(use) ?? 0, block.index);
      if (lastOnTheWay(this.loops, defBlock[use], edges[edge].index) >= limit) return;
      stored.add(use);
      uses[edge] = ABSENT;
    });
    for (const source of stored) forwarded.set(source, [...(forwarded.get(source) ?? []), defs[0]]);
  }

  private rewrite(block: MachineBlock<D>, code: SpillCode<D>, forwarded: ReadonlyMap<number, number[]>): void {
    const out: MachineInstr<D>[] = [];
    const inRegister = (use: number): number => (isValue(use) && code.spilled[use] ? code.reload(use, use, out) : use);
    for (const { defs } of block.phis)
      for (const slot of forwarded.get(defs[0]) ?? []) out.push(this.fn.spill(inRegister(defs[0]), slot));
    for (const instr of block.instrs) {
      instr.uses = instr.uses.map(inRegister);
      out.push(instr);
      for (const def of instr.defs.filter(isValue)) {
        code.store(def, out);
        for (const slot of forwarded.get(def) ?? []) out.push(this.fn.spill(def, slot));
      }
    }
    block.instrs = out;
  }
}
