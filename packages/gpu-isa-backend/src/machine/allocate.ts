/**
 * Register allocation on SSA, in one walk over the blocks. A value is not bound to one register: it is moved when a
 * tuple needs it or its place, and the edges into a merge repair any disagreement. Where the free registers are too
 * scattered for a range, the whole file is compacted. So the walk succeeds whenever the demand fits, which `spill`
 * sees to.
 */
import { Affinities } from './affinities.js';
import { RegisterChooser } from './choose-register.js';
import {
  ABSENT,
  Cfg,
  Effect,
  isValue,
  Kind,
  type MachineBlock,
  type MachineFunction,
  type MachineInstr,
} from './ir.js';
import { isConstrained } from './isolate-operands.js';
import { Insertions } from './lists.js';
import { LastUses, NEVER_USED, type Liveness } from './liveness.js';
import { Moves, NoRoom, RegisterState } from './register-state.js';

/** What `allocateRegisters` found. */
export interface Allocation {
  /** For each file, the highest register used, counted from its first, plus one. */
  readonly used: readonly number[];
  /** For each block, the values that are live into it, and their registers. One that no path has defined may have -1. */
  readonly liveIn: Liveness['liveIn'];
  readonly entryRegisters: readonly (readonly number[])[];
}

/** Sets the registers of every instruction and phi, and adds the moves that make them true. */
export function allocateRegisters<D>(
  fn: MachineFunction<D>,
  liveness: Liveness,
  peakDemand: readonly number[],
): Allocation {
  return new Allocator(fn, liveness, peakDemand).run();
}

const noRegisters: readonly number[] = [];
/** The lists of one register, which most results are. Each is made on first use, and shared. */
const singletons: (readonly number[] | undefined)[] = [];
const only = (register: number): readonly number[] => (singletons[register + 1] ??= [register]);
const graphs = [Cfg.logical, Cfg.linear];

/** Whether the edges into a block can have moves. */
const isMerge = <D>(block: MachineBlock<D>, cfg: Cfg): boolean =>
  block.predecessors[cfg].length > 1 || block.phis.length > 0;

class Allocator<D> {
  private readonly state: RegisterState<D>;
  private readonly chooser: RegisterChooser<D>;
  private readonly lastUses: LastUses;
  private readonly lastUse: Int32Array;
  private readonly entryRegisters: (readonly number[])[] = [];
  private readonly exitRegisters: (readonly number[])[] = [];
  /** What `loadExit` last found for each value, valid if `loadedAt` holds the current `loads`. */
  private readonly atExit: Int32Array;
  private readonly loadedAt: Int32Array;
  private loads = 0;
  /** For each length, the last list that `registersAtEdge` gave. */
  private readonly edgeLists: (readonly number[] | undefined)[] = [];
  private readonly moves = new Insertions<MachineInstr<D>>();

  constructor(
    private readonly fn: MachineFunction<D>,
    private readonly liveness: Liveness,
    peakDemand: readonly number[],
  ) {
    this.state = new RegisterState(fn, peakDemand);
    this.lastUses = new LastUses(fn, liveness);
    this.lastUse = this.lastUses.table;
    this.chooser = new RegisterChooser(fn, this.state, new Affinities(fn, this.lastUses));
    this.atExit = fn.arena.table(fn.valueCount);
    this.loadedAt = fn.arena.table(fn.valueCount);
  }

  run(): Allocation {
    const { fn, state, liveness } = this;
    for (const block of fn.blocks) {
      const { index, instrs, phis } = block;
      if (instrs.length > 0 || phis.length > 0) this.lastUses.mark(block);
      if (this.continuesPrevious(block)) this.entryRegisters.push(this.exitRegisters[index - 1]);
      else this.enter(block);
      for (let i = 0; i < instrs.length; i++, state.now++) {
        if (!this.allocateSimply(instrs[i], i)) this.allocate(instrs[i], i);
      }
      block.instrs = this.moves.applyTo(block.instrs);
      this.exitRegisters.push(this.registersAtEdge(liveness.liveOut[index]));
    }
    for (const block of fn.blocks) {
      if (isMerge(block, Cfg.logical)) this.repairEdges(block, Cfg.logical);
      if (isMerge(block, Cfg.linear)) this.repairEdges(block, Cfg.linear);
    }
    const used = fn.files.map((file, i) => state.usedEnd[i] - file.first);
    return { used, liveIn: liveness.liveIn, entryRegisters: this.entryRegisters };
  }

