/**
 * Lowers the demand for one register file to what it has. Within a block, the value that is next used furthest away
 * leaves first. A value that leaves anywhere is stored once, at its definition, and enters no block in a register; so
 * reloads are local to a block, and SSA needs no repair. A first walk finds those values, and a second one rewrites.
 */
import { definitions } from './dead-code.js';
import { capacity } from './demand.js';
import { ABSENT, isValue, Kind, type MachineBlock, type MachineFunction, type MachineInstr } from './ir.js';
import type { Liveness } from './liveness.js';

/** Leaves `liveness` stale. Follow it with `assignSlots`. */
export function spill<D>(fn: MachineFunction<D>, liveness: Liveness, file: number): void {
  const spiller = new Spiller(fn, liveness, file);
  for (const block of fn.blocks) spiller.walk(block, undefined);
  for (const block of fn.blocks) spiller.rewrite(block);
  for (const block of fn.blocks) spiller.rewritePhis(block);
}

const afterBlock = 1 << 30;
const never = -1;

class Spiller<D> {
  private readonly capacity: number;
  private readonly definition: (MachineInstr<D> | undefined)[];
  private readonly spilled: Uint8Array;
  /** Uses, weighted by loop depth: what reloading the value everywhere would cost. */
  private readonly cost: Float64Array;
  private readonly nextUse: Int32Array;
  /** The values in registers, each with the name that it has there. */
  private readonly active = new Map<number, number>();
  /** How many registers those take. */
  private occupied = 0;

  constructor(
    private readonly fn: MachineFunction<D>,
    private readonly liveness: Liveness,
    private readonly file: number,
  ) {
    // Room for one value is kept for copies from slot to slot.
    const { count, reserved } = fn.files[file];
    const widest = fn.widestRange[file];
    this.capacity = widest === undefined ? count - reserved.length - 1 : capacity(fn, file) - widest;
    this.definition = definitions(fn);
    this.spilled = new Uint8Array(fn.valueCount);
    this.cost = new Float64Array(fn.valueCount);
    this.nextUse = new Int32Array(fn.valueCount);
    for (const block of fn.blocks) {
      const weight = 8 ** Math.min(block.loopDepth, 4);
      for (const instr of [...block.phis, ...block.instrs]) {
        for (const use of instr.uses) if (isValue(use) && !this.constantCopy(use)) this.cost[use] += weight;
      }
    }
  }

  rewrite(block: MachineBlock<D>): void {
    const out: MachineInstr<D>[] = [];
    this.walk(block, out);
    block.instrs = out;
  }

  /** With no `out`, any value may leave, and is marked. With one, only marked values do, and the code is written. */
  walk(block: MachineBlock<D>, out: MachineInstr<D>[] | undefined): void {
    const { active, spilled, nextUse } = this;
    const following = this.scanUses(block);
    active.clear();
    this.occupied = 0;
    const entering = [...this.liveness.liveIn[block.index], ...block.phis.map((phi) => phi.defs[0])];
    for (const value of entering) if (this.inFile(value) && !spilled[value]) this.admit(value, value);
    this.evict(this.occupied - this.capacity, [], out !== undefined);
    for (const value of entering) this.dropIfDone(value);

    for (const instr of block.instrs) {
      const uses = instr.uses.filter((use) => this.inFile(use));
      const defs = instr.defs.filter((def) => this.inFile(def));
      const missing = new Set(uses.filter((use) => !active.has(use)));
      const needed = [...missing, ...defs].reduce((sum, value) => sum + this.fn.widthOf[value], 0);
      this.evict(this.occupied + needed - this.capacity, uses, out !== undefined);
      for (const value of missing) this.admit(value, out ? this.reload(value, value, out) : value);
      if (out) {
        instr.uses = instr.uses.map((use) => active.get(use) ?? use);
        out.push(instr);
        for (const def of defs) if (spilled[def] && !this.constantCopy(def)) out.push(this.fn.spill(def, def));
      }
      for (const def of defs) this.admit(def, def);
      for (const value of [...uses, ...defs]) nextUse[value] = following.pop() ?? never;
      for (const value of [...uses, ...defs]) this.dropIfDone(value);
    }
  }

