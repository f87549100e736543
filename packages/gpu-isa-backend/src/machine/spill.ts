/**
 * Lowers the demand for one register file to what it has. Within a block, the value that is next used furthest away
 * leaves first. A value that leaves anywhere is stored once, at its definition, and enters no block in a register; so
 * reloads are local to a block, and SSA needs no repair. A first walk finds those values, and a second one rewrites.
 */
import { capacity } from './demand.js';
import { isValue, type MachineBlock, type MachineFunction, type MachineInstr } from './ir.js';
import type { Liveness } from './liveness.js';
import { SpillCode } from './spill-code.js';

/** Leaves `liveness` stale. Follow it with `assignSlots`. */
export function spill<D>(fn: MachineFunction<D>, liveness: Liveness, file: number): void {
  const code = new SpillCode(fn, file);
  const spiller = new Spiller(fn, liveness, file, code);
  for (const block of fn.blocks) spiller.walk(block, undefined);
  for (const block of fn.blocks) spiller.rewrite(block);
  for (const block of fn.blocks) code.rewritePhis(block);
}

const afterBlock = 1 << 30;
const never = -1;

class Spiller<D> {
  private readonly capacity: number;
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
    private readonly code: SpillCode<D>,
  ) {
    // Room for one value is kept for copies from slot to slot.
    const { count, reserved } = fn.files[file];
    const widest = fn.widestRange[file];
    this.capacity = widest === undefined ? count - reserved.length - 1 : capacity(fn, file) - widest;
    this.spilled = code.spilled;
    this.cost = new Float64Array(fn.valueCount);
    this.nextUse = new Int32Array(fn.valueCount);
    for (const block of fn.blocks) {
      const weight = 8 ** Math.min(block.loopDepth, 4);
      for (const instr of [...block.phis, ...block.instrs]) {
        for (const use of instr.uses) if (isValue(use) && !code.constantCopy(use)) this.cost[use] += weight;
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
      for (const value of missing) this.admit(value, out ? this.code.reload(value, value, out) : value);
      if (out) {
        instr.uses = instr.uses.map((use) => active.get(use) ?? use);
        out.push(instr);
        for (const def of defs) this.code.store(def, out);
      }
      for (const def of defs) this.admit(def, def);
      for (const value of [...uses, ...defs]) nextUse[value] = following.pop() ?? never;
      for (const value of [...uses, ...defs]) this.dropIfDone(value);
    }
  }

  private inFile(operand: number): boolean {
    return isValue(operand) && this.fn.fileOf[operand] === this.file;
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
}
