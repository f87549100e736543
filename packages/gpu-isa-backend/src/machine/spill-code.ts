/** The stores and reloads for values that live in slots. Until `assignSlots` runs, a value's slot is named by the value. */
import { definitions } from './dead-code.js';
import { ABSENT, isValue, Kind, type MachineBlock, type MachineFunction, type MachineInstr } from './ir.js';

export class SpillCode<D> {
  /** For each value, whether it is stored at its definition, and enters no block in a register. */
  readonly spilled: Uint8Array;
  private readonly definition: (MachineInstr<D> | undefined)[];

  constructor(
    private readonly fn: MachineFunction<D>,
    private readonly file: number,
  ) {
    this.definition = definitions(fn);
    this.spilled = new Uint8Array(fn.valueCount);
  }

  /** The instruction that makes `value` from a constant, which is cheaper to repeat than to reload. */
  constantCopy(value: number): MachineInstr<D> | undefined {
    const instr = this.definition[value];
    return instr?.kind === Kind.copy && !isValue(instr.uses[0]) ? instr : undefined;
  }

  /** Follows the definition of a value. */
  store(value: number, out: MachineInstr<D>[]): void {
    if (this.spilled[value] && !this.constantCopy(value)) out.push(this.fn.spill(value, value));
  }

  reload(value: number, slot: number, out: MachineInstr<D>[]): number {
    const { fn } = this;
    const fresh = fn.newLike(value);
    const constant = this.constantCopy(value);
    out.push(constant ? fn.copy(fresh, constant.uses[0]) : fn.reload(fresh, slot));
    return fresh;
  }

  /** A spilled phi becomes stores in its predecessors. Those come before the reloads for the other phis. */
  rewritePhis(block: MachineBlock<D>): void {
    const { fn, spilled } = this;
    const phis = block.phis.filter((phi) => fn.fileOf[phi.defs[0]] === this.file);
    const sources = new Set(phis.flatMap((phi) => phi.uses));
    const predecessors = block.predecessors[fn.files[this.file].cfg];
    const edgeCode = predecessors.map((): MachineInstr<D>[] => []);
    const entryCode: MachineInstr<D>[] = [];

    for (const { defs, uses } of phis.filter((phi) => spilled[phi.defs[0]])) {
      // If another phi reads this one's old value, the new one waits in a slot of its own.
      const slot = sources.has(defs[0]) ? fn.newLike(defs[0]) : defs[0];
      if (slot !== defs[0]) entryCode.push(fn.spill(this.reload(defs[0], slot, entryCode), defs[0]));
      uses.forEach((use, edge) => {
        if (use !== ABSENT) edgeCode[edge].push(fn.spill(this.inRegister(use, defs[0], edgeCode[edge]), slot));
      });
    }
    block.phis = block.phis.filter((phi) => !spilled[phi.defs[0]]);
    for (const phi of phis.filter(({ defs }) => !spilled[defs[0]])) {
      phi.uses = phi.uses.map((use, edge) => (isValue(use) ? this.inRegister(use, use, edgeCode[edge]) : use));
    }
    edgeCode.forEach((code, edge) => code.forEach((instr) => predecessors[edge].append(instr)));
    if (entryCode.length > 0) block.instrs = [...entryCode, ...block.instrs];
  }

  /** A constant is copied to a value like `model`. */
  private inRegister(operand: number, model: number, out: MachineInstr<D>[]): number {
    if (isValue(operand)) return this.spilled[operand] ? this.reload(operand, operand, out) : operand;
    const value = this.fn.newLike(model, 0);
    out.push(this.fn.copy(value, operand));
    return value;
  }
}