  /** A spilled phi becomes stores in its predecessors. Those come before the reloads for the other phis. */
  rewritePhis(block: MachineBlock<D>): void {
    const { fn, spilled } = this;
    const phis = block.phis.filter((phi) => this.inFile(phi.defs[0]));
    const sources = new Set(phis.flatMap((phi) => phi.uses));
    const predecessors = block.predecessors[fn.files[this.file].cfg];
    const edgeCode = predecessors.map((): MachineInstr<D>[] => []);
    const entryCode: MachineInstr<D>[] = [];

    for (const { defs, uses } of phis.filter((phi) => spilled[phi.defs[0]])) {
      // If another phi reads this one's old value, the new one waits in a slot of its own.
      const slot = sources.has(defs[0]) ? fn.newLike(defs[0]) : defs[0];
      if (slot !== defs[0]) entryCode.push(this.fn.spill(this.reload(defs[0], slot, entryCode), defs[0]));
      uses.forEach((use, edge) => {
        if (use !== ABSENT) edgeCode[edge].push(this.fn.spill(this.inRegister(use, defs[0], edgeCode[edge]), slot));
      });
    }
    block.phis = block.phis.filter((phi) => !spilled[phi.defs[0]]);
    for (const phi of phis.filter(({ defs }) => !spilled[defs[0]])) {
      phi.uses = phi.uses.map((use, edge) => (isValue(use) ? this.inRegister(use, use, edgeCode[edge]) : use));
    }
    edgeCode.forEach((code, edge) => code.forEach((instr) => predecessors[edge].append(instr)));
    if (entryCode.length > 0) block.instrs = [...entryCode, ...block.instrs];
  }

  private inFile(operand: number): boolean {
    return isValue(operand) && this.fn.fileOf[operand] === this.file;
  }

  /** The instruction that makes `value` from a constant, which is cheaper to repeat than to reload. */
  private constantCopy(value: number): MachineInstr<D> | undefined {
    const instr = this.definition[value];
    return instr?.kind === Kind.copy && !isValue(instr.uses[0]) ? instr : undefined;
  }

  /** Sets `nextUse` for the block's start. Returns a stack of the next use after each use and definition. */
  private scanUses(block: MachineBlock<D>): number[] {
    const { nextUse } = this;
    const { instrs } = block;
    for (const instr of [...block.phis, ...instrs])
      for (const def of instr.defs) if (isValue(def)) nextUse[def] = never;
    for (const value of this.liveness.liveIn[block.index]) nextUse[value] = never;
    for (const value of this.liveness.liveOut[block.index]) nextUse[value] = afterBlock;
    const following: number[] = [];
    for (let i = instrs.length - 1; i >= 0; i--) {
      const touched = [...instrs[i].uses, ...instrs[i].defs].filter((operand) => this.inFile(operand));
      for (const value of touched.reverse()) following.push(nextUse[value]);
      for (const value of touched) nextUse[value] = i;
    }
    return following;
  }

  private dropIfDone(value: number): void {
    const next = this.nextUse[value];
    if (next === never || (next === afterBlock && this.spilled[value])) this.dismiss(value);
  }

  private admit(value: number, name: number): void {
    this.active.set(value, name);
    this.occupied += this.fn.widthOf[value];
  }

  private dismiss(value: number): void {
    if (this.active.delete(value)) this.occupied -= this.fn.widthOf[value];
  }

  /** Frees `count` registers. */
  private evict(count: number, keep: readonly number[], onlySpilled: boolean): void {
    if (count <= 0) return;
    const { nextUse, cost, spilled } = this;
    const candidates = [...this.active.keys()].filter((v) => !keep.includes(v) && (!onlySpilled || spilled[v]));
    const order = (a: number, b: number): number => nextUse[b] - nextUse[a] || cost[a] - cost[b];
    const needsOne = count === 1 && candidates.length > 0;
    const goal = this.occupied - count;
    for (const value of needsOne ? [candidates.reduce((a, b) => (order(a, b) <= 0 ? a : b))] : candidates.sort(order)) {
      spilled[value] = 1;
      this.dismiss(value);
      if (this.occupied <= goal) return;
    }
    throw new Error('an instruction needs more registers than there are');
  }

  /** A constant is copied to a value like `model`. */
  private inRegister(operand: number, model: number, out: MachineInstr<D>[]): number {
    if (isValue(operand)) return this.spilled[operand] ? this.reload(operand, operand, out) : operand;
    const value = this.fn.newLike(model, 0);
    out.push(this.fn.copy(value, operand));
    return value;
  }

  private reload(value: number, slot: number, out: MachineInstr<D>[]): number {
    const { fn } = this;
    const fresh = fn.newLike(value);
    const constant = this.constantCopy(value);
    out.push(constant ? fn.copy(fresh, constant.uses[0]) : fn.reload(fresh, slot));
    return fresh;
  }
}
