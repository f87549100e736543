import { isValue, type MachineFunction, type MachineInstr } from './ir.js';

/**
 * Gives the allocator constraints that it can always meet by moving values. Afterwards each member of a tuple is a
 * value, no value stands in two constrained places of one instruction, and a tied operand dies at its instruction.
 */
export function isolateOperands<D>(fn: MachineFunction<D>): void {
  const copies: MachineInstr<D>[] = [];
  for (const block of fn.blocks) {
    const { instrs } = block;
    // A new list is started only at the first copy.
    let out: MachineInstr<D>[] | undefined;
    for (let i = 0; i < instrs.length; i++) {
      if (isConstrained(instrs[i])) isolate(fn, instrs[i], copies);
      if (copies.length > 0) (out ??= instrs.slice(0, i)).push(...copies.splice(0));
      out?.push(instrs[i]);
    }
    block.instrs = out ?? instrs;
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
      for (let i = start; i < end; i++) {
        if (tied || !isValue(uses[i]) || seen.includes(uses[i])) {
          const fresh = fn.newValue(fileOfOperand(fn, instr, start, end));
          out.push(fn.copy(fresh, uses[i]));
          uses[i] = fresh;
        }
        seen.push(uses[i]);
      }
    }
    start = end;
  }
}

function fileOfOperand<D>(fn: MachineFunction<D>, instr: MachineInstr<D>, start: number, end: number): number {
  const member = instr.uses.slice(start, end).find(isValue) ?? (start === instr.tied ? instr.defs[0] : undefined);
  if (member === undefined) throw new Error('a constrained operand needs a value, to tell its register file');
  return fn.fileOf[member];
}