  /** Whether the registers are already as `enter` would make them. */
  private continuesPrevious({ index, phis, predecessors }: MachineBlock<D>): boolean {
    const { liveIn, liveOut } = this.liveness;
    if (index === 0 || phis.length > 0 || liveIn[index] !== liveOut[index - 1]) return false;
    const previous = this.fn.blocks[index - 1];
    const [logical, linear] = [predecessors[Cfg.logical].at(-1), predecessors[Cfg.linear].at(-1)];
    return linear === previous && logical === previous && !this.exitRegisters[index - 1].includes(-1);
  }

  /** Values seldom move, so most blocks can share the list of an earlier one. */
  private registersAtEdge(values: readonly number[]): readonly number[] {
    const { registerOf } = this.state;
    const known = this.edgeLists[values.length];
    let same = 0;
    if (known) while (same < values.length && known[same] === registerOf[values[same]]) same++;
    return known && same === values.length ? known : (this.edgeLists[values.length] = this.registersOf(values));
  }

  private loadExit({ index }: MachineBlock<D>, cfg: Cfg): void {
    const { atExit, loadedAt, loads } = this;
    const { files, fileOf } = this.fn;
    const values = this.liveness.liveOut[index];
    const registers = this.exitRegisters[index];
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      if (files[fileOf[value]].cfg !== cfg) continue;
      atExit[value] = registers[i];
      loadedAt[value] = loads;
    }
  }

  /** Where an operand is at the loaded exits; -1 if it is no value, or undefined there. */
  private exitRegister(operand: number): number {
    return isValue(operand) && this.loadedAt[operand] === this.loads ? this.atExit[operand] : -1;
  }

  /** Takes over the registers of the last predecessor, which is the side of a branch that is most often empty. */
  private enter(block: MachineBlock<D>): void {
    const { state } = this;
    state.clear();
    this.loads++;
    const primary = [this.loadLastExit(block, Cfg.logical), this.loadLastExit(block, Cfg.linear)];

    const liveIn = this.liveness.liveIn[block.index];
    let placed = 0;
    for (let i = 0; i < liveIn.length; i++) {
      const register = this.exitRegister(liveIn[i]);
      if (register < 0) continue;
      state.place(liveIn[i], register);
      placed++;
    }
    for (let i = 0; i < liveIn.length && placed < liveIn.length; i++) {
      const value = liveIn[i];
      if (this.exitRegister(value) >= 0) continue;
      const last = state.registerOf[value];
      state.place(value, state.isFree(last, this.fn.widthOf[value]) ? last : this.chooseAtEntry(value));
    }
    if (block.phis.length > 0) this.placePhis(block, primary);
    const entry = this.registersAtEdge(liveIn);
    this.entryRegisters.push(state.takeMoves() ? this.moveAtEntry(block, entry) : entry);
  }

  private chooseAtEntry(value: number): number {
    try {
      return this.chooser.choose([value], 0, 1);
    } catch (error) {
      if (!(error instanceof NoRoom)) throw error;
      this.state.compact(error.file, []);
      return this.chooser.choose([value], 0, 1);
    }
  }

  /**
   * Values had to make way for a range. The edges into a merge will move them, but any other block must itself. Returns
   * the registers with which the block is then entered.
   */
  private moveAtEntry(block: MachineBlock<D>, wanted: readonly number[]): number[] {
    const { fn } = this;
    const moves = new Moves();
    const entry = this.liveness.liveIn[block.index].map((value, i) => {
      if (isMerge(block, fn.cfgOf(value))) return wanted[i];
      const from = this.exitRegister(value);
      if (from >= 0) moves.add(value, from, wanted[i], fn.widthOf[value]);
      return from;
    });
    const instr = moves.toInstr(fn);
    if (instr) this.moves.addBefore(0, instr);
    this.state.unlock();
    return entry;
  }

  /** Loads the exit of the last predecessor that comes before the block. Returns the number of its edge, or -1. */
  private loadLastExit(block: MachineBlock<D>, cfg: Cfg): number {
    const predecessors = block.predecessors[cfg];
    let edge = predecessors.length - 1;
    while (edge >= 0 && predecessors[edge].index >= block.index) edge--;
    if (edge >= 0) this.loadExit(predecessors[edge], cfg);
    return edge;
  }

  /** @param primary For each graph, the edge whose exit is loaded. */
  private placePhis(block: MachineBlock<D>, primary: readonly number[]): void {
    const { state, chooser } = this;
    let unplaced = block.phis.filter((phi) => !this.joinSource(phi, primary[this.fn.cfgOf(phi.defs[0])]));
    // The others follow their source on another edge. In nested `if`s, each merge would otherwise move every phi again.
    for (const cfg of graphs) {
      for (let edge = primary[cfg] - 1; edge >= 0 && unplaced.length > 0; edge--) {
        if (block.predecessors[cfg][edge].index >= block.index) continue;
        this.loads++;
        this.loadExit(block.predecessors[cfg][edge], cfg);
        unplaced = unplaced.filter((phi) => !this.joinSource(phi, edge));
      }
    }
    for (const { defs } of unplaced) chooser.assign(defs[0], this.chooseAtEntry(defs[0]));
    for (const phi of block.phis) {
      phi.defRegisters = only(state.registerOf[phi.defs[0]]);
      if (this.lastUse[phi.defs[0]] === NEVER_USED) state.release(phi.defs[0]);
    }
  }

  /** Gives a phi the register that its source has at the loaded exit, if that is free. */
  private joinSource({ defs, uses }: MachineInstr<D>, edge: number): boolean {
    const register = edge < uses.length ? this.exitRegister(uses[edge]) : -1;
    if (register < 0 || !this.state.isFree(register, this.fn.widthOf[defs[0]])) return false;
    this.chooser.assign(defs[0], register);
    return true;
  }

  /**
   * Most instructions have one result, and no constraint, and find a register free. For those this does what `allocate`
   * would. If it returns false, `allocate` can go on from where it stopped.
   */
  private allocateSimply(instr: MachineInstr<D>, index: number): boolean {
    const { state, lastUse } = this;
    const { defs, uses } = instr;
    if (defs.length !== 1 || instr.kind !== Kind.target || instr.effects !== 0 || isConstrained(instr)) return false;
    const result = defs[0];
    if (!isValue(result) || instr.fixedDefs !== undefined || lastUse[result] === NEVER_USED) return false;
    for (let i = 0; i < uses.length; i++) {
      const use = uses[i];
      if (isValue(use) && lastUse[use] === index) state.release(use);
    }
    const register = this.chooser.chooseFree(result);
    if (register < 0) return false;
    this.chooser.assign(result, register);
    instr.useRegisters = this.registersOf(uses);
    instr.defRegisters = only(register);
    return true;
  }

  private allocate(instr: MachineInstr<D>, index: number): void {
    const { state, lastUse } = this;
    const { defs, uses } = instr;
    const early = (instr.effects & Effect.earlyClobber) !== 0;
    try {
      this.placeOperands(instr, index, early);
    } catch (error) {
      if (!(error instanceof NoRoom)) throw error;
      this.compactFor(instr, error.file);
      this.placeOperands(instr, index, early);
    }
    const moves = state.takeMoves();
    if (moves) this.moves.addBefore(index, moves);

    instr.useRegisters = this.registersOf(uses);
    instr.defRegisters = this.registersOf(defs);
    if (early) this.releaseDying(uses, index);
    for (let i = 0; i < defs.length; i++) {
      if (!isValue(defs[i]) || lastUse[defs[i]] !== NEVER_USED) continue;
      state.release(defs[i]);
      // A load fills the register even so, and whatever took it would have to wait for that.
      const register = state.registerOf[defs[i]];
      state.wantedUntil[register] = Math.max(state.wantedUntil[register], state.now + instr.latency);
    }
  }

  private placeOperands(instr: MachineInstr<D>, index: number, isEarlyClobber: boolean): void {
    if (instr.useWidths ?? instr.fixedUses) this.gatherOperands(instr);
    if (!isEarlyClobber) this.releaseDying(instr.uses, index);
    if (instr.kind === Kind.copy && !isValue(instr.uses[0])) this.chooser.makeRoomForCopy(instr.defs[0]);
    this.placeResults(instr);
  }

  /** Goes back to the state before the instruction, and brings the free registers of a file together. */
  private compactFor({ defs, uses, useWidths = [] }: MachineInstr<D>, file: number): void {
    const { state } = this;
    for (const def of defs) if (isValue(def)) state.release(def);
    state.undoMoves();
    for (const use of uses) if (isValue(use)) state.place(use, state.registerOf[use]);
    const rest = uses.slice();
    const tuples = useWidths.map((width) => rest.splice(0, width));
    state.compact(
      file,
      tuples.filter((members) => members.length > 1 && this.fn.fileOf[members[0]] === file),
    );
  }

  private registerOf(operand: number): number {
    return isValue(operand) ? this.state.registerOf[operand] : -1;
  }

  /** Most lists are short, and an array literal is the quickest to make. */
  private registersOf(operands: readonly number[]): readonly number[] {
    const { length } = operands;
    if (length === 0) return noRegisters;
    if (length === 1) return only(this.registerOf(operands[0]));
    if (length === 2) return [this.registerOf(operands[0]), this.registerOf(operands[1])];
    if (length === 3) return [this.registerOf(operands[0]), this.registerOf(operands[1]), this.registerOf(operands[2])];
    const registers = operands.slice();
    for (let i = 0; i < length; i++) registers[i] = this.registerOf(operands[i]);
    return registers;
  }

  private releaseDying(uses: readonly number[], index: number): void {
    const { state } = this;
    for (let i = 0; i < uses.length; i++) {
      const use = uses[i];
      if (!isValue(use) || this.lastUse[use] !== index) continue;
      state.release(use);
      state.stamp(state.freedAt, use);
    }
  }

  private gatherOperands({ uses, useWidths, fixedUses }: MachineInstr<D>): void {
    const { state } = this;
    for (let start = 0, operand = 0; fixedUses && start < uses.length; operand++) {
      const width = useWidths?.[operand] ?? 1;
      if (fixedUses[operand] >= 0) state.gather(uses.slice(start, start + width), fixedUses[operand]);
      start += width;
    }
    // The tuples that are already in place are locked first, so that no other pushes them out.
    const scattered: number[][] = [];
    for (let start = 0, operand = 0; useWidths && start < uses.length; start += useWidths[operand++]) {
      const width = useWidths[operand];
      if (width === 1 || (fixedUses?.[operand] ?? -1) >= 0 || this.lockIfInPlace(uses, start, width)) continue;
      scattered.push(uses.slice(start, start + width));
    }
    for (const members of scattered) state.gather(members, -1);
  }

  private lockIfInPlace(uses: readonly number[], start: number, width: number): boolean {
    const { state } = this;
    const file = this.fn.fileOf[uses[start]];
    const base = state.registerOf[uses[start]];
    if (!state.fits(uses[start], width, base, state.hardEnd[file])) return false;
    for (let i = 1; i < width; i++) if (state.registerOf[uses[start + i]] !== base + i) return false;
    for (let i = 0; i < width; i++) state.lockedAt[base + i] = state.now;
    return true;
  }

  private placeResults({ defs, uses, defWidths, fixedDefs, tied }: MachineInstr<D>): void {
    const { state, chooser } = this;
    for (let start = 0, operand = 0, width: number; start < defs.length; operand++, start += width) {
      width = defWidths?.[operand] ?? 1;
      if (!isValue(defs[start])) continue;
      const file = this.fn.fileOf[defs[start]];
      let base = fixedDefs?.[operand] ?? -1;
      if (operand === 0 && tied >= 0) base = state.registerOf[uses[tied]];
      else if (base < 0) base = chooser.choose(defs, start, width);
      else if (state.makeRoom(defs[start], width, state.hardEnd[file], base) < 0) throw new NoRoom(file, width);
      for (let i = 0; i < width; i++) {
        chooser.assign(defs[start + i], base + i);
        state.stamp(state.lockedAt, defs[start + i]);
      }
    }
  }

  private repairEdges(block: MachineBlock<D>, cfg: Cfg): void {
    const { index, phis, predecessors } = block;
    const { liveIn, liveOut } = this.liveness;
    predecessors[cfg].forEach(({ index: from }, edge) => {
      const agrees = liveOut[from] === liveIn[index] && this.exitRegisters[from] === this.entryRegisters[index];
      if (!agrees || phis.length > 0) this.repairEdge(block, cfg, edge);
    });
  }

  /** Ends a predecessor with the moves that put live values and phi sources where `block` expects them. */
  private repairEdge(block: MachineBlock<D>, cfg: Cfg, edge: number): void {
    const predecessor = block.predecessors[cfg][edge];
    const liveIn = this.liveness.liveIn[block.index];
    this.loads++;
    this.loadExit(predecessor, cfg);
    const { fn } = this;
    const moves = new Moves();
    const move = (operand: number, register: number, width: number): void => {
      const source = this.exitRegister(operand);
      if (source === register || (source < 0 && operand >= ABSENT)) return;
      moves.add(operand, source, register, width);
    };
    for (let i = 0; i < liveIn.length; i++) move(liveIn[i], this.entryRegisters[block.index][i], fn.widthOf[liveIn[i]]);
    for (const { defs, uses, defRegisters } of block.phis)
      if (fn.cfgOf(defs[0]) === cfg) move(uses[edge], defRegisters[0], fn.widthOf[defs[0]]);
    const instr = moves.toInstr(fn);
    if (!instr) return;
    if (predecessor.successors[cfg].length > 1) throw new Error(`the edge into block ${block.index} is critical`);
    predecessor.append(instr);
  }
}
