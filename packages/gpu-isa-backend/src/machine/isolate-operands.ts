import { isValue, type MachineFunction, type MachineInstr } from './ir.js';

/**
 * Gives the allocator constraints that it can always meet by moving values. Afterwards each member of a tuple is a
 * value, no value stands in two constrained places of one instruction, and a tied operand dies at its instruction.
 */
export function isolateOperands<D>(fn: MachineFunction<D>): void {
  for (const block of fn.blocks) {
    if (!block.instrs.some(isConstrained)) continue;
    const instrs: MachineInstr<D>[] = [];
    for (const instr of block.instrs) {
      if (isConstrained(instr)) isolate(fn, instr, instrs);
      instrs.push(instr);
    }
    block.instrs = instrs;
  }
}

function isConstrained<D>(instr: MachineInstr<D>): boolean {
  return instr.useWidths !== undefined || instr.fixedUses !== undefined || instr.tied >= 0;
}

function isolate<D>(fn: MachineFunction<D>, instr: MachineInstr<D>, out: MachineInstr<D>[]): void {
  const { uses, useWidths, fixedUses } = instr;
  const seen: number[] = [];
  for (let start = 0, operand = 0; start < uses.length; operand++) {
    const end = start + (useWidths?.[operand] ?? 1);
    const tied = start === instr.tied;
    if (end - start > 1 || tied || (fixedUses?.[operand] ?? -1) >= 0) {
      const member = uses.slice(start, end).find(isValue) ?? (tied ? instr.defs[0] : undefined);
      if (member === undefined) throw new Error('a constrained operand needs a value, to tell its register file');
      for (let i = start; i < end; i++) {
        if (tied || !isValue(uses[i]) || seen.includes(uses[i])) {
          const fresh = fn.newValue(fn.fileOf[member]);
          out.push(fn.copy(fresh, uses[i]));
          uses[i] = fresh;
        }
        seen.push(uses[i]);
      }
    }
    start = end;
  }
}
