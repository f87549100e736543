import { isValue, type MachineFunction, type MachineInstr } from './ir.js';
import { Insertions } from './lists.js';

/**
 * Gives the allocator constraints that it can always meet by moving values. Afterwards each member of a tuple is a
 * value, no value stands in two constrained places of one instruction, and a tied operand dies at its instruction.
 */
export function isolateOperands<D>(fn: MachineFunction<D>): void {
  // For each value, the number of the last instruction that had it in a constrained place.
  const seenAt = fn.arena.table(fn.valueCount);
  let stamp = 0;
  const copies = new Insertions<MachineInstr<D>>();
  for (const block of fn.blocks) {
    const { instrs } = block;
    for (let i = 0; i < instrs.length; i++) if (isConstrained(instrs[i])) isolate(instrs[i], i);
    block.instrs = copies.applyTo(instrs);
  }

  function isolate(instr: MachineInstr<D>, index: number): void {
    stamp++;
    const { uses, useWidths, fixedUses } = instr;
    for (let start = 0, operand = 0; start < uses.length; operand++) {
      const end = start + (useWidths?.[operand] ?? 1);
      const tied = start === instr.tied;
      if (end - start > 1 || tied || (fixedUses?.[operand] ?? -1) >= 0) {
        for (let i = start; i < end; i++) {
          if (tied || !isValue(uses[i]) || seenAt[uses[i]] === stamp) {
            const fresh = freshFor(fn, instr, start, end);
            copies.addBefore(index, fn.copy(fresh, uses[i]));
            // A partial write that reads its own base, as in `r.x = r.y + 1`, can then work in place.
            if (tied && instr.writeMask !== 0 && !useWidths && isValue(uses[i])) redirect(uses, uses[i], fresh);
            uses[i] = fresh;
          }
          if (uses[i] < seenAt.length) seenAt[uses[i]] = stamp;
        }
      }
      start = end;
    }
  }
}

function redirect(uses: number[], from: number, to: number): void {
  for (let i = 0; i < uses.length; i++) if (uses[i] === from) uses[i] = to;
}

/** Whether any source must be in a certain place. */
export function isConstrained<D>(instr: MachineInstr<D>): boolean {
  return instr.useWidths !== undefined || instr.fixedUses !== undefined || instr.tied >= 0;
}

function freshFor<D>(fn: MachineFunction<D>, instr: MachineInstr<D>, start: number, end: number): number {
  const member = instr.uses.slice(start, end).find(isValue) ?? (start === instr.tied ? instr.defs[0] : undefined);
  if (member !== undefined) return fn.newLike(member, 0);
  if (fn.files.length > 1) throw new Error('a constrained operand needs a value, to tell its register file');
  return fn.newValue(0);
}
